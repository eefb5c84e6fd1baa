"""Small generated tables for tests of the loop and the store."""

import numpy as np
import pandas as pd

from bench.core.dataset import Dataset


def table(n=120, columns=4, signal=1.0, seed=0, **more):
    """The first column carries the signal. The index tells an estimator which rows it got."""
    random = np.random.default_rng(seed)
    labels = more.pop("labels", (random.permutation(n) < 0.4 * n).astype(int))
    features = pd.DataFrame(random.normal(size=(n, columns))).add_prefix("x")
    features["x0"] += signal * labels
    ids = np.array([f"s{row}" for row in range(n)])
    return Dataset("table", "generated", ids, features, labels, f"{n}-{columns}-{seed}", **more)
