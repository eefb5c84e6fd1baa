"""The test parts of one arm taken together, and how much independent evidence they hold."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count

import numpy as np
from scipy.special import stdtrit

from bench.core.predictions import Predictions
from bench.stats.metrics import cells

TAIL = 0.025


def t_quantile(degrees: float) -> float:
    """Standard errors in half of a 95% interval."""
    return float(stdtrit(max(degrees, 1), 1 - TAIL))


class Pool:
    """Every test prediction is a row. A sample tested in several repeats has several rows.

    Attributes
    ----------
    sizes, n_train : the tested rows and the training samples of each split, shape (splits,).
    ids, labels : shape (rows,).
    cell : TP, FP, TN or FN, shape (rows,).
    counts : tp, fp, tn and fn of each split, shape (splits, 4).
    by_site : whether each split is a site that was left out. Scores are then means over sites.
    samples : the number of distinct samples.
    cluster : the index of each sample's cluster, shape (samples,). Without clusters, each
        sample is its own.
    sample_counts : `per_sample` of each of the four cells, shape (samples, 4).
    """

    def __init__(self, splits: tuple[Predictions, ...]) -> None:
        self.splits = splits
        self.sizes = np.array([len(split.ids) for split in splits])
        self.n_train = np.array([split.n_train for split in splits])
        self.ids = np.concatenate([split.ids for split in splits])
        self.labels = np.concatenate([split.labels for split in splits])
        self.by_site = len(splits) > 1 and splits[0].site is not None
        by_split = [cells(split) for split in splits]
        self.cell = np.concatenate(by_split)
        self.counts = np.array([np.bincount(part, minlength=4) for part in by_split])

        first_rows: dict[object, int] = {}
        first = np.fromiter(map(first_rows.setdefault, self.ids.tolist(), count()), np.intp)
        self._first_row, self._sample = np.unique(first, return_inverse=True)
        self.samples = len(first_rows)
        self.cluster = np.arange(self.samples)
        if clusters := [split.clusters for split in splits if split.clusters is not None]:
            names = np.concatenate(clusters)[self._first_row]
            self.cluster = np.unique(names, return_inverse=True)[1]
        self.clusters = int(self.cluster.max()) + 1
        self.sample_counts = np.array([self.per_sample(self.cell == c) for c in range(4)]).T

    @property
    def by_name(self) -> np.ndarray:
        """The clusters in the order of their names, so that a resample ignores that of the rows."""
        if self.splits[0].clusters is not None:
            return np.arange(self.clusters)
        return np.argsort(self.ids[self._first_row].astype(str))

    @property
    def repeats(self) -> float:
        """How often the average sample was tested."""
        return len(self.cell) / self.samples

    @property
    def effective_share(self) -> float:
        """What a distinct sample counts for in an exact bound.

        Over several splits, each of two samples helps to train the model that is tested on the
        other. For a model that follows noise, this doubles the variance of the mean score
        without showing in the spread between splits.
        """
        return 1.0 if len(self.splits) == 1 else 0.5

    def per_sample(self, values: np.ndarray) -> np.ndarray:
        """Sum (rows,) to (samples,), scaled so that testing a sample again adds no evidence."""
        return np.bincount(self._sample, values, self.samples) / self.repeats

    def per_cluster(self, values: np.ndarray) -> np.ndarray:
        """Sum (samples,) to (clusters,)."""
        return np.bincount(self.cluster, values)

    def design_effect(self, residuals: np.ndarray, trials: np.ndarray) -> float:
        """How many samples are worth one independent sample, after Korn and Graubard.

        Parameters
        ----------
        residuals : each sample's outcome less the mean outcome, shape (samples,).
        trials : how much each sample counts toward that mean, shape (samples,).
        """
        if self.clusters == self.samples:
            return 1.0
        sizes = self.per_cluster(trials)
        worst = float(sizes @ sizes / (trials @ trials))
        sums = self.per_cluster(residuals)
        # Few errors say little about whether errors come in clusters, so one imagined
        # error of the worst kind is added. With none observed, a cluster counts once.
        observed = (sums @ sums + worst) / (residuals @ residuals + 1)
        few_clusters = t_quantile(int(np.count_nonzero(sizes)) - 1) / t_quantile(trials.sum() - 1)
        return max(1.0, min(float(observed) * few_clusters**2, worst))

    def variance(self, influence: np.ndarray) -> float:
        """The variance of a score from each row's centred influence on it, shape (rows,)."""
        by_sample = self.per_sample(influence) * self.repeats
        independent = float(by_sample @ by_sample)
        if self.clusters in (1, self.samples):
            return independent
        sums = self.per_cluster(by_sample)
        return max(independent, float(sums @ sums) * self.clusters / (self.clusters - 1))

    def corrected_error(self, spread: float) -> float:
        """The standard error of a mean over overlapping splits whose scores have this spread.

        This is Nadeau and Bengio's, except that splits beyond one pass over the data do not
        shrink it. Splits that each score every sample make one pass between them.
        """
        n_test, n_train = self.sizes.mean(), max(self.n_train.mean(), 1)
        passes = min(len(self.splits), (n_train + n_test) / n_test)
        if self.samples == n_test:
            passes = 1
        return spread * float(np.sqrt(1 / passes + n_test / n_train))


def pool_of(splits: Sequence[Predictions]) -> Pool:
    """The pool of these very splits, built once however many metrics are asked of it."""
    return _cached_pool(tuple(splits))


_cached_pool = lru_cache(maxsize=256)(Pool)
