"""The preparation of a table for a bare estimator, against scikit-learn's own transformers."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingClassifier, StackingClassifier, VotingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from bench.models.preparation import (
    MAX_LEVELS,
    TablePreparation,
    preparation_for,
    preparation_with,
)
from bench.models.scalers import ColumnScaler

PIPELINE = make_pipeline(SimpleImputer(), LogisticRegression())


def mixed(rows=60):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"iq": random.normal(100, 15, rows), "clinic": random.choice(["b", "a", "A"], rows)}
    )
    return frame.mask(random.random(frame.shape) < 0.2)


def test_it_equals_scikit_learns_imputer_scaler_and_encoder_fitted_on_the_training_rows():
    train, test = mixed()[:40], mixed()[40:].copy()
    test.loc[41, "clinic"] = "unseen"
    reference = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ["iq"]),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["clinic"]),
    )
    found = preparation_for(LogisticRegression()).fit(train).transform(test)
    np.testing.assert_array_equal(found, reference.fit(train).transform(test))
    assert list(found) == ["iq", "clinic_A", "clinic_a", "clinic_b", "clinic_missing"]
    assert found.index.equals(test.index)


@pytest.mark.parametrize(
    "model",
    [
        PIPELINE,
        GridSearchCV(PIPELINE, {}),
        CalibratedClassifierCV(GridSearchCV(PIPELINE, {})),
        VotingClassifier([("a", PIPELINE), ("b", DecisionTreeClassifier())]),
        HistGradientBoostingClassifier(categorical_features=["clinic"]),
    ],
)
def test_a_model_that_prepares_the_table_itself_gets_no_step(model):
    scaler = ColumnScaler()
    assert preparation_for(model) is None
    assert preparation_with(None, model, mixed()) is None
    assert preparation_with(scaler, model, mixed()) is scaler


@pytest.mark.parametrize(
    ("model", "keeps_nan"),
    [
        (LogisticRegression(), False),
        (GridSearchCV(LogisticRegression(), {}), False),
        (StackingClassifier([("a", LogisticRegression())], PIPELINE), False),
        (GridSearchCV(ExtraTreeClassifier(), {"splitter": ["random", "best"]}), False),
        (HistGradientBoostingClassifier(), True),
        (GridSearchCV(DecisionTreeClassifier(), {}), True),
    ],
)
def test_missing_numbers_are_filled_unless_the_model_takes_them(model, keeps_nan):
    assert preparation_for(model).fit_transform(mixed()).iq.hasnans == keeps_nan


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.Categorical(["low", "high", None], ["low", "mid", "high"], ordered=True), [0, 2, 1]),
        (pd.array([True, False, None]), [1, 0, 0.5]),
        (pd.array([1, 4, None]), [1, 4, 2.5]),
        (pd.array([1, 4, None], "int64[pyarrow]"), [1, 4, 2.5]),
        (np.array([True, False, None]), [1, 0, 0.5]),
        ([Decimal("1.5"), Decimal(2), None], [1.5, 2, 1.75]),
        (pd.to_datetime(["1970-01-02", "1970-01-04", None]), [1, 3, 2]),
        (pd.to_datetime(["1970-01-02 01:00+01:00", "1970-01-04 01:00+01:00", None]), [1, 3, 2]),
        (pd.PeriodIndex(["1970-01", "1970-02", None], freq="M"), [0, 31, 15.5]),
        ([datetime.date(1970, 1, 2), datetime.date(1970, 1, 4), None], [1, 3, 2]),
        ([datetime.time(6), datetime.time(18), None], [0.25, 0.75, 0.5]),
        (["1970-01-02", "1970-01-04 00:00", None], [1, 3, 2]),
        (["1970/01/02", "1970/01/04", None], [1, 3, 2]),
        (["06:00", "18:00:00", None], [0.25, 0.75, 0.5]),
        (pd.to_timedelta(["1D", "3D", None]), [1, 3, 2]),
    ],
)
def test_each_ordered_type_becomes_one_column_in_its_order(column, expected):
    assert TablePreparation().fit_transform(pd.DataFrame({"x": column})).x.tolist() == expected


def test_cells_that_hold_lists_are_levels():
    found = TablePreparation().fit_transform(pd.DataFrame({"tags": [["a"], ["a", "b"], ["a"]]}))
    assert sorted(found.to_numpy().T.tolist()) == [[0, 1, 0], [1, 0, 1]]


def test_numbers_that_are_declared_as_categories_are_one_hot():
    found = TablePreparation().fit_transform(pd.DataFrame({"site": pd.Categorical([3, 1, 3])}))
    assert found.to_dict("list") == {"site_1": [0, 1, 0], "site_3": [1, 0, 1]}


@pytest.mark.parametrize("impute", [True, False])
def test_a_column_without_a_training_value_is_constant(impute):
    step = TablePreparation(StandardScaler(), impute).fit(pd.DataFrame({"x": [np.nan] * 3}))
    assert step.transform(pd.DataFrame({"x": [5, np.nan]})).x.tolist() == [0, 0]


def test_the_rarest_of_very_many_levels_share_a_column():
    codes = [f"c{i}" for i in range(MAX_LEVELS)] * 2 + ["rare", "rarer"]
    found = TablePreparation().fit_transform(pd.DataFrame({"code": codes}))
    assert found.shape[1] == MAX_LEVELS + 1 and (found.sum(axis=1) == 1).all()
    assert found.code_infrequent.tolist() == [0] * 2 * MAX_LEVELS + [1, 1]


def test_names_are_distinct_and_free_of_punctuation():
    frame = pd.DataFrame({"a": ["<5", ">5"], "a__5": [1, 2]})
    assert list(TablePreparation().fit_transform(frame)) == ["a__5", "a__5_", "a__5__"]


def test_an_array_and_its_frame_give_the_same_numbers_and_are_not_changed():
    values = np.random.default_rng(0).normal(size=(500, 7))
    values[::9, 2] = np.nan
    step, before = preparation_for(LogisticRegression()), values.copy()
    frame = pd.DataFrame(values, copy=False)
    np.testing.assert_array_equal(step.fit_transform(values), step.fit_transform(frame))
    np.testing.assert_array_equal(values, before)


def test_counts_stay_counts_and_levels_become_codes_for_the_models_that_need_them():
    frame = pd.DataFrame({"visits": [0, 3, 7], "clinic": ["b", "a", "b"]})
    assert preparation_for(MultinomialNB()).fit_transform(frame).visits.tolist() == [0, 3, 7]
    step = preparation_for(CategoricalNB()).fit(frame)
    assert step.transform(frame.assign(clinic=["a", "b", "new"])).clinic.tolist() == [0, 1, 1]


def test_a_chosen_scaler_is_wrapped_only_where_the_table_needs_more():
    scaler, model, frame = ColumnScaler("min_max"), LogisticRegression(), mixed()
    assert preparation_with(scaler, model, frame[["iq"]].dropna()) is scaler
    assert preparation_with(None, DecisionTreeClassifier(), frame[["iq"]]) is None
    by_name = make_column_transformer((OneHotEncoder(), ["clinic"]))
    assert preparation_with(by_name, model, frame) is by_name
    scaled = preparation_with(scaler, model, frame).fit_transform(frame)
    assert (scaled.iq.min(), scaled.iq.max(), scaled.shape[1]) == (0, 1, 5)
    unscaled = preparation_with(None, model, frame).fit_transform(frame)
    assert unscaled.iq.equals(frame.iq.fillna(frame.iq.median()))
    wide = frame.assign(age=range(len(frame)))
    assert preparation_with(PCA(1), model, wide).fit_transform(wide).shape[1] == 5


def test_a_scaler_before_a_pipeline_leaves_text_and_missing_cells():
    frame = mixed()[["clinic", "iq"]]
    scaled = ColumnScaler("min_max").fit_transform(frame)
    assert list(scaled) == list(frame) and scaled.clinic.equals(frame.clinic)
    assert scaled.iq.isna().equals(frame.iq.isna()) and scaled.iq.max() == 1
    assert ColumnScaler().fit_transform(frame[["clinic"]]).equals(frame[["clinic"]])


@pytest.mark.parametrize(
    "model",
    [
        CalibratedClassifierCV(MultinomialNB()),
        VotingClassifier([("counts", MultinomialNB()), ("tree", DecisionTreeClassifier())]),
    ],
)
def test_counts_stay_counts_for_an_ensemble_with_a_model_that_needs_them(model):
    frame = pd.DataFrame({"visits": [0, 3, 7]})
    assert preparation_for(model).fit_transform(frame).visits.tolist() == [0, 3, 7]


@pytest.mark.parametrize(
    "kind", [int, lambda day: pd.Timestamp(day, unit="D"), lambda day: pd.Timedelta(days=day)]
)
def test_a_word_is_missing_where_training_saw_only_numbers_or_times(kind):
    frame = pd.DataFrame({"visits": [*map(kind, (1, 2, 9)), "unknown", kind(4)]})
    assert TablePreparation().fit(frame[:3]).transform(frame[3:]).visits.tolist() == [2, 4]


@pytest.mark.parametrize("passthrough", [False, True])
def test_a_stack_is_imputed_for_if_its_last_estimator_sees_the_table(passthrough):
    stack = StackingClassifier([("tree", DecisionTreeClassifier())], passthrough=passthrough)
    assert preparation_for(stack).impute == passthrough
