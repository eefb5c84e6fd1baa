"""A score against those of the same model, refitted on labels permuted within site."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bench.core.predictions import Predictions
from bench.stats.metrics import METRICS, counts

# Scores that differ by less are ties, and a tie counts against the model.
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """`value` is the score on the true labels, and `null` has one for each permutation."""

    value: float
    null: np.ndarray

    @property
    def p(self) -> float:
        as_good = int(np.count_nonzero(self.null >= self.value - ROUNDING))
        return (1 + as_good) / (len(self.null) + 1)


def permutation_test(
    splits: Sequence[Predictions], metric: str = "balanced_accuracy"
) -> PermutationTest | None:
    """The test on those splits that record permutations, which are the first repeat's.

    None if there are none, or if counts do not give the metric on the true labels.
    """
    from_counts = METRICS[metric].from_counts
    tables = [np.vstack([counts(s), s.permuted]) for s in splits if s.permuted is not None]
    if not tables or from_counts is None:
        return None
    parts = np.array(tables) if splits[0].site is not None else np.sum([tables], axis=1)
    scores = np.ma.masked_invalid(from_counts(*np.moveaxis(parts, -1, 0)))
    # A permutation that leaves the metric undefined counts as good as the truth.
    value, *null = scores.mean(axis=0).filled(np.inf)
    return PermutationTest(float(value), np.array(null)) if np.isfinite(value) else None
