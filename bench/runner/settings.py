"""What holds for a sweep as a whole."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from bench.core.experiment import Experiment
from bench.core.sweep import Change
from bench.devices import require_known_device
from bench.errors import InputError
from bench.options import check_seed, check_whole


@dataclass(frozen=True)
class Settings:
    """The first six are recorded in the `Sweep`.

    Attributes
    ----------
    note : a sentence for the report about the data.
    threads : for each fit. None leaves that to the executor and the libraries.
    environment : variables that are set while a job runs.
    shards : the most jobs over which an arm's splits are spread, or "all" for a job a split.
    only_shards : the shards that this call runs, each as "i/n", if other calls run the rest.
    asked : the protocol keys that the user set, such as "protocol.folds". Each must have an effect.
    """

    experiment: Experiment = field(default_factory=lambda: Experiment("custom", "Your own study"))
    profile: str = "quick"
    seed: int = 0
    command: str = ""
    own_data: bool = False
    changes: tuple[Change, ...] = ()
    note: str | None = None
    device: str = "auto"
    threads: int | None = None
    environment: dict[str, str] = field(default_factory=dict)
    shards: int | str = 1
    only_shards: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()
    created: datetime = field(default_factory=datetime.now)

    def __post_init__(self) -> None:
        check_seed("seed", self.seed)
        require_known_device(self.device)
        if self.threads is not None:
            check_whole("threads", self.threads)
        if self.shards != "all":
            check_whole("shards, if it is not all,", self.shards)
        for shard in self.only_shards:
            shard_slice(shard)

    @property
    def name(self) -> str:
        """That of the sweep's folder."""
        return f"{Path(self.experiment.name).name}-{self.created:%Y%m%d-%H%M%S-%f}"


def shard_slice(shard: str) -> slice:
    first, _, step = shard.partition("/")
    if not (first.isdecimal() and step.isdecimal() and 1 <= int(first) <= int(step)):
        raise InputError(f"shard must be i/n with i from 1 to n, not {shard}.")
    return slice(int(first) - 1, None, int(step))
