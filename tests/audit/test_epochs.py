from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import accuracy_score

from bench.audit.epochs import pickings
from tests.sweeps import make_arm, make_sweep


def with_epochs(arm, chances, seed=0):
    """Each epoch is right about each sample with its chance. The last one is the arm's own."""
    random, results = np.random.default_rng(seed), []
    for result in arm.results:
        labels = result.test.labels
        earlier = [labels ^ (random.random(len(labels)) > chance) for chance in chances]
        results.append(replace(result, by_epoch=np.array([*earlier, result.test.predicted])))
    return replace(arm, results=tuple(results))


def guessing(name, seed, epochs=19):
    arm = make_arm(name, accuracy=0.5, n=1000, positives=500, one_split=True)
    return with_epochs(arm, [0.5] * epochs, seed)


def test_the_levels_are_the_maxima_and_means_of_the_stored_predictions():
    arms = [
        with_epochs(make_arm(name, accuracy=kept, one_split=True), [0.5, 0.8, 0.6], seed)
        for seed, (name, kept) in enumerate({"a": 0.6, "b": 0.7, "c": 0.5}.items())
    ]
    (found,) = pickings(make_sweep(*arms, make_arm("no epochs", one_split=True)))
    results = [arm.results[0] for arm in arms]
    table = np.array([[accuracy_score(r.test.labels, e) for e in r.by_epoch] for r in results])
    np.testing.assert_allclose([course.accuracies for course in found.courses], table)
    assert (found.neither, found.arm_alone.kept) == pytest.approx((0.6, 0.7))
    assert found.epoch_alone == pytest.approx(table.max(axis=1).mean())
    assert table[arms.index(found.both.arm), found.both.best_epoch - 1] == table.max()


def test_the_correction_removes_luck_and_keeps_an_epoch_that_is_truly_better():
    runs = [[guessing(f"{run}/{a}", 10 * run + a) for a in range(5)] for run in range(8)]
    lucky = [pickings(make_sweep(*arms))[0] for arms in runs]
    assert np.mean([each.both.best for each in lucky]) > 0.57
    assert np.mean([each.corrected.value for each in lucky]) == pytest.approx(0.5, abs=0.03)
    (real,) = pickings(make_sweep(with_epochs(guessing("a", 0), [0.5, 0.9, 0.5])))
    assert real.both.best_epoch == 2 and real.corrected.value == pytest.approx(real.both.best)


def test_splits_are_pooled_over_the_epochs_that_all_of_them_reached():
    arm = with_epochs(make_arm(folds=2), [1, 0, 1])
    shorter = replace(arm.results[0], by_epoch=arm.results[0].by_epoch[:2])
    (found,) = pickings(make_sweep(replace(arm, results=(shorter, arm.results[1]))))
    assert found.both.accuracies == (1, 0)


def test_the_best_is_never_below_the_epochs_that_the_splits_kept():
    arm = with_epochs(make_arm(folds=2, accuracy=0.9), [0.5, 0.5])
    shorter = replace(arm.results[0], by_epoch=arm.results[0].by_epoch[1:])
    (found,) = pickings(make_sweep(replace(arm, results=(shorter, arm.results[1]))))
    assert max(found.both.accuracies) < 0.8 and found.both.best_epoch is None
    assert found.epoch_alone == found.neither == pytest.approx(0.9)
    assert found.corrected.value == pytest.approx(0.9, abs=0.01)
