"""ROC curves."""

from collections.abc import Sequence

import numpy as np

from bench.core.predictions import Predictions
from bench.stats.auc import has_auc

GRID_POINTS = 201


def roc(splits: Sequence[Predictions]) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates from (0, 0) to (1, 1), each of shape (points,).

    Several splits are averaged at fixed false positive rates, since scores of different fits
    are not on one scale. Both arrays are empty if no split has an AUC.
    """
    usable = [split for split in splits if has_auc(split)]
    curves = [_corners(split) for split in usable]
    if not curves:
        return np.empty(0), np.empty(0)
    if len(curves) == 1:
        return curves[0]
    grid = np.linspace(0, 1, GRID_POINTS)
    heights = [np.interp(grid, fpr, tpr) for fpr, tpr in curves]
    weights = [len(split.ids) if split.site is None else 1 for split in usable]
    mean = np.average(heights, axis=0, weights=weights)
    return np.r_[0.0, grid], np.r_[0.0, mean]


def _corners(split: Predictions) -> tuple[np.ndarray, np.ndarray]:
    """scikit-learn's `roc_curve`, whose import would take a third of a finished sweep's time."""
    rank = np.unique(-split.scores, return_inverse=True)[1]
    counts = np.array([np.bincount(rank, split.labels == label) for label in (0, 1)])
    turns = np.r_[np.diff(counts).any(axis=0), True]
    turns[0] = True
    fpr, tpr = np.c_[[0, 0], counts.cumsum(axis=1)[:, turns]] / counts.sum(axis=1, keepdims=True)
    return fpr, tpr
