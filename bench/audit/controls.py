"""An experiment's controls, each with the arms of the study that it stands beside."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import stdev

from bench.core.experiment import Control
from bench.core.sweep import CONTROL, Arm, Sweep
from bench.stats.compare import Difference, paired, same_splits


@dataclass(frozen=True)
class Beside:
    """`base` has the control's protocol. `difference` is in accuracy, the control less its base,
    where both have the same splits."""

    arm: Arm
    base: Arm | None
    difference: Difference | None


@dataclass(frozen=True)
class ControlRun:
    """A control's finished arms, under one value of whatever the user swept."""

    control: Control
    arms: tuple[Beside, ...]


@dataclass(frozen=True)
class Spread:
    """Of two or more accuracies. The range grows with their number, and `deviation` does not."""

    count: int
    lowest: float
    highest: float
    deviation: float

    @classmethod
    def of(cls, accuracies: Iterable[float]) -> "Spread | None":
        values = list(accuracies)
        return cls(len(values), min(values), max(values), stdev(values)) if values[1:] else None

    @property
    def range(self) -> float:
        return self.highest - self.lowest


def control_runs(sweep: Sweep) -> Iterator[ControlRun]:
    for control in sweep.experiment.controls:
        own = {key.lstrip("+") for key in control.grid} | {"protocol"}
        runs: dict[frozenset[tuple[str, str]], list[Beside]] = {}
        for arm in sweep.select({CONTROL: control.name}):
            swept = frozenset(item for item in arm.choices.items() if item[0] not in own)
            runs.setdefault(swept, []).append(_beside(arm, control, sweep))
        yield from (ControlRun(control, tuple(arms)) for arms in runs.values())


def _beside(arm: Arm, control: Control, sweep: Sweep) -> Beside:
    bases = sweep.select(control.base | {"protocol": arm.protocol}) if control.base else []
    base = _counterpart(arm, bases)
    is_paired = base is not None and same_splits(arm.predictions, base.predictions)
    return Beside(
        arm, base, paired(arm.predictions, base.predictions) if base and is_paired else None
    )


def _counterpart(arm: Arm, bases: Sequence[Arm]) -> Arm | None:
    """The one base, or of several the one that has the control's value of what was swept."""
    swept = {k for base in bases for k, v in base.choices.items() if bases[0].choices.get(k) != v}
    alike = [b for b in bases if all(b.choices.get(key) == arm.choices.get(key) for key in swept)]
    return alike[0] if len(alike) == 1 else None
