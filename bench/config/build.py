"""The object that a config describes."""

import inspect
import json
from functools import cache
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf

from bench.config.targets import check_targets
from bench.core.dataset import Dataset
from bench.core.spec import TAKES
from bench.errors import InputError, cause_of
from bench.runner.keys import targets
from bench.runner.sources import describe
from bench.store.values import fingerprinted


def build(config: Any, where: str = "config", /, **changes: Any) -> Any:
    """Raises `InputError` for a mistyped name under `where`, and else what the code raises."""
    if isinstance(config, DictConfig):
        config = OmegaConf.to_container(config, resolve=True)
    config = without_takes(config)
    check_targets(config, where)
    try:
        return instantiate(config, _convert_="all", **changes)
    except InstantiationException as error:
        cause: BaseException = error
    while _is_wrapping(cause) and cause.__cause__ is not None:
        cause = cause.__cause__
    raise cause


def without_takes(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: without_takes(value) for key, value in node.items() if key != TAKES}
    return node


@cache
def load_data(config_as_json: str) -> Dataset:
    """Cached, since arms share their data. Each sweep clears the cache."""
    config = json.loads(config_as_json)
    theirs = [name for name in targets(config) if not name.startswith("bench.")]
    describe(theirs)  # So that no older code of theirs runs.
    try:
        loader = build(config, "data", _partial_=True)
        inspect.signature(loader).bind()
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"data: {cause_of(error)}") from None
    try:
        dataset = loader()
    except SystemExit as stop:
        raise InputError(f"{config['_target_']} called sys.exit({stop.code!r}).") from None
    if not isinstance(dataset, Dataset):
        found = type(dataset).__name__
        raise InputError(f"{config['_target_']} must return a Dataset, not {found}.")
    # Their fingerprint may well outlast a change of the values.
    return fingerprinted(dataset) if theirs else dataset


def _is_wrapping(error: BaseException) -> bool:
    return isinstance(error, InstantiationException) or str(error).startswith("Error loading '")
