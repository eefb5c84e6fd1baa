"""An experiment's controls follow the user's overrides, or are left out."""

import pytest

from bench.config.arms import arm_config
from bench.errors import InputError
from tests.config.test_design import design

QUICK = "+experiment=cnng_ablation profile=quick"
LINEAR = {f"{protocol}/connectivity" for protocol in ("published", "sound", "site_folds")}
SEEDS = {f"published/seeds/random_state={seed}" for seed in (1, 2, 3, 4)}
UNFILTERED = {"published/unfiltered", "published/unfiltered_connectivity"}
SITE = {"sound/site", "site_folds/site"}
EVERY = SITE | LINEAR | SEEDS | UNFILTERED


def configs(overrides):
    return {arm.label: arm_config(arm.config)[0] for arm in design(f"{QUICK} {overrides}").arms}


@pytest.mark.parametrize(
    ("overrides", "studied", "controls"),
    [
        ("", 22, EVERY),
        ("model.epochs=2", 22, EVERY),
        ("variant=base", 2, set()),
        ("control=null", 22, set()),
        ("control=site", 0, SITE),
        ("variant=base control=seeds", 2, SEEDS),
        ("protocol=sound", 11, {"sound/site", "sound/connectivity"}),
        ("budget.protocols=published", 11, {"published/connectivity"} | SEEDS | UNFILTERED),
        ("protocol=leave_site_out", 11, set()),
        ("data.quality_checked=false", 22, EVERY - UNFILTERED),
        ("+model.random_state=7", 22, EVERY - SEEDS),
        ("data=cohort", 22, set()),
        ("data=nifti data.path=a data.participants=b", 22, set()),
    ],
)
def test_only_the_controls_that_apply_are_run(overrides, studied, controls):
    arms = design(f"{QUICK} {overrides}").arms
    assert {arm.label for arm in arms if arm.is_control} == controls
    assert len(arms) == studied + len(controls)
    assert all(("variant" in arm.choices) != arm.is_control for arm in arms)


def test_each_control_differs_from_the_base_network_only_as_it_says():
    arms = configs("")

    def changed(label):
        arm, base = arms[label], arms[f"{label.partition('/')[0]}/base"]
        return {k: v for part in arm for k, v in arm[part].items() if base[part].get(k) != v}

    assert changed("sound/site") == {"site_label": "NYU"}
    assert changed("published/seeds/random_state=3") == {"random_state": 3}
    assert changed("published/unfiltered") == {"quality_checked": False}
    linear, base = arms["sound/connectivity"], arms["sound/base"]
    assert linear["protocol"] == base["protocol"]
    assert linear["data"]["frames"] == base["data"]["frames"] == 32
    assert set(linear["model"]) == {"_target_", "alpha"}


def test_an_override_reaches_the_controls_that_have_its_key():
    arms = configs("control=site,connectivity model.epochs=2 data.side=6 data.exclude=[50142]")
    site, linear = arms["sound/site"], arms["sound/connectivity"]
    assert (site["model"]["epochs"], site["data"]["side"]) == (2, 6)
    assert site["data"]["exclude"] == linear["data"]["exclude"] == [50142]
    assert "epochs" not in linear["model"] and "side" not in linear["data"]


def test_choosing_controls_is_no_change_from_the_paper():
    assert design("+experiment=cnng_ablation profile=paper control=site").changes == ()


def test_own_scans_keep_their_grid_and_the_report_does_not_say_otherwise():
    found = design(f"{QUICK} variant=base data=nifti data.path=a data.participants=b")
    assert found.arms[0].config.data.side == 28
    assert "side" not in {change.setting for change in found.changes}


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("control=sight", "no control sight. There are: site, "),
        ("control=site protocol=published", "control=site does not apply"),
        ("control=site data=cohort", "control=site does not apply"),
        ("data=nifti data.path=a data.participants=b budget.side=8", "Did you mean data.side"),
    ],
)
def test_a_request_that_would_do_nothing_is_refused(overrides, cause):
    with pytest.raises(InputError, match=cause):
        design(f"{QUICK} {overrides}")
