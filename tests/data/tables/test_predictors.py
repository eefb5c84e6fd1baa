import numpy as np
import pandas as pd
import pytest

from bench.data.tables.user import load_table, read_labelled
from bench.errors import InputError

ROWS = 40
SCATTERED = np.random.default_rng(0).choice(10**6, ROWS, replace=False)


@pytest.fixture
def save(tmp_path):
    def save(name, values):
        columns = {"a": [1, 2] * 20, name: np.resize(values, ROWS), "dx": [1] * 20 + [0] * 20}
        pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False)
        return tmp_path / "t.csv"

    return save


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Nummer", range(100, 140)),
        ("SubjectID", SCATTERED),
        ("Case_No", SCATTERED),
        ("scan_no", SCATTERED),
        ("eid", SCATTERED),
        ("index", SCATTERED),
        ("file", [f"scan_{i}.nii" for i in SCATTERED]),
        ("code", [f"{i:07}" for i in SCATTERED]),
    ],
)
def test_no_model_gets_an_identifier_but_an_audit_does(save, name, values):
    path = save(name, values)
    data = load_table(path, "dx")
    assert list(data.features) == ["a"]
    assert f"The column '{name}' is an identifier, and was left out." in data.notes
    assert load_table(path, "dx", drop=name).fingerprint == data.fingerprint
    assert name in read_labelled(path, "dx").predictors


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("lipid", SCATTERED, SCATTERED),
        ("severity_index", SCATTERED, SCATTERED),
        ("cell_number", SCATTERED, SCATTERED),
        ("aid", SCATTERED, SCATTERED),
        ("SITE_ID", range(12), range(12)),
        ("patient", [0, 1], [0, 1]),
        ("age", ["08", "9", "10", "64"], [8, 9, 10, 64]),
        ("seen", pd.date_range("2024", periods=ROWS).strftime("%F"), range(ROWS)),
        ("start", ["08:30", "10:00"], [0, 1]),
        ("band", ["4-11", "12-17"], [1, 0]),
    ],
)
def test_measurements_and_categories_stay(save, name, values, expected):
    features = load_table(save(name, values), "dx", categories="numbered").features
    assert features[name].tolist() == np.resize(expected, ROWS).tolist()


@pytest.mark.parametrize(
    ("name", "values"), [("scan_number", SCATTERED), ("key", np.sort(SCATTERED))]
)
def test_a_column_that_may_be_an_identifier_stays_with_a_note(save, name, values):
    data = load_table(save(name, values), "dx")
    assert name in data.features and f"The column '{name}' differs in every row" in data.notes[-1]


def test_naming_a_column_as_text_keeps_prose_but_no_identifier(save):
    prose = [f"seen {number} times" for number in SCATTERED]
    assert load_table(save("x", prose), "dx", text="x").features["x"].tolist() == prose
    assert "x" not in load_table(save("x", range(ROWS)), "dx", text="x").features


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([90, 120, -9999, 100], "-9999"),
        ([-50_000, 80_000, -9999, 100], "-9999"),
        ([1, 2, 99, 5], "99"),
        ([1.5, -999.9, -888, 3], "-999.9 and -888"),
        ([-9999], "-9999"),
    ],
)
def test_a_code_for_missing_is_never_passed_on_without_a_word(save, values, codes):
    path = save("x", values)
    with pytest.warns(UserWarning, match=f"given {codes} as a number.*'x'.*na_values") as warned:
        data = load_table(path, "dx")
    assert str(warned[0].message) in data.notes
    assert not any("as a number" in note for note in load_table(path, "dx", drop="x").notes)
    blanked = load_table(path, "dx", na_values=codes.split(" and "))
    assert blanked.features["x"].hasnans and not any("as a number" in n for n in blanked.notes)


@pytest.mark.parametrize("values", [[60, 99, 85], [10, 999, 700], [-20, -9, 5], [-99, -60, 3]])
def test_a_measurement_that_looks_like_such_a_code_passes(save, values):
    assert not any("as a number" in note for note in load_table(save("x", values), "dx").notes)


def test_a_repeated_subject_must_be_grouped_or_dropped(save):
    path = save("participant_id", np.repeat(range(20), 2))
    with pytest.raises(InputError, match="option group"):
        load_table(path, "dx")
    assert len(set(load_table(path, "dx", group="participant_id").groups)) == 20


@pytest.mark.parametrize(
    "values",
    [
        ["8:30", "10:00"],
        ["2024/2/5", "2024/10/5"],
        ["13/02/2024", "2024-01-05"],
        ["Jan-24", "Feb-24"],
    ],
)
def test_moments_that_would_be_numbered_out_of_order_are_refused(save, values):
    path = save("when", values)
    with pytest.raises(InputError, match=f"such as '{values[0]}'"):
        load_table(path, "dx")
    assert load_table(path, "dx", text="When").features["when"].nunique() == 2
