"""For settings that are given and not chosen, where a divergence is a result and no failure."""

from pathlib import Path
from typing import Any, Self

import numpy as np

from bench.errors import Diverged
from bench.models.transfer.classifier import TransferClassifier


class DivergenceReportingClassifier(TransferClassifier):
    """A `TransferClassifier` that answers 50% for every image once it has diverged.

    Its `summary_` then gives the cause under "diverged", and a history without a finite loss.
    """

    def fit(self, X: Any, y: Any, checkpoint_dir: str | Path | None = None) -> Self:
        try:
            return super().fit(X, y, checkpoint_dir)
        except Diverged as cause:
            self._record(cause)
            return self

    def decision_function(self, X: Any) -> np.ndarray:
        if "diverged" not in getattr(self, "summary_", {}):
            try:
                return super().decision_function(X)
            except Diverged as cause:
                self._record(cause)
        return np.zeros(len(X))

    def _record(self, cause: Diverged) -> None:
        history = [{"epoch": self.epochs, "train_loss": None}]
        self.summary_ = {"diverged": str(cause), "history": history, "precision": self.precision_}
