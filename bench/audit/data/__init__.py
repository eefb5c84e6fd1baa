"""Checks of a table's values, and of images. None of them reads a column's name."""

from __future__ import annotations

import numpy as np
import pandas as pd

from bench.audit.data import (
    derived,
    duplicates,
    identifier,
    image_duplicates,
    impossible,
    label_rule,
    missingness,
    row_order,
    shortcut,
    site,
    subjects,
)
from bench.audit.data.table import Table, group_column, read_columns
from bench.core.dataset import Dataset
from bench.core.finding import Outcome
from bench.data.copies import find_copies
from bench.errors import InputError

CHECKS = (
    label_rule.CHECK,
    derived.CHECK,
    identifier.CHECK,
    row_order.CHECK,
    missingness.CHECK,
    duplicates.CHECK,
    subjects.CHECK,
    site.CHECK,
    impossible.CHECK,
)


def audit_table(
    table: pd.DataFrame, labels: np.ndarray, groups: np.ndarray | None = None
) -> tuple[Outcome, ...]:
    """Run every data check on a table.

    Parameters
    ----------
    table : (rows, columns) predictors, numeric or text, with NA for missing values.
    labels : (rows,) 1 for the positive class and 0 for the other.
    groups : (rows,) subjects or sites. Which they are is judged from their sizes and labels.
    """
    labels = np.asarray(labels)
    if labels.shape != (len(table),) or (groups is not None and len(groups) != len(table)):
        raise InputError(f"Labels and groups need one entry for each of the {len(table):,} rows.")
    if set(pd.unique(labels).tolist()) != {0, 1}:
        raise InputError("Labels must be 0 or 1, and both must occur.")
    if groups is not None and (ungrouped := np.flatnonzero(pd.isna(groups))).size:
        raise InputError(f"Every row needs a group, and row {ungrouped[0] + 1:,} has none.")
    subject, sites = subjects.roles(groups, labels == 1)
    audited = Table(labels == 1, read_columns(table), subject, sites, find_copies(table))
    return tuple(check.run(audited) for check in CHECKS)


def audit_dataset(dataset: Dataset) -> tuple[Outcome, ...]:
    """Run the data checks that apply to a dataset; the others say why they could not run."""
    labels = dataset.labels == 1
    subject, sites = subjects.roles(dataset.groups, labels)
    if dataset.sites is not None:
        sites = group_column("the site", dataset.sites)
    columns, copies = None, dataset.copies
    if dataset.table is not None:
        columns = read_columns(dataset.table)
        if copies is None and not dataset.copies_sought:
            copies = find_copies(dataset.table)
    audited = Table(labels, columns, subject, sites, copies)
    outcomes = {check.code: check.run(audited) for check in CHECKS}
    # The image loaders record each original's size, and have looked for near-copies.
    if dataset.modality == "images" and shortcut.has_sizes(dataset):
        outcomes[duplicates.CHECK.code] = image_duplicates.CHECK.run(dataset)
    if dataset.modality != "table":
        outcomes[shortcut.CHECK.code] = shortcut.CHECK.run(dataset)
    return tuple(outcomes.values())
