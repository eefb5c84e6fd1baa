"""The fuzzy network's fit beside WEKA's multilayer perceptron, and its growth with the rows.

Reads the UCI adult file from BENCH_REAL_DATA_DIR. The large tables are generated.
"""

import os
import tracemalloc
from functools import partial
from statistics import median
from timeit import timeit

import numpy as np

from bench.data.tables.questionnaire import generate_questionnaire
from bench.models import FuzzyNeuralClassifier, WekaClassifier
from tests.models.fuzzy.reference import literal_network
from tests.models.questionnaire import DROPPED, adult_splits

CHOICES = {"M = 5": 5, "M from 3 to 7": (3, 4, 5, 6, 7)}
SPLITS = 8


def against_weka(columns):
    """Several splits, since the choice of M stops at the first network without an error."""
    splits = adult_splits(os.environ["BENCH_REAL_DATA_DIR"], columns)[: 1 + SPLITS]
    times = {name: [] for name in ("MLP", "literal", *CHOICES)}
    for seed, (X, X_test, y, _) in enumerate(splits):
        models = {name: FuzzyNeuralClassifier(m, random_state=seed) for name, m in CHOICES.items()}
        models["MLP"] = WekaClassifier("MultilayerPerceptron")
        for name, model in models.items():
            times[name].append(timeit(partial(model.fit, X, y), number=1))
        literal = partial(literal_network, X.to_numpy(float), y, memberships=5, shape="gaussian")
        times["literal"].append(timeit(partial(literal, X[:0], seed=seed), number=1))
        expected, _ = literal(X_test, seed=seed)
        np.testing.assert_allclose(models["M = 5"].decision_function(X_test), expected, atol=1e-6)

    # The first split pays for starting Java and compiling WEKA.
    ms = {name: 1e3 * median(values[1:]) for name, values in times.items()}
    print(
        f"{columns}: MLP {ms['MLP']:.0f} ms; the literal equations, M = 5, {ms['literal']:.0f} ms"
    )
    for name in CHOICES:
        print(f"  {name}: {ms[name]:.1f} ms, {ms['MLP'] / ms[name]:.0f}x the MLP's speed")


def cost(memberships, X, y):
    """Seconds, and the most bytes that the fit allocated at once."""
    fit = partial(FuzzyNeuralClassifier(memberships, random_state=0).fit, X, y)
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return timeit(fit, number=1), peak


def growth():
    generated = generate_questionnaire(
        rows=110_000, drop=["result"], missing="zero", categories="numbered"
    )
    X, y = generated.features.to_numpy(float), generated.labels
    jittered = X + np.random.default_rng(0).normal(scale=0.1, size=X.shape)
    cases = [(name, memberships, X) for name, memberships in CHOICES.items()]
    for name, memberships, table in [*cases, ("M = 5, no repeated values", 5, jittered)]:
        small, large = (cost(memberships, table[:rows], y[:rows]) for rows in (11_000, 110_000))
        print(
            f"{name}, 11,000 -> 110,000 generated rows: "
            f"{small[0]:.2f} -> {large[0]:.2f} s ({large[0] / small[0]:.1f}x), "
            f"{small[1] / 1e6:.0f} -> {large[1] / 1e6:.0f} MB ({large[1] / small[1]:.1f}x)"
        )


if __name__ == "__main__":
    for columns in DROPPED:
        against_weka(columns)
    growth()
