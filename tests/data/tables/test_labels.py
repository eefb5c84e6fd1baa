import pandas as pd
import pytest

from bench.data.tables.labels import binary_labels
from bench.errors import InputError


@pytest.mark.parametrize(
    ("autism", "other"),
    [
        ("YES", "NO"),
        ("y", "n"),
        (True, False),
        ("TRUE", "false"),
        (1, 0),
        (1.0, -1.0),
        ("1.0", "0"),
        ("ASD", "control"),
        ("Autism", "TD"),
        ("Autistic", "Non_Autistic"),
        ("ASD", "no ASD"),
    ],
)
def test_obvious_codings_need_no_option(autism, other):
    assert binary_labels(pd.Series([other, autism, other])).tolist() == [0, 1, 0]
    assert binary_labels(pd.Series([autism, other, other])).tolist() == [1, 0, 0]


@pytest.mark.parametrize("values", [[1, 2], ["A", "B"], ["ASD", "ADHD"], ["m", "f"], [0, 2]])
def test_other_codings_ask_for_the_positive_class(values):
    with pytest.raises(InputError, match="Set the option positive"):
        binary_labels(pd.Series(values))
    assert binary_labels(pd.Series(values), positive=str(values[0]).lower()).tolist() == [1, 0]


def test_the_option_overrides_the_obvious():
    assert binary_labels(pd.Series(["Yes", " yes", "NO"]), positive="no").tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("values", "positive", "message"),
    [
        (["YES", None, "NO", None], None, "'dx' is missing in data row 2 and 4"),
        (["YES", "yes"], "yes", r"only one class: 'yes' \(2\)"),
        ([0, 1, 1, 2], 1, r"3 different values: '1' \(2\), '0' \(1\) and '2' \(1\)"),
        ([1, 2], 0, "holds '1' and '2', but the option positive is '0'"),
    ],
)
def test_unusable_labels_are_named(values, positive, message):
    with pytest.raises(InputError, match=message):
        binary_labels(pd.Series(values, name="dx"), positive)


def test_codes_that_differ_in_case_are_different_classes():
    assert binary_labels(pd.Series(["Aa", "aa", "aa"]), "aa").tolist() == [0, 1, 1]
    with pytest.raises(InputError, match="3 different values"):
        binary_labels(pd.Series(["Aa", "aa", "BB"]), "aa")
