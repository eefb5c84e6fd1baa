from dataclasses import replace

import pytest
from sklearn.neighbors import KNeighborsClassifier

from bench.audit.ladder import climb
from bench.core.experiment import Ladder, Rung
from bench.core.protocol import Protocol, Rows
from tests.evaluate.datasets import table
from tests.evaluate.test_loop import evaluate
from tests.sweeps import make_arm, make_history, make_sweep

FLAWS = Ladder(
    "Flaws",
    tuple(Rung(name, {"protocol": "sound", "model": name}) for name in "abc"),
    literal=Rung("paper", {"protocol": "published"}),
)
PICKS = Ladder("Picks", (Rung("test", {}, "test"), Rung("validation", {}, "validation")))


def three_arms():
    return [make_arm(name, accuracy=a) for name, a in zip("abc", (1, 0.9, 0.6), strict=True)]


def test_each_rung_is_paired_with_the_one_before():
    paper = make_arm(protocol="published", accuracy=0.95, split_seed=1)
    found = climb(make_sweep(paper, *three_arms()), FLAWS)
    assert [step.estimate.value for step in found.steps] == pytest.approx([1, 0.9, 0.6])
    assert found.steps[0].change is None
    assert [step.change.value for step in found.steps[1:]] == pytest.approx([-0.1, -0.3])
    assert found.total.low < -0.4 < found.total.high < 0
    assert (found.literal.estimate.value, found.literal.change) == (0.95, None)
    assert found.majority == 0.6


def test_the_literal_protocol_is_optional():
    assert climb(make_sweep(*three_arms()), FLAWS).literal is None


def test_a_missing_failed_or_ambiguous_rung_gives_no_climb():
    a, b, c = three_arms()
    failed = replace(c, results=(), failure="out of memory")
    for arms in ([a, b], [a, b, failed], [a, b, c, replace(c, name="twin")]):
        assert climb(make_sweep(*arms), FLAWS) is None


def test_rungs_on_other_splits_get_no_difference():
    a, b, _ = three_arms()
    found = climb(make_sweep(a, b, make_arm("c", split_seed=1)), FLAWS)
    assert [step.change is None for step in found.steps] == [True, False, True]
    assert found.total is None


def test_the_validation_part_picks_split_by_split():
    lucky = make_arm("lucky", accuracy=0.9, validation_accuracy=[0.6, 0.6, 0.6, 0.6, 0.8])
    plain = make_arm("plain", accuracy=0.7, validation_accuracy=0.7)
    on_test, on_validation = climb(make_sweep(plain, lucky), PICKS).steps
    assert (on_test.arms, on_test.estimate.value) == ((lucky,), 0.9)
    assert on_validation.arms == (plain, lucky)
    assert on_validation.estimate.value == pytest.approx((4 * 0.7 + 0.9) / 5)
    assert on_validation.change.value == pytest.approx(-0.16)


def test_test_scores_never_break_a_tie_on_validation():
    arms = [make_arm(str(a), accuracy=a, validation_accuracy=0.7) for a in (0.6, 0.9)]
    assert climb(make_sweep(*arms), PICKS).steps[1].estimate.value == 0.6


def test_nothing_is_picked_without_a_validation_part():
    assert climb(make_sweep(*three_arms()), PICKS) is None


def test_a_step_says_that_its_arm_is_undertrained():
    a, b, _ = three_arms()
    found = climb(make_sweep(a, b, make_arm("c", details=make_history(last=0.69))), FLAWS)
    assert [step.undertrained for step in found.steps] == [False, False, True]


def test_a_control_is_never_picked():
    best, *others = three_arms()
    control = replace(best, data=replace(best.data, role="control"))
    found = climb(make_sweep(control, *others), Ladder("", PICKS.rungs[:1]))
    assert found.steps[0].arms == (others[0],)


def test_scoring_the_test_part_has_a_change_from_scoring_all_rows():
    arms = []
    for scored in ("all", "test"):
        protocol = Protocol(scored, test_share=0.2, rows=Rows(test=scored))
        results = evaluate(table(400, signal=0), {"fit": KNeighborsClassifier(1)}, protocol)
        arms.append(replace(make_arm(protocol=scored), results=tuple(results)))
    rungs = tuple(Rung(arm.protocol, {"protocol": arm.protocol}) for arm in arms)
    _, tested = climb(make_sweep(*arms), Ladder("", rungs)).steps
    # The training rows, four fifths of all, are recalled without a mistake.
    assert tested.change.value == pytest.approx(0.8 * (tested.estimate.value - 1))
    assert tested.change.low < 0.8 * (0.52 - 1) < tested.change.high < 0
