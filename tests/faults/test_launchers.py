"""Workers and submitit's jobs. Its local executor stands in for Slurm."""

import signal

import pytest

from bench.runner.executors import machine
from tests.faults.processes import OWN, PROBE, Command, arms, finish, fits, litter, scores, stored

JOBLIB, SUBMITIT = "hydra/launcher=joblib", "hydra/launcher=submitit_local"


def pretend_four_cores():
    machine.usable_cores = lambda: 4


def test_at_equal_threads_every_launcher_gives_the_serial_predictions(tmp_path):
    sweep = [*OWN, "+experiment=three_kinds", "threads=1"]
    launches = {"serial": [], "joblib": [JOBLIB, "hydra.launcher.n_jobs=1", "shards=all"]}
    for name, launch in (launches | {"submitit": [SUBMITIT]}).items():
        (tmp_path / name).mkdir()
        finish(tmp_path / name, *sweep, *launch)
        assert scores(tmp_path / name) == scores(tmp_path / "serial")
        assert litter(tmp_path / name) == []
    assert len(scores(tmp_path / "serial")) == 3


def test_workers_share_out_the_machine_and_one_that_dies_fails_its_arm_only(tmp_path):
    printed = finish(
        tmp_path,
        *[*PROBE, JOBLIB, "model.act=fit,pause,die,other"],
        status=1,
        prepare=pretend_four_cores,
        CUDA_VISIBLE_DEVICES="5,3",
        OMP_NUM_THREADS="",
    )
    assert "2 workers, with 2 threads a worker" in printed
    ran = arms(tmp_path)
    assert "died: SIGKILL" in ran.pop("act=die").failure
    assert [len(arm.results) for arm in ran.values()] == [5, 5, 5]
    assert [ran[name].recorded("fit", "gpu")[0] for name in ("act=fit", "act=pause")] == ["5", "3"]
    assert {n for arm in ran.values() for n in arm.recorded("fit", "pools")[0]} == {2}


@pytest.mark.parametrize(
    ("launcher", "stop"),
    [(JOBLIB, signal.SIGINT), (JOBLIB, signal.SIGKILL), (SUBMITIT, signal.SIGINT)],
)
def test_no_job_outlives_a_stopped_sweep(tmp_path, launcher, stop):
    command = Command(tmp_path, *PROBE, launcher, "model.act=hang")
    command.wait_for(lambda: fits(tmp_path))
    if (launcher, stop) == (JOBLIB, signal.SIGINT):
        command.ctrl_c()
    else:
        command.signal_parent(stop)
    assert command.status() == (130 if stop == signal.SIGINT else -stop)
    assert not stored(tmp_path)


def test_a_job_that_is_killed_or_out_of_time_is_named_in_the_report(tmp_path):
    finish(tmp_path, *PROBE, SUBMITIT, "model.act=die,expire", status=1)
    killed, expired = (arm.failure for arm in arms(tmp_path).values())
    assert killed.startswith("Job ") and killed.endswith("was killed.")
    assert "time limit (hydra.launcher.timeout_min)" in expired
    page = max(tmp_path.glob("outputs/*/report.html")).read_text()
    assert killed in page and expired in page
