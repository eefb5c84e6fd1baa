"""Columns that other columns determine, and that so add no evidence of their own."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from bench.data.copies.cells import Cells, collision

ROWS_PER_SOURCE = 3
MAX_KEY_COLUMNS = 24
MIN_EVIDENCE = 15.0
SAMPLE = 3000


def free_columns(cells: Cells, distinct: np.ndarray) -> np.ndarray:
    """The columns left once those that others determine are gone, judged on the `distinct` rows."""
    codes = cells.codes[distinct[np.random.default_rng(0).permutation(len(distinct))[:SAMPLE]]]
    # Least varied first, so that a total goes and its items stay.
    values = np.full(codes.shape, np.nan)
    for column, numbers in enumerate(cells.numbers):
        if numbers is not None:
            values[:, -1 - column] = numbers[codes[:, column]]
        elif codes[:, column].max() <= 2:
            values[:, -1 - column] = np.array([np.nan, 0, 1])[codes[:, column]]
    rows, columns = complete_block(values)
    linear = [columns[j] for j, _ in linear_relations(values[np.ix_(rows, columns)], 0.01)]
    free = np.delete(np.arange(codes.shape[1]), [-1 - column for column in linear])
    return np.delete(free, list(_looked_up(codes[:, free])))


def complete_block(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns of `values` without a NaN: as many columns as leave half of the rows."""
    missing = np.isnan(values)
    rows = np.ones(len(values), dtype=bool)
    columns = []
    for column in np.argsort(missing.sum(axis=0), kind="stable"):
        if (rows & ~missing[:, column]).mean() >= 0.5:
            rows &= ~missing[:, column]
            columns.append(column)
    return np.flatnonzero(rows), np.sort(np.array(columns, dtype=int))


def linear_relations(values: np.ndarray, unexplained: float) -> Iterator[tuple[int, list[int]]]:
    """Yield each column that is a linear function of earlier ones, with those it was fitted on.

    Parameters
    ----------
    values : (rows, columns), without NaN.
    unexplained : the largest share of a column's variance that the function may leave.
    """
    centred = values - values.mean(axis=0)
    norms = np.linalg.norm(centred, axis=0)
    scaled = centred / np.where(norms > 0, norms, 1)
    residual = scaled.T @ scaled
    sources: list[int] = []
    for column in np.flatnonzero((np.ptp(values, axis=0) > 0) & (norms > 0)):
        if residual[column, column] <= unexplained:
            yield int(column), list(sources)
        elif (len(sources) + 2) * ROWS_PER_SOURCE <= len(values):
            residual -= np.outer(residual[column], residual[column]) / residual[column, column]
            sources.append(int(column))


def _repeats(codes: np.ndarray) -> bool:
    return bool(np.bincount(codes).max() > 1)


def _looked_up(codes: np.ndarray) -> set[int]:
    """Columns that are any function of one or two other columns, which are themselves kept."""
    chance = np.array([collision(column) for column in codes.T])
    keys = [j for j in range(codes.shape[1])[::-1][:MAX_KEY_COLUMNS] if _repeats(codes[:, j])]
    found: set[int] = set()
    for a, b in sorted(combinations_with_replacement(keys, 2), key=lambda ab: ab[0] != ab[1]):
        if a in found or b in found:
            continue
        key = codes[:, a].astype(np.int64) * (int(codes[:, b].max()) + 1) + codes[:, b]
        order = np.argsort(key, kind="stable")
        tied = np.flatnonzero(np.diff(key[order]) == 0)
        differs = codes[order[tied]] != codes[order[tied + 1]]
        follows = ~differs.any(axis=0) & (-len(tied) * np.log(chance) > MIN_EVIDENCE)
        follows[[a, b]] = False
        # Near-copies share a key too, but they also share nearly everything else.
        by_chance = len(tied) * np.delete((1 - chance) * ~follows, [a, b]).sum()
        if follows.sum() <= max(3, len(chance) / 4) and differs.sum() >= by_chance / 2:
            found.update(np.flatnonzero(follows).tolist())
    return found
