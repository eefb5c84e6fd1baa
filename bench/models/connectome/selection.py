"""Ranking columns, and the inner splits on which a method makes its choices."""

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold

from bench.errors import InputError

Splits = list[tuple[np.ndarray, np.ndarray]]


def label_correlations(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each column's absolute correlation with the label: the order of F and t. 0 if constant."""
    columns = X - X[0]
    columns -= columns.mean(axis=0)
    labels = (y - y.mean()).astype(columns.dtype)
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns)) * np.linalg.norm(labels)
    return np.abs(labels @ columns) / np.where(lengths > 0, lengths, 1)


def best_share(scores: np.ndarray, share: float) -> np.ndarray:
    """The indices of the highest scores, at least one."""
    return np.argsort(-scores, kind="stable")[: max(1, round(share * len(scores)))]


def inner_splits(
    y: np.ndarray, groups: np.ndarray, folds: int, seed: int | None, repeats: int = 1
) -> Splits:
    """Stratified folds of the training rows' groups; fewer where a class is small."""
    group = pd.factorize(groups)[0]
    labels = np.bincount(group, y) / np.bincount(group) > y.mean()
    if not labels.any():  # Every group has the classes in the same proportion.
        labels[::2] = True
    smaller = int(np.bincount(labels, minlength=2).min())
    if smaller < 2:
        raise InputError("A class has too few training subjects for this model's inner folds.")
    cv = RepeatedStratifiedKFold(n_splits=min(folds, smaller), n_repeats=repeats, random_state=seed)
    tests = [np.isin(group, test) for _, test in cv.split(labels, labels)]
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]
