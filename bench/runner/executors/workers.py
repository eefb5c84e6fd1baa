"""Jobs in worker processes on this machine.

In one pool, as joblib makes it, workers see every GPU and one's death ends the rest. So each worker
has a pool of its own. None is forked.
"""

import os
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from bench.console import console
from bench.errors import InputError, cause_of
from bench.runner.executors import machine
from bench.runner.executors.base import Demand, Endings, Executor, Jobs
from bench.wording import counted


class Workers(Executor):
    """As in joblib, `n_jobs=-1` uses the whole machine, and -2 leaves one core free."""

    def __init__(self, n_jobs: int = -1) -> None:
        if n_jobs == 0:
            raise InputError("n_jobs cannot be 0. Leave it out to use the machine.")
        self.n_jobs = n_jobs

    def prepare(self, demand: Demand) -> int:
        cores, asked = machine.usable_cores(), self.n_jobs
        workers = None if asked == -1 else asked if asked > 0 else max(1, cores + 1 + asked)
        self.shares = machine.share_out(cores, machine.visible_gpus(), demand, workers)
        return self.shares.threads

    def run(self, jobs: Jobs, on_gpu: Sequence[bool], logs: Path) -> Endings:
        environment = machine.thread_environment(self.shares.threads)
        workers = [_Worker(environment, gpu) for gpu in self.shares.gpus[: len(jobs)]]
        threads = counted(self.shares.threads, "thread")
        console.print(f"{counted(len(workers), 'worker')}, with {threads} a worker.")
        waiting = list(range(len(jobs)))
        running: dict[Future, tuple[int, _Worker]] = {}

        def employ(worker: _Worker) -> None:
            number = machine.next_job(waiting, on_gpu, worker.gpu, self.shares)
            if number is not None:
                waiting.remove(number)
                running[worker.submit(jobs[number])] = number, worker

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


def in_a_new_process(call: Callable[[], Any]) -> Any:
    """What `call` returns or raises there."""
    worker = _Worker({}, None)
    future = worker.submit(call)
    try:
        return future.result()
    finally:
        worker.stop(kill=not future.done())


class _Worker:
    def __init__(self, environment: dict[str, str], gpu: str | None) -> None:
        self.gpu, self.environment = gpu, dict(environment)
        if gpu is not None:
            self.environment["CUDA_VISIBLE_DEVICES"] = gpu
        self.pool: ProcessPoolExecutor | None = None

    def submit(self, job: Callable[[], Any]) -> Future:
        self.pool = self.pool or ProcessPoolExecutor(
            1, initializer=_serve, initargs=(os.getpid(),), env=self.environment
        )
        with _holding_ctrl_c():
            return self.pool.submit(job)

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
