"""Refusing a loader's option that it cannot use."""

from bench.errors import InputError


def check_whole(name: str, value: int, low: int, high: int) -> None:
    if type(value) is not int or not low <= value <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")


def check_seed(name: str, value: int) -> None:
    check_whole(name, value, 0, 2**32 - 1)


def check_flag(name: str, value: bool) -> None:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}.")


def check_number(name: str, value: float, low: float, high: float) -> None:
    if not isinstance(value, int | float) or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low} to {high}, not {value!r}.")
