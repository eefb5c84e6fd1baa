"""A table's values as integer codes, in an order that names and positions do not affect."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

# Rows that agree on this many of the most varied columns need no more evidence.
MAX_COLUMNS = 200
MAX_SCALE = 100
# Sums of squares overflow not far above this, and no measurement comes near it.
MAX_NUMBER = 1e100


@dataclass(frozen=True, eq=False)
class Cells:
    """Columns from the most varied to the least.

    Attributes
    ----------
    codes : (rows, columns). Numbers are coded by rank, and 0 is a missing value.
    numbers : for each column, the number behind each code, or None for text.
    """

    codes: np.ndarray
    numbers: tuple[np.ndarray | None, ...]

    def take(self, rows: np.ndarray) -> Cells:
        return Cells(self.codes.T.take(rows, axis=1).T, self.numbers)

    def keep(self, columns: np.ndarray) -> Cells:
        if len(columns) == len(self.numbers):
            return self
        return Cells(self.codes.T[columns].T, tuple(self.numbers[j] for j in columns))

    def patterns(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's pattern, which equal rows share, and the first row of each pattern."""
        pattern = np.zeros(len(self.codes), dtype=np.int64)
        for column in self.codes.T:
            pattern, distinct = pd.factorize(pattern * (int(column.max()) + 1) + column)
            if len(distinct) == len(pattern):
                break
        return pattern, np.unique(pattern, return_index=True)[1]


def code_column(column: pd.Series) -> tuple[np.ndarray, np.ndarray | None]:
    """One column's entries of `Cells.codes` and `Cells.numbers`.

    Infinities, and numbers past `MAX_NUMBER`, count as missing.
    """
    if not pd.api.types.is_numeric_dtype(column):
        return (pd.factorize(column)[0] + 1).astype(np.int32), None
    values = column.to_numpy(dtype=float, na_value=np.nan)
    known = np.abs(values) <= MAX_NUMBER
    codes = np.zeros(len(values), dtype=np.int32)
    numbers, ranks = np.unique(values[known], return_inverse=True)
    codes[known] = ranks + 1
    return codes, np.concatenate([[np.nan], numbers])


def collision(codes: np.ndarray) -> float:
    """The chance that two rows drawn at random hold the same code."""
    return float(np.square(np.bincount(codes) / len(codes)).sum())


def encode(frame: pd.DataFrame) -> Cells | None:
    """Code the columns that can tell a copy: all but constants and identifiers."""
    coded = [_snap(*code_column(column)) for _, column in frame.items()]
    coded = [pair for pair in coded if np.ptp(pair[0]) and not _never_repeats(*pair)]
    if not coded:
        return None
    coded.sort(key=lambda pair: (round(collision(pair[0]), 12), zlib.crc32(pair[0].tobytes())))
    codes, numbers = zip(*coded[:MAX_COLUMNS], strict=True)
    return Cells(np.array(codes).T, numbers)


def _snap(codes: np.ndarray, numbers: np.ndarray | None) -> tuple[np.ndarray, np.ndarray | None]:
    """Undo noise on a scale of few values: a lone 0.98 among zeros and ones is a one."""
    counts = np.bincount(codes)[1:]
    if numbers is None or (counts > 2).sum() < 2 or counts[counts > 1].sum() < counts.sum() / 3:
        return codes, numbers
    common = np.flatnonzero(counts > 1) + 1
    if len(common) > MAX_SCALE:
        return codes, numbers
    steps = np.diff(numbers[common])
    nearest = common[np.searchsorted(numbers[common[:-1]] + steps / 2, numbers[1:])]
    moved = np.abs(numbers[1:] - numbers[nearest]) < 0.4 * np.median(steps)
    target = np.append(0, np.where(moved, nearest, np.arange(1, len(numbers))))
    return target[codes].astype(np.int32), numbers


def _never_repeats(codes: np.ndarray, numbers: np.ndarray | None) -> bool:
    """Text or whole numbers that differ in every row, as a copy's new identifier does."""
    whole = numbers is None or np.array_equal(numbers[1:], np.rint(numbers[1:]))
    return bool(whole and codes.max() == np.count_nonzero(codes) > len(codes) / 2)
