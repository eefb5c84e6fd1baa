"""Giving a sweep's `device` to its networks."""

from collections.abc import Iterable, Mapping
from typing import Any

from bench.store.keys import targets
from bench.store.sources import describe

_OUR_NETWORKS = "bench.models.training.device"


def uses_torch(steps: Iterable[Mapping[str, Any]]) -> bool:
    """Whether the steps' code might take a GPU, by `device` or by itself."""
    return "torch" in _code(steps)


def has_network(steps: Iterable[Mapping[str, Any]]) -> bool:
    """Whether the steps' code reaches a classifier that `device` applies to."""
    return _OUR_NETWORKS in _code(steps)


def place_networks(steps: Iterable[Any], device: str) -> list[Any]:
    """The networks in the estimators, at any depth. With "auto", each keeps its own `device`."""
    parts = [part for step in steps for part in (step, *step.get_params().values())]
    networks = [part for part in parts if hasattr(part, "describe_device")]
    for network in networks if device != "auto" else ():
        network.set_params(device=device)
    return networks


def _code(steps: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    # An estimator that was built in Python lists its classes, as its `_target_` only fetches it.
    return describe(name for step in steps for name in (*targets(step), *step.get("classes", ())))
