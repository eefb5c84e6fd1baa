"""Steps that put correlation edges in front of any classifier of tables."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from bench.connectivity import correlations, edges
from bench.models.connectome.base import Series
from bench.models.connectome.selection import label_correlations
from bench.options import check_whole


class CorrelationEdges(TransformerMixin, BaseEstimator):
    """Region series to (subjects, edges). Each row comes from one subject: nothing is learned.

    With `centred`, each subject's mean correlation is subtracted from that subject's edges.
    """

    takes = ("series",)

    def __init__(self, centred: bool = False) -> None:
        self.centred = centred

    def fit(self, X: Series, y: Any = None) -> Self:
        return self

    def transform(self, X: Series) -> np.ndarray:
        found = edges(correlations(X))
        return found - found.mean(axis=1, keepdims=True) if self.centred else found


class BestEdges(TransformerMixin, BaseEstimator):
    """Keeps the `k` columns with the highest F-score, or all where there are fewer."""

    takes = ("table",)

    def __init__(self, k: int = 1000) -> None:
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        check_whole("k", self.k)
        self.kept_ = np.argsort(-label_correlations(np.asarray(X), y), kind="stable")[: self.k]
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(X)[:, self.kept_]
