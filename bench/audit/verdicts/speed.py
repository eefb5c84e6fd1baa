"""How many times as long one arm takes as another."""

import numpy as np
from scipy.special import stdtr

from bench.audit.verdicts.details import model_seconds
from bench.core.sweep import Arm
from bench.stats.compare import Difference, NotPaired, same_splits
from bench.stats.pool import t_quantile

# Arms are timed at different moments, so the machine's load alone can give a steady ratio.
LEAST_RATIO = 2
# Of the splits at each end. A process's first fit may include starting Java.
_TRIMMED = 0.2
_SHORTEST_SECONDS = 1e-6


def time_ratio(subject: Arm, rival: Arm) -> Difference:
    """The subject's time over the rival's, by Tukey and McLaughlin's trimmed t on log ratios.

    p is below 0.05 exactly when the whole interval is beyond `LEAST_RATIO`, either way.
    """
    ours, theirs = model_seconds(subject), model_seconds(rival)
    if ours is None or theirs is None:
        raise NotPaired("no times were recorded")
    if not same_splits(subject.predictions, rival.predictions) or len(ours) < 2:
        raise NotPaired("times can be compared only over two or more shared splits")
    logs = np.sort(np.log(ours.clip(_SHORTEST_SECONDS) / theirs.clip(_SHORTEST_SECONDS)))
    cut = int(_TRIMMED * len(logs))
    kept = logs[cut : len(logs) - cut]
    mean, degrees = float(kept.mean()), len(kept) - 1
    error = float(logs.clip(kept[0], kept[-1]).std(ddof=1) * np.sqrt(len(logs)) / len(kept))
    beyond = abs(mean) - np.log(LEAST_RATIO)
    p = min(1.0, 2 * float(stdtr(degrees, -beyond / error))) if error else float(beyond <= 0)
    half_width = t_quantile(degrees) * error
    value, low, high = np.exp([mean, mean - half_width, mean + half_width]).tolist()
    return Difference(value, low, high, p, "trimmed t on log ratios of times to fit and predict")
