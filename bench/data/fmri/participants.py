"""A user's table of participants: one row a person."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from bench.data.exclusion import id_key
from bench.data.tables.labels import refuse_missing
from bench.data.tables.names import find_column, quoted
from bench.data.tables.options import ReadOptions
from bench.data.tables.read import parse_table, refuse_doubts
from bench.errors import InputError
from bench.wording import listed

# Column names that need no option, in order of preference.
ID_NAMES = ("participant_id", "subject_id", "sub_id", "subject", "participant", "id", "file_id")
SITE_NAMES = ("site", "site_id")
COVARIATE_NAMES = {
    "age": ("age", "age_at_scan"),
    "sex": ("sex", "gender"),
    "mean_framewise_displacement": ("mean_framewise_displacement", "mean_fd", "func_mean_fd"),
}


@dataclass(frozen=True, eq=False)
class Participants:
    """Columns as the table has them, indexed by where each row stands in its file."""

    ids: pd.Series
    target: pd.Series
    sites: pd.Series | None
    covariates: pd.DataFrame
    notes: tuple[str, ...]


def read_participants(
    path: Path, target: str, id_column: str | None, site_column: str | None, options: ReadOptions
) -> Participants:
    columns = list(parse_table(path, options).frame.columns)
    target = find_column(target, columns, "target")
    id_column = _column(id_column, "id_column", ID_NAMES, columns)
    site_column = _column(site_column, "site_column", SITE_NAMES, columns)
    if id_column is None:
        raise InputError(
            f"{path} has no column of ids under a usual name. Set the option id_column to one of "
            f"{listed(map(quoted, columns), limit=30)}."
        )
    # Read again with the ids as text, in which 0050001 keeps its zeros and 1.10 is not 1.1.
    table = parse_table(path, replace(options, text=(id_column,), any_case=tuple(columns)))
    refuse_doubts(table.doubts, [target])
    refuse_doubts(table.doubts, filter(None, [id_column, site_column]), "name")
    ids = table.frame[id_column]
    refuse_missing(ids, f"The id {quoted(id_column)}")
    repeated = ids[ids.map(id_key).duplicated(keep=False)]
    if len(repeated):
        raise InputError(
            f"{path} must have one row a participant, but repeats these in {quoted(id_column)}: "
            f"{listed(map(quoted, repeated.unique()))}."
        )
    covariates, notes = {}, list(table.notes)
    for name, usual in COVARIATE_NAMES.items():
        column = _usual(usual, columns)
        if column in table.doubts:
            notes.append(f"{quoted(column)} could not be read as numbers, and is no covariate.")
        elif column:
            covariates[name] = table.frame[column]
    return Participants(
        ids=ids,
        target=table.frame[target],
        sites=table.frame[site_column] if site_column else None,
        covariates=pd.DataFrame(covariates),
        notes=tuple(notes),
    )


def _column(named: str | None, option: str, usual: Iterable[str], columns: list[str]) -> str | None:
    return _usual(usual, columns) if named is None else find_column(named, columns, option)


def _usual(names: Iterable[str], columns: list[str]) -> str | None:
    by_name = {column.casefold().replace(" ", "_"): column for column in columns}
    return next((by_name[name] for name in names if name in by_name), None)
