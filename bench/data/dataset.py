"""What every loader returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from bench.data.rows import RowView

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["real", "derived", "stand-in", "generated"]
# A control puts the study's results in context, and a demonstration is no result.
Role = Literal["study", "control", "demonstration"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples ready to be split. Every array has one entry a sample, in one order.

    Attributes
    ----------
    ids : unique strings.
    features : a numeric frame for a table, a lazy view for volumes, images and region series.
    labels : 1 for autism, 0 otherwise.
    fingerprint : changes whenever the values do, and never with a path or a file's date.
    groups : strings. Rows of one group, such as a subject, belong on one side of a split.
    copies : integers. Rows that are copies of each other share one.
    sites : strings. Splits are stratified by them.
    covariates : what is known of the samples and is not given to a model, such as age.
    table : the columns behind `features` before encoding, which the data audit reads.
    regions : for region series, the MNI coordinates of each region, (regions, 3).
    notes : sentences for the report: the source, its credit, and each row that was left out.
    role : tells the audit and the report whether arms on these data are results.
    """

    name: str
    kind: Kind
    ids: np.ndarray
    features: pd.DataFrame | RowView
    labels: np.ndarray
    fingerprint: str
    groups: np.ndarray | None = None
    copies: np.ndarray | None = None
    sites: np.ndarray | None = None
    covariates: pd.DataFrame | None = None
    table: pd.DataFrame | None = None
    regions: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    role: Role = "study"

    def __len__(self) -> int:
        return len(self.ids)
