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
from bench.data.tables.labels import binary_labels, refuse_missing
from bench.data.tables.names import as_strings, as_written, find_column, quoted
from bench.data.tables.options import ReadOptions
from bench.data.tables.predictors import fit_for_models
from bench.data.tables.read import Doubt, file_digest, parse_table, refuse_doubts
from bench.errors import InputError
from bench.paths import user_path

# Five folds need a row of each class in each.
MIN_ROWS_A_CLASS = 5


@dataclass(frozen=True)
class Source:
    """A user's table with all its predictors, and the names of the columns that are none."""

    table: LabelledTable
    doubts: Mapping[str, Doubt]
    declared: bool
    set_aside: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        return [*self.table.predictors, *self.set_aside]

    def without(self, drop: Iterable[str]) -> LabelledTable:
        names = {find_column(name, self.columns, "drop") for name in as_strings(drop)}
        table = self.table.without(names.difference(self.set_aside))
        refuse_doubts(self.doubts, table.predictors)
        return table

    def for_splitting(self) -> "Source":
        _refuse_too_few(self.table)
        return replace(self, table=self.table.with_copies())

    def for_models(
        self, drop: Iterable[str], text: Iterable[str], whole: bool = False
    ) -> LabelledTable:
        as_text = {find_column(name, self.columns, "text") for name in text}
        return fit_for_models(self.without(drop), as_text, self.declared, whole)


def read_labelled(
    path: str | Path,
    target: str,
    positive: object = None,
    group: str | None = None,
    drop: Iterable[str] = (),
    **options: Any,
) -> LabelledTable:
    """Read a table's `predictors`, `labels`, `groups` and `notes`, however few its rows.

    The parameters are those of `load_table`. Each column is numbers or text, identifiers stay, and
    duplicates are not looked for.
    """
    table = _read(user_path(path), target, positive, group, _options(options)).without(drop)
    return replace(table, predictors=table.plain)


def load_table(
    path: str | Path,
    target: str,
    positive: object = None,
    group: str | None = None,
    drop: Iterable[str] = (),
    missing: str = "keep",
    categories: str = "keep",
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
    missing : "keep" leaves NaN; "zero" puts 0 in the missing cells of numbers.
    categories : "keep" leaves text; "numbered" numbers it in alphabetical order.
    **options : the fields of `ReadOptions`.
    """
    path = user_path(path)
    content = file_digest(path)
    names = (None if name is None else as_written(name) for name in (target, positive, group))
    reading = _options(options)
    source = _read_for_splitting(content, path, *names, reading)
    return source.for_models(drop, reading.text).to_dataset(path.name, "real", missing, categories)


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
) -> Source:
    """`content` is unused, but makes the cache miss once the file changes."""
    return _read(path, target, positive, group, options).for_splitting()


def _read(
    path: Path, target: str, positive: object, group: str | None, options: ReadOptions
) -> Source:
    parsed = parse_table(path, options)
    frame = parsed.frame
    target = find_column(target, frame, "target")
    refuse_doubts(parsed.doubts, [target], "name")
    classes, set_aside, groups, notes = frame[target], [target], None, [*parsed.notes]
    if group is not None:
        set_aside.append(group := find_column(group, frame.columns.drop(target), "group"))
        refuse_doubts(parsed.doubts, [group], "name", "case")
        groups = as_names(frame[group], f"The group {quoted(group)}")
        # As in REDCap's exports. With any other pattern, a blank may be a label that is unknown.
        if classes.hasnans and classes.groupby(groups).count().eq(1).all():
            notes.append(
                f"Each group has {quoted(target)} in one row only, and that label was given to "
                f"the other rows of the group, {classes.isna().sum():,} in all."
            )
            classes = classes.groupby(groups).transform("first")
    labels = binary_labels(classes, positive)
    notes.insert(0, class_note(path.name, classes, labels))
    predictors = frame.drop(columns=set_aside).reset_index(drop=True)
    if predictors.columns.empty:
        raise InputError(f"{path} has no column to predict {quoted(target)} from.")
    ids = numbered("row", len(frame))
    table = LabelledTable(predictors, labels, ids, groups, notes=tuple(notes))
    return Source(table, parsed.doubts, parsed.declared, tuple(set_aside))


def class_note(source: str, classes: pd.Series, labels: np.ndarray) -> str:
    autism = quoted(as_written(classes.iloc[labels.argmax()]))
    return (
        f"{quoted(source)} has {len(labels):,} rows. In {labels.sum():,} of them "
        f"{quoted(classes.name)} is {autism}, which is taken to mean autism."
    )


def as_names(column: pd.Series, subject: str) -> np.ndarray:
    """Groups or sites as strings. `subject` begins the message if one is missing."""
    refuse_missing(column, subject)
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
