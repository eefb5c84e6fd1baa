"""The test behind each kind of claim, and what its result means."""

import math

from bench.audit.verdicts.comes_back import WIDEST_HALF
from bench.audit.verdicts.records import Status
from bench.audit.verdicts.reruns import facing
from bench.audit.verdicts.speed import time_ratio
from bench.core.sweep import Arm
from bench.paper.schema import Claim, ClaimKind
from bench.stats.compare import ALPHA, Difference, NotPaired, paired
from bench.stats.intervals import CHANCE, estimate

# What it means for a claim if the subject's value is clearly higher, and clearly lower.
_MEANINGS: dict[ClaimKind, tuple[Status, Status]] = {
    "beats": (Status.SUPPORTED, Status.CONTRADICTED),
    "best": (Status.SUPPORTED, Status.CONTRADICTED),
    "improves": (Status.SUPPORTED, Status.CONTRADICTED),
    "unnecessary": (Status.SUPPORTED, Status.CONTRADICTED),
    "level": (Status.CONTRADICTED, Status.CONTRADICTED),
    "faster": (Status.CONTRADICTED, Status.SUPPORTED),
}


def measure(claim: Claim, subject: Arm, rival: Arm | None) -> Difference:
    """Subject less rival or chance, or the ratio of their times. May raise `NotPaired`."""
    if rival is None:
        return _above_chance(subject)
    if claim.kind == "faster":
        return time_ratio(subject, rival)
    return paired(facing(subject, claim.positive), facing(rival, claim.positive), claim.metric)


def meaning(kind: ClaimKind, difference: Difference) -> Status:
    if kind == "above_chance":
        if difference.high < 0:
            return Status.CONTRADICTED
        return Status.SUPPORTED if difference.low > 0 else Status.NO_DIFFERENCE
    if kind == "poor":
        if difference.high <= WIDEST_HALF:
            return Status.SUPPORTED
        return Status.CONTRADICTED if difference.low > 0 else Status.NO_DIFFERENCE
    if difference.p >= ALPHA:
        return Status.NO_DIFFERENCE
    if_higher, if_lower = _MEANINGS[kind]
    return if_higher if excess(kind, difference) > 0 else if_lower


def excess(kind: ClaimKind, difference: Difference) -> float:
    """How far the subject is above its rival, on a scale where 0 is level."""
    return math.log(difference.value) if kind == "faster" else difference.value


def _above_chance(arm: Arm) -> Difference:
    found = estimate(arm.predictions, "balanced_accuracy")
    if found is None:
        raise NotPaired("it was tested on one class only")
    value, low, high = (number - CHANCE for number in (found.value, found.low, found.high))
    return Difference(value, low, high, math.nan, found.method)
