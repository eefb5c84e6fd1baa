"""The mean cosine between a classifier's two probabilities and the one-hot label."""

from collections.abc import Sequence

import numpy as np

from bench.core.predictions import Predictions
from bench.stats.intervals import Estimate
from bench.stats.pool import pool_of, t_quantile
from bench.stats.proportions import clopper_pearson


def cosine_similarity(splits: Sequence[Predictions]) -> Estimate | None:
    """The mean with a 95% interval for the fitted models, or None without probabilities.

    Cosines pile up at 1, where a t interval alone would miss the rare confident error. So it is
    widened by the share of samples at 0 or 1 that a test of this size could fail to meet.
    """
    scores = np.concatenate([split.scores for split in splits])
    if not ((scores >= 0) & (scores <= 1)).all():
        return None
    pool = pool_of(splits)
    cosines = np.where(pool.labels == 1, scores, 1 - scores) / np.hypot(scores, 1 - scores)
    mean = float(cosines.mean())
    error = np.sqrt(pool.variance((cosines - mean) / len(cosines)))
    half_width = t_quantile(pool.clusters - 1) * float(error)
    unseen = 1 - float(clopper_pearson(pool.clusters, 0)[0])
    low = mean - np.hypot(half_width, unseen * mean)
    high = mean + np.hypot(half_width, unseen * (1 - mean))
    return Estimate(mean, max(float(low), 0.0), min(float(high), 1.0), "t, widened for rare errors")
