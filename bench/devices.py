"""The names of the devices that a network can train on. Kept apart from torch."""

from bench.errors import InputError
from bench.wording import listed

DEVICES = ["auto", "cpu", "cuda", "mps"]


def require_known_device(name: object) -> None:
    if name not in DEVICES:
        raise InputError(f"device must be {listed(DEVICES, 'or')}, not {name!r}.")
