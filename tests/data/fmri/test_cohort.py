import re

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

from bench.data.fmri import cohort
from bench.data.fmri.cohort import generate_cohort
from bench.errors import InputError


def accuracy(data, target):
    """Of a linear model on each voxel's deviation over time, after z-scoring each subject."""
    volumes = np.asarray(data.features)
    deviations = (
        volumes.std(axis=1).reshape(len(data), -1) / volumes.std(axis=(1, 2, 3, 4))[:, None]
    )
    return cross_val_score(RidgeClassifier(), deviations, target).mean()


def checkerboards(data):
    """The highest spatial frequency of each hemisphere, of shape (2, subjects, frames)."""
    halves = np.split(np.asarray(data.features), 2, axis=2)
    return np.stack([np.fft.fftn(half, axes=(2, 3, 4))[..., 2, 4, 4].real for half in halves])


def in_step(data):
    """The share of frames in which the hemispheres' checkerboards have the same sign."""
    return (checkerboards(data).prod(axis=0) > 0).mean(axis=1)


def changes(effect):
    """What the effect adds to each scan, and the cohort that has it."""
    planted, null = (generate_cohort(400, 8, 48, size) for size in (effect, 0))
    return np.asarray(planted.features) - np.asarray(null.features), planted


def test_the_effect_is_in_every_window_and_grows_with_it(offline):
    found = []
    for frames in (8, 16, 32, 48):
        data = generate_cohort(400, 8, frames)
        assert (data.kind, data.features.shape) == ("generated", (400, frames, 8, 8, 8))
        assert data.features[0].dtype == np.float32
        found.append(roc_auc_score(data.labels, in_step(data)))
    assert found[0] > 0.7 and np.all(np.diff(found) > 0.01) and found[0] + 0.15 < found[-1] < 1


def test_neither_hemispheres_checkerboard_tells_the_classes_apart_alone():
    data = generate_cohort(400, 8, 48)
    for courses in checkerboards(data):
        assert roc_auc_score(data.labels, courses.std(axis=1)) == pytest.approx(0.5, abs=0.08)


def test_a_weaker_effect_leaves_the_hemispheres_further_apart():
    cohorts = (generate_cohort(40, 8, 48, effect) for effect in (0, 0.5, 1))
    none, half, whole = (in_step(data)[data.labels == 1].mean() for data in cohorts)
    assert none + 0.2 < half < whole - 0.2


def test_the_effect_leaves_controls_alone_and_is_what_the_notes_say():
    added, data = changes(1)
    assert not added[data.labels == 0].any()
    added = added[data.labels == 1]
    stated = re.search(r"first in about (\d+)% .* by frame 48 in (\d+)%", " ".join(data.notes))
    begun = 100 * added.any(axis=(2, 3, 4)).mean(axis=0)
    assert [begun[0], begun[-1]] == pytest.approx(list(map(int, stated.groups())), abs=7)
    assert np.all(np.diff(begun) >= 0)
    # A checkerboard sums to nothing, so what is left is the region's rise.
    risen = added[:, -1].sum(axis=(1, 2, 3)) > 1
    assert 100 * risen.mean() / begun[-1] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("side", [2, 3, 5, 12])
def test_every_grid_has_the_effect(side):
    planted, null = (np.asarray(generate_cohort(16, side, effect=e).features) for e in (1, 0))
    assert np.isfinite(planted).all() and (planted != null).any()


def test_without_an_effect_accuracy_is_chance():
    cohorts = [generate_cohort(side=8, effect=0, seed=seed) for seed in range(8)]
    scores = [(accuracy(d, d.labels), roc_auc_score(d.labels, in_step(d))) for d in cohorts]
    assert np.mean(scores, axis=0) == pytest.approx(0.5, abs=0.07)


def test_sites_differ_and_say_nothing_of_the_label():
    data = generate_cohort(side=6, effect=0)
    means = np.asarray(data.features).mean(axis=1).reshape(len(data), -1)
    assert cross_val_score(RidgeClassifier(), means, data.sites).mean() > 0.9
    for site in set(data.sites):
        assert data.labels[data.sites == site].sum() in (12, 13)


def test_the_seed_decides():
    first = generate_cohort(side=4).fingerprint
    cohort._generate.cache_clear()
    assert generate_cohort(side=4).fingerprint == first
    assert generate_cohort(side=4, seed=1).fingerprint != first


@pytest.mark.parametrize(
    "option", [{"subjects": 3}, {"subjects": 10**7}, {"effect": -1}, {"effect": "a"}, {"seed": -1}]
)
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        generate_cohort(**option)
