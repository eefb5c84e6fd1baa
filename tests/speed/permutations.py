"""1,000 permutations of 10-fold FCR, through the loop, beside `permutation_test_score`.

Reads ABIDE's CC200 series from BENCH_REAL_DATA_DIR. The baseline is given its edges ready made,
while our time includes computing them.
"""

import argparse
import os
from time import perf_counter

import numpy as np
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_predict, permutation_test_score

from bench.connectivity import correlations, edges
from bench.core.protocol import Protocol
from bench.data.series.abide import load_abide_series
from bench.evaluate.loop import Evaluation
from bench.evaluate.permutations import permuted_labels
from bench.evaluate.splits import make_splits
from bench.models.connectome.fcr import CorrelationRidge
from bench.stats.permutation import permutation_test

PERMUTATIONS = 1000
VERIFIED = 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--permutations-timed", type=int, default=20, help="of the baseline")
    timed = parser.parse_args().permutations_timed
    data = load_abide_series(os.environ["BENCH_REAL_DATA_DIR"])
    protocol = Protocol("speed", folds=10, permutations=PERMUTATIONS)
    splits = make_splits(data, protocol, seed=0)

    started = perf_counter()
    evaluation = Evaluation(data, {"fit": CorrelationRidge()}, protocol, splits, seed=0)
    test = permutation_test([evaluation.run(split).test for split in splits], "accuracy")
    ours = perf_counter() - started

    X = edges(correlations(data.features))
    cv = [(np.flatnonzero(~split.test), np.flatnonzero(split.test)) for split in splits]
    started = perf_counter()
    permutation_test_score(
        RidgeClassifier(), X, data.labels, groups=data.sites, cv=cv, n_permutations=timed
    )
    # It also scores the true labels.
    plain = (perf_counter() - started) * (PERMUTATIONS + 1) / (timed + 1)

    labelings = [data.labels, *permuted_labels(data, splits, PERMUTATIONS, seed=0)[:VERIFIED]]
    refitted = [np.mean(cross_val_predict(RidgeClassifier(), X, y, cv=cv) == y) for y in labelings]
    np.testing.assert_allclose([test.value, *test.null[:VERIFIED]], refitted)

    print(
        f"accuracy {test.value:.1%}, permuted {test.null.mean():.1%}, p = {test.p:.3f}; "
        f"equal to scikit-learn's refits on the true labels and {VERIFIED} permutations"
    )
    print(
        f"{len(data)} subjects, {PERMUTATIONS:,} permutations: scikit-learn {plain:,.0f} s, "
        f"extrapolated from {timed}; ours {ours:.1f} s: {plain / ours:.0f}x"
    )


if __name__ == "__main__":
    main()
