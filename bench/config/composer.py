"""Hydra's composition, for the sweep as a whole and for each arm.

Hydra's own sweeper takes one cross product, and our sweeps are unions of grids.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hydra.core.utils import setup_globals
from hydra.types import RunMode
from hydra.version import setbase
from omegaconf import DictConfig, OmegaConf

from bench.config.internals import loaders
from bench.config.launchers import register_defaults
from bench.config.mistakes import config_errors
from bench.errors import InputError
from bench.paths import default_data_dir
from bench.resources import CONF


class Composer:
    def __init__(self, config_dir: Path | None) -> None:
        setbase("1.3")
        setup_globals()
        OmegaConf.register_new_resolver("user_cache", lambda: str(default_data_dir()), replace=True)
        if config_dir is not None:
            _refuse_shadowed(config_dir)
        register_defaults()
        self.sweep_loader, self.loader = loaders(CONF, config_dir)

    def compose_sweep(self, overrides: Sequence[str]) -> DictConfig:
        with config_errors():
            return self.sweep_loader.load_configuration("config", list(overrides), RunMode.MULTIRUN)

    def compose(self, overrides: Sequence[str]) -> DictConfig:
        """An arm's config, which lacks the `SWEEP_KEYS`."""
        with config_errors():
            return self.loader.load_arm(overrides)

    def files(self, overrides: Sequence[str]) -> list[str]:
        """The configs that `overrides` bring together, such as "experiment/custom", in order."""
        with config_errors():
            return self.loader.files(overrides)

    def file(self, path: str) -> tuple[str | None, Any]:
        """The package that one config's header names, and its content as it is written."""
        with config_errors():
            loaded = self.sweep_loader.repository.load_config(path)
        assert loaded is not None
        return loaded.header["package"], OmegaConf.to_container(loaded.config)

    def options(self, group: str) -> list[Any]:
        """The content of each of a group's configs."""
        names = self.sweep_loader.get_group_options(group)
        return [self.file(f"{group}/{name}")[1] for name in names]

    def is_group(self, key: str) -> bool:
        return self.loader.repository.group_exists(key)

    def overrides(self, values: Mapping[str, str]) -> list[str]:
        """Spelt as Hydra wants them: it takes `~scale`, but not `scale=null`."""
        spelt = []
        for key, value in values.items():
            if value.startswith("[") and self.is_group(key.lstrip("+")):
                # Hydra would merge them into one config.
                raise InputError(f"give several of {key} as NAME,NAME, with no brackets.")
            if value == "null" and self.is_group(key):
                key, value = f"~{key}", ""
            spelt.append(key if key.startswith("~") and not value else f"{key}={value}")
        return spelt

    def sets(self, group: str, option: str, key: str) -> bool:
        """Whether the option's own file gives `key` a value."""
        file = self.loader.repository.load_config(f"{group}/{option}")
        value = None if file is None else OmegaConf.select(file.config, key)
        return value is not None and not OmegaConf.is_dict(value)


def resolved(config: DictConfig, key: str) -> Any:
    """The value under `key` as plain Python, or None if there is none."""
    with config_errors():
        node = OmegaConf.select(config, key, throw_on_missing=True)
        if not OmegaConf.is_config(node):
            return node
        return OmegaConf.to_container(node, resolve=True, throw_on_missing=True)


def _refuse_shadowed(config_dir: Path) -> None:
    """Hydra would silently take ours."""
    if not config_dir.is_dir():
        raise InputError(f"--config-dir {config_dir} is not a folder.")
    for ours in CONF.glob("*/*.yaml"):
        theirs = config_dir / ours.relative_to(CONF)
        if theirs.exists() and not theirs.samefile(ours):
            raise InputError(f"{theirs} has the name of a built-in config. Rename it.")
