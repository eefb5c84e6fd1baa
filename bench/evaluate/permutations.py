"""Labels permuted so that they keep everything except their tie to the features."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bench.core.dataset import Dataset
from bench.evaluate.splits import Split, linked_units


def permuted_labels(dataset: Dataset, splits: Sequence[Split], count: int, seed: int) -> np.ndarray:
    """`count` labelings for the `splits` of one repeat, shape (count, samples).

    Labels move within a site and a test set. The splits were stratified on the true labels, and
    this keeps them as well stratified for the permuted ones. Permuting across test sets would
    handicap a model that reads the site, and its true score would then look significant.
    """
    labelings = np.empty((count, len(dataset)), dtype=np.int8)
    random = np.random.default_rng([seed, splits[0].repeat])
    for rows in _exchangeable(dataset, splits):
        orders = random.permuted(np.tile(np.arange(len(rows)), (count, 1)), axis=1)
        labelings[:, rows] = dataset.labels[rows][orders]
    return labelings


def _exchangeable(dataset: Dataset, splits: Sequence[Split]) -> list[np.ndarray]:
    """Sets of units that may swap labels, row for row, each of shape (units, rows of a unit).

    A unit is a row, or all rows that a group or a duplicate links.
    """
    n = len(dataset)
    sites = np.zeros(n) if dataset.sites is None else dataset.sites
    folds = sum((split.fold + 1) * split.test for split in splits)
    cells = list(zip(sites.tolist(), np.asarray(folds).tolist(), strict=True))
    units = linked_units(dataset)
    rows_of = defaultdict(list)
    for row in sorted(range(n), key=cells.__getitem__):
        rows_of[row if units is None else units[row]].append(row)
    alike = defaultdict(list)
    for rows in rows_of.values():
        alike[tuple(cells[row] for row in rows)].append(rows)
    return [np.array(members) for members in alike.values()]
