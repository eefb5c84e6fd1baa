"""Each arm against its base, so that a reader sees which differences are noise."""

from dataclasses import dataclass, replace
from typing import Literal

from bench.audit.training import undertrained
from bench.core.experiment import Contrast
from bench.core.sweep import Arm, Sweep
from bench.stats.compare import ALPHA, Difference, holm, paired, same_splits
from bench.stats.intervals import Estimate, accuracy_estimate

Standing = Literal["better", "worse", "not distinguishable", "undertrained", "not paired"]


@dataclass(frozen=True)
class Pair:
    """An arm and its base, compared by accuracy.

    Attributes
    ----------
    difference : the arm less its base, unadjusted. None if their splits differ.
    p_holm : its p, adjusted among the ranked pairs of the same protocol. None if this pair is
        not ranked, because either arm is undertrained or their splits differ.
    """

    arm: Arm
    base: Arm
    estimate: Estimate
    base_estimate: Estimate
    difference: Difference | None
    p_holm: float | None = None

    @property
    def standing(self) -> Standing:
        """What can be said of the arm, relative to its base."""
        if self.difference is None:
            return "not paired"
        if self.p_holm is None:
            return "undertrained"
        if self.p_holm >= ALPHA:
            return "not distinguishable"
        return "better" if self.difference.value > 0 else "worse"


def contrast(sweep: Sweep, contrast: Contrast) -> tuple[Pair, ...]:
    """A pair for each finished arm whose base finished too, in the sweep's order by protocol."""
    finished = sweep.select({})
    tables: dict[str, list[Pair]] = {}
    for arm in finished:
        if arm.matches(contrast.base) or not any(map(arm.matches, contrast.where or ({},))):
            continue
        if base := _base(arm, contrast, finished):
            tables.setdefault(arm.protocol, []).append(_pair(arm, base))
    return tuple(pair for table in tables.values() for pair in _adjusted(table))


def _base(arm: Arm, contrast: Contrast, finished: list[Arm]) -> Arm | None:
    if contrast.common_base:
        selector = contrast.base | {"protocol": arm.protocol}
        bases = [other for other in finished if other.matches(selector)]
    else:
        bases = [other for other in finished if other.choices == arm.choices | contrast.base]
    return bases[0] if len(bases) == 1 else None


def _pair(arm: Arm, base: Arm) -> Pair:
    ours, theirs = arm.predictions, base.predictions
    difference = paired(ours, theirs) if same_splits(ours, theirs) else None
    return Pair(arm, base, accuracy_estimate(ours), accuracy_estimate(theirs), difference)


def _adjusted(table: list[Pair]) -> list[Pair]:
    ps = {
        pair.arm: pair.difference.p
        for pair in table
        if pair.difference and not undertrained(pair.arm) and not undertrained(pair.base)
    }
    adjusted = dict(zip(ps, holm(list(ps.values())), strict=True))
    return [replace(pair, p_holm=adjusted.get(pair.arm)) for pair in table]
