"""`hydra/launcher=submitit_slurm`, and `submitit_local` for a trial without a cluster.

Hydra's plugin returns at the first job that is killed, and keeps no hold on the jobs to cancel
them. So we submit the plugin's jobs with its settings, and wait for them ourselves.
"""

import getpass
import os
import shutil
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import submitit
from hydra.core.singleton import Singleton
from hydra_plugins.hydra_submitit_launcher.config import BaseQueueConf
from omegaconf import DictConfig
from submitit.core.utils import FailedJobError, UncompletedJobError

from bench.cli.sweep.launch import machine
from bench.cli.sweep.launch.base import Demand, Endings, Jobs, Launch
from bench.console import console
from bench.errors import InputError
from bench.wording import counted

_OUT_OF_TIME = "ran past its time limit (hydra.launcher.timeout_min)"
# The states after which a job does not run again.
_ENDS = {
    "TIMEOUT": _OUT_OF_TIME,
    "OUT_OF_MEMORY": "ran out of memory (hydra.launcher.mem_gb)",
    "CANCELLED": "was cancelled",
    "NODE_FAIL": "lost its node",
    **dict.fromkeys(("FAILED", "BOOT_FAIL", "DEADLINE", "COMPLETED", "GONE"), "was killed"),
}


class _Submitted(Launch, ABC):
    executor: str

    def _run(self, launcher: Any, jobs: Jobs) -> Endings:
        running = dict(enumerate(self._submit(launcher, jobs)))
        started = time.monotonic()
        try:
            logs = self.config.hydra.sweep.dir
            submitted = f"Submitted {counted(len(jobs), 'job')}, with logs in {logs}."
            console.print(submitted, soft_wrap=True)
            while running:
                # Ask ever more rarely, to spare the cluster's controller.
                time.sleep(min(0.5 + (time.monotonic() - started) / 20, 30))
                states = self._states(running.values())
                for number, job in list(running.items()):
                    state = states.get(job.job_id, "RUNNING")
                    if state in _ENDS or job.paths.result_pickle.exists():
                        yield number, _failure(running.pop(number), state)
        finally:
            if running:
                self._cancel(running.values())
                console.print(f"Cancelled {counted(len(running), 'job')}.")

    def _submit(self, launcher: Any, jobs: Jobs) -> list[submitit.Job]:
        settings = launcher.params
        general = {"submitit_folder", *BaseQueueConf.__dataclass_fields__}
        named = {k if k in general else f"{self.executor}_{k}": v for k, v in settings.items()}
        requeues = {key: named.pop(key) for key in list(named) if key.endswith("max_num_timeout")}
        executor = submitit.AutoExecutor(named.pop("submitit_folder"), self.executor, **requeues)
        executor.update_parameters(**named)
        state = Singleton.get_state()
        try:
            with executor.batch():
                submitted = [
                    executor.submit(launcher, job, "hydra.sweep.dir", number, "", state)
                    for number, job in enumerate(jobs)
                ]
        except FailedJobError as refusal:
            raise InputError(f"the jobs were refused: {' '.join(str(refusal).split())}") from None
        return submitted

    @abstractmethod
    def _states(self, jobs: Collection[submitit.Job]) -> dict[str, str]:
        """By job id, in Slurm's words. A job that is left out counts as running."""

    @abstractmethod
    def _cancel(self, jobs: Collection[submitit.Job]) -> None: ...


class LocalJobs(_Submitted):
    """submitit starts them all at once."""

    executor = "local"

    def __init__(self, config: DictConfig, demand: Demand) -> None:
        shares = machine.share_out(machine.usable_cores(), [], demand, None)
        super().__init__(config, replace(demand, threads=shares.threads))

    def _submit(self, launcher: Any, jobs: Jobs) -> list[submitit.Job]:
        # Each job's controller inherits our standard error, and prints a traceback if cancelled.
        ours = os.dup(2)
        try:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), 2)
            return super()._submit(launcher, jobs)
        finally:
            os.dup2(ours, 2)
            os.close(ours)

    def _states(self, jobs: Collection[submitit.Job]) -> dict[str, str]:
        return {job.job_id: "GONE" for job in jobs if job.done()}

    def _cancel(self, jobs: Collection[submitit.Job]) -> None:
        for job in jobs:
            job.cancel()


class SlurmJobs(_Submitted):
    executor = "slurm"

    def __init__(self, config: DictConfig, demand: Demand) -> None:
        if missing := [name for name in ("sbatch", "srun", "squeue") if not shutil.which(name)]:
            raise InputError(
                f"hydra/launcher=submitit_slurm needs Slurm, and {missing[0]} is not on the path. "
                "On one machine, use hydra/launcher=joblib."
            )
        settings = config.hydra.launcher
        cores = settings.cpus_per_task or settings.cpus_per_gpu
        if cores is None:
            cores = settings.cpus_per_task = demand.threads or 1
        super().__init__(config, replace(demand, threads=demand.threads or cores))

    def _states(self, jobs: Collection[submitit.Job]) -> dict[str, str]:
        # submitit asks sacct, and waits for ever on a cluster that keeps no accounts.
        query = ["squeue", "--noheader", "--array", "--all", "--states=all", "--format=%i %T"]
        queue = subprocess.run(
            [*query, "--user", getpass.getuser()], capture_output=True, text=True
        )
        if queue.returncode:
            return {}  # The controller is busy or restarting.
        states = dict(line.split()[:2] for line in queue.stdout.splitlines())
        return {job.job_id: states.get(job.job_id, "GONE") for job in jobs}

    def _cancel(self, jobs: Collection[submitit.Job]) -> None:
        subprocess.run(["scancel", "--quiet", *{job.job_id.partition("_")[0] for job in jobs}])


def _failure(job: submitit.Job, state: str) -> str | None:
    # A shared disk can show a result late.
    patience = time.monotonic() + (60 if state == "COMPLETED" else 0)
    while not job.paths.result_pickle.exists():
        if time.monotonic() >= patience:
            return f"Job {job.job_id} {_ENDS[state]}."
        time.sleep(1)
    outcome, returned = job._get_outcome_and_result()
    cause = returned.return_value if outcome == "success" else returned.strip().splitlines()[-1]
    if cause is None:
        return None
    if UncompletedJobError.__name__ in cause:
        return f"Job {job.job_id} {_OUT_OF_TIME}."
    return f"Job {job.job_id}: {cause}"
