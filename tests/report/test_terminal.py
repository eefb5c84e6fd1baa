import json
import subprocess
import sys

import numpy as np
import pytest

from bench.core.finding import Finding, Leakage, Outcome
from bench.report.build import build_report
from bench.report.findings import findings_json
from bench.report.terminal import print_outcomes, print_report
from tests.report.studies import sweep_saying

TEXT = "[/red]:smile:\x1b[2J"
SHOWN = r"[/red]:smile:\x1b[2J"
OUTCOMES = (
    Outcome("a", "A", (Finding("a", "note", TEXT, TEXT, Leakage.NONE, {"x": np.array([np.nan])}),)),
    Outcome("b", "B", (Finding("b", "error", "Bad.", "Mend.", Leakage.DUPLICATES),)),
    Outcome("fine", "C"),
    Outcome("d", "D", skipped=TEXT),
)


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def test_outcomes_come_most_severe_first_and_as_text(capsys):
    print_outcomes(OUTCOMES)
    out = capsys.readouterr().out
    assert out.index("ERROR b") < out.index("NOTE a") < out.index("Passed: fine")
    assert out.count(SHOWN) == 3 and "\x1b" not in out
    assert out.endswith("1 error, 0 warnings, 1 note.\n")


def test_findings_are_strict_json():
    error, note = json.loads(json.dumps(findings_json(OUTCOMES), allow_nan=False))
    assert (error["severity"], error["taxonomy"]) == ("error", "L1.4 Duplicates in datasets")
    assert (note["message"], note["evidence"], note["columns"]) == (TEXT, {"x": [None]}, [])


def test_users_text_stays_text_in_the_summary(capsys, tmp_path):
    print_report(build_report(sweep_saying(TEXT, tmp_path)))
    out = capsys.readouterr().out
    assert SHOWN in out and "\x1b" not in out


def test_printing_findings_imports_nothing_slow():
    slow = "{'pandas', 'jinja2', 'scipy'}"
    code = f"import sys, bench.report.terminal; print(*{slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
