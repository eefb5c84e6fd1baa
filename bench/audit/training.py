"""Whether a network learned anything from its training rows."""

import math
from dataclasses import dataclass

from bench.core.result import Result
from bench.core.sweep import Arm
from bench.plateau import LEAST_FALL, guessing_loss

# Failing a fall of the loss, the share of the majority rule's errors, and the standard errors,
# that a network must save.
LEAST_ERRORS_SAVED = 1 / 3
LEAST_STANDARD_ERRORS = 2


@dataclass(frozen=True)
class Progress:
    """Cross-entropy on the training rows, in nats.

    Attributes
    ----------
    start : the lower of the untrained network's loss and that of answering the class shares.
    end : the lowest loss from the tested epoch on; infinite if training diverged.
    learned_classes : it began no better than the class shares, and came to classify far better.
        A hinge loss, or heavy dropout, can leave the cross-entropy of such a network high.
        Or it has a loss of its own, and the cross-entropy fell once class weights are undone.
    """

    start: float
    end: float
    learned_classes: bool = False

    @property
    def stalled(self) -> bool:
        return self.end > (1 - LEAST_FALL) * self.start and not self.learned_classes


def progress(result: Result) -> Progress | None:
    """How far the training loss fell, or None for a model that records no epochs."""
    fit = result.details.get("fit", {})
    history = fit.get("history")
    if not history:
        return None
    labels = result.labels[result.seen["fit"]]
    positive = float(labels.mean())
    guessing = guessing_loss(positive)
    # Later epochs count too: a network that could fit its training rows, but was stopped early
    # because that did not help on the validation part, was trained for long enough.
    tested = fit.get("best_epoch") or history[-1]["epoch"]
    epochs = [epoch for epoch in history if epoch["epoch"] >= tested]
    start = _lowest([guessing, fit.get("initial_loss")])
    end = _lowest([epoch["train_loss"] for epoch in epochs])
    errors = _lowest([1 - (epoch.get("train_accuracy") or 0) for epoch in epochs])
    learned = _beats_the_majority(errors, min(positive, 1 - positive), len(labels))
    shifted = _lowest([epoch.get("shifted_loss") for epoch in epochs])
    fell = shifted <= (1 - LEAST_FALL) * _lowest([guessing, fit.get("initial_shifted_loss")])
    return Progress(start, end, (fell or (learned and start == guessing)) and math.isfinite(end))


def undertrained(arm: Arm) -> bool:
    """Whether the training loss failed to fall in at least half of the arm's splits."""
    stalled = [found.stalled for found in map(progress, arm.results) if found]
    return bool(stalled) and 2 * sum(stalled) >= len(stalled)


def _beats_the_majority(errors: float, minority: float, rows: int) -> bool:
    noise = math.sqrt(minority * (1 - minority) / rows)
    return minority - errors > max(LEAST_ERRORS_SAVED * minority, LEAST_STANDARD_ERRORS * noise)


def _lowest(losses: list[float | None]) -> float:
    finite = (loss for loss in losses if loss is not None and math.isfinite(loss))
    return min(finite, default=math.inf)
