"""What a search chose in each split is in the page, its exports and report.json."""

import csv
import json
from dataclasses import replace

from bench.report.build import build_report
from bench.report.write import write_report
from tests.sweeps import make_arm, make_sweep


def test_each_splits_choice_is_shown(tmp_path):
    arm = make_arm("search", folds=2, repeats=2)
    results = [
        replace(result, details={"fit": {"best_params": {"C": c, "kernel": None}}})
        for result, c in zip(arm.results, (1, 0.001, 10, 1), strict=True)
    ]
    sweep = make_sweep(replace(arm, results=tuple(results)), make_arm("plain"))
    page = write_report(build_report(sweep), tmp_path)

    with (tmp_path / "tables/chosen-parameters.csv").open(encoding="utf-8-sig") as file:
        rows = [row[:4] for row in csv.reader(file)]
    assert rows[:3] == [
        ["Arm", "Repeat", "Fold", "Parameters"],
        ["search", "1", "1", "C=1, kernel=None"],
        ["search", "1", "2", "C=0.001, kernel=None"],
    ]
    assert len(rows) == 5
    for path in (page, tmp_path / "tables/chosen-parameters.tex"):
        assert "C=10, kernel=None" in path.read_text(encoding="utf-8")
    search, plain = json.loads((tmp_path / "report.json").read_bytes())["arms"]
    third = {"repeat": 1, "fold": 0, "parameters": {"C": 10, "kernel": None}}
    assert (search["chosen_parameters"][2], plain["chosen_parameters"]) == (third, [])


def test_the_choices_of_two_steps_are_told_apart():
    details = {"select": {"best_params": {"k": 3}}, "fit": {"best_params": {"k": 5}}}
    assert make_arm(details=details).results[0].chosen_parameters == {"select.k": 3, "fit.k": 5}
    assert "chosen-parameters" not in build_report(make_sweep(make_arm())).tables
