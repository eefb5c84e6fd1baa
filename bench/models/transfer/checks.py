"""Refusing settings and images that the classifier cannot use."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from bench.errors import InputError
from bench.models.transfer.options import BACKBONES, LOSSES, OPTIMIZERS, SCALERS
from bench.options import check_choice, check_number, check_positive, check_whole

# The backbones halve an image five times.
SMALLEST_SIDE = 32
CHOICES: dict[str, tuple[Any, ...]] = {
    "backbone": BACKBONES,
    "loss": LOSSES,
    "optimizer": OPTIMIZERS,
    "scaler": SCALERS,
    **dict.fromkeys(("augment", "horizontal_flip", "vertical_flip"), (True, False)),
}
# Batch-norm has no variance to measure in one image.
LEAST = {"epochs": 1, "batch_size": 2}
MOST = {
    "trained_share": 1,
    "rotation": 180,
    "shear": 90,
    **dict.fromkeys(("dropout", "width_shift", "height_shift", "zoom", "nesterov_momentum"), 0.99),
}


def check_settings(settings: Mapping[str, Any]) -> None:
    for name, choices in CHOICES.items():
        check_choice(name, settings[name], choices)
    for name, least in LEAST.items():
        check_whole(name, settings[name], least)
    for name, most in MOST.items():
        check_number(name, settings[name], 0, most)
    if np.shape(pair := settings["brightness"]) != (2,):
        raise InputError(f"brightness must be a pair of factors, such as [0.8, 1.2], not {pair!r}.")
    for factor in pair:
        check_number("brightness", factor)
    if settings["learning_rate"] is not None:
        check_positive("learning_rate", settings["learning_rate"])
    if not settings["weights"]:
        raise InputError("weights must be imagenet, random or a file.")


def checked_images(X: Any) -> Any:
    """`X` as an array or a lazy view, of uint8 (images, height, width, 3)."""
    images = X if hasattr(X, "shape") else np.asarray(X)
    shape = tuple(images.shape)
    if len(shape) != 4 or shape[0] == 0 or shape[3] != 3:
        raise InputError(f"The images must be an array of (images, height, width, 3), not {shape}.")
    if min(shape[1:3]) < SMALLEST_SIDE:
        raise InputError(f"An image's sides must be at least {SMALLEST_SIDE}, not {shape[1:3]}.")
    if (dtype := np.asarray(images[0]).dtype) != np.uint8:
        raise InputError(f"The images must be uint8, from 0 to 255, not {dtype}.")
    return images
