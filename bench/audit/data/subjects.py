"""One subject on several rows, whether or not the subjects were declared."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from bench.audit.data.association import LEVEL
from bench.audit.data.table import Column, Table, group_column
from bench.core.finding import Check, Finding, Leakage, NotApplicable
from bench.data.copies.cells import Cells

MIN_SUBJECTS = 10
MAX_ROWS_A_SUBJECT = 50
MAX_COMPARED = 100
MAX_PAIRS = 500
# Rows of one subject differ at most this much, as a share of how neighbouring subjects differ.
MAX_DIFFERENCE = 0.25


def roles(groups: np.ndarray | None, labels: np.ndarray) -> tuple[Column | None, Column | None]:
    """The groups as subjects and as sites. Many large groups of one label each could be either."""
    if groups is None:
        return None, None
    column = group_column("the group", groups)
    typical = np.median(column.counts)
    if typical <= 5 or (column.distinct >= 50 and typical <= 15):
        return column, None
    either = column.distinct >= MIN_SUBJECTS and _one_label(column, labels) >= 0.9
    return column if either else None, column


def find(table: Table) -> Iterator[Finding]:
    if table.subjects is not None:
        if table.subjects.distinct < table.subjects.counts.sum():
            yield _finding(table, table.subjects, "Some subjects have several rows.", ())
    elif table.predictors is None:
        raise NotApplicable("the samples do not say which subject they come from")
    elif key := likely_key(table):
        opening = (
            f"{key.name} looks like a subject's identifier: rows that share a value are far more "
            "alike than rows with neighbouring values."
        )
        yield _finding(table, key, opening, (key.name,))


def likely_key(table: Table) -> Column | None:
    """The column, if any, whose values behave as subjects' identifiers do."""
    keys = [
        column
        for column in table.columns
        if max(MIN_SUBJECTS, len(table) / MAX_ROWS_A_SUBJECT) <= column.distinct < len(table)
        and (column.whole or not column.numeric)
    ]
    compared = sorted(table.measured, key=lambda column: -column.distinct)[:MAX_COMPARED]
    if not keys or not compared:
        return None
    codes = np.array([column.codes for column in compared]).T
    # A copied row is the other check's finding.
    rows = np.sort(Cells(codes, ()).patterns()[1])
    found = [key for key in keys if _holds_subjects(key, compared, codes, table.labels, rows)]
    return max(found, key=lambda key: key.distinct, default=None)


def _holds_subjects(
    key: Column, compared: list[Column], codes: np.ndarray, labels: np.ndarray, rows: np.ndarray
) -> bool:
    """Whether the label, or several columns, stay put within a value and jump between values.

    A measurement that merely predicts them changes as little from one value to the next.
    """
    rows = np.random.default_rng(0).permutation(rows[key.codes[rows] > 0])
    rows = rows[np.argsort(key.codes[rows], kind="stable")]
    same = np.diff(key.codes[rows]) == 0
    if min(same.sum(), (~same).sum()) < MIN_SUBJECTS:
        return False
    # Each value gives one pair within it, beside the pair that leads into it.
    starts = np.flatnonzero(~same[:-1] & same[1:])
    starts = starts[:: len(starts) // MAX_PAIRS + 1]
    before, first, second = (
        np.column_stack([codes[rows[starts + step]], labels[rows[starts + step]]])
        for step in range(3)
    )
    ceiling = [column.distinct if column.numeric else 1 for column in compared] + [1]
    between = np.minimum(np.abs(first - before), ceiling)
    within = np.minimum(np.abs(first - second), ceiling)
    closer, farther = (within < between).sum(axis=0), (within > between).sum(axis=0)
    p = special.bdtr(farther, closer + farther, 0.5)
    steady = (within.sum(axis=0) <= MAX_DIFFERENCE * between.sum(axis=0)) & (p < LEVEL)
    steady[:-1] &= [column is not key for column in compared]
    if not key.numeric:
        # Countries fix regions and postcodes fix towns, so text needs more evidence.
        return bool(steady[-1] or steady.sum() >= max(3, len(compared) / 3))
    return bool(steady[-1] or steady.sum() >= 2)


def _one_label(groups: Column, labels: np.ndarray) -> float:
    """The share of groups of several rows whose rows all have one label."""
    sizes, positives = groups.counts, np.bincount(groups.codes, labels)[1:]
    return float(((positives == 0) | (positives == sizes))[sizes > 1].mean())


def _finding(table: Table, key: Column, opening: str, columns: tuple[str, ...]) -> Finding:
    sizes = key.counts
    several, rows = int((sizes > 1).sum()), int(sizes[sizes > 1].sum())
    one_label = _one_label(key, table.labels)
    return Finding(
        CHECK.code,
        "warning",
        f"{opening} {several:,} of {key.distinct:,} subjects fill {rows:,} rows, up to "
        f"{sizes.max():,} each, and {one_label:.0%} of them keep one label throughout. A split by "
        "row lets a model score by recognising the person.",
        "Split by subject, and count subjects, not rows, as the sample size.",
        Leakage.NONINDEPENDENCE,
        {"subjects": key.distinct, "repeated": several, "rows": rows, "one_label": one_label},
        columns,
    )


CHECK = Check("repeated-subjects", "One subject on several rows", find)
