"""What the launchers decide, without running a job."""

import os
import sys
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_info

from bench.cli.main import main
from bench.runner.executors.base import Demand
from bench.runner.executors.cluster import SlurmJobs
from bench.runner.executors.machine import Shares, limited_to, next_job, share_out, visible_gpus

SLURM = ["+experiment=custom", "data.rows=80", "hydra/launcher=submitit_slurm"]


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Writes a shell script onto a path that holds nothing else."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(name, script=""):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


@pytest.mark.parametrize(
    ("gpus", "jobs", "workers", "threads", "expected"),
    [
        ("", 70, None, None, Shares(1, (None,) * 8)),
        ("", 3, None, None, Shares(2, (None,) * 3)),
        ("", 70, None, 3, Shares(3, (None,) * 2)),
        ("", 70, 64, None, Shares(1, (None,) * 8)),
        ("", 70, None, 16, Shares(16, (None,))),
        ("25", 70, None, None, Shares(4, ("2", "5"))),
        ("25", 70, 3, None, Shares(2, ("2", "5", "2"))),
    ],
)
def test_eight_cores_are_shared_out(monkeypatch, gpus, jobs, workers, threads, expected):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert share_out(8, gpus, Demand(threads, jobs, jobs), workers) == expected


@pytest.mark.parametrize(
    ("gpu_jobs", "expected"),
    [(0, (None,) * 8), (4, ("0", *[None] * 7)), (68, ("0", None, None)), (70, ("0",))],
)
def test_one_gpu_does_not_hold_up_the_jobs_that_need_none(gpu_jobs, expected):
    assert share_out(8, ["0"], Demand(None, 70, gpu_jobs), None).gpus == expected


def test_networks_go_to_the_workers_that_have_a_gpu():
    on_gpu, mixed, plain = [False, True, False], Shares(1, ("0", None)), Shares(1, (None, None))
    assert next_job([0, 1, 2], on_gpu, "0", mixed) == 1
    assert next_job([2], on_gpu, "0", mixed) == 2
    assert next_job([1, 2], on_gpu, None, mixed) == 2
    assert next_job([1], on_gpu, None, mixed) is None
    assert next_job([1, 2], on_gpu, None, plain) == 1


def test_workers_keep_to_the_users_own_limit(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert share_out(8, [], Demand(None, 2, 0), None).threads == 2


@pytest.mark.parametrize(
    ("variable", "expected"),
    [(None, ["GPU-a", "GPU-b"]), ("", []), ("3, 1", ["3", "1"]), ("0,-1,2", ["0"])],
)
def test_gpus_are_those_that_cuda_would_see(program, monkeypatch, variable, expected):
    program("nvidia-smi", "echo GPU-a; echo GPU-b")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if variable is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", variable)
    assert visible_gpus() == expected


def test_a_thread_limit_reaches_loaded_libraries_and_ends_with_its_block():
    import torch

    def threads():
        pools = {pool["num_threads"] for pool in threadpool_info()}
        return pools, torch.get_num_threads(), os.environ.get("OMP_NUM_THREADS")

    before = threads()
    with limited_to(3):
        assert threads() == ({3}, 3, "3")
    assert threads() == before


def test_slurm_is_asked_for_one_array_with_time_and_cores(tmp_path, program, capsys):
    program("srun"), program("squeue")
    program("sbatch", '/bin/cat "$1" > script; echo "sbatch: error: no partition" >&2; exit 1')
    ours = tmp_path / "hydra" / "launcher" / "ours.yaml"
    ours.parent.mkdir(parents=True)
    ours.write_text("defaults: [submitit_slurm]\npartition: gpu")
    launcher = ["hydra/launcher=ours", "--config-dir", "."]
    assert main([*SLURM[:-1], *launcher, "shards=all", "threads=3"]) == 2
    assert "refused: sbatch: error: no partition" in capsys.readouterr().err.splitlines()[-1]
    script = (tmp_path / "script").read_text()
    assert all(word in script for word in ("--array=0-4", "--time=720", "--cpus-per-task=3"))
    assert "--partition=gpu" in script and sys.executable in script


def test_a_machine_without_slurm_is_told_so(program, capsys):
    assert main(SLURM) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "sbatch is not on the path" in line


def test_a_silent_controller_ends_no_job(program):
    jobs = [SimpleNamespace(job_id=name) for name in ("7_0", "7_1", "7_2")]
    program("squeue", "echo 7_0 TIMEOUT; echo 7_1 PENDING; echo 8 RUNNING")
    assert SlurmJobs._states(None, jobs) == {"7_0": "TIMEOUT", "7_1": "PENDING", "7_2": "GONE"}
    program("squeue", "exit 1")
    assert SlurmJobs._states(None, jobs) == {}
