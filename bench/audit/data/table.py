"""What the data checks look at."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bench.core.finding import NotApplicable
from bench.data.copies.cells import code_column

MIN_IDENTIFIED = 20


@dataclass(frozen=True, eq=False)
class Column:
    """A column as codes from 1, with 0 for a missing value.

    Attributes
    ----------
    codes : (rows,). They follow the order of the numbers, or the alphabet.
    levels : the number or text behind each code.
    """

    name: str
    codes: np.ndarray
    levels: np.ndarray
    numeric: bool

    @property
    def distinct(self) -> int:
        return len(self.levels) - 1

    @cached_property
    def whole(self) -> bool:
        return self.numeric and bool((self.levels[1:] % 1 == 0).all())

    @cached_property
    def identifies(self) -> bool:
        """Whether it names or counts rows: it hardly repeats, and is text or a running number."""
        if self.distinct < max(MIN_IDENTIFIED, 0.9 * np.count_nonzero(self.codes)):
            return False
        return not self.numeric or (self.whole and np.mean(np.diff(self.levels[1:]) == 1) >= 0.6)

    def written(self, code: int) -> str:
        return f"{self.levels[code]:.15g}" if self.numeric else str(self.levels[code])


@dataclass(frozen=True, eq=False)
class Table:
    """Labelled rows.

    Attributes
    ----------
    labels : (rows,) booleans.
    predictors : None where samples are volumes or images.
    copies : (rows,) integers that copies share.
    """

    labels: np.ndarray
    predictors: tuple[Column, ...] | None
    subjects: Column | None = None
    sites: Column | None = None
    copies: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def columns(self) -> tuple[Column, ...]:
        if self.predictors is None:
            raise NotApplicable("the samples are not rows of a table")
        return self.predictors

    @property
    def measured(self) -> tuple[Column, ...]:
        """The columns that vary and are no identifiers."""
        return tuple(c for c in self.columns if c.distinct > 1 and not c.identifies)


def read_columns(frame: pd.DataFrame) -> tuple[Column, ...]:
    return tuple(_read_column(str(name), values) for name, values in frame.items())


def group_column(name: str, values: np.ndarray) -> Column:
    return _read_column(name, pd.Series(np.asarray(values), dtype="string"))


def _read_column(name: str, values: pd.Series) -> Column:
    # Whole numbers that a float cannot tell apart are codes.
    too_long = pd.api.types.is_integer_dtype(values) and (values.abs() > 2**53).any()
    if pd.api.types.is_numeric_dtype(values) and not too_long:
        codes, numbers = code_column(values)
        return Column(name, codes, np.asarray(numbers), numeric=True)
    codes, texts = pd.factorize(values.astype("string"), sort=True)
    return Column(name, codes + 1, np.array([None, *texts], dtype=object), numeric=False)
