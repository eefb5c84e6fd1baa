"""The sweep's progress. Each job writes how far it is to a file, which any machine can read."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from bench import progress
from bench.data.progress import Bar, clock, open_bar
from bench.files import remove
from bench.report.wording import printable

SECONDS_BETWEEN_UPDATES = 0.5


@contextmanager
def reporting(file: Path, done: int) -> Iterator[None]:
    """Keep in `file` that a job has `done` splits, and the share that the current one reports."""
    written = -float("inf")

    def write(fraction: float) -> None:
        nonlocal written
        if time.monotonic() - written >= SECONDS_BETWEEN_UPDATES:
            written = time.monotonic()
            with suppress(OSError):  # The disk is full, or nobody watches any more.
                file.write_text(str(done + fraction))

    write(0)
    token = progress.listener.set(write)
    try:
        yield
    finally:
        progress.listener.reset(token)


@contextmanager
def watching(jobs: Sequence[tuple[str, int]], folder: Path) -> Iterator[Callable[[int], None]]:
    """Show the progress of `jobs`, each a name and its number of unfinished splits.

    Yields the function to call with the number of each job that has ended.
    """
    ended: set[int] = set()
    stop = threading.Event()
    folder.mkdir(parents=True)
    with open_bar(printable(jobs[0][0]), sum(splits for _, splits in jobs)) as bar:
        watcher = threading.Thread(target=_watch, args=(bar, jobs, folder, ended, stop))
        watcher.start()
        try:
            yield ended.add
        finally:
            stop.set()
            watcher.join()
            remove(folder)


class Pace:
    """How long one job still needs. One arm can take a thousand times as long as the next, so
    there is no estimate for a sweep.

    A job's first split is not counted: it also pays for imports, and for steps that all share.
    """

    def __init__(self, splits: int) -> None:
        self.splits = splits
        self.reached: dict[int, float] = {}

    def seconds_left(self, done: int, now: float) -> float | None:
        if done:
            self.reached.setdefault(done, now)
        if len(self.reached) < 2:
            return None
        (first, began), *_, (last, ended) = self.reached.items()
        left = (self.splits - last) * (ended - began) / (last - first) - (now - ended)
        return left if left > 0 else None


def _watch(
    bar: Bar, jobs: Sequence[tuple[str, int]], folder: Path, ended: set[int], stop: threading.Event
) -> None:
    done, paces = [0.0] * len(jobs), [Pace(splits) for _, splits in jobs]
    while not stop.wait(SECONDS_BETWEEN_UPDATES):
        running = sorted({int(file.name) for file in folder.glob("[0-9]*")} - ended)
        for number in running:
            with suppress(OSError, ValueError):  # It is being written.
                done[number] = float((folder / str(number)).read_text())
        total = sum(
            jobs[n][1] if n in ended else min(done[n], jobs[n][1]) for n in range(len(jobs))
        )
        if not running:
            bar.show(total, "waiting for a job to start")
            continue
        left, *others = (paces[n].seconds_left(int(done[n]), time.monotonic()) for n in running)
        title = printable(jobs[running[0]][0]) + f" and {len(others)} more" * bool(others)
        bar.show(total, title, f"about {clock(left)} left in this job" if left else "")
