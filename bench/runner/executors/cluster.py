"""Jobs through submitit: on Slurm, or on this machine for a trial without a cluster."""

import getpass
import os
import shutil
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import submitit
from submitit.core.utils import FailedJobError, UncompletedJobError

from bench.console import console
from bench.errors import InputError
from bench.runner.executors import machine
from bench.runner.executors.base import Demand, Endings, Executor, Jobs
from bench.wording import counted

# submitit takes these under their own names, and any other with its cluster's as a prefix.
_GENERAL = (
    *("timeout_min", "cpus_per_task", "gpus_per_node", "tasks_per_node"),
    *("mem_gb", "nodes", "name", "stderr_to_stdout"),
)
_OUT_OF_TIME = "ran past its time limit (hydra.launcher.timeout_min)"
# The states after which a job does not run again.
_ENDS = {
    "TIMEOUT": _OUT_OF_TIME,
    "OUT_OF_MEMORY": "ran out of memory (hydra.launcher.mem_gb)",
    "CANCELLED": "was cancelled",
    "NODE_FAIL": "lost its node",
    **dict.fromkeys(("FAILED", "BOOT_FAIL", "DEADLINE", "COMPLETED", "GONE"), "was killed"),
}


class _Submitted(Executor, ABC):
    """`parameters` are submitit's. `folder` gets the jobs' logs, if not the sweep's own does."""

    cluster: str
    is_local = False

    def __init__(self, folder: str | None = None, **parameters: Any) -> None:
        self.folder, self.parameters = folder, parameters

    def run(self, jobs: Jobs, on_gpu: Sequence[bool], logs: Path) -> Endings:
        folder = self.folder or str(logs / ".submitit" / "%j")
        running = dict(enumerate(self._submit(jobs, folder)))
        started = time.monotonic()
        try:
            submitted = (
                f"Submitted {counted(len(jobs), 'job')}, with logs in {self.folder or logs}."
            )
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

    def _submit(self, jobs: Jobs, folder: str) -> list[submitit.Job]:
        named = {
            k if k in _GENERAL else f"{self.cluster}_{k}": v for k, v in self.parameters.items()
        }
        requeues = {key: named.pop(key) for key in list(named) if key.endswith("max_num_timeout")}
        executor = submitit.AutoExecutor(folder, self.cluster, **requeues)
        executor.update_parameters(**named)
        try:
            with executor.batch():
                submitted = [executor.submit(job) for job in jobs]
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

    cluster = "local"

    def prepare(self, demand: Demand) -> int:
        return machine.share_out(machine.usable_cores(), [], demand, None).threads

    def _submit(self, jobs: Jobs, folder: str) -> list[submitit.Job]:
        # Each job's controller inherits our standard error, and prints a traceback if cancelled.
        ours = os.dup(2)
        try:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), 2)
            return super()._submit(jobs, folder)
        finally:
            os.dup2(ours, 2)
            os.close(ours)

    def _states(self, jobs: Collection[submitit.Job]) -> dict[str, str]:
        return {job.job_id: "GONE" for job in jobs if job.done()}

    def _cancel(self, jobs: Collection[submitit.Job]) -> None:
        for job in jobs:
            job.cancel()


class SlurmJobs(_Submitted):
    cluster = "slurm"

    def prepare(self, demand: Demand) -> int:
        if missing := [name for name in ("sbatch", "srun", "squeue") if not shutil.which(name)]:
            raise InputError(
                f"hydra/launcher=submitit_slurm needs Slurm, and {missing[0]} is not on the path. "
                "On one machine, use hydra/launcher=joblib."
            )
        cores = self.parameters.get("cpus_per_task") or self.parameters.get("cpus_per_gpu")
        if cores is None:
            cores = self.parameters["cpus_per_task"] = demand.threads or 1
        return demand.threads or cores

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
    try:
        cause = job.results()[0]
    except UncompletedJobError as error:
        # submitit sets the job's traceback between two rules.
        cause = str(error).rpartition("\n--")[0].strip().rpartition("\n")[2] or str(error)
    if cause is None:
        return None
    if UncompletedJobError.__name__ in cause:
        return f"Job {job.job_id} {_OUT_OF_TIME}."
    return f"Job {job.job_id}: {cause}"
