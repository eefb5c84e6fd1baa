"""Refusing an option of a loader, a model or a run that cannot be used."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from bench.errors import InputError
from bench.wording import listed


def check_whole(name: str, value: Any, low: int = 1, high: float = math.inf) -> None:
    _check(name, value, Integral, "a whole number", low, high)


def check_number(name: str, value: Any, low: float = 0, high: float = math.inf) -> None:
    _check(name, value, Real, "a number", low, high)


def check_positive(name: str, value: Any, high: float = math.inf) -> None:
    if not (_is_finite(value, Real) and 0 < value <= high):
        most = f" and at most {high}" * (high < math.inf)
        raise InputError(f"{name} must be a number above 0{most}, not {value!r}.")


def check_seed(name: str, value: Any) -> None:
    check_whole(name, value, 0, 2**32 - 1)


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} must be {listed(choices, 'or')}, not {value!r}.")


def _check(name: str, value: Any, kind: type, noun: str, low: float, high: float) -> None:
    if not (_is_finite(value, kind) and low <= value <= high):
        most = f" to {high}" * (high < math.inf)
        raise InputError(f"{name} must be {noun} from {low}{most}, not {value!r}.")


def _is_finite(value: Any, kind: type) -> bool:
    return type(value) is not bool and issubclass(type(value), kind) and abs(value) < math.inf
