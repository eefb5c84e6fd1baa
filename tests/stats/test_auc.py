from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats
from sklearn.metrics import roc_auc_score, roc_curve

from bench.core.predictions import Predictions
from bench.stats.compare import paired
from bench.stats.curves import roc
from bench.stats.intervals import estimate
from tests.sweeps import from_counts


def scored(seed, distance=1.0, positives=150, negatives=250, first_id=0, decimals=1):
    labels = np.repeat([1, 0], [positives, negatives])
    scores = np.random.default_rng(seed).normal(distance * labels).round(decimals)
    ids = (first_id + np.arange(len(labels))).astype(str)
    return Predictions(ids, labels, scores, (scores > distance / 2).astype(int), 1600)


def order_of_every_pair(split):
    gaps = np.subtract.outer(split.scores[split.labels == 1], split.scores[split.labels == 0])
    return (np.sign(gaps) + 1) / 2


def delong_error(pairs):
    return np.hypot(stats.sem(pairs.mean(axis=0)), stats.sem(pairs.mean(axis=1)))


@pytest.mark.parametrize("seed", range(3))
def test_auc_is_scikit_learns_and_its_interval_is_delongs(seed):
    split = scored(seed)
    found, area = estimate([split], "auc"), roc_auc_score(split.labels, split.scores)
    error = delong_error(order_of_every_pair(split)) / (area * (1 - area))
    expected = special.expit(stats.t.interval(0.95, 149, special.logit(area), error))
    assert (found.value, found.low, found.high) == pytest.approx((area, *expected))


def test_paired_auc_is_delongs_test():
    a, b = scored(0), scored(1, distance=0.7)
    pairs = order_of_every_pair(a) - order_of_every_pair(b)
    found = paired([a], [b], "auc")
    assert found.value == pytest.approx(pairs.mean())
    assert (found.high - found.value) / 1.966 == pytest.approx(delong_error(pairs), rel=0.02)


def test_separated_classes_get_the_exact_bound():
    found = estimate([from_counts(20, 0, 50, 0)], "auc")
    assert (found.value, found.high) == (1, 1)
    assert found.low**20 == pytest.approx(0.025)


def test_a_constant_score_is_at_chance():
    found = estimate([from_counts(0, 0, 50, 20)], "auc")
    assert found.low < found.value == 0.5 < found.high


@pytest.mark.parametrize("truth", [0.9, 0.99, 0.999])
def test_the_interval_covers_near_one(truth):
    distance = np.sqrt(2) * special.ndtri(truth)
    found = [estimate([scored(seed, distance, 40, 60, decimals=9)], "auc") for seed in range(800)]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.94


def test_scores_of_different_splits_are_never_pooled():
    a, b = scored(0), scored(1, first_id=400)
    splits = [a, replace(b, scores=b.scores + 100)]
    mean = np.mean([roc_auc_score(split.labels, split.scores) for split in splits])
    assert estimate(splits, "auc").value == pytest.approx(mean)
    fpr, tpr = roc(splits)
    assert np.trapezoid(tpr, fpr) == pytest.approx(mean, abs=0.003)
    assert (fpr[0], tpr[0], fpr[-1], tpr[-1]) == (0, 0, 1, 1)


def test_a_split_with_one_class_is_left_out_and_the_method_says_so():
    one_class = scored(2, positives=0, first_id=800)
    usable = [scored(0), scored(1, first_id=400)]
    found = estimate([*usable, one_class], "auc")
    assert found.value == pytest.approx(estimate(usable, "auc").value)
    assert "2 of 3 splits" in found.method
    assert estimate([one_class], "auc") is None
    assert len(roc([one_class])[0]) == 0


def test_one_curve_is_scikit_learns_even_with_infinite_scores():
    split = scored(0)
    infinite = replace(
        split, scores=np.where(split.scores == split.scores.max(), np.inf, split.scores)
    )
    np.testing.assert_allclose(roc([infinite]), roc_curve(split.labels, split.scores)[:2])
    assert estimate([infinite], "auc") == estimate([split], "auc")


@pytest.mark.parametrize("decimals", [-1, 0, 1, 6])
def test_a_curve_has_scikit_learns_corners_whatever_the_ties(decimals):
    for seed in range(40):
        split = scored(seed, positives=1 + seed % 7, negatives=1 + seed, decimals=decimals)
        np.testing.assert_allclose(roc([split]), roc_curve(split.labels, split.scores)[:2])
