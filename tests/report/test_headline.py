"""The first screen of a run without a paper speaks of its leak-free arms."""

from dataclasses import replace

import numpy as np
import pytest

from bench.core.finding import Finding, Leakage, Outcome
from bench.core.sweep import DataSummary
from bench.report.build import build_report
from tests.report.test_mixed import with_tests
from tests.sweeps import make_arm, make_sweep


def leak_free(name="model", **fields):
    arm = make_arm(name, **fields)
    arm.config["protocol"]["keep_groups"] = True
    return arm


def headline(*arms):
    return build_report(make_sweep(*arms, own_data=True)).verdict


def test_a_flawed_protocols_leak_is_named_apart():
    flawed = make_arm(protocol="published", rows={"select": "all"})
    _, holds = headline(flawed, leak_free())
    assert (holds.word, holds.tone) == ("no leakage found in the leak-free arms", "good")
    assert "on purpose (“Paper's protocol”) show: test samples used in feature" in holds.reason
    assert headline(flawed)[1].word == "leakage found"


def test_a_leak_in_an_arm_meant_to_be_leak_free_decides():
    flawed = make_arm(protocol="published", rows={"scale": "all"})
    leaking = leak_free(rows={"select": "all"})
    _, holds = headline(flawed, leaking)
    assert (holds.word, holds.tone) == ("leakage found", "bad")
    # Only the record shows this leak.
    leaking.config["protocol"]["rows"]["select"] = "train"
    _, holds = headline(flawed, leaking)
    assert (holds.word, holds.tone) == ("leakage found in the leak-free arms", "bad")


@pytest.mark.parametrize(
    ("check", "link"), [("duplicates", "copies"), ("repeated-subjects", "groups")]
)
def test_relatives_are_no_leak_only_where_the_record_keeps_them_together(check, link):
    fold = np.argmax([~result.seen["fit"] for result in make_arm().results], axis=0)

    def holds(links, columns=()):
        finding = Finding(check, "warning", "Some.", "Mend.", Leakage.DUPLICATES, columns=columns)
        data = DataSummary("d", "real", 200, 80, "0", audit=(Outcome(check, "Kin", (finding,)),))
        return headline(leak_free(data=data, **{link: links}))[1]

    assert holds(fold).word == "no leakage found" and "on one side." in holds(fold).reason
    assert holds(np.arange(200) // 2).word == "leakage found"
    assert holds(None).word == holds(fold, columns=("suspected",)).word == "possible leakage"


def test_accuracy_is_that_of_the_cross_validation():
    sites = with_tests(leak_free(protocol="sites", accuracy=0.95), "site", "ABCDE")
    split = [leak_free(name, one_split=True, accuracy=0.9) for name in ("model", "network")]
    flawed = make_arm(protocol="published", accuracy=1.0)
    accurate, _ = headline(flawed, sites, *split, leak_free(protocol="folds", accuracy=0.7))
    assert accurate.reason.startswith("model · folds reaches 70.0%")
    assert accurate.reason.endswith("not ranked: network.")


def test_a_tiny_site_is_named():
    arm = with_tests(leak_free(), "site", "ABCDE")
    test = arm.results[0].test
    one = {name: getattr(test, name)[:1] for name in ("ids", "labels", "scores", "predicted")}
    tiny = replace(arm.results[0], test=replace(test, **one))
    for results, named in ((arm.results, False), ((tiny, *arm.results[1:]), True)):
        tables = build_report(make_sweep(replace(arm, results=results))).tables
        note = tables["scores-at-each-site-that-was-left-out"].notes[-1]
        assert ("large ones: A (1)." in note) == named
