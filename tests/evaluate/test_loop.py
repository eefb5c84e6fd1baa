from itertools import product

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from bench.core.protocol import Protocol, Rows
from bench.evaluate.loop import Evaluation
from bench.evaluate.splits import make_splits
from tests.evaluate.datasets import table

SOUND = Protocol("sound")


def evaluate(data, steps, protocol=SOUND, seed=0):
    splits = make_splits(data, protocol, seed)
    evaluation = Evaluation(data, steps, protocol, splits, seed)
    return [evaluation.run(split) for split in splits]


def accuracy(results):
    return np.mean([np.mean(r.test.predicted == r.test.labels) for r in results])


class Witness(ClassifierMixin, BaseEstimator):
    """Any step. It says what it was given."""

    def __init__(self, depth=1):
        self.depth = depth

    def fit(self, X, y, groups=None, X_val=None, y_val=None, folds=None):
        self.summary_ = {"rows": list(X.index), "groups": groups, "folds": folds}
        self.summary_ |= {"validation": [] if X_val is None else list(X_val.index)}
        self.summary_ |= {"depth": self.depth, "object": self}
        self.best_params_ = {"depth": 7}
        return self

    def transform(self, X):
        return X

    def predict(self, X):
        return (X["x0"] > 0).to_numpy().astype(int)


@pytest.mark.parametrize("parts", list(product(["train", "validation", "all"], repeat=3))[::2])
def test_the_record_is_what_each_step_was_given(parts):
    data = table(groups=np.repeat(np.arange(60), 2).astype(str))
    steps = dict.fromkeys(["scale", "select", "fit"], Witness())
    for result in evaluate(data, steps, Protocol("p", folds=2, rows=Rows(*parts))):
        for step, part in zip(steps, parts, strict=True):
            given = result.details[step]
            assert given["rows"] == list(np.flatnonzero(result.seen[step]))
            assert len(given["groups"]) == len(given["rows"])
            saw_test_rows = bool(set(data.ids[given["rows"]]) & set(result.test.ids))
            assert saw_test_rows == (part == "all")
            validation = set(np.flatnonzero(result.seen["validation"]))
            assert set(given["validation"]) == validation


def test_scores_equal_scikit_learns_own_cross_validation():
    data = table()
    results = evaluate(data, {"scale": StandardScaler(), "fit": LogisticRegression()})
    tests = [np.isin(data.ids, result.test.ids) for result in results]
    folds = [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    expected = cross_val_predict(
        pipeline, data.features, data.labels, cv=folds, method="predict_proba"
    )
    for result, test in zip(results, tests, strict=True):
        np.testing.assert_allclose(result.test.scores, expected[test, 1])
        assert result.validation is None and result.test.n_train == result.seen["fit"].sum()


def test_selecting_on_all_rows_finds_signal_in_noise_and_the_default_does_not():
    noise = table(100, columns=1000, signal=0)
    steps = {"select": SelectKBest(k=30), "fit": LinearSVC()}
    assert accuracy(evaluate(noise, steps, Protocol("leaky", rows=Rows(select="all")))) > 0.78
    assert accuracy(evaluate(noise, steps)) < 0.66


def test_a_search_on_all_rows_runs_once_on_the_reported_folds_and_tunes_the_model():
    data = table()
    steps = {"select": Witness(), "fit": Witness()}
    results = evaluate(data, steps, Protocol("p", validation_share=0, rows=Rows(select="all")))
    assert len({id(result.details["select"]["object"]) for result in results}) == 1
    for result, (_, test) in zip(results, results[0].details["select"]["folds"], strict=True):
        assert list(data.ids[test]) == list(result.test.ids)
        assert result.details["fit"]["depth"] == 7


def test_open_seeds_are_filled_in_and_a_given_one_is_kept():
    def scores(random_state, seed):
        model = make_pipeline(RandomForestClassifier(3, random_state=random_state))
        data, protocol = table(), Protocol("p", test_share=0.3)
        (split,) = make_splits(data, protocol, 0)
        return list(
            Evaluation(data, {"fit": model}, protocol, [split], seed).run(split).test.scores
        )

    assert scores(None, 0) == scores(None, 0) != scores(None, 1)
    assert scores(5, 0) == scores(5, 1)


@pytest.mark.parametrize(("early_stopping", "rows"), [(False, 96), ("auto", 96), (True, 84)])
def test_training_rows_are_set_aside_only_for_a_model_that_uses_them(early_stopping, rows):
    model = HistGradientBoostingClassifier(max_iter=2, early_stopping=early_stopping)
    assert evaluate(table(), {"fit": model})[0].seen["fit"].sum() == rows


def test_a_model_that_answers_nonsense_fails():
    class Nonsense(Witness):
        def predict(self, X):
            return np.full(len(X), 0.5)

    with pytest.raises(ValueError, match="other than 0 and 1"):
        evaluate(table(), {"fit": Nonsense()})
