import numpy as np
import pytest

from bench.core.predictions import Predictions
from bench.stats.compare import NotPaired
from bench.stats.narrowing import narrowing

IDS, LABELS, TESTED = np.arange(350).astype(str), np.arange(350) % 2, 70


def scored(right):
    n = len(right)
    return [Predictions(IDS[:n], LABELS[:n], np.zeros(n), LABELS[:n] ^ ~right, len(IDS) - TESTED)]


@pytest.mark.parametrize(("on_test", "on_train"), [(0.7, 0.7), (0.6, 1), (0.98, 1), (0.9, 0.95)])
@pytest.mark.parametrize("same_model", [True, False])
def test_the_interval_covers_the_true_loss(on_test, on_train, same_model):
    rng, covered = np.random.default_rng(0), []
    chance = np.where(np.arange(len(IDS)) < TESTED, on_test, on_train)
    for _ in range(300):
        whole = rng.random(len(IDS)) < chance
        part = whole[:TESTED] if same_model else rng.random(TESTED) < on_test
        found = narrowing(scored(part), scored(whole))
        covered.append(found.low <= on_test - chance.mean() <= found.high)
        assert (found.p < 0.05) == (not found.low <= 0 <= found.high)
    assert np.mean(covered) > 0.92


def test_samples_that_are_not_the_test_part_of_the_whole_are_refused():
    right = np.ones(len(IDS), dtype=bool)
    with pytest.raises(NotPaired):
        narrowing(scored(right[:50]), scored(right))
