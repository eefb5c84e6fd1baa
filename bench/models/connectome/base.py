"""What the classifiers of region series share."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from bench.connectivity.correlation import checked
from bench.errors import InputError

Series = Iterable[np.ndarray]


class SeriesClassifier(ClassifierMixin, BaseEstimator):
    """Two classes, from one array of shape (frames, regions) for each subject.

    A subclass learns `model_` in `_fit`, and gives that model's input in `_features`.
    """

    takes = ("series",)
    model_: Any

    def fit(self, X: Series, y: Any, groups: Any = None) -> Self:
        """Rows that share one of `groups`, such as a person's scans, stay in one inner fold."""
        subjects = checked(X)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2 or labels.shape != (len(subjects),):
            raise InputError("This model needs one label for each subject, and two classes.")
        self.n_regions_ = subjects[0].shape[1]
        groups = np.arange(len(labels)) if groups is None else np.asarray(groups)
        if groups.shape != labels.shape:
            raise InputError(f"There are {len(labels)} subjects but {groups.size} groups.")
        self._fit(subjects, labels, groups)
        return self

    def decision_function(self, X: Series) -> np.ndarray:
        """One score a subject; above zero means the second class."""
        features = self._checked_features(X)
        return self.model_.decision_function(features)

    def predict(self, X: Series) -> np.ndarray:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def _checked_features(self, X: Series) -> np.ndarray:
        check_is_fitted(self)
        subjects = checked(X)
        if (regions := subjects[0].shape[1]) != self.n_regions_:
            raise InputError(f"The model was fitted on {self.n_regions_} regions, not {regions}.")
        return self._features(subjects)

    def _fit(self, subjects: list[np.ndarray], y: np.ndarray, groups: np.ndarray) -> None:
        raise NotImplementedError

    def _features(self, subjects: list[np.ndarray]) -> np.ndarray:
        raise NotImplementedError


class RelabellingClassifier(SeriesClassifier):
    """Its features do not depend on the labels, so a permutation test can reuse them."""

    def predict_relabelled(self, X: Series, labelings: np.ndarray) -> np.ndarray:
        """Predict as if fitted to each of several labelings of the training subjects.

        Parameters
        ----------
        X : sequence of arrays of shape (frames, regions)
        labelings : array of 0 and 1, of shape (P, training subjects)

        Returns
        -------
        array of 0 and 1, of shape (P, len(X))
        """
        features = self._checked_features(X)
        return self.model_.predict_relabelled(features, labelings)
