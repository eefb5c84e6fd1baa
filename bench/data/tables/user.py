"""A user's own table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bench.core.dataset import Dataset
from bench.data.tables.labelled import LabelledTable, numbered
from bench.data.tables.labels import as_written, binary_labels, refuse_missing
from bench.data.tables.names import as_strings, find_column, quoted
from bench.data.tables.options import ReadOptions
from bench.data.tables.predictors import fit_for_models
from bench.data.tables.read import file_digest, parse_table, refuse_doubts
from bench.errors import InputError
from bench.paths import user_path

# Five folds need a row of each class in each.
MIN_ROWS_A_CLASS = 5


@dataclass(frozen=True)
class _Source:
    """A file's table with all its predictors, and the names of the columns that are none."""

    table: LabelledTable
    doubts: Mapping[str, str]
    set_aside: tuple[str, ...]

    @property
    def columns(self) -> list[str]:
        return [*self.table.predictors, *self.set_aside]

    def without(self, drop: Iterable[str]) -> LabelledTable:
        names = {find_column(name, self.columns, "drop") for name in as_strings(drop)}
        table = self.table.without(names.difference(self.set_aside))
        refuse_doubts(self.doubts, table.predictors)
        return table


def read_labelled(
    path: str | Path,
    target: str,
    positive: object = None,
    group: str | None = None,
    drop: Iterable[str] = (),
    **options: Any,
) -> LabelledTable:
    """Read a table's `predictors`, `labels`, `groups` and `notes`, however few its rows.

    The parameters are those of `load_table`. Nothing is encoded, identifiers stay, and copies are
    not looked for.
    """
    return _read(user_path(path), target, positive, group, _options(options)).without(drop)


def load_table(
    path: str | Path,
    target: str,
    positive: object = None,
    group: str | None = None,
    drop: Iterable[str] = (),
    missing: str = "zero",
    **options: Any,
) -> Dataset:
    """Load an ARFF, CSV, TSV, xlsx or Parquet file for an experiment.

    Parameters
    ----------
    path : the file.
    target : the column to predict. Names match in any letter case.
    positive : the target's value for autism, where that is not obvious.
    group : a column, such as the subject, whose rows belong on one side of a split.
    drop : columns that models are not given, besides identifiers. Splits do not depend on it.
    missing : "zero" puts 0 in missing cells; "keep" leaves NaN, for models that take it.
    **options : the fields of `ReadOptions`.
    """
    path = user_path(path)
    content = file_digest(path)
    names = (None if name is None else as_written(name) for name in (target, positive, group))
    reading = _options(options)
    source = _read_for_splitting(content, path, *names, reading)
    text = {find_column(name, source.columns, "text") for name in reading.text}
    return fit_for_models(source.without(drop), text).to_dataset(path.name, "real", missing)


def _options(given: dict[str, Any]) -> ReadOptions:
    known = [field.name for field in fields(ReadOptions)]
    for name in given.keys() - known:
        raise InputError(f"A table has no option {quoted(name)}. To read one: {', '.join(known)}.")
    return ReadOptions(**given)


@lru_cache(maxsize=2)
def _read_for_splitting(
    content: bytes,
    path: Path,
    target: str,
    positive: object,
    group: str | None,
    options: ReadOptions,
) -> _Source:
    """`content` is unused, but makes the cache miss once the file changes."""
    source = _read(path, target, positive, group, options)
    _refuse_too_few(source.table)
    return replace(source, table=source.table.with_copies())


def _read(
    path: Path, target: str, positive: object, group: str | None, options: ReadOptions
) -> _Source:
    parsed = parse_table(path, options)
    frame = parsed.frame
    target = find_column(target, frame, "target")
    labels = binary_labels(frame[target], positive)
    autism = quoted(as_written(frame[target].iloc[labels.argmax()]))
    notes = [
        f"{quoted(path.name)} has {len(frame):,} rows. In {labels.sum():,} of them "
        f"{quoted(target)} is {autism}, which is taken to mean autism.",
        *parsed.notes,
    ]
    set_aside, groups = [target], None
    if group is not None:
        set_aside.append(find_column(group, frame.columns.drop(target), "group"))
        groups = _groups(frame[set_aside[-1]])
    predictors = frame.drop(columns=set_aside).reset_index(drop=True)
    if predictors.columns.empty:
        raise InputError(f"{path} has no column to predict {quoted(target)} from.")
    ids = numbered("row", len(frame))
    table = LabelledTable(predictors, labels, ids, groups, notes=tuple(notes))
    return _Source(table, parsed.doubts, tuple(set_aside))


def _groups(column: pd.Series) -> np.ndarray:
    refuse_missing(column, f"The group {quoted(column.name)}")
    return np.array([as_written(value) for value in column.tolist()], dtype=object)


def _refuse_too_few(table: LabelledTable) -> None:
    for label, name in ((1, "with"), (0, "without")):
        rows = table.labels == label
        if rows.sum() < MIN_ROWS_A_CLASS:
            raise InputError(
                f"There are too few rows to split: {rows.sum()} {name} autism, of {len(rows):,}. "
                f"Each class needs at least {MIN_ROWS_A_CLASS}."
            )
        if table.groups is not None and len(set(table.groups[rows])) < 2:
            raise InputError(
                f"There are too few groups to split: all rows {name} autism are in the group "
                f"{quoted(table.groups[rows][0])}."
            )
