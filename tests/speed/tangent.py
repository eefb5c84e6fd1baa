"""Ten folds of C-SVC beside nilearn's ConnectivityMeasure in a scikit-learn pipeline.

Reads ABIDE's CC200 series from BENCH_REAL_DATA_DIR.
"""

import argparse
import os
from time import perf_counter

import numpy as np

from bench.connectivity.shrinkage import shrunk_covariances
from bench.core.protocol import Protocol
from bench.data.series.abide import load_abide_series
from bench.evaluate.splits import make_splits
from bench.models.connectome.c_svc import TangentSVC
from tests.models.connectome.plain import plain_c_svc

FOLDS = 10


def compare(data, split):
    """Both sides' seconds to fit and score one fold."""
    train, test = list(data.features[~split.test]), list(data.features[split.test])
    y = data.labels[~split.test]
    pipeline = plain_c_svc()
    embedding, svc = pipeline[:-1], pipeline[-1]

    started = perf_counter()
    # The pipeline's own calls, made one by one to keep the features.
    plain_train, plain_test = embedding.fit_transform(train), embedding.transform(test)
    expected = svc.fit(plain_train, y).decision_function(plain_test)
    between = perf_counter()
    model = TangentSVC().fit(train, y)
    scores = model.decision_function(test)
    ended = perf_counter()

    features = model.space_.embed(train + test)
    gap = np.abs(features - np.vstack([plain_train, plain_test])).max()
    print(
        f"fold {split.fold + 1}: nilearn {between - started:.1f} s, ours {ended - between:.1f} s; "
        f"features differ by {gap:.1e} at most, scores by {np.abs(scores - expected).max():.1e}"
    )
    assert gap < 1e-3
    np.testing.assert_allclose(scores, expected, atol=5e-3)
    return between - started, ended - between


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds-timed", type=int, default=2, choices=range(1, FOLDS + 1))
    timed = parser.parse_args().folds_timed
    data = load_abide_series(os.environ["BENCH_REAL_DATA_DIR"])
    splits = make_splits(data, Protocol("speed", folds=FOLDS), seed=0)

    started = perf_counter()
    shrunk_covariances(data.features)
    once = perf_counter() - started
    plain, ours = FOLDS * np.mean([compare(data, split) for split in splits[:timed]], axis=0)
    ours += once
    basis = "" if timed == FOLDS else f", extrapolated from {timed}"
    print(
        f"{len(data)} subjects, {FOLDS} folds{basis}: nilearn {plain:.0f} s, ours {ours:.0f} s "
        f"with {once:.1f} s for the covariances: {plain / ours:.1f}x"
    )


if __name__ == "__main__":
    main()
