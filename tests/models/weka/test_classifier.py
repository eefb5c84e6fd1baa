import json

import numpy as np
import pandas as pd
import pytest
from omegaconf import OmegaConf

from bench.config.build import build
from bench.errors import InputError
from bench.models import WekaClassifier
from bench.models.weka.jvm import JavaError
from bench.resources import CONF
from tests.models.questionnaire import adult_splits
from tests.models.weka.command_line import command_line_predictions


def configured(name):
    return build(OmegaConf.load(CONF / "model" / f"{name}.yaml"))


def generated(rows=80, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 3))
    return X, (X[:, 0] + random.normal(size=rows) > 0).astype(int)


def assert_same(model, X_test, expected):
    labels, distributions = expected
    np.testing.assert_array_equal(model.predict(X_test), labels)
    np.testing.assert_allclose(model.predict_proba(X_test), distributions, rtol=0, atol=1e-11)


@pytest.mark.parametrize("name", ["mlp", "j48", "naive_bayes", "zero_r", "random_tree"])
def test_equals_the_command_line_on_the_real_rows(real_data_dir, tmp_path, name):
    # Without `result`, so that the trees have more to agree on than one threshold.
    X, X_test, y, _ = adult_splits(real_data_dir, "no_result")[0]
    model = configured(f"weka_{name}").fit(X, y)
    assert_same(model, X_test, command_line_predictions(tmp_path, model.classifier, X, y, X_test))


def test_options_and_missing_values_equal_the_command_lines(tmp_path):
    (X, y), X_test = generated(200), generated(seed=1)[0]
    X[::3, 0] = X_test[::2, 0] = np.nan
    options = ["-U", "-M", "4"]
    expected = command_line_predictions(
        tmp_path, "weka.classifiers.trees.J48", X, y, X_test, options
    )
    for given in ("-U -M 4", ["-U", "-M", 4]):
        assert_same(WekaClassifier("J48", given).fit(X, y), X_test, expected)
    assert not np.allclose(WekaClassifier("J48").fit(X, y).predict_proba(X_test), expected[1])


def test_a_tie_goes_where_the_command_line_sends_it(tmp_path):
    X, y = np.array([[0], [0], [1], [1]]), [1, 0, 1, 0]
    expected = command_line_predictions(tmp_path, "weka.classifiers.trees.RandomTree", X, y, X)
    assert np.all(expected[1] == 0.5)
    assert_same(WekaClassifier("RandomTree").fit(X, y), X, expected)


@pytest.mark.parametrize(
    ("name", "accuracy"),
    [("j48", 1.0), ("naive_bayes", 0.982), ("random_tree", 0.983), ("zero_r", 0.730)],
)
def test_accuracy_on_the_real_rows(real_data_dir, name, accuracy):
    # The expected means come from a separate script with its own splits.
    model = configured(f"weka_{name}")
    scores = [
        model.fit(X, y).score(X_test, y_test)
        for X, X_test, y, y_test in adult_splits(real_data_dir)
    ]
    assert np.mean(scores) == pytest.approx(accuracy, abs=0.015)


def test_j48s_whole_tree_is_the_scoring_rule(real_data_dir):
    X, _, y, _ = adult_splits(real_data_dir)[0]
    text = json.loads(json.dumps(configured("weka").fit(X, y).summary_))["description"]
    assert "result <= 6: 0" in text and "result > 6: 1" in text and "Size of the tree : \t3" in text


def test_a_long_description_stays_out_of_the_summary():
    model = WekaClassifier("RandomTree").fit(*generated(400))
    assert model.summary_ == {} and "x0 <" in model.description_


@pytest.mark.parametrize("name", ["Logistic", ".Logistic", "weka.classifiers.functions.Logistic"])
def test_short_and_full_names(name):
    assert WekaClassifier(name).fit(*generated()).description_.startswith("Logistic Regression")


def test_any_column_and_class_names():
    table = pd.DataFrame({"class": [0, 0, 0, 1, 1, 1], "class_": 0, "âge, 'years' %": 1})
    labels = ["?", "?", "?", "ja, 是", "ja, 是", "ja, 是"]
    assert WekaClassifier().fit(table, labels).predict(table).tolist() == labels


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("j48", "", "no classifier named 'j48'. Did you mean J48"),
        ("Evaluation", "", "no classifier named 'Evaluation'"),
        ("AbstractClassifier", "", "no classifier named"),
        ("java.lang.String", "", "no classifier named"),
        ("J48", "-Z 3", "Illegal options: -Z 3"),
        ("ZeroR", "-x", "Illegal options: -x"),
        ("J48", "-C", "No value given for -C"),
        ("J48", "-C high", 'For input string: "high"'),
        ("J48", "-C 7", "Confidence has to be"),
        ("J48", {"C": 0.1}, "options must be a string"),
        ("LinearRegression", "", "Cannot handle binary class"),
    ],
)
def test_a_wrong_name_or_option_is_explained(name, options, message):
    with pytest.raises(InputError, match=message):
        WekaClassifier(name, options).fit(*generated())


def test_a_failure_inside_java_is_an_ordinary_exception():
    with pytest.raises(JavaError, match=r"MultilayerPerceptron failed: .*HeadlessException"):
        WekaClassifier("MultilayerPerceptron", "-G").fit(*generated())


def test_an_unclassified_row_is_not_given_a_class(monkeypatch):
    model = WekaClassifier().fit(*generated())
    monkeypatch.setattr(model.model_, "distributions", lambda X: np.array([[0, 0], [0.2, 0.8]]))
    with pytest.raises(InputError, match="left 1 of 2 rows unclassified"):
        model.predict(np.zeros((2, 3)))
