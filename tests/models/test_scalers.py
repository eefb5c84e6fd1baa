import numpy as np
import pandas as pd
import pytest
from omegaconf import OmegaConf
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from bench.config.build import build
from bench.errors import InputError
from bench.models.scalers import EQUATIONS, ColumnScaler
from tests.search.reference import CONF

# Mean 0, quartiles -2 and 2; the largest value, 5, is not the largest in size.
COLUMN = np.array([-7.0, -2, 2, 2, 5])
DEVIATION = np.sqrt(86 / 5)
BY_HAND = {
    "normalize": [-1.4, -0.4, 0.4, 0.4, 1],
    "standardize": COLUMN / DEVIATION,
    "min_max": [0, 5 / 12, 0.75, 0.75, 1],
    "max_abs": [-1.4, -0.4, 0.4, 0.4, 1],
    "robust": [-1.25, 0, 1, 1, 1.75],
}


@pytest.mark.parametrize("method", EQUATIONS)
def test_each_configured_scaler_follows_its_equation(method):
    scaler = build(OmegaConf.load(CONF / "scale" / f"{method}.yaml"))
    table = pd.DataFrame({"age": [*COLUMN, np.nan]}, index=list("abcdef"))
    expected = pd.DataFrame({"age": [*BY_HAND[method], np.nan]}, index=table.index)
    pd.testing.assert_frame_equal(scaler.fit_transform(table), expected)


def test_normalize_and_max_abs_differ_only_below_zero():
    negative = [[-4], [-2]]
    assert ColumnScaler("normalize").fit_transform(negative).tolist() == [[2], [1]]
    assert ColumnScaler("max_abs").fit_transform(negative).tolist() == [[-2], [-1]]


@pytest.mark.parametrize(
    ("method", "theirs"),
    [
        ("normalize", MaxAbsScaler()),
        ("standardize", StandardScaler()),
        ("min_max", MinMaxScaler()),
        ("max_abs", MaxAbsScaler()),
        ("robust", RobustScaler(with_centering=False)),
    ],
)
def test_agrees_with_scikit_learn_on_new_positive_rows(method, theirs):
    train, test = np.random.default_rng(0).exponential(size=(2, 40, 3))
    train[::7, 1] = np.nan
    shift = np.nanquantile(train, 0.25, axis=0) if method == "robust" else 0
    expected = theirs.fit(train).transform(test - shift)
    np.testing.assert_allclose(ColumnScaler(method).fit(train).transform(test), expected)


@pytest.mark.parametrize("method", EQUATIONS)
def test_a_column_without_spread_is_not_blown_up(method):
    scaler = ColumnScaler(method).fit(np.tile([0, 0.1, np.nan], (7, 1)))
    assert scaler.transform([[2, 0.2, 3]])[0, [0, 2]].tolist() == [2, 3]
    assert scaler.divisor_[1] in (0.1, 1)


@pytest.mark.filterwarnings("ignore")
def test_keeps_scikit_learns_contract():
    check_estimator(ColumnScaler("robust"))


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'minmax'.*min_max"):
        ColumnScaler("minmax").fit([[1]])
