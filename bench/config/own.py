"""What a user's own experiment file says, and the mistakes in it that Hydra would let pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from omegaconf import DictConfig, OmegaConf

from bench.config.composer import Composer
from bench.config.mistakes import require_read
from bench.errors import InputError
from bench.resources import CONF
from bench.wording import suggestion

# An experiment may have these, though config.yaml does not.
_OPTIONAL_KEYS = ("protocols", "own_data_grids")


@dataclass(frozen=True)
class OwnExperiment:
    """What the user's files say, apart from any shipped experiment that they extend.

    Attributes
    ----------
    keys : their top-level keys.
    budgets : the budgets that they give.
    profiles : those that the experiment has a budget for. Empty if it has no budgets.
    profile : the one that they choose, if any.
    chooses_data : they name a loader, which an inherited budget's data must not replace.
    names_data : they name a loader or a file.
    """

    keys: tuple[str, ...]
    budgets: dict[str, Any]
    profiles: tuple[str, ...]
    profile: str | None
    chooses_data: bool
    names_data: bool
    has_paper: bool


def read_own(name: str, composer: Composer) -> OwnExperiment | None:
    """None for a shipped experiment."""
    if _is_shipped(f"experiment/{name}"):
        return None
    chosen = [f"experiment={name}"]
    keys: dict[str, Any] = {}
    budgets: dict[str, Any] = {}
    for path in composer.files(chosen):
        if path.startswith("experiment/") and not _is_shipped(path):
            package, content = composer.file(path)
            if package != "_global_":
                raise InputError(f"{path}.yaml must begin with the line `# @package _global_`.")
            keys |= content
            budgets |= _mapping(content, "budgets", path)
    config: Any = OmegaConf.to_container(composer.compose_sweep(chosen))
    data = _mapping(config, "data", name)
    grids = [grid for grid in config["grids"] or () if isinstance(grid, dict)]
    has_loader = "_target_" in data or any("data" in grid for grid in grids)
    in_budgets = any(isinstance(budget, dict) and "data" in budget for budget in budgets.values())
    return OwnExperiment(
        keys=tuple(map(str, keys)),
        budgets=budgets,
        profiles=tuple(config["budgets"]),
        profile=config["profile"] if "profile" in keys or config["profile"] != "demo" else None,
        chooses_data=has_loader and not in_budgets,
        names_data=has_loader or "path" in data or any("data.path" in grid for grid in grids),
        has_paper=bool(_mapping(config, "experiment", name).get("paper")),
    )


def require_keys_read(
    own: OwnExperiment, configs: Sequence[DictConfig], composer: Composer
) -> None:
    """Refuse a misspelt key. A flaw that is misspelt under `protocols` would vanish from its arm.

    `configs` are the sweep's, and then its arms'.
    """
    known = (*composer.file("config")[1], "experiment", "data", "model", *_OPTIONAL_KEYS)
    readers = [*configs, *(OmegaConf.create(file) for file in composer.options("protocol"))]
    for key in own.keys:
        if key not in known and suggestion(key, known):
            require_read(key, readers, known)
    config: Any = OmegaConf.to_container(configs[0])
    protocols = _mapping(config, "protocols", "the experiment")
    for name in protocols:
        for key in _mapping(protocols, name, "protocols"):
            require_read(f"protocols.{name}.{key}", readers)


def _is_shipped(config_path: str) -> bool:
    return (CONF / f"{config_path.removesuffix('.yaml')}.yaml").is_file()


def _mapping(parent: dict[str, Any], key: str, where: str) -> dict[str, Any]:
    value = parent.get(key) or {}
    if not isinstance(value, dict):
        raise InputError(f"{key} in {where} must hold keys and values, not {value!r}.")
    return value
