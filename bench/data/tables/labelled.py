"""A table with its labels, and the way from there to a `Dataset`."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bench.core.dataset import Dataset, Kind
from bench.data.copies import find_copies
from bench.data.tables.names import as_strings, find_column, quoted
from bench.errors import InputError
from bench.wording import listed

_MISSING_RULES = {"zero": "became 0", "keep": "stayed missing"}


@dataclass(frozen=True, eq=False)
class LabelledTable:
    """Predictors before encoding, of shape (rows, columns), and arrays of shape (rows,)."""

    predictors: pd.DataFrame
    labels: np.ndarray
    ids: np.ndarray
    groups: np.ndarray | None = None
    copies: np.ndarray | None = None
    notes: tuple[str, ...] = ()

    def with_copies(self) -> "LabelledTable":
        """Find copied rows. Call it before dropping columns, so that splits stay the same."""
        return replace(self, copies=find_copies(self.predictors))

    def without(self, drop: Iterable[str]) -> "LabelledTable":
        columns = self.predictors.columns
        dropped = {find_column(name, columns, "drop") for name in as_strings(drop)}
        if len(dropped) == len(columns):
            raise InputError("No column is left to predict from.")
        names = [name for name in columns if name in dropped]
        notes = [f"Columns dropped: {listed(map(quoted, names), limit=30)}."] if names else []
        predictors = self.predictors.drop(columns=names)
        return replace(self, predictors=predictors, notes=(*self.notes, *notes))

    def to_dataset(self, name: str, kind: Kind, missing: str) -> Dataset:
        """Encode the predictors as floats, with no regard to the labels or the order of rows.

        `missing` is "zero" or "keep". Neither learns anything from other rows.
        """
        if missing not in _MISSING_RULES:
            raise InputError(f"The option missing is zero or keep, not {quoted(missing)}.")
        table = self.predictors
        values = np.empty(table.shape, order="F")
        categories = {}
        for position, (column, cells) in enumerate(table.items()):
            if pd.api.types.is_numeric_dtype(cells):
                values[:, position] = cells
            else:
                values[:, position], categories[column] = _label_encode(cells)

        digest = hashlib.sha256(values.tobytes())
        rest = [self.ids, self.labels, self.groups, self.copies]
        described = [list(table), categories, missing, *(_plain(array) for array in rest)]
        digest.update(json.dumps(described).encode())
        if missing == "zero":
            values[np.isnan(values)] = 0
        # Loaders cache their tables, so nothing handed out may share memory with this one.
        return Dataset(
            name=name,
            kind=kind,
            ids=self.ids.copy(),
            features=pd.DataFrame(values, columns=table.columns),
            labels=self.labels.copy(),
            fingerprint=digest.hexdigest(),
            groups=None if self.groups is None else self.groups.copy(),
            copies=None if self.copies is None else self.copies.copy(),
            table=table.copy(),
            notes=(*self.notes, *_encoding_notes(table, list(categories), missing)),
        )


def numbered(prefix: str, rows: int) -> np.ndarray:
    """Row identifiers that count from 1."""
    return np.array([f"{prefix}-{row}" for row in range(1, rows + 1)])


def _label_encode(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Number categories alphabetically: in a file sorted by class, first appearance would leak."""
    codes, found = pd.factorize(cells)
    names = found.tolist()
    order = sorted(range(len(names)), key=lambda i: (names[i].casefold(), names[i]))
    # Where some cells are missing, 0 is kept for them.
    ranks = np.argsort(order) + int((codes < 0).any())
    return np.append(ranks, np.nan)[codes], [names[i].casefold() for i in order]


def _plain(array: np.ndarray | None) -> list | None:
    return None if array is None else array.tolist()


def _encoding_notes(table: pd.DataFrame, encoded: list[str], missing: str) -> list[str]:
    notes = []
    if encoded:
        names = listed(map(quoted, encoded), limit=30)
        notes.append(f"Text was numbered in alphabetical order in {names}.")
    absent = table.isna().sum()
    if absent.any():
        where = listed(f"{n:,} in {quoted(name)}" for name, n in absent[absent > 0].items())
        notes.append(f"Missing cells {_MISSING_RULES[missing]}: {where}; {absent.sum():,} in all.")
    return notes
