"""A `Dataset` from a frame, an array, a list of region series or another `Dataset`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bench.core.dataset import Dataset
from bench.core.rows import RowView
from bench.data import copies
from bench.data.copies.chains import as_copies
from bench.data.tables.labelled import LabelledTable, fingerprint, numbered
from bench.data.tables.labels import binary_labels
from bench.data.tables.limits import check_size
from bench.data.tables.missing_codes import warn_of_codes_in_samples, warn_of_missing_codes
from bench.data.tables.names import quoted
from bench.data.tables.options import ReadOptions
from bench.data.tables.read import parse_frame
from bench.data.tables.user import Source, as_names, class_note
from bench.errors import InputError
from bench.store.values import fingerprinted, row_digests

NAME = "X"
_TABLE_OPTIONS = ("drop", "missing", "categories", "text", "na_values")


def as_dataset(
    X: Any,
    y: Any,
    groups: Any,
    sites: Any,
    positive: object,
    whole: bool = False,
    /,
    **options: Any,
) -> Dataset:
    """The fingerprint is of the values as they are now, since a notebook can change any of them.

    With `whole`, a frame keeps its identifiers, since a pipeline chooses its own columns.
    """
    for name in options:
        if name not in _TABLE_OPTIONS:
            hint = " Did you mean groups?" * (name == "group")
            raise InputError(f"There is no argument {name}.{hint}")
        if not isinstance(X, pd.DataFrame):
            raise InputError(f"{name} applies only if X is a DataFrame.")
    if isinstance(X, Dataset):
        if any(given is not None for given in (y, groups, sites, positive)):
            raise InputError(
                "A Dataset has its own labels, groups and sites. Give only the Dataset."
            )
        return fingerprinted(X)
    if y is None:
        raise InputError("y is missing. Give a label for each sample of X.")
    X = X if isinstance(X, pd.DataFrame) else _as_array(X)
    taken = [given for given in (y, groups, sites) if isinstance(given, str)]
    y, groups, sites = (
        None if given is None else _column(X, given, name)
        for name, given in (("y", y), ("groups", groups), ("sites", sites))
    )
    groups, sites = (
        None if column is None else as_names(column, f"A value of {column.name}")
        for column in (groups, sites)
    )
    labels, ids = binary_labels(y, positive), numbered("row", len(X))
    if isinstance(X, pd.DataFrame):
        table = LabelledTable(X.drop(columns=taken), labels, ids, groups)
        table = replace(table, notes=(class_note(NAME, y, labels),))
        return _from_frame(table, sites, taken, whole, **options)
    features = RowView(X) if isinstance(X, np.memmap) or X.ndim == 1 else X
    dataset = Dataset(NAME, "real", ids, features, labels, "", groups, sites=sites)
    if X.ndim != 2:
        rows, notes = row_digests(X), warn_of_codes_in_samples(X, NAME)
        return fingerprinted(replace(dataset, copies=as_copies(rows), notes=notes), rows)
    check_size(rows=X.shape[0], columns=X.shape[1])
    if np.isinf(X).any():
        raise InputError(f"X[{np.isinf(X).any(axis=1).argmax()}] holds an infinite value.")
    values = np.array(X, float, order="F")
    frame = pd.DataFrame(values, copy=False).add_prefix("column ")
    return replace(
        dataset,
        fingerprint=fingerprint(frame, np.array([X.dtype.str]), labels, groups, sites),
        copies=copies.find_copies(frame),
        copies_sought=True,
        table=frame,
        notes=warn_of_missing_codes(frame),
    )


def _as_array(X: Any) -> np.ndarray:
    """Numbers of (samples, ...), or series of unequal lengths as objects of (samples,)."""
    is_sequence = isinstance(X, list | tuple) or getattr(X, "dtype", None) == np.dtype(object)
    if is_sequence and {np.ndim(one) for one in X} == {2} and len({len(one) for one in X}) > 1:
        series = np.empty(len(X), dtype=object)
        for row, one in enumerate(X):
            series[row] = np.array(one, dtype=np.float32)
            series[row].flags.writeable = False
        return series
    try:
        array = X if isinstance(X, np.memmap) else np.asarray(X)
    except ValueError:
        raise InputError("The samples of X differ in shape.") from None
    if array.dtype.kind not in "biuf" or array.ndim < 2 or not array.size:
        raise InputError(
            "X must be a DataFrame, a Dataset, or dense numbers of shape (samples, ...) with at "
            f"least two axes, not {array.dtype} of shape {array.shape}."
        )
    return array


def _column(X: Any, given: Any, name: str) -> pd.Series:
    """A value for each sample, or the name of a column of `X`."""
    if isinstance(given, str):
        if list(getattr(X, "columns", ())).count(given) != 1:
            raise InputError(f"{name} is {quoted(given)}, which does not name one column of X.")
        return X[given].reset_index(drop=True)
    if np.shape(given) != (len(X),):
        raise InputError(f"X has {len(X):,} samples, but {name} has shape {np.shape(given)}.")
    both_indexed = isinstance(given, pd.Series) and isinstance(X, pd.DataFrame)
    if both_indexed and not given.index.equals(X.index):
        raise InputError(
            f"X and {name} have different indexes, so their rows may not match. Align them, or "
            f"pass {name}.to_numpy() to pair them by position."
        )
    return pd.Series(given).reset_index(drop=True).rename(name)


def _from_frame(
    table: LabelledTable,
    sites: np.ndarray | None,
    taken: list[str],
    whole: bool,
    drop: Any = (),
    missing: str = "keep",
    categories: str = "keep",
    **options: Any,
) -> Dataset:
    """Names are strings while the columns are checked. Models get X's own, and its index."""
    X, reading = table.predictors, ReadOptions(**options)
    names = pd.Index([str(name) for name in X.columns], dtype=object)
    if names.has_duplicates:
        raise InputError(f"X has the column {quoted(names[names.duplicated()][0])} more than once.")
    if names.empty:
        raise InputError("X has no column to predict from.")
    check_size(rows=len(X), columns=len(names))
    places = pd.RangeIndex(1, len(X) + 1, name="row")
    parsed = parse_frame(X.set_axis(names, axis=1).set_axis(places), reading, NAME)
    table = replace(table, predictors=parsed.frame.reset_index(drop=True))
    source = Source(table, parsed.doubts, declared=True, set_aside=tuple(taken)).for_splitting()
    table = source.for_models(drop, reading.text, whole)
    dataset = table.to_dataset(NAME, "real", missing, categories)
    kept = X.columns[names.get_indexer(table.predictors.columns)]
    described = np.array([dataset.fingerprint, *map(repr, kept)])
    return replace(
        dataset,
        features=pd.DataFrame(dataset.features).set_axis(kept, axis=1).set_axis(X.index),
        fingerprint=fingerprint(described, X.index.to_numpy(), sites),
        sites=sites,
    )
