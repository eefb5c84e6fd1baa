"""From a linear fit to weights that a person might have chosen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bench.audit.data.association import log_choose
from bench.audit.data.rules.judge import log_evidence
from bench.audit.data.rules.logistic import fit_logistic, forward_selection, standardised
from bench.audit.data.rules.threshold import best_cuts

MAX_TERMS = 80
MAX_FREE_TERMS = 8
MAX_WHOLE_WEIGHT = 10
RIDGE = 0.05


@dataclass(frozen=True)
class Proposal:
    """Some columns, their weights, and the log of the number of rules as simple."""

    columns: np.ndarray
    weights: np.ndarray
    log_tried: float


def promising(
    errors: np.ndarray | float, rows: np.ndarray | int, positives: np.ndarray | int
) -> np.ndarray:
    """Whether a rough fit is close enough to be worth refining."""
    return errors <= np.minimum(0.12 * rows, 0.6 * np.minimum(positives, rows - positives))


def propose(values: np.ndarray, labels: np.ndarray, width: int) -> Iterator[Proposal]:
    """Yield the best whole weights, and the best few columns with free weights.

    Parameters
    ----------
    values : (rows, columns), with NaN for missing values.
    width : the number of columns that the whole search could choose from.
    """
    x, spread = standardised(values)
    pool, limit = np.flatnonzero(np.isfinite(spread)), min(MAX_TERMS, len(x) // 3)
    if len(pool) > limit:
        # Least squares misses some of many correlated items, which do well on their own.
        alone = np.argsort(-np.abs(labels @ x))[: limit // 3]
        pool = np.union1d(forward_selection(x, labels, limit - len(alone), min_f=1), alone)
    path = [weights / spread[pool] for weights in _eliminate(x[:, pool], labels)]
    if not path:
        return
    trial = _Trial(values[:, pool], labels, width)
    scaled = np.array([weights / np.abs(weights).max() for weights in path])
    rounded = [np.round(top * scaled) for top in range(1, MAX_WHOLE_WEIGHT + 1)]
    whole = np.unique(np.concatenate([np.sign(scaled), *rounded]) + 0.0, axis=0)
    evidence = trial.evidence(whole)
    plain = np.abs(whole).max(axis=1) == 1
    families = leading_sums(values[:, pool], labels @ x[:, pool])
    starts = [whole[plain][evidence[plain].argmax()], families[trial.evidence(families).argmax()]]
    finalists = np.array([*map(trial.climb, starts), whole[evidence.argmax()]])
    winners = [finalists[trial.evidence(finalists).argmax()]]
    free = scaled[np.count_nonzero(scaled, axis=1) <= MAX_FREE_TERMS]
    if len(free):
        winners.append(free[trial.evidence(free).argmax()])
    for weights in winners:
        if np.count_nonzero(weights) > 1:
            log_tried = float(trial.log_tried(weights[None])[0])
            yield Proposal(pool[weights != 0], weights[weights != 0], log_tried)


def sharpen(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Free weights for all `values`' columns, refitted ever more steeply and then rounded."""
    known = ~np.isnan(values).any(axis=1)
    x, spread = standardised(values[known])
    weights = None
    for ridge in RIDGE / 10.0 ** np.arange(5):
        weights, _, _ = fit_logistic(x, labels[known], ridge, weights)
    assert weights is not None
    raw = weights[:-1] / spread
    unit = abs(raw[np.abs(weights[:-1]).argmax()])
    return np.array([float(f"{weight / unit:.5g}") for weight in raw])


def leading_sums(values: np.ndarray, correlations: np.ndarray) -> np.ndarray:
    """Plain sums of the columns that go best with the label: of any, and of those on one scale."""
    order = np.argsort(-np.abs(correlations))
    ranges = (np.nanmax(values, axis=0) - np.nanmin(values, axis=0))[order]
    leading = np.tri(len(order)) * np.where(correlations[order] < 0, -1, 1)
    sums = np.concatenate([leading, leading * (ranges == ranges[:, None])])
    return sums[:, np.argsort(order)]


def _eliminate(x: np.ndarray, labels: np.ndarray) -> Iterator[np.ndarray]:
    """Yield weights for ever fewer columns, while the fit stays promising."""
    kept, start = np.arange(x.shape[1]), None
    while len(kept) > 1:
        fitted, importance, errors = fit_logistic(x[:, kept], labels, RIDGE, start)
        if not promising(errors, len(labels), labels.sum()):
            return
        weights = np.zeros(x.shape[1])
        weights[kept] = fitted[:-1]
        yield weights
        stay = np.sort(np.argsort(importance)[1 + len(kept) // 20 :])
        kept, start = kept[stay], np.append(fitted[stay], fitted[-1]) / 2


@dataclass(frozen=True)
class _Trial:
    """Compares rows of weights, (candidates, columns), by the evidence for their best cut."""

    values: np.ndarray
    labels: np.ndarray
    width: int

    @cached_property
    def fractional(self) -> np.ndarray:
        return (np.nan_to_num(self.values) % 1).any(axis=0)

    def log_tried(self, weights: np.ndarray) -> np.ndarray:
        terms, rows = np.count_nonzero(weights, axis=1), len(self.labels)
        signs = log_choose(terms, (weights < 0).sum(axis=1)) + np.log(terms + 1)
        sizes = terms * np.log(2 * np.maximum(np.abs(weights).max(axis=1), 1))
        # A fraction added to whole numbers opens up many more thresholds.
        fractions = (weights != 0) @ self.fractional
        whole = signs + sizes + np.log(rows) * (1 + fractions)
        # Cover's count of the ways in which a plane can divide points.
        free = np.log(2 * (terms + 1)) + log_choose(rows, terms)
        subsets = log_choose(self.width, np.minimum(terms, self.width // 2))
        return subsets + np.where((weights % 1 == 0).all(axis=1), whole, free)

    def evidence(self, weights: np.ndarray) -> np.ndarray:
        missing = np.isnan(self.values)
        scores = weights @ np.where(missing, 0, self.values).T
        scores[(weights != 0).astype(float) @ missing.T > 0] = np.nan
        cuts = best_cuts(scores, self.labels)
        errors = np.minimum(cuts.errors, cuts.rows // 2)
        return log_evidence(cuts.rows, cuts.positives, errors, self.log_tried(weights))

    def climb(self, weights: np.ndarray) -> np.ndarray:
        """Add, drop or negate one term of a plain sum at a time, while that helps."""
        while True:
            changed = np.eye(len(weights), dtype=bool)
            moves = np.concatenate(
                [weights[None], *(np.where(changed, w, weights) for w in (0, 1, -1))]
            )
            moves = moves[np.append(True, (moves[1:] != weights).any(axis=1))]
            evidence = self.evidence(moves)
            if evidence.max() <= evidence[0] + 1e-9:
                return weights
            weights = moves[evidence.argmax()]
