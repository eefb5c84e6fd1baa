"""The arms of a sweep: the experiment's grids, narrowed or changed by the user's overrides."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from bench.config.request import Axes, parse_axes
from bench.errors import InputError

# One value for each axis of an arm.
Point = dict[str, str]


def expand(grids: Sequence[Mapping[str, Any]]) -> list[Point]:
    points = []
    for grid in grids:
        if not isinstance(grid, Mapping):
            raise InputError(f"each of the grids holds keys and values, and {grid!r} does not.")
        axes = parse_axes([f"{key}={'null' if v is None else v}" for key, v in grid.items()])
        points += [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    return _distinct(points)


def apply(points: list[Point], axes: Axes) -> list[Point]:
    """A value that some arm has picks those arms; any other value is given to every arm."""
    chosen = points
    for key, values in axes.items():
        chosen = [
            point | {key: value}
            for point in chosen
            for value in values
            if point.get(key) == value or not is_swept(points, key, value)
        ]
    if not chosen:
        asked = " ".join(f"{key}={','.join(values)}" for key, values in axes.items())
        raise InputError(f"this experiment has no arm with {asked}.")
    return _distinct(chosen)


def is_swept(points: list[Point], key: str, value: str) -> bool:
    return any(point.get(key) == value for point in points)


def _distinct(points: list[Point]) -> list[Point]:
    return list({frozenset(point.items()): point for point in points}.values())
