"""Whether a network fitted its training set and did not generalise."""

import math
from collections.abc import Sequence
from typing import Any

from bench.audit.training import LEAST_ERRORS_SAVED, LEAST_STANDARD_ERRORS, undertrained
from bench.audit.wording import percent
from bench.core.result import Result
from bench.core.sweep import Arm
from bench.stats.intervals import CHANCE, estimate, is_above_chance
from bench.stats.metrics import majority_share

# A network has fitted its training set once it saves this share of the majority rule's errors.
FITTED = 0.75
# Too few test samples show nothing either way, so their interval must end below this.
HIGHEST_BOUND = CHANCE + LEAST_ERRORS_SAVED * (1 - CHANCE)
LATER_EPOCHS = "later epochs fitted the training set with no clear gain on the validation set"


def did_not_generalise(arm: Arm) -> bool:
    """Whether every fit learned its training set, and no held-out score shows any skill."""
    if not arm.results or not all(map(_only_fitted, arm.results)) or undertrained(arm):
        return False
    balanced, auc = (estimate(arm.predictions, name) for name in ("balanced_accuracy", "auc"))
    if balanced is None or auc is None:
        return False
    # A model with a bad threshold still generalises if it ranks the samples well.
    return not (is_above_chance(balanced) or auc.low > CHANCE) and balanced.high < HIGHEST_BOUND


def how_it_fitted(arms: Sequence[Arm]) -> str:
    """What follows "the network", for arms that did not generalise."""
    if not any(map(tested_earlier, arms)):
        return "fitted its training set and did not generalise"
    tested = sorted(found for arm in arms if (found := training_accuracy(arm)) is not None)
    if not tested:
        return f"was tested at an early epoch, and {LATER_EPOCHS}"
    span = " to ".join(dict.fromkeys(map(percent, (tested[0], tested[-1]))))
    return f"had a training accuracy of {span} in the epoch that was tested, and {LATER_EPOCHS}"


def tested_earlier(arm: Arm) -> bool:
    """Whether any split was tested with the weights of an epoch before its last."""
    return any(_tested_epoch(fit) is not fit["history"][-1] for fit in _fits(arm))


def training_accuracy(arm: Arm, *, last: bool = False) -> float | None:
    """In the tested epoch, or the last, averaged over the splits. None without recorded epochs."""
    epochs = (fit["history"][-1] if last else _tested_epoch(fit) for fit in _fits(arm))
    found: list[Any] = [epoch.get("train_accuracy") for epoch in epochs]
    return sum(found) / len(found) if found and None not in found else None


def _fits(arm: Arm) -> list[dict[str, Any]]:
    fits = (result.details.get("fit", {}) for result in arm.results)
    return [fit for fit in fits if fit.get("history")]


def _tested_epoch(fit: dict[str, Any]) -> dict[str, Any]:
    history, kept = fit["history"], fit.get("best_epoch")
    return next((e for e in history if e["epoch"] == kept), {}) if kept else history[-1]


def _only_fitted(result: Result) -> bool:
    """An earlier epoch may be the one that was tested, so the last must fail validation too."""
    history = result.details.get("fit", {}).get("history")
    if not history or (accuracy := history[-1].get("train_accuracy")) is None:
        return False
    if not 1 - accuracy <= (1 - FITTED) * (1 - majority_share(result.labels[result.seen["fit"]])):
        return False
    validated = history[-1].get("val_accuracy")
    if result.validation is None or validated is None:
        return _tested_epoch(result.details["fit"]) is history[-1]
    majority = majority_share(result.validation.labels)
    noise = math.sqrt(majority * (1 - majority) / len(result.validation.labels))
    return validated <= majority + LEAST_STANDARD_ERRORS * noise
