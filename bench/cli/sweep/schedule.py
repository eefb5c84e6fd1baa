"""From planned arms to jobs, and through the launcher that the user chose."""

import sys
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from bench.cli.sweep import display
from bench.cli.sweep.composer import Composer, resolved
from bench.cli.sweep.design import ArmDesign, Design
from bench.cli.sweep.devices import has_network, uses_torch
from bench.cli.sweep.job import STEP_OF_GROUP, Task
from bench.cli.sweep.launch.base import Demand, Launch
from bench.cli.sweep.mistakes import require_known
from bench.cli.sweep.plan import Plan, shard_slice
from bench.cli.sweep.request import Request
from bench.cli.sweep.targets import check_targets
from bench.console import console
from bench.devices import require_known_device
from bench.errors import InputError
from bench.files import partial_path
from bench.report.wording import printable
from bench.store.store import Store

# Ours for each of Hydra's launchers, imported on use. Any other runs as it is.
_LAUNCHES = {
    "BasicLauncher": ("base", "Serial"),
    "JoblibLauncher": ("workers", "Workers"),
    "LocalLauncher": ("cluster", "LocalJobs"),
    "SlurmLauncher": ("cluster", "SlurmJobs"),
}
_OTHER_KEYS = (
    "Its job saw other code, data or library versions than this command did. Run it again, and "
    "if it fails again, give every machine the same installation."
)


@dataclass(frozen=True, eq=False)
class Job:
    """`keys` are those of its splits that are not stored yet."""

    arm: ArmDesign
    plan: Plan
    shard: str
    keys: set[str]

    @property
    def steps(self) -> list[dict[str, Any]]:
        return [self.plan.config[group] for group in STEP_OF_GROUP if group in self.plan.config]


def asked_threads(design: Design) -> int | None:
    threads = resolved(design.config, "threads")
    if threads is not None and (type(threads) is not int or threads < 1):
        raise InputError(f"threads must be a whole number from 1, not {threads!r}.")
    return threads


def asked_device(design: Design) -> str:
    device = resolved(design.config, "device")
    require_known_device(device)
    return device


def list_jobs(
    request: Request, design: Design, plans: dict[ArmDesign, Plan], missing: Collection[str]
) -> list[Job]:
    """A job for each arm and shard. Arms with the same keys are fitted by the first of them."""
    device = asked_device(design)
    most, left, jobs = resolved(design.config, "shards"), set(missing), []
    if most != "all" and (type(most) is not int or most < 1):
        raise InputError(f"shards must be a whole number from 1, or all, not {most!r}.")
    for arm, plan in plans.items():
        count = len(plan.keys) if most == "all" else min(most, len(plan.keys))
        for shard in request.shards or [f"{n + 1}/{count}" for n in range(count)]:
            jobs.append(Job(arm, plan, shard, left.intersection(plan.keys[shard_slice(shard)])))
            left -= jobs[-1].keys
    if device not in ("auto", "cpu") and not any(has_network(job.steps) for job in jobs):
        raise InputError(f"device={device} would have no effect: no arm trains a network.")
    return jobs


def prepare_launch(design: Design, jobs: Sequence[Job]) -> Launch:
    """Refuse what can be refused of the unfinished jobs. This imports their models."""
    for plan in dict.fromkeys(job.plan for job in jobs if job.keys):
        for group in STEP_OF_GROUP:
            check_targets(plan.config.get(group), group)
    target = str(resolved(design.config, "hydra.launcher._target_")).rpartition(".")[2]
    module, name = _LAUNCHES.get(target, ("base", "Launch"))
    settings = design.config.hydra.launcher
    if schema := getattr(OmegaConf.get_type(settings), "__dataclass_fields__", None):
        require_known(settings, schema, "hydra.launcher", "unknown key")
    kind = getattr(import_module(f"bench.cli.sweep.launch.{module}"), name)
    device = asked_device(design)
    on_gpu = [device != "cpu" and uses_torch(job.steps) for job in jobs]
    launch = kind(design.config, Demand(asked_threads(design), len(jobs), sum(on_gpu)))
    launch.on_gpu = [wants for wants, job in zip(on_gpu, jobs, strict=True) if job.keys]
    if launch.is_local and any(has_network(job.steps) for job in jobs if job.keys):
        from bench.models.training.device import check_presence

        check_presence(device)
    return launch


def run_jobs(
    launch: Launch, jobs: Sequence[Job], composer: Composer, store: Store, name: str, command: str
) -> dict[str, str]:
    """Run the unfinished jobs, and return why each key that they left without a result has none."""
    jobs = [job for job in jobs if job.keys]
    logs = store.root / "launches" / name
    launch.config.hydra.sweep.dir = str(logs).replace("${", r"\${")
    device = resolved(launch.config, "device")
    task = Task(command, store, launch.threads, device, _import_path(), partial_path(logs))
    overrides = [[*job.arm.overrides, f"shard={job.shard}"] for job in jobs]
    sizes = [(job.arm.label, len(job.keys)) for job in jobs]
    failures: dict[str, str] = {}
    with (
        display.watching(sizes, task.progress_folder) as ended,
        closing(launch.run(task, composer.loader, overrides)) as endings,
    ):
        for number, cause in endings:
            ended(number)
            failures |= dict.fromkeys(jobs[number].keys, cause or _OTHER_KEYS)
            if cause:
                failed = f"{jobs[number].arm.label} failed: {cause}"
                console.print(printable(failed), soft_wrap=True)
    with suppress(OSError):
        logs.rmdir()  # Only a cluster's jobs write logs.
    return failures


def _import_path() -> list[str]:
    return [str(Path(folder).resolve()) for folder in sys.path]
