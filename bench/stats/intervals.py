"""95% intervals for a score, and for the score of another study."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bench.core.predictions import Predictions
from bench.stats.auc import auc_bounds
from bench.stats.metrics import METRICS
from bench.stats.pool import Pool, pool_of, t_quantile
from bench.stats.proportions import SHARES, count_bounds
from bench.stats.scores import degrees, effective_share, score, splits_used, spread

# The balanced accuracy of any answers that ignore the sample, whatever the sizes of the classes.
CHANCE = 0.5


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, and the words for how that was computed."""

    value: float
    low: float
    high: float
    method: str


def estimate(splits: Sequence[Predictions], metric: str) -> Estimate | None:
    """A score with its interval, or None if the metric is undefined on these predictions.

    On one split the interval is for the fitted model. On several it is for the expected score
    of a model trained on that many samples. Where sites were left out in turn, it is for the
    mean score at new sites.

    Parameters
    ----------
    metric : a key of `METRICS`.
    """
    return _estimate(pool_of(splits), metric) if splits else None


@lru_cache(maxsize=256)
def _estimate(pool: Pool, metric: str) -> Estimate | None:
    value, left_out = score(pool, metric)
    if np.isnan(value):
        return None
    low, high = _sampling_bounds(pool, metric, value, effective_share(pool, metric))
    if len(pool.splits) > 1:
        half_width = t_quantile(degrees(pool, metric)) * pool.corrected_error(spread(left_out))
        low, high = min(low, value - half_width), max(high, value + half_width)
    return _within_range(metric, value, low, high, _method(pool, metric))


def accuracy_estimate(splits: Sequence[Predictions]) -> Estimate:
    """`estimate` of accuracy, which is defined as soon as there is a prediction."""
    found = estimate(splits, "accuracy")
    if found is None:
        raise ValueError("accuracy needs at least one prediction")
    return found


def is_above_chance(balanced_accuracy: Estimate | None) -> bool:
    return balanced_accuracy is not None and balanced_accuracy.low > CHANCE


def prediction_interval(splits: Sequence[Predictions], metric: str, n_test: int) -> Estimate | None:
    """Where the score of another study with `n_test` test samples falls 95% of the time.

    It adds that study's noise to the uncertainty of our own estimate. One split cannot show how
    much a score moves when the model is trained again, so its interval leaves that out.
    """
    if n_test < 1:
        raise ValueError(f"a study needs at least one test sample, not {n_test}")
    ours = estimate(splits, metric)
    if ours is None:
        return None
    pool = pool_of(splits)
    # A study that tests more samples than one of our splits is taken to be split as ours is.
    independent = max(n_test * pool.effective_share, min(n_test, pool.sizes.max()))
    bounds = _sampling_bounds(pool, metric, ours.value, independent / pool.samples)
    between_splits = spread(score(pool, metric)[1]) * np.sqrt(pool.sizes.mean() / n_test)
    # The longer arm serves both sides: a small study often scores 100% where the truth is 98%.
    theirs = max(*abs(bounds - ours.value), t_quantile(np.inf) * between_splits)
    low = ours.value - np.hypot(ours.value - ours.low, theirs)
    high = ours.value + np.hypot(ours.high - ours.value, theirs)
    method = f"prediction interval for {n_test:,} test samples"
    return _within_range(metric, ours.value, low, high, method)


def _sampling_bounds(pool: Pool, metric: str, value: float, size: float) -> np.ndarray:
    return auc_bounds(pool, value, size) if metric == "auc" else count_bounds(pool, metric, size)


def _within_range(metric: str, value: float, low: float, high: float, method: str) -> Estimate:
    return Estimate(value, max(float(low), METRICS[metric].lowest), min(float(high), 1.0), method)


def _method(pool: Pool, metric: str) -> str:
    used, parts = splits_used(pool, metric), "sites" if pool.by_site else "splits"
    if metric == "auc":
        method = "DeLong on the logit scale"
    elif metric in SHARES:
        method = "Clopper-Pearson"
    else:
        method = "combined Clopper-Pearson"
    if len(pool.splits) > 1:
        some = f"{used} of " if used < len(pool.splits) else ""
        method = f"corrected t over {some}{len(pool.splits)} {parts}, no narrower than {method}"
    return method + (", allowing for clusters" if pool.clusters < pool.samples else "")
