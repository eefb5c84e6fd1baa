import json
import math
from copy import deepcopy
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bench.check import views
from bench.check.case import SHIPPED, Case, Settings, find_cases
from bench.check.compare import Move, drift, moves
from bench.check.rerun import Rerun
from bench.check.snapshot import snapshot
from bench.cli.main import main
from bench.resources import CONF

REPORT = json.loads((Path(__file__).parents[2] / "reports/gto_tabular/report.json").read_bytes())
scores = st.lists(st.floats(0, 1), min_size=3, max_size=3)
snapshots = st.dictionaries(st.text(max_size=8), scores | st.text(max_size=8), max_size=6)


def moved_by(edit):
    edited = deepcopy(REPORT)
    edit(edited)
    return [move.name for move in moves(snapshot(REPORT), snapshot(edited), 0.01)]


@pytest.mark.parametrize(("skipped", "moved"), [("It needs images.", []), (None, ["check new"])])
def test_a_new_check_is_a_move_only_if_it_ran(skipped, moved):
    new = {"check": "new", "findings": 0, "skipped": skipped}
    assert moved_by(lambda report: report["checks"].append(new)) == moved


@pytest.mark.parametrize("shift", [0.011, -0.011])
@pytest.mark.parametrize("end", ["value", "low", "high"])
def test_a_score_or_an_end_of_its_interval_moves_either_way(shift, end):
    def edit(report):
        report["arms"][0]["metrics"]["auc"][end] += shift

    (name,) = moved_by(edit)
    assert name.endswith(f"{REPORT['arms'][0]['name']}: auc")


def test_a_move_within_the_tolerance_and_new_wording_pass():
    def edit(report):
        report["arms"][0]["metrics"]["auc"]["value"] -= 0.009
        report["findings"][0]["message"] = "Other words."

    assert moved_by(edit) == []


def rerun_row(report):
    return next(table for table in report["verdicts"]["tables"] if table["rerun"])["rows"][0]


@pytest.mark.parametrize(
    ("edit", "kind"),
    [
        (lambda report: report["arms"].pop(), "arm"),
        (lambda report: report["arms"][0]["metrics"].pop("f1"), "arm"),
        (lambda report: report["findings"].pop(0), "finding"),
        (lambda report: report["findings"].append(report["findings"][0]), "finding"),
        (lambda report: report["findings"][0].update(severity="note"), "finding"),
        (lambda report: report["findings"][0]["arms"].pop(), "finding"),
        (
            lambda report: report.update(checks=[c for c in report["checks"] if c["findings"]]),
            "check",
        ),
        (lambda report: rerun_row(report)["holds"].update(status="holds"), "verdict"),
        (lambda report: report["verdicts"]["claims"][0]["holds"].update(status="x"), "claim"),
        (lambda report: report["ladders"][0]["total"].update(value=0), "ladder"),
        (lambda report: report["contrasts"][0]["pairs"][0].update(standing="x"), "contrast"),
    ],
)
def test_each_kind_of_change_is_seen(edit, kind):
    assert {name.split()[0] for name in moved_by(edit)} == {kind}


@pytest.mark.parametrize("position", range(3))
def test_nan_is_never_within_a_tolerance(position):
    found = [math.nan if at == position else 0.5 for at in range(3)]
    assert len(moves({"a": [0.5] * 3}, {"a": found}, 0.4)) == 1


@settings(max_examples=60, derandomize=True)
@given(snapshots, snapshots)
def test_without_a_tolerance_the_moves_are_the_unequal_entries(expected, found):
    unequal = {name for name in expected | found if expected.get(name) != found.get(name)}
    assert {move.name for move in moves(expected, found, 0)} == unequal
    assert drift(expected, expected) == 0


def test_expectations_come_back_as_they_were_frozen(tmp_path):
    case, frozen = Case(tmp_path / "a.yaml", Settings("")), snapshot(REPORT) | {'é"\n': "1"}
    case.freeze(frozen)
    assert case.expected() == frozen


def test_users_text_stays_text_in_both_files():
    name = "a|b <img src=x> [c](d) *e* `f` &lt; \x1b"
    run = Rerun(Case(Path("x|y.yaml"), Settings("")), moved=(Move(name, "yes", None),))
    html = MarkdownIt("commonmark").enable("table").render(views.markdown([run]))
    assert r"<td>a|b &lt;img src=x&gt; [c](d) *e* `f` &amp;lt; \x1b</td>" in html
    failure = ElementTree.fromstring(views.junit([run])).find("testsuite/testcase/failure")
    assert failure.text == name[:-1] + r"\x1b: expected yes, found (absent)"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sweep: [", "not valid YAML"),
        ("sweep: x\ntolerance: 0\ntolerance: 0.4", "given twice"),
        ("sweep: [x, y]", "sweep"),
        ("sweep: x data_dir=y\nreal_data: true", "leave it out"),
        ("sweeps: x", "sweep"),
        ("sweep: x\ntolerence: 0.1", "tolerence: unknown key"),
        ("sweep: x\ntolerance: 5", "a fraction"),
        ("sweep: x\ntolerance: nan", "a fraction"),
        ("sweep: x out=y", "sets out itself"),
        ("sweep: x 'y", "No closing quotation"),
        ("sweep: x\nreal_data: true", "nothing would be checked"),
    ],
)
def test_an_unusable_case_is_named_before_anything_runs(tmp_path, capsys, content, cause):
    (tmp_path / "mine.yaml").write_text(content)
    assert main(["check", str(tmp_path), "--out", str(tmp_path / "out")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("target", [".", "gto_tabulr", "mine.json"])
def test_a_target_without_cases_fails_and_leaves_no_earlier_pass(tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    for name in ("junit.xml", "summary.md", "mine.json"):
        Path(name).write_text('{"sweep": "+experiment=custom"}')
    assert main(["check", target, "--update", "--out", "."]) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["mine.json"]


def test_every_experiment_has_a_case_that_needs_no_data():
    cases = find_cases([])
    covered = {case.settings.arguments[0] for case in cases if not case.settings.real_data}
    assert covered == {f"+experiment={path.stem}" for path in CONF.glob("experiment/*.yaml")}
    assert {case.expected_path for case in cases} == set(SHIPPED.glob("*.json"))
