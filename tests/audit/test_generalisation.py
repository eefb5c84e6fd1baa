from dataclasses import replace

import numpy as np
import pytest

from bench.audit.generalisation import did_not_generalise
from tests.sweeps import make_arm


def network(fitted=0.99, validated=None, loss=0.03, kept=None, **arm):
    last = {"epoch": 2, "train_loss": loss, "train_accuracy": fitted, "val_accuracy": validated}
    history = [{"epoch": 1, "train_loss": 0.69, "train_accuracy": 0.5}, last]
    settings = {"accuracy": 0.51, "n": 1000, "positives": 500, "one_split": True} | arm
    if validated is not None:
        settings["validation_accuracy"] = 0.5
    return make_arm(
        details={"fit": {"history": history, "initial_loss": 0.7, "best_epoch": kept}}, **settings
    )


def ranking_well(arm):
    """Its classes are at chance, and its scores order the samples perfectly."""
    (result,) = arm.results
    test = replace(result.test, scores=result.test.labels + np.linspace(0, 0.1, 200))
    return replace(arm, results=(replace(result, test=test),))


def with_one_stalled_split(arm):
    stalled = replace(arm.results[0], details=network(fitted=0.5, loss=0.69).results[0].details)
    return replace(arm, results=(stalled, *arm.results[1:]))


@pytest.mark.parametrize(
    ("arm", "expected"),
    [
        pytest.param(network(), True, id="fitted, and at chance"),
        pytest.param(network(one_split=False), True, id="in every fold"),
        pytest.param(network(validated=0.53), True, id="at chance in validation too"),
        pytest.param(network(validated=0.53, kept=1), True, id="tested at an earlier epoch"),
        pytest.param(network(kept=1), False, id="its last epoch was never scored"),
        pytest.param(network(accuracy=0.62), False, id="beats chance"),
        pytest.param(ranking_well(network()), False, id="only its threshold is bad"),
        pytest.param(network(validated=0.7), False, id="its last epoch does generalise"),
        pytest.param(network(n=80, positives=40), False, id="too few test samples to tell"),
        pytest.param(network(fitted=0.7, loss=0.55), False, id="learning, and not yet fitted"),
        pytest.param(network(fitted=0.5, loss=0.69), False, id="undertrained"),
        pytest.param(network(fitted=0.9, positives=100), False, id="answers the larger class"),
        pytest.param(network(fitted=None), False, id="no training accuracy"),
        pytest.param(with_one_stalled_split(network(one_split=False)), False, id="not every fit"),
        pytest.param(make_arm(accuracy=0.5, n=1000), False, id="not a network"),
        pytest.param(replace(network(), results=()), False, id="failed"),
    ],
)
def test_did_not_generalise(arm, expected):
    assert did_not_generalise(arm) is expected
