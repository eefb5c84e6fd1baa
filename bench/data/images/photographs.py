"""The user's own copy of a paper's photographs, which are never downloaded."""

from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

from bench.core.dataset import Dataset
from bench.data.images.folder import load_images
from bench.errors import InputError

_UNVERIFIED = (
    "This folder was given as the paper's photographs. Only their number can be checked, so any "
    "verdict rests on the word of whoever ran it."
)


# The signature of `load_images` lets a sweep refuse an unknown option.
@wraps(load_images, assigned=())
def load_photographs(path: str | Path | None, **options: Any) -> Dataset:
    if path is None:
        raise InputError(
            "the paper's photographs are never downloaded: name your copy with data.path=FOLDER."
        )
    dataset = load_images(path, **options)
    return replace(dataset, notes=(_UNVERIFIED, *dataset.notes))
