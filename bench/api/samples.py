"""A `Dataset` from a frame, an array, a list of region series or another `Dataset`."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from bench.core.dataset import Dataset
from bench.core.rows import RowView
from bench.data import copies
from bench.data.copies.chains import as_copies
from bench.data.tables.labelled import numbered
from bench.data.tables.labels import as_written, binary_labels, refuse_missing
from bench.data.tables.limits import check_size
from bench.data.tables.names import quoted
from bench.data.tables.user import load_table
from bench.errors import InputError
from bench.store.values import fingerprinted, row_digests

NAME = "X"
_TABLE_OPTIONS = ("drop", "missing", "text", "na_values")


def as_dataset(
    X: Any, y: Any, groups: Any, sites: Any, positive: object, **options: Any
) -> Dataset:
    """The fingerprint is of the values as they are now, since a notebook can change any of them."""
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
    groups, sites = _names(groups, "groups"), _names(sites, "sites")
    if isinstance(X, pd.DataFrame):
        dataset = _from_frame(X.drop(columns=taken), y, groups, positive, options)
        return fingerprinted(replace(dataset, sites=sites))
    rows, table = row_digests(X), None
    if X.ndim == 2:
        check_size(rows=X.shape[0], columns=X.shape[1])
        if np.isinf(X).any():
            raise InputError(f"X[{np.isinf(X).any(axis=1).argmax()}] holds an infinite value.")
        table = pd.DataFrame(X.astype(float), columns=[f"column {n}" for n in range(X.shape[1])])
    dataset = Dataset(
        name=NAME,
        kind="real",
        ids=numbered("row", len(X)),
        features=RowView(X) if isinstance(X, np.memmap) or X.ndim == 1 else X,
        labels=binary_labels(y, positive),
        fingerprint="",
        groups=groups,
        copies=as_copies(rows) if table is None else copies.find_copies(table),
        sites=sites,
        table=table,
    )
    return fingerprinted(dataset, rows)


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


def _names(column: pd.Series | None, name: str) -> np.ndarray | None:
    if column is None:
        return None
    refuse_missing(column, f"A value of {name}")
    return np.array([as_written(value) for value in column.tolist()], dtype=object)


def _from_frame(
    X: pd.DataFrame, y: pd.Series, groups: Any, positive: object, options: dict[str, Any]
) -> Dataset:
    """Through a file, so that each cell means what it would in a table on the command line."""
    frame = X.rename(columns=str).reset_index(drop=True)
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"X has the column {quoted(twice)} more than once.")
    target, group = _unused(str(y.name), frame), _unused("(groups)", frame)
    frame = frame.assign(**{target: y} | ({} if groups is None else {group: groups}))
    if not (complex_ := frame.select_dtypes("complex")).columns.empty:
        raise InputError(f"The column {quoted(complex_.columns[0])} holds complex numbers.")
    mixed = frame.select_dtypes(exclude=["number", "bool"]).columns
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{NAME}.parquet")
        frame.astype(dict.fromkeys(mixed, "string")).to_parquet(path, index=False)
        try:
            dataset = load_table(
                path, target, positive, None if groups is None else group, **options
            )
        except InputError as error:
            raise InputError(str(error).replace(str(path), NAME)) from None
    notes = tuple(note.replace(path.name, NAME) for note in dataset.notes)
    return replace(dataset, name=NAME, notes=notes)


def _unused(name: str, frame: pd.DataFrame) -> str:
    while name.casefold() in map(str.casefold, frame.columns):
        name += "_"
    return name
