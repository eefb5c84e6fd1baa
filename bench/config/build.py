"""The object that a config describes."""

from typing import Any

from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf

# Under this key a step's config lists the modalities that it takes. It is no argument of the step.
TAKES = "_takes_"


def build(config: Any, **changes: Any) -> Any:
    if isinstance(config, DictConfig):
        config = OmegaConf.to_container(config, resolve=True)
    return instantiate(without_takes(config), _convert_="all", **changes)


def without_takes(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: without_takes(value) for key, value in node.items() if key != TAKES}
    return node
