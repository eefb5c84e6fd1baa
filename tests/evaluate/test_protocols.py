"""Scoring all rows, leaving sites out and permuting labels, from the split to the stored file."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score, permutation_test_score
from sklearn.pipeline import make_pipeline

from bench.core.protocol import Protocol, Rows
from bench.errors import InputError
from bench.evaluate.permutations import permuted_labels
from bench.evaluate.splits import make_splits
from bench.stats.intervals import estimate
from bench.stats.permutation import permutation_test
from bench.stats.selection import accuracy
from bench.stats.sites import by_site
from bench.store.parquet import read_result, write_result
from tests.evaluate.datasets import table
from tests.evaluate.test_loop import Witness, evaluate

BY_SITE = Protocol("p", leave_out="site")
SITES = np.repeat(list("abcd"), [12, 20, 38, 50])


class Refitted(RidgeClassifier):
    """Answers for other labels in the slow and obvious way."""

    def fit(self, X, y):
        self.rows_ = X
        return super().fit(X, y)

    def predict_relabelled(self, X, labelings):
        return np.array([RidgeClassifier().fit(self.rows_, y).predict(X) for y in labelings])


def stored(result, tmp_path):
    write_result(result, tmp_path / "result.parquet")
    return read_result(tmp_path / "result.parquet")


@pytest.mark.parametrize("scored", ["test", "all"])
@pytest.mark.parametrize("validation", ["test", "all"])
@pytest.mark.parametrize(("share", "trained"), [(0, 96), (0.125, 84)])
def test_validating_or_scoring_on_more_rows_adds_none_to_training(
    scored, validation, share, trained, tmp_path
):
    data, rows = table(), Rows(validation=validation, test=scored)
    protocol = Protocol("p", test_share=0.2, validation_share=share, rows=rows)
    (split,) = make_splits(data, protocol, 0)
    (result,) = evaluate(data, {"fit": Witness()}, protocol)
    given = result.details["fit"]
    parts = {"test": split.test, "all": np.ones(120, dtype=bool)}
    assert len(given["rows"]) == trained and not split.test[given["rows"]].any()
    assert given["validation"] == list(np.flatnonzero(parts[validation]))
    for record in (result, stored(replace(result, details={}), tmp_path)):
        assert (record.seen["validation"] == parts[validation]).all()
        assert list(record.test.ids) == list(data.ids[parts[scored]])
        assert list(record.test.predicted) == list(data.features["x0"][parts[scored]] > 0)
        assert record.test.n_train == 96


def test_scoring_every_row_again_adds_no_confidence():
    protocol = Protocol("p", test_share=0.2, rows=Rows(test="all"))
    widths = []
    for repeats in (1, 10):
        results = evaluate(table(), {"fit": RidgeClassifier()}, replace(protocol, repeats=repeats))
        found = estimate([result.test for result in results], "accuracy")
        widths.append(found.high - found.low)
    assert widths[0] < widths[1] < 2 * widths[0]


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "auc"])
def test_sites_are_scored_as_scikit_learn_scores_left_out_groups(metric, tmp_path):
    data = table(sites=SITES)
    results = evaluate(data, {"fit": LogisticRegression()}, BY_SITE)
    splits = [stored(result, tmp_path).test for result in results]
    scoring = {"auc": "roc_auc"}.get(metric, metric)
    folds = {"groups": SITES, "cv": LeaveOneGroupOut(), "scoring": scoring}
    expected = cross_val_score(LogisticRegression(), data.features, data.labels, **folds)
    sites = by_site(splits, metric)
    assert [(each.site, each.n) for each in sites] == [("a", 12), ("b", 20), ("c", 38), ("d", 50)]
    assert [each.estimate.value for each in sites] == pytest.approx(expected)
    assert estimate(splits, metric).value == pytest.approx(expected.mean())
    assert accuracy(splits) == estimate(splits, "accuracy").value


def test_a_site_of_one_class_has_an_accuracy_and_no_auc():
    data = table(sites=SITES, labels=np.r_[np.ones(12, dtype=int), np.arange(108) % 2])
    splits = [result.test for result in evaluate(data, {"fit": RidgeClassifier()}, BY_SITE)]
    assert by_site(splits, "auc")[0].estimate is None and by_site(splits)[0].estimate
    found = estimate(splits, "auc")
    assert found.value == pytest.approx(
        np.mean([roc_auc_score(split.labels, split.scores) for split in splits[1:]])
    )
    assert "3 of 4 sites" in found.method


@pytest.mark.parametrize("link", ["groups", "copies"])
def test_rows_linked_to_a_left_out_site_reach_no_step(link):
    links = np.r_[np.arange(110), np.arange(10)]
    data = table(sites=SITES, **{link: links})
    for result in evaluate(data, {"select": Witness(), "fit": Witness()}, BY_SITE):
        site = result.test.site == SITES
        assert list(result.test.ids) == list(data.ids[site])
        seen = np.any(list(result.seen.values()), axis=0)
        assert (seen == ~np.isin(links, links[site])).all()


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({}, "at least two sites, and table records none"),
        ({"sites": np.full(120, "a")}, "records one"),
        ({"sites": SITES, "labels": (SITES == "b").astype(int)}, "Site b of table cannot be left"),
    ],
)
def test_data_that_cannot_spare_a_site_is_refused(more, message):
    with pytest.raises(InputError, match=message):
        make_splits(table(**more), BY_SITE, 0)


@pytest.mark.parametrize(
    "settings", [{"repeats": 2}, {"test_share": 0.2}, {"permutations": -1}, {"permutations": 10**6}]
)
def test_settings_that_cannot_apply_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        replace(BY_SITE, **settings)


def test_permutations_keep_groups_whole_and_each_site_and_fold_its_class_sizes():
    groups = np.repeat(np.arange(90), np.tile([1, 2, 3], 30))
    data = table(180, groups=groups, labels=groups % 2, sites=groups // 45)
    splits = make_splits(data, Protocol("p", folds=3), 0)
    labelings = permuted_labels(data, splits, 50, seed=0)
    assert len(np.unique(labelings, axis=0)) == 50
    assert (np.ptp(labelings, axis=0) == 1).mean() > 0.9
    assert not any(np.ptp(labelings[:, groups == group], axis=1).any() for group in range(90))
    for cell in (split.test & (data.sites == site) for split in splits for site in (0, 1)):
        assert (labelings[:, cell].sum(axis=1) == data.labels[cell].sum()).all()


def test_the_permutation_test_agrees_with_scikit_learns(tmp_path):
    data = table(sites=np.repeat(["a", "b"], 60), signal=0.35)
    protocol = Protocol("p", folds=2, repeats=2, permutations=200)
    results = evaluate(data, {"fit": Refitted()}, protocol)
    ours = permutation_test([stored(result, tmp_path).test for result in results], "accuracy")
    first = make_splits(data, protocol, 0)[:2]
    folds = [(np.flatnonzero(split.train), np.flatnonzero(split.test)) for split in first]
    X, cells = data.features.to_numpy(), 2 * (data.sites == "a") + first[0].test
    value, null, p = permutation_test_score(
        RidgeClassifier(), X, data.labels, groups=cells, cv=folds, n_permutations=200
    )
    assert ours.value == pytest.approx(value)
    assert 0.02 < p < 0.98 and ours.p == pytest.approx(p, abs=0.1)
    assert (ours.null.mean(), ours.null.std()) == pytest.approx(
        (null.mean(), null.std()), abs=0.012
    )
    # Every fold was given the same labelings.
    for labels, score in zip(permuted_labels(data, first, 200, 0)[:5], ours.null, strict=False):
        assert score == pytest.approx(
            cross_val_score(RidgeClassifier(), X, labels, cv=folds).mean()
        )


def test_a_model_that_reads_only_the_site_is_no_better_than_its_permutations():
    sites = np.repeat([0, 1], 60)
    data = table(columns=1, sites=sites, labels=sites ^ (np.arange(120) % 5 == 0))
    data.features["x0"] = sites
    for protocol in (Protocol("p"), BY_SITE):
        results = evaluate(data, {"fit": Refitted()}, replace(protocol, permutations=9))
        assert permutation_test([result.test for result in results]).p == 1


@pytest.mark.parametrize("model", [RidgeClassifier(), Refitted()], ids=["plain", "relabelling"])
def test_any_arm_is_permuted_by_refitting_every_step(model):
    data, protocol = table(columns=12), Protocol("p", folds=2, permutations=6)
    results = evaluate(data, {"select": SelectKBest(k=2), "fit": model}, protocol)
    splits = make_splits(data, protocol, 0)
    folds = [(np.flatnonzero(split.train), np.flatnonzero(split.test)) for split in splits]
    pipeline = make_pipeline(SelectKBest(k=2), RidgeClassifier())
    expected = [
        cross_val_score(pipeline, data.features, labels, cv=folds).mean()
        for labels in permuted_labels(data, splits, 6, 0)
    ]
    found = permutation_test([result.test for result in results], "accuracy")
    assert list(found.null) == pytest.approx(expected)


def test_a_model_that_answers_for_many_labelings_is_fitted_once():
    class Once(Refitted):
        def fit(self, X, y):
            fits.append(None)
            return super().fit(X, y)

        def predict_relabelled(self, X, labelings):
            return np.zeros((len(labelings), len(X)))

    fits = []
    evaluate(table(), {"fit": Once()}, Protocol("p", folds=2, permutations=9))
    assert len(fits) == 2
