"""One job: the splits of an arm, or of a shard of it, that the store lacks."""

import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bench.errors import cause_of
from bench.runner.devices import place_networks
from bench.runner.display import reporting
from bench.runner.executors.machine import limited_to, with_variables
from bench.runner.plan import Plan
from bench.runner.provenance import provenance
from bench.runner.settings import shard_slice

# Ctrl-C, a request to end, and submitit's notice that a job's time is up.
_STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGUSR2")]


@dataclass(frozen=True, eq=False)
class Job:
    """It can be sent to another process or machine, and called there."""

    plan: Plan
    shard: str
    threads: int | None
    progress_file: Path
    import_path: list[str] = field(
        default_factory=lambda: [str(Path(p).resolve()) for p in sys.path]
    )

    def __call__(self) -> str | None:
        """A failure ends only this job. Its cause is returned."""
        plan, store, key = self.plan, self.plan.store, "planning"
        try:
            with (
                importing_from(self.import_path),
                with_variables(plan.settings.environment),
                limited_to(self.threads),
            ):
                with _guarded():
                    key = plan.keys[0]
                    evaluation = plan.evaluation()
                networks = place_networks(evaluation.steps.values(), plan.settings.device)
                devices = {network.describe_device() for network in networks}
                shard = list(zip(plan.splits, plan.keys, strict=True))[shard_slice(self.shard)]
                left = [(split, key) for split, key in shard if not store.path(key).exists()]
                for done, (split, key) in enumerate(left):
                    with reporting(self.progress_file, done), store.claim(key) as checkpoint_dir:
                        if not store.path(key).exists():
                            with _guarded():
                                result = evaluation.run(split, checkpoint_dir)
                            made = provenance(plan.settings.command, self.threads, devices)
                            store.put(key, replace(result, provenance=made))
        except Exception as error:
            store.record_failure(key, traceback.format_exc())
            return cause_of(error)
        return None

    def checkpoint(self) -> Any:
        """submitit calls this to queue a job again. What it had finished is in the store."""
        from submitit.helpers import DelayedSubmission

        return DelayedSubmission(self)


@contextmanager
def importing_from(folders: Iterable[str | Path]) -> Iterator[None]:
    """They go last, so that a user's file never hides a library."""
    added = [folder for folder in dict.fromkeys(map(str, folders)) if folder not in sys.path]
    sys.path += added
    try:
        yield
    finally:
        sys.path[:] = [folder for folder in sys.path if folder not in added]


@contextmanager
def _guarded() -> Iterator[None]:
    """Let only a signal end the process, and let it do so even if a model caught what it raised.

    scikit-learn's networks take Ctrl-C as the end of training, and return half trained.
    """
    raised: list[BaseException] = []

    def handle(number: int, frame: Any) -> None:
        try:
            handlers[signal.Signals(number)](number, frame)
        except BaseException as stop:
            raised.append(stop)
            raise

    numbers = _STOPPING if threading.current_thread() is threading.main_thread() else []
    handlers = {n: handler for n in numbers if callable(handler := signal.getsignal(n))}
    try:
        for number in handlers:
            signal.signal(number, handle)
        yield
    except SystemExit as stop:
        raise RuntimeError(f"The model's code called sys.exit({stop.code!r}).") from stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if raised:
            raise raised[0]
