"""Which arms speak for a sweep. A control or a demonstration stands beside them."""

from collections import Counter
from collections.abc import Collection
from typing import get_args

from bench.audit.protocol.arms import is_demonstration, key, studied
from bench.core.dataset import Kind
from bench.core.finding import Finding
from bench.core.sweep import Arm, DataSummary, Sweep


def leading(arms: Collection[Arm]) -> list[Arm]:
    """The studied arms, or all if there are none."""
    return studied(arms) or list(arms)


def only_demonstrates(finding: Finding, sweep: Sweep) -> bool:
    """Whether the fault was made on purpose, and touches no result."""
    demonstrations = {key(arm) for arm in sweep.arms if is_demonstration(arm)}
    return bool(finding.arms) and demonstrations.issuperset(finding.arms)


def main_data(sweep: Sweep) -> DataSummary:
    """Data of the kind that most studied arms have; of equals, the least real."""
    data = [arm.data for arm in leading(sweep.arms)]
    arms = Counter(each.kind for each in data)
    return max(data, key=lambda each: (arms[each.kind], get_args(Kind).index(each.kind)))


def on_other_data(sweep: Sweep) -> list[Arm]:
    """The arms, demonstrations apart, whose data are of another kind. Their names say so."""
    kind = main_data(sweep).kind
    return [arm for arm in sweep.arms if arm.data.kind != kind and not is_demonstration(arm)]
