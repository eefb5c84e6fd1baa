"""What the sweep asks of a launcher, and the launcher that runs jobs one after another."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

from hydra._internal.callbacks import Callbacks
from hydra.core.config_loader import ConfigLoader
from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.types import HydraContext
from omegaconf import DictConfig

from bench.cli.sweep.mistakes import config_errors

# Each job's overrides.
Jobs = Sequence[list[str]]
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


class Launch:
    """Runs jobs through the launcher that `config` names.

    Attributes
    ----------
    threads : what each job gets, or None to leave that to the libraries.
    on_gpu : for each job that is to run, whether it would use a GPU.
    is_local : whether the jobs see the GPUs that this process sees.
    """

    on_gpu: Sequence[bool] = ()
    is_local = False

    def __init__(self, config: DictConfig, demand: Demand) -> None:
        self.config, self.threads = config, demand.threads

    def run(
        self, task: Callable[[DictConfig], str | None], loader: ConfigLoader, jobs: Jobs
    ) -> Endings:
        HydraConfig.instance().set_config(self.config)
        with config_errors():
            launcher = Plugins.instance().instantiate_launcher(
                hydra_context=HydraContext(loader, Callbacks(self.config)),
                task_function=task,
                config=self.config,
            )
        return self._run(launcher, jobs)

    def _run(self, launcher: Any, jobs: Jobs) -> Endings:
        for number, ended in enumerate(launcher.launch(jobs, initial_job_idx=0)):
            yield number, ended.return_value


class Serial(Launch):
    is_local = True

    def _run(self, launcher: Any, jobs: Jobs) -> Endings:
        for number, job in enumerate(jobs):
            yield number, launcher.launch([job], initial_job_idx=number)[0].return_value
