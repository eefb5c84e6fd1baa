"""What a table goes through, within each split, on its way to a model that takes only numbers."""

import re
from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import InputTags, Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from bench.errors import InputError

MAX_LEVELS = 200
# How scikit-learn's boosting, LightGBM, CatBoost and XGBoost are told of categorical columns.
_OWN_CATEGORIES = (
    "categorical_features",
    "categorical_feature",
    "cat_features",
    "enable_categorical",
)
_UNTOLD = ("auto", "from_dtype")
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")
_DATES = ("date", "datetime", "datetime64", "period")
_DURATIONS = ("timedelta", "timedelta64", "time")
_WRITTEN = {
    "written dates": re.compile(r"\d{4}[-/.]\d\d[-/.]\d\d([ T]\d\d:[-+:.\dZ ]+)?"),
    "written times": re.compile(r"([01]\d|2[0-3]):\d\d(:\d\d(\.\d+)?)?"),
}


def preparation_for(model: Any) -> "TablePreparation | None":
    """The step before `model` on a table, or None if the model prepares the table itself."""
    if prepares_itself(model):
        return None
    # Such a model takes counts or codes, which centring would spoil. An ensemble hides the tag.
    counts = any(_input_tags(part).positive_only for part in _given_the_table(model).values())
    return _preparation(model, None if counts else StandardScaler())


def preparation_with(scaler: Any, model: Any, X: Any) -> Any:
    """The step before `model` where the user has chosen `scaler`, or None for no scaling.

    It is `scaler` itself, unless `X` has categories or missing cells that the model cannot take.
    """
    # A scaler of several parts may pick its columns by name, and so needs the table as it is.
    if prepares_itself(model) or isinstance(scaler, Pipeline) or hasattr(scaler, "transformers"):
        return scaler
    frame, preparation = _as_frame(X), _preparation(model, scaler)
    plain = all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in frame.dtypes)
    if plain and not (preparation.impute and frame.isna().any(axis=None)):
        return scaler
    return preparation


def prepares_itself(model: Any) -> bool:
    """Whether it is a pipeline or is built around one, or has been told of its categories."""
    for name, value in _given_the_table(model).items():
        unset = value is None or value is False or (isinstance(value, str) and value in _UNTOLD)
        if isinstance(value, Pipeline) or (name.endswith(_OWN_CATEGORIES) and not unset):
            return True
    return False


class TablePreparation(TransformerMixin, BaseEstimator):
    """Turns a table of mixed types into floats, learning only from the rows given to `fit`.

    Text and unordered categories get a 0/1 column for each level, with missing as a level. Past
    the `MAX_LEVELS` commonest, levels share one column. A level that `fit` did not see gets 0 in
    all. Ordered categories become their rank, booleans 0 and 1, and dates and times days, also
    where they are text in ISO form.

    Parameters
    ----------
    scaler : a transformer for the columns that are not one-hot, or None.
    impute : whether a missing number becomes its column's median, or stays NaN.
    one_hot : if false, a level becomes its code, and an unseen one that of the commonest.

    Attributes
    ----------
    levels_ : by a column's position, its levels. Columns of numbers have no entry.
    medians_ : array of shape (columns of numbers,), with NaN for a column that has no value.
    """

    takes = ("table",)

    def __init__(self, scaler: Any = None, impute: bool = True, one_hot: bool = True) -> None:
        self.scaler = scaler
        self.impute = impute
        self.one_hot = one_hot

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn levels, medians and scales from a frame or array of shape (rows, columns)."""
        frame = _as_frame(X)
        self.columns_, self.n_features_in_ = frame.columns, frame.shape[1]
        self.kinds_ = [_kind(column) for _, column in frame.items()]
        self.levels_ = {
            position: _Levels(frame.iloc[:, position])
            for position, kind in enumerate(self.kinds_)
            if kind == "categories"
        }
        numbers = self._numbers(frame)
        self.medians_ = np.array([_median(column) for column in numbers.T])
        self.scaler_ = None
        if self.scaler is not None and numbers.size:
            self.scaler_ = clone(self.scaler).fit(self._filled(numbers), y)
        return self

    def transform(self, X: Any) -> pd.DataFrame | np.ndarray:
        """`X` as floats, with its columns in their order. A frame stays a frame."""
        check_is_fitted(self)
        frame = _as_frame(X)
        if not frame.columns.equals(self.columns_):
            raise InputError("The table does not have the columns that it had in training.")
        values = self._filled(self._numbers(frame))
        names = [str(name) for i, name in enumerate(frame.columns) if i not in self.levels_]
        if self.scaler_ is not None:
            values = np.asarray(self.scaler_.transform(values))
        if values.shape[1] != len(names):  # The scaler is a step such as PCA.
            names = [f"x{position}" for position in range(values.shape[1])]
        if self.levels_:
            blocks = [([name], values[:, [i]]) for i, name in enumerate(names)]
            for position, levels in self.levels_.items():
                blocks.insert(position, levels.encode(frame.iloc[:, position], self.one_hot))
            names = _distinct([name for block in blocks for name in block[0]])
            values = np.concatenate([block[1].T for block in blocks], dtype=float).T
        if not isinstance(X, pd.DataFrame):
            return values
        return pd.DataFrame(values, X.index, names, copy=False)

    def _numbers(self, frame: pd.DataFrame) -> np.ndarray:
        """Laid out by column whatever `X` was, so that an array and its frame round alike."""
        positions = [i for i in range(frame.shape[1]) if i not in self.levels_]
        if set(self.kinds_) == {"numbers"}:
            return np.array(frame.to_numpy(float, na_value=np.nan), order="F")
        values = np.empty((len(frame), len(positions)), order="F")
        for place, position in enumerate(positions):
            values[:, place] = _as_floats(frame.iloc[:, position], self.kinds_[position])
        return values

    def _filled(self, numbers: np.ndarray) -> np.ndarray:
        if self.impute:
            np.copyto(numbers, self.medians_, where=np.isnan(numbers))
        numbers[:, np.isnan(self.medians_)] = 0
        return numbers

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class _Levels:
    """The levels of one column in the training rows, sorted as text, with missing last."""

    def __init__(self, column: pd.Series) -> None:
        counts = _hashable(column).value_counts(sort=False)
        counts = counts[counts > 0]
        counts = counts.iloc[np.argsort([str(level) for level in counts.index], kind="stable")]
        self.seen = pd.Index(counts.index.tolist(), dtype=object, tupleize_cols=False)
        common = np.sort(np.argsort(-counts.to_numpy(), kind="stable")[:MAX_LEVELS])
        self.names = [str(level) for level in self.seen[common]]
        self.codes = np.full(len(counts), len(common))
        self.codes[common] = np.arange(len(common))
        self.names += ["infrequent"] * (len(counts) > MAX_LEVELS)
        self.missing = len(self.names) if column.hasnans else -1
        self.names += ["missing"] * column.hasnans
        self.commonest = self.codes[counts.to_numpy().argmax()] if len(counts) else 0

    def encode(self, column: pd.Series, one_hot: bool) -> tuple[list[str], np.ndarray]:
        """Names, and values of shape (rows, names)."""
        rows, found = pd.factorize(_hashable(column))
        places = self.seen.get_indexer(pd.Index(found.tolist(), dtype=object, tupleize_cols=False))
        codes = np.append(np.append(self.codes, -1)[places], self.missing)[rows, None]
        if not one_hot:
            return [str(column.name)], np.where(codes < 0, self.commonest, codes)
        # LightGBM and XGBoost refuse punctuation in a name.
        names = [f"{column.name}_" + re.sub(r"\W+", "_", level) for level in self.names]
        return names, codes == np.arange(len(names))


def _given_the_table(model: Any) -> dict[str, Any]:
    """The model and its parameters, but for a stack's last estimator, which gets predictions."""
    parts = {"": model, **model.get_params()}
    return {name: part for name, part in parts.items() if "final_estimator" not in name}


