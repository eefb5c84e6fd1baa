"""Generated region series with a known effect, for the demo and for testing models."""

from functools import lru_cache

import numpy as np

from bench.core.dataset import Dataset
from bench.data.fmri.cohort import generate_people, generated_note
from bench.data.fmri.subjects import Subjects
from bench.data.series.dataset import Use, series_dataset
from bench.data.series.pack import Cohort, Packed, pack
from bench.options import check_number, check_seed, check_whole

NETWORKS = 4
FRAMES = (60, 140)  # the range from which each site's length is drawn
SUBJECT_SPREAD, SITE_SPREAD = 0.25, 0.15  # of a region's loading on each network
PERSISTENCE = 0.5  # of a frame in the next
BRAIN_CENTRE, BRAIN_RADII = (0, -18, 18), (58, 76, 48)  # in MNI millimetres
WITHOUT_SIGNAL = 25  # One subject in so many has a constant region.


def generate_series(
    subjects: int = 120,
    sites: int = 4,
    regions: int = 40,
    effect: float = 0.35,
    seed: int = 0,
    inputs: str = "series",
    shuffled: bool = False,
    shuffle_seed: int = 0,
    demonstration: bool = False,
) -> Dataset:
    """Regions that follow four networks, with series of shape (frames, regions).

    Parameters
    ----------
    effect : in the positive class, the first network's regions also follow the second, with this
        weight against 1 for their own. At 0, nothing depends on the label.
    sites : each has its own length, gain and bias in connectivity, and both classes evenly.
    inputs, shuffled, shuffle_seed, demonstration : the fields of `Use`.
    """
    use = Use(inputs, shuffled, shuffle_seed, demonstration)
    check_whole("sites", sites, 1, 100)
    check_whole(f"subjects, with {sites} sites,", subjects, 2 * sites, 5000)
    check_whole("regions", regions, 2 * NETWORKS, 400)
    check_seed("seed", seed)
    check_number("effect", effect, 0, 10)
    people, packed = _generate(subjects, sites, regions, effect, seed)
    planted = (
        f"In the positive class, regions 1 to {-(-regions // NETWORKS)} also follow the network "
        f"of the regions after them, with a weight of {effect:g}."
        if effect
        else "No effect was planted: nothing depends on the label."
    )
    notes = [generated_note(seed), planted]
    return series_dataset("series_cohort", "generated", people, packed, notes, use)


@lru_cache(maxsize=1)  # A sweep asks for the same cohort once for each control.
def _generate(
    count: int, sites: int, regions: int, effect: float, seed: int
) -> tuple[Subjects, Packed]:
    for_labels, for_covariates, rng = np.random.default_rng(seed).spawn(3)
    people, site_of = generate_people(count, sites, for_labels, for_covariates)
    network = np.arange(regions) * NETWORKS // regions
    usual = np.eye(NETWORKS)[network]
    planted = np.outer(network == 0, np.arange(NETWORKS) == 1)
    biases = rng.normal(0, SITE_SPREAD, (sites, *usual.shape))
    lengths, gains = rng.integers(*FRAMES, sites), rng.uniform(10, 40, sites)

    series = []
    for row, (label, site) in enumerate(zip(people.labels, site_of, strict=True)):
        loadings = usual + biases[site] + rng.normal(0, SUBJECT_SPREAD, usual.shape)
        loadings += effect * label * planted
        sources = rng.standard_normal((lengths[site], NETWORKS + regions))
        for frame in range(1, len(sources)):
            sources[frame] += PERSISTENCE * sources[frame - 1]
        values = gains[site] * (sources[:, :NETWORKS] @ loadings.T + sources[:, NETWORKS:])
        if row % WITHOUT_SIGNAL == 0:
            values[:, -1] = 0
        series.append(values)

    directions = rng.standard_normal((NETWORKS, 3))[network] + rng.normal(0, 0.6, (regions, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return people, pack(Cohort(series, BRAIN_CENTRE + directions * BRAIN_RADII))
