"""What the selectors share: checks, seeds, folds, the grid search and the summary."""

from abc import abstractmethod
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, check_cv
from sklearn.utils import Tags, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from bench.errors import InputError
from bench.records import plain
from bench.search.learners import Folds, Table, is_numeric
from bench.search.masks import MaskSearch
from bench.search.scoring import MaskScorer
from bench.seeding import seed_from, seeded


class MaskSelector(SelectorMixin, MetaEstimatorMixin, BaseEstimator):
    """Keeps the columns that a subclass chooses, and finds the best grid point for them."""

    takes = ("table",)
    estimator: BaseEstimator
    param_grid: Any
    cv: Any
    random_state: Any

    @abstractmethod
    def _search(self, scorer: MaskScorer, seed: int) -> MaskSearch: ...

    def fit(self, X: Any, y: Any, groups: Any = None, folds: Folds | None = None) -> Self:
        """Choose the columns and the estimator's parameters.

        Parameters
        ----------
        X : frame or array of shape (rows, columns)
        y : class labels of shape (rows,)
        groups : array of shape (rows,). Rows of one group stay in one fold.
        folds : (train, test) pairs of row indices, used in place of `cv`.
        """
        if isinstance(X, pd.DataFrame) and not is_numeric(X):
            # The estimator is then a pipeline that reads text itself.
            values, y = validate_data(self, X, y, skip_check_array=True)[0], column_or_1d(y)
        else:
            values, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        if len(np.unique(y)) < 2:
            raise InputError("The rows given to the feature search are all of one class.")
        seed = seed_from(self.random_state)
        scorer = MaskScorer(
            seeded(clone(self.estimator), seed),
            self.param_grid or {},
            X if isinstance(X, pd.DataFrame) else values,
            y,
            _make_folds(self.cv if folds is None else folds, y, groups, seed),
        )
        search = self._search(scorer, seed)
        # A tiny search may meet nothing but the empty mask.
        self.support_ = search.mask if search.mask.any() else ~search.mask
        self.best_params_ = scorer.best_params(self.support_)
        self.best_score_ = scorer.accuracy(scorer.errors(self.support_))
        self.summary_ = {
            "columns": self.get_feature_names_out().tolist(),
            "best_params": plain(self.best_params_),
            "score": self.best_score_,
            "distinct_masks": search.distinct_masks[-1],
            "evaluations": search.evaluations,
        }
        if search.errors:
            self.summary_["convergence"] = [scorer.accuracy(errors) for errors in search.errors]
        return self

    def transform(self, X: Any) -> Table:
        """The kept columns of `X`. A frame stays a frame."""
        if not isinstance(X, pd.DataFrame):
            return super().transform(X)
        kept = self.get_support()
        return validate_data(self, X, reset=False, skip_check_array=True).loc[:, kept]

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags


def _make_folds(cv: Any, y: np.ndarray, groups: Any, seed: int) -> Folds:
    try:
        if isinstance(cv, Integral):
            splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
            # Nested in an outer split, a few groups may be fewer than the folds.
            count = int(cv) if groups is None else min(int(cv), max(2, len(np.unique(groups))))
            cv = splitter(count, shuffle=True, random_state=seed)
        folds = list(check_cv(cv).split(y, y, groups))
    except ValueError as error:
        raise InputError(f"The feature search cannot make its folds: {error}") from error
    if not folds or not all(len(train) and len(test) for train, test in folds):
        raise InputError("Each fold of the feature search needs training rows and test rows.")
    return folds
