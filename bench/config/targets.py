"""The code that configs name: whether it exists, and whether it takes their keys."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

from bench.config.mistakes import require_known
from bench.errors import InputError
from bench.wording import suggestion


def check_targets(node: Any, where: str) -> None:
    """Refuse a `_target_` that does not exist, or a key that it does not take, at any depth."""
    if isinstance(node, list):
        node = dict(enumerate(node))
    if not isinstance(node, Mapping):
        return
    if "_target_" in node:
        _check_keys(node, where)
    for key, child in node.items():
        check_targets(child, f"{where}.{key}")


def _check_keys(node: Mapping[str, Any], where: str) -> None:
    name = str(node["_target_"])
    try:
        target = _find(name, where)
        parameters = inspect.signature(target).parameters
    except InputError:
        raise
    except (Exception, SystemExit):
        return  # Code that exists and cannot be imported fails its own arm, with a traceback.
    more = _lightgbm_keywords(target)
    if more or all(each.kind is not each.VAR_KEYWORD for each in parameters.values()):
        require_known(node, [*parameters, *more], where, f"{name} takes no such argument")


def _lightgbm_keywords(target: Any) -> Sequence[str]:
    """LightGBM's models take any keyword, and ignore those that are none of its parameters."""
    lightgbm = sys.modules.get("lightgbm")
    if (
        lightgbm is None
        or getattr(target, "__init__", None) is not lightgbm.LGBMClassifier.__init__
    ):
        return ()
    from bench.models.lightgbm_internals import parameter_names

    return parameter_names()


def _find(name: str, where: str) -> Any:
    """`hydra.utils.get_object` logs its errors, and hides a missing name among broken imports."""
    parts = name.split(".")
    if not all(part.isidentifier() for part in parts):
        raise InputError(f"{where}._target_: {name!r} is not a dotted name.")
    found = None
    for depth, part in enumerate(parts):
        prefix = ".".join(parts[: depth + 1])
        try:
            found = (
                getattr(found, part) if depth and hasattr(found, part) else import_module(prefix)
            )
        except ModuleNotFoundError as error:
            if error.name != prefix:
                raise
            close = " A module of your own belongs in the current folder or in --config-dir."
            if depth:
                close = suggestion(part, dir(found), prefix.removesuffix(part))
            raise InputError(f"{where}._target_: there is no {name}.{close}") from None
    return found
