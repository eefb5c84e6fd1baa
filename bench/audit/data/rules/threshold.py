"""The best threshold on a score."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Cuts:
    """The best cut of each of several scores. Every attribute has one entry a score.

    Attributes
    ----------
    rows, positives : of the rows that have a score.
    above : whether the positive side is the higher one.
    low, high : the scores on either side of the cut.
    """

    errors: np.ndarray
    rows: np.ndarray
    positives: np.ndarray
    above: np.ndarray
    low: np.ndarray
    high: np.ndarray


def best_cuts(scores: np.ndarray, labels: np.ndarray) -> Cuts:
    """Cut each row of `scores`, (scores, rows) with NaN for none, where it makes fewest errors."""
    order = np.argsort(scores, axis=1)
    ranked = np.take_along_axis(scores, order, axis=1)
    known = ~np.isnan(ranked)
    seen = np.cumsum(labels[order] & known, axis=1)
    rows, positives = known.sum(axis=1), seen[:, -1]
    rising = 2 * seen[:, :-1] - np.arange(1, len(labels)) + (rows - positives)[:, None]
    falling = rows[:, None] - rising
    errors = np.where(ranked[:, 1:] > ranked[:, :-1], np.minimum(rising, falling), rows[:, None])
    each, cut = np.arange(len(scores)), errors.argmin(axis=1)
    above = rising[each, cut] <= falling[each, cut]
    return Cuts(errors[each, cut], rows, positives, above, ranked[each, cut], ranked[each, cut + 1])


def least_errors(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A lower bound on the errors of `best_cuts`, for scores without NaN, that needs no sorting.

    A cut gives one answer to all rows on one side of any point, such as the classes' midpoint.
    """
    classes = np.column_stack([labels, ~labels]).astype(float)
    sizes = classes.sum(axis=0)
    higher = (scores > (scores @ classes / sizes).mean(axis=1, keepdims=True)) @ classes
    return np.minimum(higher, sizes - higher).min(axis=1)


def roundest(negative: float, positive: float) -> float:
    """The number with fewest digits between two scores, which may equal `positive` only."""
    if positive % 1 == 0 and abs(positive - negative) == 1:
        return positive + 0.0
    coarsest = -int(np.ceil(np.log10(max(abs(negative), abs(positive)))))
    for digits in range(coarsest, coarsest + 16):
        for number in (round(positive, digits), round((negative + positive) / 2, digits)):
            if number != negative and min(negative, positive) <= number <= max(negative, positive):
                return number + 0.0
    return positive
