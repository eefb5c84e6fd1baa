"""One Hydra job: an arm, or a shard of its splits."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hydra.core.hydra_config import HydraConfig
from hydra.utils import instantiate
from omegaconf import DictConfig

from bench.cli.sweep.devices import place_networks
from bench.cli.sweep.display import reporting
from bench.cli.sweep.launch.machine import limited_to
from bench.cli.sweep.plan import Plan, cause_of, plan_arm, shard_slice
from bench.cli.sweep.targets import importing_from
from bench.core.result import Result
from bench.store.provenance import provenance
from bench.store.store import Store

if TYPE_CHECKING:
    from bench.evaluate.loop import Evaluation

STEP_OF_GROUP = {"scale": "scale", "select": "select", "model": "fit"}
# Ctrl-C, and submitit's notice that a job's time is up.
_STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGUSR2")]


@dataclass(frozen=True)
class Task:
    """What every job of a sweep does, in whichever process or on whichever machine."""

    command: str
    store: Store
    threads: int | None
    device: str
    import_path: list[str]
    progress_folder: Path

    def __call__(self, config: DictConfig) -> str | None:
        """Fit the splits that the store lacks. A failure ends only this job, and is returned."""
        with importing_from(self.import_path):
            return self._fit_missing(config)

    def _fit_missing(self, config: DictConfig) -> str | None:
        key = "planning"
        try:
            plan = plan_arm(config, self.store)
            key, evaluation = plan.keys[0], _evaluation(plan)
            networks = place_networks(evaluation.steps.values(), self.device)
            devices = {network.describe_device() for network in networks}
            shard = list(zip(plan.splits, plan.keys, strict=True))[shard_slice(config.shard)]
            left = [(split, key) for split, key in shard if not self.store.path(key).exists()]
            progress_file = self.progress_folder / str(HydraConfig.get().job.num)
            with limited_to(self.threads):
                for done, (split, key) in enumerate(left):
                    with reporting(progress_file, done):
                        self._fit_once(key, partial(evaluation.run, split), devices)
        except Exception as error:
            self.store.record_failure(key, traceback.format_exc())
            return cause_of(error)
        return None

    def _fit_once(self, key: str, fit: Callable[[Path], Result], devices: set[str]) -> None:
        with self.store.claim(key) as checkpoint_dir:
            if not self.store.path(key).exists():
                with _uncatchable_signals():
                    result = fit(checkpoint_dir)
                made = provenance(self.command, self.threads, devices)
                self.store.put(key, replace(result, provenance=made))


def _evaluation(plan: Plan) -> "Evaluation":
    from bench.evaluate.loop import Evaluation

    steps = {
        step: instantiate(plan.config[group], _convert_="all")
        for group, step in STEP_OF_GROUP.items()
        if group in plan.config
    }
    return Evaluation(plan.dataset, steps, plan.protocol, plan.splits, plan.seed)


@contextmanager
def _uncatchable_signals() -> Iterator[None]:
    """Raise what a signal raised in the block, even if a model caught it.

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
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if raised:
            raise raised[0]
