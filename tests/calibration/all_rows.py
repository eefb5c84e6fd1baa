"""Intervals of an arm that is searched and scored on all rows, over repeated 80/20 splits.

    python -m tests.calibration.all_rows [--studies 1000] [--seed 0]

Each run keeps the best of a few nearest-centroid models, which see random columns and recall a
random share of their training rows. So a score moves with the seed, as a network's does.
"""

import argparse
import sys

import numpy as np

from bench.core.predictions import Predictions
from bench.stats.intervals import estimate, prediction_interval
from tests.calibration.intervals import LEAST_COVERAGE

ROWS, COLUMNS, CANDIDATES, REPEATS = 400, 10, 4, 3
TRAINED = ROWS * 4 // 5
IDS, LABELS = np.arange(ROWS).astype("U3"), np.arange(ROWS) % 2
# The distance between the classes, the chance that a column is seen, and the most that is recalled.
SCENARIOS = {
    "steady": (2.0, 1.0, 0.0),
    "the seed matters": (2.0, 0.6, 0.3),
    "memory alone": (0.0, 0.6, 1.0),
    "near perfect": (5.0, 0.8, 1.0),
}


def draw_data(distance, rng):
    return rng.standard_normal((ROWS, COLUMNS)) + (LABELS[:, None] - 0.5) * distance / COLUMNS**0.5


def run(X, seen, memory, rng):
    train = rng.permutation(ROWS) < TRAINED
    low, high = (X[train & (label == LABELS)].mean(axis=0) for label in (0, 1))
    weights = (high - low) * (rng.random((CANDIDATES, COLUMNS)) < seen)
    recalled = train & (rng.random((CANDIDATES, ROWS)) < memory * rng.random((CANDIDATES, 1)))
    scores = weights @ (X - (low + high) / 2).T + 100 * recalled * (2 * LABELS - 1)
    best = scores[((scores > 0) == LABELS).sum(axis=1).argmax()]
    return Predictions(IDS, LABELS, best, (best > 0).astype(np.int8), TRAINED)


def coverage(scenario, repeats, studies, rng):
    """How often the expected score is covered, and another study's on the same and on new rows."""
    distance, *model = scenario

    def accuracy(X):
        return np.mean(run(X, *model, rng).predicted == LABELS)

    found, others = [], []
    for _ in range(studies):
        X = draw_data(distance, rng)
        runs = [run(X, *model, rng) for _ in range(repeats)]
        found.append((estimate(runs, "accuracy"), prediction_interval(runs, "accuracy", ROWS)))
        others.append((accuracy(X), accuracy(draw_data(distance, rng))))
    expected = np.mean(others)
    held = [
        (ours.low <= expected <= ours.high, *(ahead.low <= score <= ahead.high for score in other))
        for (ours, ahead), other in zip(found, others, strict=True)
    ]
    return np.mean(held, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, lowest = np.random.default_rng(options.seed), 1.0
    print(f"{'':18} repeats  expected  same rows  new rows")
    for name, scenario in SCENARIOS.items():
        for repeats in (1, REPEATS):
            shares = coverage(scenario, repeats, options.studies, rng)
            print(f"{name:18} {repeats:7}", *(f"{share:9.1%}" for share in shares))
            # One split's intervals are for the fitted model, and are shown for comparison.
            if repeats > 1:
                lowest = min(lowest, *shares)
    return int(lowest < LEAST_COVERAGE)


if __name__ == "__main__":
    sys.exit(main())
