"""Giving a sweep's `device` to its networks."""

from collections.abc import Iterable
from typing import Any


def networks(steps: Iterable[Any]) -> list[Any]:
    """Those among the estimators, at any depth."""
    parts = [part for step in steps for part in (step, *step.get_params().values())]
    return [part for part in parts if hasattr(part, "describe_device")]


def place_networks(steps: Iterable[Any], device: str) -> list[Any]:
    """With "auto", each network keeps its own `device`."""
    found = networks(steps)
    for network in found if device != "auto" else ():
        network.set_params(device=device)
    return found
