"""What the runner asks of an executor, and the one that runs jobs one after another."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

# Each returns why it failed, if it did.
Jobs = Sequence[Callable[[], str | None]]
# The number of each job as it ends, and why it failed if it did. Closing it stops the others.
Endings = Generator[tuple[int, str | None], None, None]


@dataclass(frozen=True)
class Demand:
    """What a sweep asks of the machine.

    Attributes
    ----------
    threads : what the user asked for.
    jobs : how many the sweep has, finished or not. A resumed sweep must get the same threads.
    gpu_jobs : how many of those would use a GPU.
    """

    threads: int | None
    jobs: int
    gpu_jobs: int


class Executor:
    """Runs jobs in this process. `is_local` says whether they see the GPUs that it sees."""

    is_local = True

    def prepare(self, demand: Demand) -> int | None:
        """The threads that each job gets, or None to leave that to the libraries."""
        return demand.threads

    def run(self, jobs: Jobs, on_gpu: Sequence[bool], logs: Path) -> Endings:
        """`on_gpu` says of each job whether it would use a GPU."""
        for number, job in enumerate(jobs):
            yield number, job()
