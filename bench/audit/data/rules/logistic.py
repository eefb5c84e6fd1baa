"""Linear fits that propose weights for a rule."""

from __future__ import annotations

import numpy as np
from scipy import special

MISTYPED = 0.01


def standardised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(rows, columns) with mean 0, spread 1 and 0 for NaN, and the spreads they had."""
    filled, missing = values.copy("K"), np.isnan(values)
    filled[missing] = 0
    centred = filled - filled.sum(axis=0) / np.maximum(len(values) - missing.sum(axis=0), 1)
    centred[missing] = 0
    spread = np.sqrt(np.square(centred).mean(axis=0))
    spread[spread <= 1e-12 * np.abs(filled).max(axis=0)] = np.inf
    return centred / spread, spread


def forward_selection(x: np.ndarray, labels: np.ndarray, limit: int, min_f: float) -> np.ndarray:
    """Add standardised columns by least squares while each one's F statistic reaches `min_f`."""
    rows = len(x)
    residual = labels - labels.mean()
    left, overlap = np.square(x).sum(axis=0), residual @ x
    unexplained = float(residual @ residual)
    basis = np.zeros((limit, x.shape[1]))
    chosen: list[int] = []
    for step in range(limit):
        gains = np.square(overlap) / np.where(left > 1e-6 * rows, left, np.inf)
        best = int(gains.argmax())
        if gains[best] * (rows - step - 2) <= min_f * max(unexplained - gains[best], 1e-9):
            break
        basis[step] = (x[:, best] @ x - basis[:step, best] @ basis[:step]) / np.sqrt(left[best])
        overlap = overlap - basis[step] * overlap[best] / np.sqrt(left[best])
        left = left - np.square(basis[step])
        unexplained -= gains[best]
        chosen.append(best)
    return np.array(chosen, dtype=int)


def fit_logistic(
    x: np.ndarray, labels: np.ndarray, ridge: float, start: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, int]:
    """Logistic regression that takes any label to be mistyped with a small probability.

    Returns
    -------
    weights : (columns + 1,), the intercept last.
    importance : (columns,) Wald statistics.
    errors : the rows on the wrong side.
    """
    signed = np.column_stack([x, np.ones(len(x))]) * np.where(labels, 1, -1)[:, None]
    weights = np.zeros(signed.shape[1]) if start is None else start

    def loss(candidate: np.ndarray) -> tuple[float, np.ndarray]:
        right = special.expit(signed @ candidate)
        return ridge * candidate @ candidate / 2 - np.log(MISTYPED + right).sum(), right

    current, right = loss(weights)
    for _ in range(15):
        pull = right * (1 - right) / (MISTYPED + right)
        curvature = (signed.T * (pull * right)) @ signed + ridge * np.eye(len(weights))
        step = np.linalg.solve(curvature, pull @ signed - ridge * weights)
        for _ in range(10):
            lower, moved = loss(weights + step)
            if lower < current:
                break
            step /= 2
        else:
            break
        gain, weights, current, right = current - lower, weights + step, lower, moved
        if gain < 0.002 * abs(current) and gain < 1:
            break
    importance = np.square(weights) / np.diag(np.linalg.inv(curvature))
    return weights, importance[:-1], int(np.count_nonzero(right <= 0.5))
