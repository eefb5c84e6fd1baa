"""Estimators that are given as objects: what they take, and what stands for them in keys.

A class from a notebook has no source, and one from the user's file may be older than the file. So
only an estimator made wholly of installed code is ever found in the store again. Pickle serves to
walk the estimator: its bytes are hashed, and are neither kept nor loaded.
"""

import hashlib
import os
import pickle
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from uuid import uuid4

from bench.core.spec import Deferred
from bench.runner.sources import describe, is_installed
from bench.store.digest import digest


class _Unknowable(Exception):
    pass


class _Walker(pickle.Pickler):
    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.modules: set[str] = set()
        super().__init__(SimpleNamespace(write=self.hash.update), protocol=4)
        # No memo, so that the bytes do not depend on which equal values are one object.
        self.fast = True

    def persistent_id(self, thing: Any) -> None:
        # The content of a file that it names, such as weights, may change.
        if isinstance(thing, str | Path) and os.path.isfile(os.path.expanduser(thing)):  # noqa: PTH111, PTH113
            raise _Unknowable

    def reducer_override(self, thing: Any) -> Any:
        for module in (type(thing).__module__, getattr(thing, "__module__", None)):
            if module is not None and module not in self.modules:
                if not _is_installed(module):
                    raise _Unknowable
                self.modules.add(module)
        return NotImplemented


def estimator_token(estimator: Any) -> str:
    """A digest of an unfitted estimator and its code, or else a token that is never made again."""
    from sklearn import get_config

    walker = _Walker()
    try:
        walker.dump([estimator, get_config()])
    except Exception:  # also a lambda, a local class or a cycle
        return f"once-{uuid4().hex}"
    return digest([walker.hash.hexdigest(), describe(walker.modules)])


def deferred(step: Any) -> Deferred:
    """`step` itself if it is one. Otherwise the estimator is copied as it is now, unfitted."""
    if isinstance(step, Deferred):
        return step
    from sklearn.base import clone

    step = clone(step)
    classes = sorted({f"{type(part).__module__}.{type(part).__name__}" for part in _parts(step)})
    config = {"classes": classes, "token": estimator_token(step)}
    return Deferred(config, partial(clone, step), takes_of(step))


def takes_of(estimator: Any) -> tuple[str, ...]:
    """The modalities that it takes. None are given if that is unknown, or if its parts differ."""
    found = set(map(_own_takes, _parts(estimator)))
    return tuple(getattr(estimator, "takes", None) or (found.pop() if len(found) == 1 else ()))


def _own_takes(part: Any) -> tuple[str, ...]:
    from sklearn.utils import get_tags

    if hasattr(part, "takes"):
        return tuple(part.takes or ())
    # Any subclass of BaseEstimator has the tags of a model for tables, whatever it takes.
    is_library = type(part).__module__.partition(".")[0] in ("sklearn", "lightgbm")
    return ("table",) if is_library and not get_tags(part).no_validation else ()


def _parts(estimator: Any) -> list[Any]:
    parts = [estimator, *estimator.get_params().values()]
    return [part for part in parts if hasattr(part, "fit") and not isinstance(part, type)]


def _is_installed(module: str) -> bool:
    top = module.partition(".")[0]
    file = Path(getattr(sys.modules.get(top), "__file__", None) or "")
    ours = top == "bench" or top in sys.stdlib_module_names
    return top != "__main__" and (ours or is_installed(file))
