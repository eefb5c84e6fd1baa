"""The five scalers of the GTO paper's equations 1 to 5, applied to each column."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from bench.errors import InputError

# What each equation subtracts from each column, and what it then divides by.
EQUATIONS: dict[str, Callable[[pd.DataFrame], tuple[Any, Any]]] = {
    "normalize": lambda x: (0, x.max()),
    # Rounding can leave a constant column a tiny deviation, which must not become a divisor.
    "standardize": lambda x: (x.mean(), x.std(ddof=0).where(x.max() > x.min(), 0)),
    "min_max": lambda x: (x.min(), x.max() - x.min()),
    "max_abs": lambda x: (0, abs(x.max())),
    "robust": lambda x: (x.quantile(0.25), x.quantile(0.75) - x.quantile(0.25)),
}
_NUMBERS = {"include": ["number", "bool"], "exclude": "timedelta"}


class ColumnScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Scales each column of numbers as (x - offset) / divisor. Missing values stay missing.

    Parameters
    ----------
    method : a key of `EQUATIONS`. Unlike scikit-learn's scalers, `max_abs` divides by the size of
        the largest value, not by the largest size, and `robust` subtracts the first quartile.

    Attributes
    ----------
    offset_, divisor_ : arrays of shape (columns of numbers,). A divisor that would be 0 is 1.
    """

    takes = ("table",)

    def __init__(self, method: str = "standardize") -> None:
        self.method = method

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measure the columns of `X`, a frame or a numeric array of shape (rows, columns)."""
        if self.method not in EQUATIONS:
            raise InputError(f"No scaler is called {self.method!r}. Use {', '.join(EQUATIONS)}.")
        values = self._numbers(X, reset=True)
        # Column by column in memory, so that sums round alike however X was laid out.
        measured = EQUATIONS[self.method](pd.DataFrame(np.asfortranarray(values), copy=False))
        self.offset_, divisor = np.nan_to_num(np.array(np.broadcast_arrays(*measured), float))
        self.divisor_ = np.where(divisor == 0, 1, divisor)
        return self

    def transform(self, X: Any) -> pd.DataFrame | np.ndarray:
        """`X` scaled. A frame stays a frame, and keeps its text, categories and dates."""
        check_is_fitted(self)
        scaled = (self._numbers(X, reset=False) - self.offset_) / self.divisor_
        if not isinstance(X, pd.DataFrame):
            return scaled
        frame = pd.DataFrame(scaled, X.index, X.select_dtypes(**_NUMBERS).columns)
        if frame.shape == X.shape:
            return frame
        return pd.concat([frame, X.drop(columns=frame.columns)], axis=1)[X.columns]

    def _numbers(self, X: Any, reset: bool) -> np.ndarray:
        if not isinstance(X, pd.DataFrame):
            checks = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}
            return validate_data(self, X, reset=reset, **checks)
        validate_data(self, X, reset=reset, skip_check_array=True)
        return X.select_dtypes(**_NUMBERS).to_numpy(np.float64, na_value=np.nan)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
