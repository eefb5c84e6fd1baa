"""Every private name of Hydra and OmegaConf that is used. tests/config/test_internals.py pins them.

`hydra.compose` does not serve. It needs the global instance, which a caller that is itself a Hydra
application holds. And for each arm it parses every file again and merges Hydra's own settings,
which takes many times as long as an arm's config takes here.
"""

import pickle
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import omegaconf.base
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.config_repository import ConfigRepository
from hydra._internal.defaults_list import DefaultsList, create_defaults_list
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import ConfigSearchPath, SearchPathQuery
from hydra.core.default_element import InputDefault
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.plugins.config_source import ConfigResult
from omegaconf import DictConfig, OmegaConf, grammar_parser, open_dict

# What only the sweep as a whole reads. It is most of an experiment's file.
SWEEP_KEYS = ("experiment", "grids", "own_data_grids", "hydra")

# OmegaConf parses an interpolation anew each time that it is read. A parse tree never changes.
omegaconf.base.parse = lru_cache(1024)(grammar_parser.parse)  # type: ignore[assignment]


def loaders(ours: Path, theirs: Path | None) -> tuple[ConfigLoaderImpl, "ArmLoader"]:
    """Hydra's own loader for these folders of configs, and a quicker one for arms."""
    search_path = create_config_search_path(f"file://{ours}")
    if theirs is not None:
        search_path.prepend("user", f"file://{theirs.resolve()}", SearchPathQuery("schema"))
    return ConfigLoaderImpl(search_path), ArmLoader(search_path)


class ArmLoader(ConfigLoaderImpl):
    def __init__(self, search_path: ConfigSearchPath) -> None:
        super().__init__(search_path)
        self.repository = _ArmRepository(search_path)

    def files(self, overrides: Sequence[str]) -> list[str]:
        found = self._defaults(overrides)
        return [default.config_path for default in found.defaults if default.config_path]

    def load_arm(self, overrides: Sequence[str]) -> DictConfig:
        """Hydra's config less the `SWEEP_KEYS`, of which it keeps `hydra.runtime.choices`."""
        found = self._defaults(overrides)
        config = self._compose_config_from_defaults_list(found.defaults, self.repository)
        OmegaConf.set_struct(config, True)
        self._apply_overrides_to_config(found.config_overrides, config)
        with open_dict(config):
            config.hydra = {"runtime": {"choices": found.overrides.known_choices}}
        return config

    def _defaults(self, overrides: Sequence[str]) -> DefaultsList:
        parsed = [_parsed(override) for override in overrides]
        return create_defaults_list(
            self.repository, "config", parsed, prepend_hydra=False, skip_missing=True
        )


class _ArmRepository(ConfigRepository):
    def __init__(self, search_path: ConfigSearchPath) -> None:
        super().__init__(search_path)
        self.loaded: dict[str, bytes] = {}

    def load_config(self, config_path: str) -> ConfigResult | None:
        if config_path not in self.loaded:
            result = super().load_config(config_path)
            if result is not None and config_path.partition("/")[0] in ("config", "experiment"):
                for key in SWEEP_KEYS:
                    result.config.pop(key, None)  # type: ignore[attr-defined]
            if result is not None and result.defaults_list:
                result.defaults_list = [d for d in result.defaults_list if not _is_hydras(d)]
            self.loaded[config_path] = pickle.dumps(result)
        # Composing takes a config apart, and this is the fastest way to copy one.
        return pickle.loads(self.loaded[config_path])


@lru_cache(1024)
def _parsed(override: str) -> Override:
    """A sweep's arms are a few overrides in many combinations."""
    return OverridesParser.create().parse_overrides([override])[0]


def _is_hydras(default: InputDefault) -> bool:
    return getattr(default, "group", "").lstrip("/").startswith("hydra/")
