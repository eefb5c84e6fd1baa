"""A metric's value over several splits, and how much it moves from split to split."""

import numpy as np

from bench.stats.auc import areas
from bench.stats.metrics import METRICS
from bench.stats.pool import Pool


def score(pool: Pool, metric: str) -> tuple[float, np.ndarray]:
    """The value on all splits, and without each in turn, shape (splits,). NaN where undefined.

    Count metrics come from the summed counts, so a split in which one is undefined, such as
    precision without a positive answer, needs no value of its own. But sites that were left out
    are scored one by one, and all that have a value count equally.
    """
    kept = np.vstack([np.ones(len(pool.splits)), 1 - np.eye(len(pool.splits))])
    from_counts = METRICS[metric].from_counts
    if from_counts and not pool.by_site:
        values = from_counts(*(kept @ pool.counts).T)
    else:
        own, weights = _own_scores(pool, metric)
        with np.errstate(invalid="ignore"):
            values = kept @ (own * weights) / (kept @ weights)
    return float(values[0]), values[1:]


def splits_used(pool: Pool, metric: str) -> int:
    """How many splits the score rests on."""
    if METRICS[metric].from_counts and not pool.by_site:
        return len(pool.splits)
    return int(np.count_nonzero(_own_scores(pool, metric)[1]))


def degrees(pool: Pool, metric: str) -> int:
    """The degrees of freedom of the spread between splits."""
    return (splits_used(pool, metric) if pool.by_site else len(pool.splits)) - 1


def effective_share(pool: Pool, metric: str) -> float:
    """What a distinct sample counts for in an exact bound on this metric.

    A mean over sites is worth few samples where a site is tiny, and the spread between sites
    hides that whenever the tiny ones happen to be all right.
    """
    if not pool.by_site:
        return pool.effective_share
    sizes = pool.sizes[_own_scores(pool, metric)[1] > 0]
    return min(pool.effective_share, pooled_equivalent(sizes) / float(sizes.sum()))


def pooled_equivalent(sizes: np.ndarray) -> float:
    """How many pooled samples give a score that varies as a mean over sites of these sizes does."""
    return float(len(sizes) ** 2 / np.sum(1 / sizes))


def _own_scores(pool: Pool, metric: str) -> tuple[np.ndarray, np.ndarray]:
    """Each split's value and weight, both 0 where it has none, and each of shape (splits,)."""
    if from_counts := METRICS[metric].from_counts:
        values = from_counts(*pool.counts.T)
        return np.nan_to_num(values), np.isfinite(values)
    return areas(pool).values, areas(pool).weights


def spread(left_out: np.ndarray) -> float:
    """The standard deviation between splits, by the jackknife, from `score`'s second result.

    For accuracy on splits of one size, this is that of the splits' own accuracies.
    """
    defined = left_out[~np.isnan(left_out)]
    return float((len(left_out) - 1) * defined.std(ddof=1)) if len(defined) > 1 else 0.0
