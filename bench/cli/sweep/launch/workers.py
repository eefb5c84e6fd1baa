"""`hydra/launcher=joblib`: jobs in worker processes on this machine.

Hydra's plugin puts all workers in one pool, where they see every GPU and one's death ends the
rest. So we run the plugin's jobs with a pool for each worker. No worker is forked.
"""

import os
import re
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from hydra.core.singleton import Singleton
from hydra_plugins.hydra_joblib_launcher._core import execute_job
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor
from omegaconf import DictConfig

from bench.cli.sweep.launch import machine
from bench.cli.sweep.launch.base import Demand, Endings, Jobs, Launch
from bench.cli.sweep.plan import cause_of
from bench.console import console
from bench.errors import InputError
from bench.wording import counted


class Workers(Launch):
    is_local = True

    def __init__(self, config: DictConfig, demand: Demand) -> None:
        cores, asked = machine.usable_cores(), config.hydra.launcher.n_jobs
        if asked == 0:
            raise InputError("hydra.launcher.n_jobs cannot be 0. Leave it out to use the machine.")
        # As in joblib, -2 leaves one core free.
        workers = None if asked == -1 else asked if asked > 0 else max(1, cores + 1 + asked)
        self.shares = machine.share_out(cores, machine.visible_gpus(), demand, workers)
        super().__init__(config, replace(demand, threads=self.shares.threads))

    def _run(self, launcher: Any, jobs: Jobs) -> Endings:
        workers = [_Worker(self.shares.threads, gpu) for gpu in self.shares.gpus[: len(jobs)]]
        threads = counted(self.shares.threads, "thread")
        console.print(f"{counted(len(workers), 'worker')}, with {threads} a worker.")
        shared = launcher.hydra_context, self.config, launcher.task_function, Singleton.get_state()
        waiting = list(range(len(jobs)))
        running: dict[Future, tuple[int, _Worker]] = {}

        def employ(worker: _Worker) -> None:
            number = machine.next_job(waiting, self.on_gpu, worker.gpu, self.shares)
            if number is not None:
                waiting.remove(number)
                running[worker.submit(number, jobs[number], *shared)] = number, worker

        try:
            for worker in workers:
                employ(worker)
            while running:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    number, worker = running.pop(future)
                    yield number, worker.failure(future)
                    employ(worker)
        finally:
            for worker in workers:
                worker.stop(kill=bool(running))


class _Worker:
    def __init__(self, threads: int, gpu: str | None) -> None:
        self.gpu, self.environment = gpu, machine.thread_environment(threads)
        if gpu is not None:
            self.environment["CUDA_VISIBLE_DEVICES"] = gpu
        self.pool: ProcessPoolExecutor | None = None

    def submit(self, *job: Any) -> Future:
        self.pool = self.pool or ProcessPoolExecutor(
            1, initializer=_serve, initargs=(os.getpid(),), env=self.environment
        )
        with _holding_ctrl_c():
            return self.pool.submit(_execute, *job)

    def failure(self, future: Future) -> str | None:
        error = future.exception()
        if error is None:
            return future.result()
        self.stop(kill=True)
        if not isinstance(error, BrokenProcessPool):
            return cause_of(error)
        ending = re.search(r"exit codes of the workers are \{(.+)\}", str(error))
        if ending is None:
            return f"Its worker was lost. {cause_of(error)}"
        hint = " The system does that when memory runs out." if "SIGKILL" in ending[1] else ""
        return f"Its worker process died: {ending[1]}.{hint}"

    def stop(self, kill: bool) -> None:
        if self.pool is not None:
            self.pool.shutdown(kill_workers=kill)
            self.pool = None


def _execute(*job: Any) -> str | None:
    return execute_job(*job).return_value


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # Elsewhere an orphan keeps its parent's number.
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """A worker inherits the hold, so it prints no traceback if Ctrl-C comes as it starts."""
    if os.name != "posix":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
