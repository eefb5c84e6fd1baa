"""An arm with its data loaded and its keys known, but no model imported."""

import inspect
import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import DictConfig

from bench.cli.sweep.composer import resolved
from bench.cli.sweep.mistakes import PARTS, require_known
from bench.cli.sweep.targets import check_targets
from bench.config.build import without_takes
from bench.core.dataset import Dataset
from bench.core.protocol import Protocol
from bench.data.series.inputs import Unavailable
from bench.errors import InputError
from bench.records import parse
from bench.store import sources
from bench.store.keys import replaced, result_keys, split_digests, splitting_key, targets
from bench.store.store import Store

if TYPE_CHECKING:
    from bench.evaluate.splits import Split


@dataclass(frozen=True, eq=False)
class Plan:
    config: dict[str, Any]
    dataset: Dataset
    protocol: Protocol
    keys: list[str]
    seed: int

    @property
    def splits(self) -> list["Split"]:
        return _splits(self.dataset, self.protocol, self.seed)


def arm_config(config: DictConfig) -> tuple[dict[str, Any], Protocol]:
    """The arm's parts as plain values, and its protocol."""
    parts = {group: part for group in PARTS if (part := resolved(config, group)) is not None}
    parts = without_takes(parts)
    for group in ("data", "model", *parts):
        part = parts.get(group)
        if group != "protocol" and not (isinstance(part, dict) and "_target_" in part):
            raise InputError(f"this experiment needs {group}=NAME, a config with a _target_.")
    for name in targets(parts):
        if name.startswith("__main__."):
            raise InputError(
                f"_target_: {name} has no file in which an edit could be seen. Put it in a "
                "module, or give the model itself to bench.run."
            )
    if precision := resolved(config, "precision"):
        parts = replaced(parts, "precision", lambda _: precision) | {"data": parts["data"]}
    require_known(parts["protocol"], Protocol.__dataclass_fields__, "protocol", "unknown key")
    protocol = parse(Protocol, parts["protocol"], "protocol")
    return parts | {"protocol": asdict(protocol)}, protocol


def plan_arm(config: DictConfig, store: Store) -> Plan:
    (parts, protocol), seed = arm_config(config), resolved(config, "seed")
    if type(seed) is not int or not 0 <= seed < 2**32:
        raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    dataset = load_data(parts["data"])
    # Making the splits imports scikit-learn, which a finished sweep can do without.
    splits = store.remembered(
        "splits",
        splitting_key(dataset, parts["protocol"], seed),
        lambda: split_digests(_splits(dataset, protocol, seed)),
    )
    return Plan(parts, dataset, protocol, result_keys(parts, dataset, splits, seed), seed)


def load_data(config: dict[str, Any]) -> Dataset:
    """Loaded once a sweep."""
    return _load(json.dumps(config, sort_keys=True))


def forget_earlier_sweeps(folders: Iterable[Path]) -> None:
    """The user's data and code may have changed since. `folders` now hold their code."""
    _load.cache_clear()
    _splits.cache_clear()
    sources.refresh(folders)


def shard_slice(shard: str) -> slice:
    match = re.fullmatch(r"(\d+)/(\d+)", shard)
    if match is None or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"shard must be i/n with i from 1 to n, not {shard}.")
    return slice(int(match[1]) - 1, None, int(match[2]))


def cause_of(error: BaseException) -> str:
    """One line on what went wrong, from beneath Hydra's wrapping."""
    while _is_wrapping(error) and error.__cause__ is not None:
        error = error.__cause__
    return f"{type(error).__name__}: {' '.join(str(error).split())}".removesuffix(": ")


def _is_wrapping(error: BaseException) -> bool:
    return isinstance(error, InstantiationException) or str(error).startswith("Error loading '")


@cache
def _load(data_config: str) -> Dataset:
    config = json.loads(data_config)
    theirs = [name for name in targets(config) if not name.startswith("bench.")]
    sources.describe(theirs)  # So that an edited loader is imported again.
    check_targets(config, "data")
    try:
        loader = instantiate(config, _convert_="all", _partial_=True)
        inspect.signature(loader).bind()
    except (InstantiationException, TypeError, ValueError) as error:
        raise InputError(f"data: {cause_of(error)}") from None
    dataset = loader()
    if not isinstance(dataset, Dataset):
        found = type(dataset).__name__
        raise InputError(f"{config['_target_']} must return a Dataset, not {found}.")
    if theirs:  # Their fingerprint may well outlast a change of the values.
        from bench.store.values import fingerprinted

        return fingerprinted(dataset)
    return dataset


@cache
def _splits(dataset: Dataset, protocol: Protocol, seed: int) -> list["Split"]:
    from bench.evaluate.splits import make_splits

    try:
        return make_splits(dataset, protocol, seed)
    except InputError as error:
        if protocol.leave_out:  # Data without sites still serves the other protocols.
            raise Unavailable(str(error)) from None
        raise
