"""The names of the devices that a network can train on."""

from bench.options import check_choice

DEVICES = ["auto", "cpu", "cuda", "mps"]


def require_known_device(name: object) -> None:
    check_choice("device", name, DEVICES)
