"""Images and scans as a small table, for a baseline that any classifier of tables can give."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import StandardScaler

from bench.options import check_whole


class CoarseTable(TransformerMixin, BaseEstimator):
    """Means over a grid of at most `side` blocks along each axis, standardized.

    Images of (samples, height, width, channels) give a column for each block and channel. Scans of
    (samples, frames, x, y, z) give two for each block: of its voxels' means over time, and of
    their standard deviations.
    """

    takes = ("images", "scans")

    def __init__(self, side: int = 8) -> None:
        self.side = side

    def fit(self, X: Any, y: Any = None) -> Self:
        self.scaler_ = StandardScaler().fit(self._table(X))
        return self

    def transform(self, X: Any) -> np.ndarray:
        return self.scaler_.transform(self._table(X))

    def _table(self, X: Any) -> np.ndarray:
        check_whole("side", self.side)
        return np.array([self._row(np.asarray(X[row])) for row in range(len(X))])

    def _row(self, sample: np.ndarray) -> np.ndarray:
        if sample.ndim == 4:
            sample = np.stack([sample.mean(axis=0), sample.std(axis=0)], axis=-1)
        for axis, length in enumerate(sample.shape[:-1]):
            blocks = np.array_split(sample, min(self.side, length), axis)
            sample = np.stack([block.mean(axis, dtype=float) for block in blocks], axis)
        return sample.ravel()
