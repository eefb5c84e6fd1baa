"""Values that can hardly be measurements: slips of the hand, and codes for "missing"."""

import re
from collections.abc import Iterator

import numpy as np

from bench.audit.data.table import Column, Table
from bench.audit.wording import row_numbers
from bench.core.finding import Check, Finding, Leakage
from bench.wording import listed

MIN_ROWS = 30
MAX_STRAY_SHARE = 0.01
# A stray value lies beyond all others by this many times their whole range.
MIN_GAP = 2.5
MAX_FINDINGS = 10
MISSING_CODE = re.compile(r"-?9{3,}|-99")


def find(table: Table) -> Iterator[Finding]:
    found = [(c, codes) for c in table.measured if c.numeric and (codes := _strays(c))]
    for column, codes in found[:MAX_FINDINGS]:
        rows = (np.flatnonzero(np.isin(column.codes, codes)) + 1).tolist()
        rest = np.setdiff1d(np.arange(1, column.distinct + 1), codes)
        yield Finding(
            CHECK.code,
            "note",
            f"{column.name} is {listed([column.written(code) for code in codes], 'or')} in "
            f"{row_numbers(rows)}, while all its other values lie between "
            f"{column.written(rest[0])} and {column.written(rest[-1])}.",
            REMEDY,
            Leakage.NONE,
            {"values": column.levels[codes].tolist(), "count": len(rows), "rows": rows[:20]},
            (column.name,),
        )
    if names := [column.name for column, _ in found[MAX_FINDINGS:]]:
        message = f"Values far from all others also occur in {listed(names)}."
        evidence = {"columns": len(names)}
        yield Finding(CHECK.code, "note", message, REMEDY, Leakage.NONE, evidence, tuple(names))


def _strays(column: Column) -> list[int]:
    values, counts = column.levels[1:], np.bincount(column.codes)[1:]
    if counts.sum() < MIN_ROWS or column.distinct < 3:
        return []
    allowed = max(1, MAX_STRAY_SHARE * counts.sum())
    stray = np.zeros(len(values), dtype=bool)
    for end, inner in ((0, values[1:]), (-1, values[:-1])):
        apart = np.abs(inner - values[end]).min() > np.ptp(inner)
        stray[end] = apart and MISSING_CODE.fullmatch(f"{values[end]:.12g}") is not None
    # In a column that is nearly all one value, every other value is far from the rest.
    if counts[~stray].max() <= 0.9 * counts[~stray].sum():
        core = ~stray & (np.cumsum(counts) > allowed) & (np.cumsum(counts[::-1])[::-1] > allowed)
        if core.sum() > 1:
            stray |= _past_gap(values, core) | _past_gap(-values[::-1], core[::-1])[::-1]
    if column.whole and counts[values < 0].sum() <= allowed and (values[values >= 0] > 1).all():
        stray |= values < 0
    return (np.flatnonzero(stray) + 1).tolist() if not stray.all() else []


def _past_gap(values: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Mark the ascending `values` beyond the first gap above `core` that dwarfs what is below."""
    low, high = np.flatnonzero(core)[[0, -1]]
    gaps = np.diff(values[high:]) > MIN_GAP * (values[high:-1] - values[low])
    return np.arange(len(values)) > (high + gaps.argmax() if gaps.any() else len(values))


REMEDY = (
    "Check the source. Mark a slip or a code as missing, since one such value can decide how a "
    "column is scaled."
)
CHECK = Check("impossible-values", "Values far from all others in their column", find)
