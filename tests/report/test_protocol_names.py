"""A protocol is known by what it declares and does. Its name decides nothing."""

import json
import re
from dataclasses import asdict, replace

import numpy as np
import pytest

from bench.audit.verdicts import Status
from bench.core.experiment import Experiment
from bench.records import parse
from bench.report.analysis import analyse
from bench.report.build import build_report
from bench.report.findings import jsonable
from bench.report.names import Names
from bench.report.spreadsheet import table_csv
from bench.store.manifest import MANIFEST, read_sweep
from tests.audit.verdicts.test_rows import verdict
from tests.report.studies import shipped_sweep
from tests.reruns import paper_sweep, rerun
from tests.sweeps import make_arm, make_sweep, stored

FRESH = {"published": "alpha1", "sound": "beta2", "nested": "gamma3", "unnested": "delta4"}
SWAPPED = {"published": "sound", "sound": "nested", "nested": "published"}


def renamed(sweep, names):
    def rename(value):
        if isinstance(value, list | tuple):
            return list(map(rename, value))
        if not isinstance(value, dict):
            return value
        return {
            key: names.get(item, item) if key == "protocol" else rename(item)
            for key, item in value.items()
        }

    def arm_of(arm):
        name = names.get(arm.protocol, arm.protocol)
        config = arm.config | {"protocol": arm.config["protocol"] | {"name": name}}
        return replace(arm, protocol=name, choices=rename(arm.choices), config=config)

    experiment = parse(Experiment, rename(asdict(sweep.experiment)), "experiment")
    return replace(sweep, experiment=experiment, arms=tuple(map(arm_of, sweep.arms)))


def content(sweep):
    report = build_report(sweep)
    tables = {name: table_csv(table, "") for name, table in report.tables.items()}
    opening = [asdict(each) for each in (*report.notices, *report.verdict)]
    return json.dumps(jsonable([report.record, opening, tables]), indent=0)


@pytest.fixture(scope="module", params=[False, True], ids=["paper", "own data"])
def sweep(request):
    whole = shipped_sweep("fnn_vs_weka", own_data=request.param)
    kept = [arm for arm in whole.arms if arm.choices["model"] in ("fuzzy", "weka_j48")]
    return replace(whole, arms=tuple(kept))


def test_renaming_the_protocols_changes_only_their_names(sweep):
    ours = content(renamed(sweep, FRESH))
    assert "gamma3" in ours
    back = {new: old for old, new in FRESH.items()}
    ours = re.sub("|".join(back), lambda name: back[name[0]], ours)
    assert ours.splitlines() == content(sweep).splitlines()


def test_verdicts_follow_the_declarations_when_the_names_are_swapped(sweep):
    def judged(sweep):
        rows = [row for table in analyse(sweep).verdicts.tables for row in table.rows]
        return [(row.comes_back.status, row.holds.status, row.headline) for row in rows]

    assert any(headline.sound for *_, headline in judged(sweep))
    assert judged(renamed(sweep, SWAPPED)) == judged(sweep)


def test_a_sweep_stored_without_declarations_is_read_as_it_was(sweep, tmp_path):
    folder = stored(sweep, tmp_path / "sweep")
    manifest = json.loads((folder / MANIFEST).read_bytes())
    for arm in manifest["arms"]:
        del arm["config"]["protocol"]["purpose"], arm["config"]["protocol"]["title"]
    (folder / MANIFEST).write_text(json.dumps(manifest))
    assert content(read_sweep(folder)).splitlines() == content(sweep).splitlines()


def test_a_stored_declaration_is_not_replaced_by_its_names(tmp_path):
    sweep = renamed(make_sweep(make_arm(protocol="mine")), {"mine": "published"})
    assert read_sweep(stored(sweep, tmp_path / "sweep")).arms[0].purpose is None


LEAKS = [
    ({"rows": {"scale": "all"}}, "protocol.rows.scale=all"),
    ({"rows": {"validation": "test"}}, "protocol.rows.validation=test"),
    ({"keep_groups": False}, "protocol.keep_groups=false"),
    ({"best_arm": "test"}, "protocol.best_arm=test"),
]


@pytest.mark.parametrize(("settings", "override"), LEAKS)
def test_a_counterpart_that_is_set_to_leak_is_not_called_leak_free(settings, override):
    arm = rerun("m", "sound", 0.8)
    sweep = paper_sweep(rerun("m", "published", 0.8), arm)
    assert verdict(sweep).holds.status == Status.HOLDS
    assert Names(sweep).protocol("sound") == "Leak-free protocol"

    arm.config["protocol"] |= settings
    found = verdict(sweep)
    assert (found.holds.status, found.sound) == (Status.INCONCLUSIVE, None)
    assert f"set to leak ({override})" in found.holds.sentence
    labelled = Experiment("e", "E", labels={"protocol": {"sound": "Leak-free 8:2 split"}})
    for each in (sweep, replace(sweep, experiment=labelled)):
        assert Names(each).protocol("sound") == "sound"
    assert "leak-free" not in content(make_sweep(arm)).lower()


def test_a_protocol_that_adds_a_flaw_to_the_counterpart_does_not_take_its_place():
    extended = make_arm(protocol="mine", groups=np.arange(200) // 2)
    extended.config["protocol"]["purpose"] = "counterpart"
    assert make_sweep(extended, make_arm()).protocol_for("counterpart") == "sound"
    assert make_sweep(extended).protocol_for("counterpart") == "mine"