def _preparation(model: Any, scaler: Any) -> TablePreparation:
    tags = _input_tags(model)
    return TablePreparation(scaler, impute=not tags.allow_nan, one_hot=not tags.categorical)


def _input_tags(model: Any) -> InputTags:
    """A search takes NaN only if its estimator does with every listed value of a parameter."""
    grids = getattr(model, "param_grid", getattr(model, "param_distributions", None))
    if grids is None or not hasattr(model, "estimator"):
        tags = get_tags(model).input_tags if isinstance(model, BaseEstimator) else InputTags()
        if getattr(model, "passthrough", False):  # A stack's tags leave out its last estimator.
            tags.allow_nan &= _input_tags(getattr(model, "final_estimator", None)).allow_nan
        return tags
    tags = _input_tags(model.estimator)
    for grid in grids if isinstance(grids, list) else [grids]:
        for name, values in grid.items():
            for value in values if tags.allow_nan and isinstance(values, list | tuple) else ():
                candidate = clone(model.estimator).set_params(**{name: value})
                tags.allow_nan &= _input_tags(candidate).allow_nan
    return tags


def _as_frame(X: Any) -> pd.DataFrame:
    return X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X), copy=False)


def _hashable(column: pd.Series) -> pd.Series:
    """A cell may hold a list."""
    if column.dtype != object or pd.api.types.infer_dtype(column) == "string":
        return column
    return column.map(lambda cell: cell if isinstance(cell, Hashable) else str(cell))


def _kind(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "ranks" if column.dtype.ordered else "categories"
    if column.dtype.kind in "biuf":
        return "numbers"
    held = pd.api.types.infer_dtype(column)
    if held == "string":
        levels = column.dropna().unique()
        fitting = (kind for kind, form in _WRITTEN.items() if all(map(form.fullmatch, levels)))
        return next(fitting, "categories") if len(levels) else "categories"
    for kind, names in (("objects", _NUMBERS), ("dates", _DATES), ("durations", _DURATIONS)):
        if held in names:
            return kind
    return "categories"


def _as_floats(column: pd.Series, kind: str) -> np.ndarray:
    """A value of another kind is missing: the rows that are scored may hold the only word."""
    if kind.startswith("written"):
        text = column if kind == "written dates" else "1970-01-01 " + column.astype("string")
        column, kind = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce"), "dates"
    if kind == "objects":
        column = pd.to_numeric(column, errors="coerce")
    elif kind == "ranks":
        column = column.cat.codes.where(column.notna())
    elif kind == "dates":
        starts = column.dt.start_time if isinstance(column.dtype, pd.PeriodDtype) else column
        moments = pd.to_datetime(starts, utc=True, errors="coerce")
        column = (moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta("1D")
    elif kind == "durations":
        spans = column if column.dtype.kind == "m" else column.astype("string")
        column = pd.to_timedelta(spans, errors="coerce") / pd.Timedelta("1D")
    return column.to_numpy(float, na_value=np.nan)


def _median(values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    return float(np.median(known, overwrite_input=True)) if len(known) else np.nan


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "_"
        taken[name] = None
    return list(taken)
