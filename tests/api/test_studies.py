"""Generated studies with a known answer, which a silent change of the analysis would miss."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import bench


@pytest.fixture
def random(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return np.random.default_rng(1)


def accuracy(model, X, y):
    return bench.run(model, X, y).scores.accuracy.item()


def test_a_pipelines_imputer_sees_the_missing_cells(random):
    y = np.arange(300) % 2
    X = pd.DataFrame({"score": random.normal(50 + 10 * y, 5), "noise": random.random(300)})
    X = X.mask(random.random(X.shape) < 0.2)
    model = make_pipeline(SimpleImputer(), LogisticRegression())
    # Two standard deviations apart, 84% of the known rows can be right, and half of the others.
    assert (
        accuracy(model, X, y) == accuracy(model, X.to_numpy(), y) == pytest.approx(0.77, abs=0.06)
    )


def test_codes_that_differ_in_case_stay_apart(random):
    X = pd.DataFrame(
        {"allele": random.choice(["BB", "Bb", "bb"], 150), "noise": random.random(150)}
    )
    study = bench.run(DecisionTreeClassifier(), X, X.allele == "Bb")
    assert study.scores.accuracy.item() == 1
    assert ["error", "label-rule"] in study.findings[["severity", "check"]].to_numpy().tolist()


def test_a_linear_model_gets_categories_in_no_order(random):
    X = pd.DataFrame({"ward": random.choice(list("abcd"), 300), "noise": random.random(300)})
    flipped = random.random(300) < 0.1
    y = X.ward.isin(["b", "c"]) ^ flipped
    assert accuracy(LogisticRegression(), X, y) == pytest.approx(1 - flipped.mean(), abs=0.01)


def test_a_measurement_is_not_dropped_for_its_name(random):
    y = np.arange(200) % 2
    X = pd.DataFrame({"stress_index": random.normal(5000 + 1700 * y, 1000).astype(int)})
    best = ((X.stress_index > 5850) == y).mean()
    found = accuracy(LogisticRegression(), X.assign(noise=random.random(200)), y)
    assert best > 0.75 and found == pytest.approx(best, abs=0.04)


def test_a_difference_in_mean_correlation_reaches_the_model(random):
    y = np.arange(60) % 2
    series = [
        (0.4 + 0.5 * label) * random.normal(size=(200 + row, 1))
        + random.normal(size=(200 + row, 12))
        for row, label in enumerate(y)
    ]
    assert accuracy(LogisticRegression(), series, y) == 1


def test_a_searchs_plain_number_of_folds_keeps_people_together(random):
    person = random.permutation(np.repeat(np.arange(100), 3))
    y = np.arange(100) % 2
    X = random.normal(0.5 * y[:, None], size=(100, 8))[person] + random.normal(0, 0.2, (300, 8))
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 45]}, cv=5)
    # With a person on both sides of an inner fold, their other rows make one neighbour the best.
    assert search.fit(X, y[person]).best_params_ == {"n_neighbors": 1}
    grouped = GridSearchCV(search.estimator, search.param_grid, cv=GroupKFold(5))
    study = bench.run({"plain": search, "grouped": grouped}, X, y[person], groups=person)
    for arm in study.published.sweep.arms:
        assert arm.recorded("fit", "best_params") == [{"n_neighbors": 45}] * 5
    assert study.scores.accuracy.nunique() == 1
