"""This machine's cores and GPUs, and how workers share them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle, takewhile

from threadpoolctl import threadpool_limits

from bench.runner.executors.base import Demand

_THREAD_VARIABLES = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "LOKY_MAX_CPU_COUNT"),
)


@dataclass(frozen=True)
class Shares:
    """`gpus` has an entry for each worker, which is None if it gets no GPU."""

    threads: int
    gpus: tuple[str | None, ...]


def share_out(cores: int, gpus: Sequence[str], demand: Demand, workers: int | None) -> Shares:
    """By default a worker for each GPU that is needed, and one for each other core that is.

    A number of `workers` share the GPUs in turn. There are never more threads than cores.
    """
    gpus, threads = gpus[: demand.gpu_jobs], demand.threads
    needed = len(gpus) + demand.jobs - demand.gpu_jobs if gpus else demand.jobs
    most = max(1, min(workers or needed, demand.jobs, cores // (threads or 1)))
    if threads is None:
        allowed = os.environ.get("OMP_NUM_THREADS", "")
        threads = min(cores // most, int(allowed) or cores if allowed.isdecimal() else cores)
    dealt = cycle(gpus) if workers else iter(gpus)
    return Shares(threads, tuple(next(dealt, None) for _ in range(most)))


def next_job(
    waiting: Sequence[int], on_gpu: Sequence[bool], gpu: str | None, shares: Shares
) -> int | None:
    """A worker with a `gpu` prefers the jobs that use one, and the others leave those to it."""
    if gpu is not None:
        waiting = sorted(waiting, key=lambda job: not on_gpu[job])
    elif any(shares.gpus):
        waiting = [job for job in waiting if not on_gpu[job]]
    return next(iter(waiting), None)


def usable_cores() -> int:
    """Within the limits of a container or of a cluster's allocation."""
    from joblib import cpu_count

    return cpu_count(only_physical_cores=True)


def visible_gpus() -> list[str]:
    """As `CUDA_VISIBLE_DEVICES` names them. This process must not start CUDA to find out."""
    names = os.environ.get("CUDA_VISIBLE_DEVICES")
    if names is not None:
        stripped = map(str.strip, names.split(","))
        # CUDA reads the list up to its first entry that is no device, such as -1.
        return list(takewhile(lambda n: n.isdecimal() or n.startswith(("GPU-", "MIG-")), stripped))
    if shutil.which("nvidia-smi") is None:
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True)
    return [] if listed.returncode else listed.stdout.split()


def thread_environment(threads: int) -> dict[str, str]:
    return dict.fromkeys(_THREAD_VARIABLES, str(threads))


@contextmanager
def with_variables(environment: dict[str, str]) -> Iterator[None]:
    with ExitStack() as restore:
        for name, value in environment.items():
            if name in os.environ:
                restore.callback(os.environ.__setitem__, name, os.environ[name])
            else:
                restore.callback(os.environ.pop, name, None)
            os.environ[name] = value
        yield


@contextmanager
def limited_to(threads: int | None) -> Iterator[None]:
    """Give the numeric libraries this many threads, whether or not they are loaded yet."""
    with ExitStack() as restore:
        if threads is not None:
            if torch := sys.modules.get("torch"):
                restore.callback(torch.set_num_threads, torch.get_num_threads())
                torch.set_num_threads(threads)
            restore.enter_context(with_variables(thread_environment(threads)))
            restore.enter_context(threadpool_limits(threads))
        yield
