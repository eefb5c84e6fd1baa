import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bench.audit.data import audit_dataset, audit_table
from bench.audit.data.association import independence_p
from bench.core.dataset import Dataset
from bench.core.rows import RowView
from bench.errors import InputError
from tests.calibration.honest_tables import ORDINARY, clinic
from tests.calibration.planted_leaks import KINDS


def findings(outcomes, check=None):
    return [f for outcome in outcomes for f in outcome.findings if check in (None, f.check)]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def honest(rng):
    return clinic(rng, 300)


@pytest.mark.parametrize("kind", KINDS)
def test_each_planted_leak_is_found(rng, kind):
    assert kind(rng, *clinic(rng, 600)).found()


@pytest.mark.parametrize("host", ORDINARY)
def test_honest_tables_get_notes_at_most(rng, host):
    assert {f.severity for f in findings(audit_table(*host(rng, 300)))} <= {"note"}


def test_a_sorted_table_with_an_index_has_no_error(honest):
    table, labels = honest
    order = np.argsort(labels)
    found = findings(audit_table(table.iloc[order].assign(row=range(300)), labels[order]))
    serious = {(f.check, f.severity) for f in found if f.severity != "note"}
    assert serious == {("identifier", "warning"), ("row-order", "warning")}


def test_alternating_labels_are_an_order(honest):
    (finding,) = findings(audit_table(honest[0], np.arange(300) % 2), "row-order")
    assert finding.evidence["same_as_previous"] == 0


def test_a_value_that_only_one_class_has_is_an_error(honest):
    table, labels = honest
    table["onset"] = table["age"].where(labels == 1)
    (finding,) = findings(audit_table(table, labels), "missingness")
    assert (finding.severity, finding.columns) == ("error", ("onset",))


def test_derived_columns_are_written_out(rng, honest):
    table, labels = honest
    table["height"], table["weight"] = rng.normal(1.7, 0.1, 300), rng.normal(75, 10, 300)
    table["bmi"] = table["weight"] / table["height"] ** 2
    table["months"] = 12 * table["age"]
    table["band"] = np.where(table["age"] < 40, "young", "old")
    found = findings(audit_table(table, labels), "derived-column")
    relations = {frozenset(f.columns): f.evidence["relation"] for f in found}
    assert relations[frozenset({"months", "age"})] == "months = 12 * age"
    assert relations[frozenset({"band", "age"})] == "band is fixed by the value of age"
    assert frozenset({"bmi", "height", "weight"}) in relations


@pytest.mark.parametrize(("top", "slip"), [(10, 5), (400, 1)])
def test_a_total_with_a_mistyped_row_is_still_derived(rng, honest, top, slip):
    table, labels = honest
    table["a"], table["b"] = rng.integers(0, top, (2, 300))
    table["total"] = table["a"] + table["b"] + slip * (table.index == 7)
    (finding,) = findings(audit_table(table, labels), "derived-column")
    assert (finding.evidence["relation"], finding.evidence["holds"]) == ("total = a + b", 299)


def test_a_shared_code_for_missing_relates_no_columns(rng, honest):
    table = pd.DataFrame(rng.normal(size=(300, 2)), columns=["a", "b"])
    table.iloc[:15] = -9999
    found = findings(audit_table(table, honest[1]))
    assert [(f.check, f.columns) for f in found] == [("impossible-values", (c,)) for c in "ab"]


def test_a_list_of_subjects_is_no_rule(rng, honest):
    table, labels = honest
    person = rng.integers(0, 100, 300)
    found = findings(audit_table(table.assign(person=[f"S{p}" for p in person]), labels[person]))
    assert [(f.check, f.severity) for f in found] == [("repeated-subjects", "warning")]


@pytest.mark.parametrize("step", [1, 50])
def test_ids_too_long_for_a_float_are_identifiers(honest, step):
    table, labels = honest
    ids = 10**18 + step * np.argsort(np.argsort(labels))
    found = findings(audit_table(table.assign(case=ids), labels))
    assert [(f.check, f.columns) for f in found] == [("identifier", ("case",))]


