"""The score at each site that was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from bench.core.predictions import Predictions
from bench.stats.intervals import Estimate, estimate
from bench.stats.metrics import majority_rate


@dataclass(frozen=True)
class SiteScore:
    """`estimate` is None where the metric is undefined, such as AUC at a site of one class."""

    site: str
    n: int
    majority: float
    estimate: Estimate | None


def by_site(splits: Sequence[Predictions], metric: str = "accuracy") -> list[SiteScore]:
    """A score for each left-out site, or none if the samples were split in another way.

    `estimate` of the same splits gives the mean of these scores, with its interval.
    """
    return [
        SiteScore(split.site, len(split.ids), majority_rate([split]), estimate([split], metric))
        for split in splits
        if split.site is not None
    ]
