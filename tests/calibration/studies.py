"""Simulated studies in which the true score of every fitted model is known.

Classes are Gaussian and models are linear, so a model's sensitivity, specificity and AUC on the
whole population have closed forms. There are two equally informative sets of columns, which
gives two arms that are equally good.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from bench.core.dataset import Dataset
from bench.core.predictions import Predictions
from bench.core.protocol import Protocol
from bench.evaluate.splits import make_splits

COLUMNS = 10
DIRECTION = np.sqrt(1 / np.arange(1, COLUMNS + 1) / (1 / np.arange(1, COLUMNS + 1)).sum())
# Shares of a column's noise: common to the rows of a subject, and common to the two sets.
SUBJECT_SHARE = 0.7
SHARED_BY_SETS = 0.5
MOST_ROWS_A_SUBJECT = 5


@dataclass(frozen=True)
class Design:
    name: str
    n: int
    prevalence: float
    protocol: Protocol
    studies: int


@dataclass(frozen=True)
class Scenario:
    """`distance` lies between the class means. A `mislabelled` subject is of the other class."""

    name: str
    distance: float
    stump: bool = False
    mislabelled: float = 0.0


@dataclass(frozen=True)
class Cohort:
    """Labels and splits. `train` and `test` are masks of shape (splits, n)."""

    ids: np.ndarray
    labels: np.ndarray
    subjects: np.ndarray
    grouped: bool
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Models:
    """One a split: weights (splits, COLUMNS) of unit length, and thresholds (splits,)."""

    weights: np.ndarray
    thresholds: np.ndarray


def draw_cohort(design, grouped, rng):
    """Split by the product's own splitter."""
    sizes = rng.integers(1, MOST_ROWS_A_SUBJECT + 1 if grouped else 2, design.n)
    subjects = np.repeat(np.arange(design.n), sizes)[: design.n]
    labels = (rng.random(design.n) < design.prevalence).astype(int)[subjects]
    ids = np.arange(design.n).astype("U4")
    groups = subjects if grouped else None
    dataset = Dataset("simulated", "generated", ids, None, labels, "", groups=groups)
    splits = make_splits(dataset, design.protocol, int(rng.integers(2**31)))
    test = np.array([split.test for split in splits])
    train = ~test & ~np.array([split.validation for split in splits])
    return Cohort(ids, labels, subjects, grouped, train, test)


def draw_columns(cohort, scenario, rng):
    """Both sets of columns, shape (2, n, COLUMNS)."""
    n, subjects = len(cohort.ids), cohort.subjects
    noise = rng.standard_normal((3, n, COLUMNS))
    if cohort.grouped:
        of_subject = rng.standard_normal((3, subjects[-1] + 1, COLUMNS))[:, subjects]
        noise = np.sqrt(SUBJECT_SHARE) * of_subject + np.sqrt(1 - SUBJECT_SHARE) * noise
    noise = np.sqrt(SHARED_BY_SETS) * noise[0] + np.sqrt(1 - SHARED_BY_SETS) * noise[1:]
    classes = cohort.labels ^ (rng.random(n) < scenario.mislabelled)[subjects]
    return noise + np.outer(classes - 0.5, scenario.distance * DIRECTION)


def fit(cohort, columns, scenario):
    """Nearest class mean, weighted by the class sizes. A stump keeps only its best column."""
    positive, negative = (cohort.train & (cohort.labels == label) for label in (1, 0))
    mean_1, mean_0 = (rows @ columns / rows.sum(axis=1)[:, None] for rows in (positive, negative))
    weights = mean_1 - mean_0
    if scenario.stump:
        weights *= abs(weights) == abs(weights).max(axis=1, keepdims=True)
    odds = positive.sum(axis=1) / negative.sum(axis=1)
    thresholds = (weights * (mean_1 + mean_0) / 2).sum(axis=1) - np.log(odds)
    length = np.linalg.norm(weights, axis=1)
    return Models(weights / length[:, None], thresholds / length)


def predict(cohort, columns, models):
    margins = models.weights @ columns.T - models.thresholds[:, None]
    splits = []
    for margin, test in zip(margins, cohort.test, strict=True):
        rows = np.flatnonzero(test)
        scores = margin[rows]
        clusters = cohort.subjects[rows] if cohort.grouped else None
        answers, n_train = (scores > 0).astype(int), len(test) - len(rows)
        splits.append(
            Predictions(cohort.ids[rows], cohort.labels[rows], scores, answers, n_train, clusters)
        )
    return splits


def true_rates(models, scenario):
    """Sensitivity, specificity and AUC on the population, averaged over the models."""
    gap, wrong = scenario.distance * models.weights @ DIRECTION, scenario.mislabelled
    found_1, found_0 = ndtr(gap / 2 - models.thresholds), ndtr(-gap / 2 - models.thresholds)
    sensitivity = (1 - wrong) * found_1 + wrong * found_0
    specificity = 1 - (1 - wrong) * found_0 - wrong * found_1
    clean = ndtr(gap / np.sqrt(2))
    auc = (1 - wrong) ** 2 * clean + wrong * (1 - wrong) + wrong**2 * (1 - clean)
    return np.mean([sensitivity, specificity, auc], axis=1)