def test_a_row_without_a_group_is_refused(honest):
    with pytest.raises(InputError, match="row 8 has none"):
        audit_table(*honest, np.where(np.arange(300) == 7, np.nan, 1))


def test_groups_are_read_as_subjects_or_as_sites(rng, honest):
    table, labels = honest
    people = np.argsort(np.argsort(labels, kind="stable")) // 3
    by_person = {f.check for f in findings(audit_table(table, labels, people))}
    by_site = {f.check for f in findings(audit_table(table, labels, people // 25))}
    group_checks = {"repeated-subjects", "group-predicts-label"}
    assert by_person & group_checks == {"repeated-subjects"}
    assert by_site & group_checks == {"group-predicts-label"}
    unrelated = audit_table(table, labels, rng.integers(0, 4, 300))
    assert not {f.check for f in findings(unrelated)} & group_checks


def test_volumes_get_the_checks_that_apply():
    labels = np.repeat([0, 1], 30)
    dataset = Dataset(
        "scans",
        "generated",
        np.arange(60).astype(str),
        RowView(np.zeros((60, 2, 2))),
        labels,
        "",
        groups=(np.arange(60) // 2).astype(str),
        sites=np.repeat(["a", "b", "c"], 20),
    )
    outcomes = audit_dataset(dataset)
    ran = {"row-order", "repeated-subjects", "group-predicts-label"}
    assert {f.check for f in findings(outcomes)} == ran
    assert {outcome.check for outcome in outcomes if not outcome.skipped} == ran


def test_a_dataset_brings_its_own_copies(honest):
    table, labels = honest
    ids, copies = np.arange(300).astype(str), np.append(np.arange(299), 4)
    dataset = Dataset("t", "generated", ids, table, labels, "", copies=copies, table=table[["sex"]])
    (finding,) = findings(audit_dataset(dataset), "duplicates")
    assert finding.evidence["examples"] == [[5, 300]]


@pytest.mark.parametrize("rows", [2, 10, 130])
@pytest.mark.filterwarnings("error")
def test_awkward_columns_give_findings_that_json_holds(rng, rows):
    labels = np.arange(rows) % 2
    table = pd.DataFrame(
        {
            "empty": np.nan,
            "no text": pd.array([None] * rows, dtype="string"),
            "constant": 3,
            "infinite": np.where(rng.random(rows) < 0.2, np.inf, rng.random(rows)),
            "huge": rng.normal(size=rows) * 1e30,
            "tiny": rng.normal(size=rows) * 1e-30,
            "overflowing": rng.normal(size=rows) * 1e300,
            "underflowing": rng.normal(size=rows) * 1e-300,
            "date": pd.to_datetime(rng.integers(0, 40, rows), unit="D"),
            "flag": rng.random(rows) < 0.5,
            "nullable": pd.array(rng.integers(0, 3, rows), dtype="Int64"),
            "sparse": np.where(np.arange(rows) < 3, np.arange(rows), np.nan),
            "category": pd.Categorical(rng.choice(["a", "b"], rows)),
        }
    )
    found = findings(audit_table(table, labels))
    assert all(f.severity != "error" for f in found)
    json.dumps([asdict(f) for f in found], allow_nan=False)


@pytest.mark.parametrize("labels", [[0] * 300, [1, 2] * 150, [0, 1]])
def test_unusable_labels_are_refused(honest, labels):
    with pytest.raises(InputError, match="Labels"):
        audit_table(honest[0], labels)


@pytest.mark.parametrize("levels", [2, 5])
def test_independence_agrees_with_scipy(rng, levels):
    codes = rng.integers(0, levels, 80)
    labels = rng.random(80) < 0.2 + 0.3 * (codes == 0)
    test = stats.fisher_exact if levels == 2 else stats.chi2_contingency
    assert independence_p(codes, labels) == pytest.approx(test(pd.crosstab(codes, labels)).pvalue)
