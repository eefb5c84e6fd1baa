"""RBF-SVC: graph Fourier coefficients and an RBF SVM (Brahim and Farrugia 2020)."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import laplacian
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from bench.connectivity import correlations
from bench.errors import InputError
from bench.models.connectome.base import SeriesClassifier
from bench.models.connectome.selection import inner_splits, label_correlations
from bench.options import check_positive, check_whole


class GraphFourierSVC(SeriesClassifier):
    """An RBF SVM on the graph Fourier transform of the regions' standard deviations.

    Parameters
    ----------
    graph : array of shape (regions, regions), optional
        Symmetric weights, none negative. The method calls for a structural connectome. Without
        one, the positive part of the training subjects' mean correlation stands in for it.
    folds : of the inner cross-validation that picks how many tenths of the coefficients to keep.
    C : the SVM's cost.
    """

    def __init__(
        self, graph: Any = None, folds: int = 5, C: float = 1.0, random_state: int | None = None
    ) -> None:
        self.graph = graph
        self.folds = folds
        self.C = C
        self.random_state = random_state

    def _fit(self, subjects: list[np.ndarray], y: np.ndarray, groups: np.ndarray) -> None:
        check_whole("folds", self.folds, 2)
        check_positive("C", self.C)
        _, self.basis_ = np.linalg.eigh(laplacian(self._weights(subjects), normed=True))
        counts = sorted({max(1, self.n_regions_ * tenths // 10) for tenths in range(1, 11)})
        search = GridSearchCV(
            make_pipeline(StandardScaler(), SelectKBest(label_correlations), SVC(C=self.C)),
            {"selectkbest__k": counts},
            cv=inner_splits(y, groups, self.folds, self.random_state),
            error_score="raise",
        )
        self.model_ = search.fit(self._features(subjects), y).best_estimator_
        self.summary_ = {
            "coefficients": search.best_params_["selectkbest__k"],
            "graph": "mean correlation" if self.graph is None else "given",
        }

    def _features(self, subjects: list[np.ndarray]) -> np.ndarray:
        spreads = np.array([series.std(axis=0, dtype=np.float64) for series in subjects])
        return spreads @ self.basis_

    def _weights(self, subjects: list[np.ndarray]) -> np.ndarray:
        if self.graph is None:
            return correlations(subjects).mean(axis=0, dtype=np.float64).clip(min=0)
        graph, regions = np.asarray(self.graph), self.n_regions_
        numeric = graph.dtype.kind in "biuf" and graph.shape == (regions, regions)
        if not (numeric and np.isfinite(graph).all() and graph.min() >= 0):
            raise InputError(f"graph must be {regions} by {regions} weights, none negative.")
        if not np.allclose(graph, graph.T):
            raise InputError("graph must be symmetric.")
        return graph.astype(np.float64)
