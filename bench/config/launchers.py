"""What Hydra's own settings mean here. Its launchers supply only the schemas of theirs."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from hydra.core.config_store import ConfigStore
from hydra_plugins.hydra_joblib_launcher.config import JobLibLauncherConf
from hydra_plugins.hydra_submitit_launcher.config import LocalQueueConf, SlurmQueueConf
from omegaconf import DictConfig, OmegaConf

from bench.config.mistakes import config_errors, require_known
from bench.console import console
from bench.errors import InputError
from bench.runner.executors.base import Executor

# submitit ends a job after an hour. A job that is queued again resumes from the store.
TIME_LIMIT = 12 * 60  # minutes
REQUEUES = 3
_SUBMITIT = {
    "submitit_slurm": SlurmQueueConf(
        submitit_folder="", name="bench", timeout_min=TIME_LIMIT, max_num_timeout=REQUEUES
    ),
    "submitit_local": LocalQueueConf(submitit_folder="", name="bench", timeout_min=TIME_LIMIT),
}
_DEFAULTS = {
    "BasicLauncher": {},
    "JoblibLauncher": asdict(JobLibLauncherConf()),
    "LocalLauncher": asdict(_SUBMITIT["submitit_local"]),
    "SlurmLauncher": asdict(_SUBMITIT["submitit_slurm"]),
}
_USED = ("hydra/launcher", "hydra.launcher", "hydra.job.env_")


def register_defaults() -> None:
    """The user's overrides and launcher configs still win."""
    for name, node in _SUBMITIT.items():
        ConfigStore.instance().store(name, node, group="hydra/launcher", provider="bench")


def executor_for(launcher: dict[str, Any]) -> Executor:
    settings = dict(launcher)
    kind = settings.pop("_target_").rpartition(".")[2]
    if kind not in _DEFAULTS:
        raise InputError(
            f"{kind} cannot run a sweep. Use hydra/launcher=joblib or submitit_slurm, or start "
            "one command for each shard=i/n in any way."
        )
    require_known(settings, _DEFAULTS[kind], "hydra.launcher", "unknown key")
    if kind == "BasicLauncher":
        return Executor()
    if kind == "JoblibLauncher":
        from bench.runner.executors.workers import Workers

        for key, value in settings.items():
            if key != "n_jobs" and value != _DEFAULTS[kind][key]:
                _ignore(f"hydra.launcher.{key}", "of joblib's settings, only n_jobs is used")
        return Workers(settings["n_jobs"])
    from bench.runner.executors.cluster import LocalJobs, SlurmJobs

    jobs = LocalJobs if kind == "LocalLauncher" else SlurmJobs
    return jobs(settings.pop("submitit_folder"), **settings)


def job_environment(config: DictConfig, typed: Sequence[str]) -> dict[str, str]:
    """`hydra.job.env_set`. Of the other `typed` overrides, those that could matter are refused."""
    with config_errors():
        for key in ("hydra.callbacks", "hydra.job.chdir"):
            if OmegaConf.select(config, key):
                raise InputError(f"{key} would have no effect: Hydra does not start the jobs.")
        environment = dict(config.hydra.job.env_set)
    for key in (text.lstrip("+~").partition("=")[0] for text in typed):
        if not key.startswith(_USED):
            _ignore(key, "Hydra writes and logs nothing here, and out=DIR takes the results")
    return environment


def _ignore(key: str, reason: str) -> None:
    """No result depends on it, and commands that are shared with other programs often have it."""
    console.print(f"{key} has no effect: {reason}.", soft_wrap=True)
