import numpy as np
import pytest
from sklearn.metrics.pairwise import paired_cosine_distances

from bench.core.predictions import Predictions
from bench.stats.cosine import cosine_similarity


def study(rng, n, sharpness):
    labels = rng.integers(2, size=n)
    logits = sharpness * (2 * labels - 1) * rng.normal(1.8, 1, n)
    scores = 1 / (1 + np.exp(-logits))
    return Predictions(np.arange(n), labels, scores, scores > 0.5, n_train=4 * n)


def test_it_is_the_mean_cosine_with_the_one_hot_label():
    split = study(np.random.default_rng(0), 50, 1)
    both = np.column_stack([1 - split.scores, split.scores])
    expected = 1 - paired_cosine_distances(both, np.eye(2)[split.labels]).mean()
    assert cosine_similarity([split]).value == pytest.approx(expected)


@pytest.mark.parametrize("sharpness", [1, 30])
def test_the_interval_covers_also_where_errors_are_rare_and_confident(sharpness):
    rng = np.random.default_rng(0)
    truth = cosine_similarity([study(rng, 100_000, sharpness)]).value
    found = [cosine_similarity([study(rng, 70, sharpness)]) for _ in range(400)]
    assert np.mean([each.low <= truth <= each.high for each in found]) > 0.94
    assert np.mean([each.high - each.low for each in found]) < 0.13


def test_scores_that_are_no_probabilities_have_none():
    labels = np.array([0, 1])
    assert cosine_similarity([Predictions(labels, labels, np.array([-2, 3]), labels, 8)]) is None
