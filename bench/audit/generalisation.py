"""Whether a network fitted its training set and did not generalise."""

import math

from bench.audit.training import LEAST_ERRORS_SAVED, LEAST_STANDARD_ERRORS, undertrained
from bench.core.result import Result
from bench.core.sweep import Arm
from bench.stats.intervals import CHANCE, estimate, is_above_chance
from bench.stats.metrics import majority_share

# A network has fitted its training set once it saves this share of the majority rule's errors.
FITTED = 0.75
# Too few test samples show nothing either way, so their interval must end below this.
HIGHEST_BOUND = CHANCE + LEAST_ERRORS_SAVED * (1 - CHANCE)
NOT_GENERALISED = "fitted its training set and did not generalise"


def did_not_generalise(arm: Arm) -> bool:
    """Whether every fit learned its training set, and no held-out score shows any skill."""
    if not arm.results or not all(map(_only_fitted, arm.results)) or undertrained(arm):
        return False
    balanced, auc = (estimate(arm.predictions, name) for name in ("balanced_accuracy", "auc"))
    if balanced is None or auc is None:
        return False
    # A model with a bad threshold still generalises if it ranks the samples well.
    return not (is_above_chance(balanced) or auc.low > CHANCE) and balanced.high < HIGHEST_BOUND


def training_accuracy(arm: Arm) -> float | None:
    """In the last epoch, averaged over the splits. None for a model that records no epochs."""
    last = [
        history[-1].get("train_accuracy") for history in arm.recorded("fit", "history") if history
    ]
    return sum(last) / len(last) if last and None not in last else None


def _only_fitted(result: Result) -> bool:
    """An earlier epoch may be the one that was tested, so the last must fail validation too."""
    history = result.details.get("fit", {}).get("history")
    if not history or (accuracy := history[-1].get("train_accuracy")) is None:
        return False
    if not 1 - accuracy <= (1 - FITTED) * (1 - majority_share(result.labels[result.seen["fit"]])):
        return False
    validated = history[-1].get("val_accuracy")
    if result.validation is None or validated is None:
        return True
    majority = majority_share(result.validation.labels)
    noise = math.sqrt(majority * (1 - majority) / len(result.validation.labels))
    return validated <= majority + LEAST_STANDARD_ERRORS * noise
