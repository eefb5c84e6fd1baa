"""A case: a sweep's arguments in NAME.yaml, and what it is expected to give in NAME.json."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.check.snapshot import Snapshot
from bench.errors import InputError
from bench.files import write_text
from bench.paper.fields import read_yaml
from bench.records import parse
from bench.resources import BASELINES
from bench.wording import listed

FORMAT = 1
SHIPPED = BASELINES / "expected"
_SUFFIXES = (".yaml", ".yml")
# The gate sets these itself.
_RESERVED = ("out", "threads", "device", "precision", "shard", "hydra/launcher")


@dataclass(frozen=True)
class Settings:
    """The content of a case's YAML.

    Attributes
    ----------
    sweep : what follows `python -m bench`. Its paths start from the case's folder.
    tolerance : how far a score, or an end of its interval, may move. Scores are fractions.
    real_data : the case runs only when a data folder is named, and is given that folder.
    """

    sweep: str
    tolerance: float = 0.01
    real_data: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < 0.5:
            raise ValueError(f"tolerance is a fraction from 0 to below 0.5, not {self.tolerance}")
        for argument in self.arguments:
            if (key := argument.lstrip("+").partition("=")[0]) in _RESERVED:
                raise ValueError(f"the check sets {key} itself; leave it out of the sweep")
        if self.real_data and any(a.lstrip("+").startswith("data_dir=") for a in self.arguments):
            raise ValueError("--data-dir gives a real_data case its data_dir; leave it out")

    @property
    def arguments(self) -> list[str]:
        return shlex.split(self.sweep)


@dataclass(frozen=True)
class _Frozen:
    format: int
    expected: Snapshot


@dataclass(frozen=True)
class Case:
    path: Path
    settings: Settings

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def expected_path(self) -> Path:
        return self.path.with_suffix(".json")

    def expected(self) -> Snapshot:
        path = self.expected_path
        if not path.exists():
            raise InputError(f"there is no {path}. Write it with --update.")
        try:
            content = json.loads(path.read_bytes())
        except ValueError as error:
            raise InputError(
                f"{path} is not JSON ({error}). Restore it, or use --update."
            ) from None
        frozen = parse(_Frozen, content, str(path))
        if frozen.format > FORMAT:
            raise InputError(f"{path} was written in format {frozen.format} by a later bench.")
        return frozen.expected

    def freeze(self, snapshot: Snapshot) -> None:
        # An entry a line, so that a diff shows what moved.
        entries = (json.dumps({key: snapshot[key]})[1:-1] for key in sorted(snapshot))
        lines = ",\n  ".join(entries)
        write_text(self.expected_path, f'{{"format": {FORMAT}, "expected": {{\n  {lines}\n}}}}\n')


def find_cases(targets: Sequence[str]) -> list[Case]:
    """Each target is a shipped case's name, a case's YAML, or a folder of them."""
    paths = [path for target in targets or [str(SHIPPED)] for path in _paths(target)]
    cases = [_read(path) for path in dict.fromkeys(path.resolve() for path in paths)]
    names = [case.name for case in cases]
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"more than one case is called {listed(twice)}.")
    return cases


def _paths(target: str) -> list[Path]:
    path, shipped = Path(target), {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}
    if target in shipped:
        return [shipped[target]]
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{target} is no file, no folder and none of {', '.join(shipped)}.")
    found = sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")
    )
    if not found:
        raise InputError(f"{target} holds no case. A case is a YAML file with `sweep: ARGUMENTS`.")
    return found


def _read(path: Path) -> Case:
    if path.suffix.lower() not in _SUFFIXES:  # --update would write over a NAME.json.
        raise InputError(f"{path} is no case: a case is NAME.yaml.")
    content = {key: field.node.value for key, field in read_yaml(path).mapping().items()}
    return Case(path, parse(Settings, content, str(path)))
