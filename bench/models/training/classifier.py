"""What all networks share as scikit-learn classifiers."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import column_or_1d

from bench.errors import InputError
from bench.models.training.device import describe_device, resolve_device, seed_generators
from bench.models.training.recipe import Backend


class NetworkClassifier(ClassifierMixin, BaseEstimator):
    """A subclass has a `device` and a `random_state`, and defines `fit` and `decision_function`."""

    # Lets a caller that has the probabilities skip a second pass through the network.
    predicts_most_probable = True
    device: str
    precision_: str

    def decision_function(self, X: Any) -> np.ndarray:
        raise NotImplementedError

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, of shape (samples, 2)."""
        return expit(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: Any) -> np.ndarray:
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]

    def describe_device(self) -> str:
        """The device that this classifier uses on this machine, such as "cuda (NVIDIA L4)"."""
        return describe_device(self._device())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _device(self) -> torch.device:
        """Not kept from the fit, since a fitted classifier may be taken to another machine."""
        return resolve_device(self.device)

    def _backend(self) -> Backend:
        return Backend(self._device(), self.precision_)

    def _find_classes(self, y: Any) -> None:
        self.classes_ = np.unique(column_or_1d(y))
        if len(self.classes_) != 2:
            name = type(self).__name__
            raise InputError(f"{name} needs two classes, and y has {len(self.classes_)}.")

    def _require_both_or_neither(self, X_val: Any, y_val: Any) -> None:
        if (X_val is None) != (y_val is None):
            raise InputError("Give both X_val and y_val, or neither.")

    def _encoded(self, labels: Any, expected: int, noun: str) -> np.ndarray:
        """1 for the second class and 0 for the first."""
        labels = column_or_1d(labels)
        if len(labels) != expected:
            raise InputError(f"There are {expected} {noun} but {len(labels)} labels.")
        if not np.isin(labels, self.classes_).all():
            raise InputError("y_val has a class that y lacks.")
        return (labels == self.classes_[1]).astype(np.int64)

    @contextmanager
    def _seeded(self) -> Iterator[int]:
        """Seed torch from `random_state`, and give the caller's generator back afterwards."""
        seed = int(check_random_state(self.random_state).randint(2**31))
        device = self._device()
        gpus = [] if device.type == "cpu" else [device.index]
        with torch.random.fork_rng(gpus, device_type=device.type if gpus else "cuda"):
            seed_generators(seed, device)
            yield seed

    def _checkpoint(self, folder: str | Path | None, seed: int, *data: Any) -> Path | None:
        """A file that no fit with other settings or other `data`, a few arrays, resumes from."""
        if not folder:
            return None
        settings = self.get_params() | {"random_state": seed} | vars(self._backend())
        digest = hashlib.sha256(repr(sorted(settings.items())).encode())
        for array in map(np.ascontiguousarray, data):
            digest.update(repr(array.shape).encode())
            digest.update(array.data)
        return Path(folder, f"{digest.hexdigest()[:16]}.ckpt")
