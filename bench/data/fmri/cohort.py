"""A generated cohort with a known effect, for the demo and for testing models."""

from functools import lru_cache

import numpy as np
import pandas as pd

from bench.core.dataset import Dataset
from bench.data.cache import digest
from bench.data.fmri.cache import Prepared
from bench.data.fmri.grid import MNI_3MM, Resampler
from bench.data.fmri.subjects import Subjects, volume_dataset
from bench.data.fmri.window import KEPT, check_shape
from bench.options import check_number, check_seed, check_whole

# Places and widths are in units in which the field of view runs from -1 to 1.
PLANTED_CENTRE, PLANTED_WIDTH = (0.3, -0.25, 0.15), 0.3
NETWORKS, NETWORK_WIDTH = 6, 0.25
PLANTED_PERIODS = (4.0, 7.0)  # in frames, so that the shortest window holds a whole cycle
NETWORK_PERIODS = (6.0, 24.0)
LARGEST = 2 * 10**9  # bytes, because the cohort is held in memory


def generate_cohort(
    subjects: int = 100,
    side: int = 12,
    frames: int = 32,
    effect: float = 6.0,
    seed: int = 0,
    sites: int = 4,
) -> Dataset:
    """Brains of noise and oscillating regions, with features (subjects, frames, side, side, side).

    Parameters
    ----------
    effect : one region oscillates with an amplitude of 1 in controls and 1 + `effect` in the
        positive class. At 0, nothing depends on the label.
    sites : each has its own gain, noise level and static pattern, and both classes evenly.
    """
    check_shape(frames, side)
    check_whole("sites", sites, 1, 100)
    check_seed("seed", seed)
    most = LARGEST // (4 * KEPT * side**3)
    check_whole(f"subjects, with {sites} sites and side {side},", subjects, 2 * sites, most)
    check_number("effect", effect, 0, 1000)
    people, prepared = _generate(subjects, side, effect, seed, sites)
    planted = (
        f"One region oscillates with {1 + effect:g} times the amplitude in the positive class."
        if effect
        else "No effect was planted: nothing depends on the label."
    )
    notes = [generated_note(seed), planted]
    return volume_dataset("cohort", "generated", people, prepared, frames, notes)


@lru_cache(maxsize=1)  # A sweep asks for the same cohort once for each window.
def _generate(
    count: int, side: int, effect: float, seed: int, sites: int
) -> tuple[Subjects, Prepared]:
    for_labels, for_covariates, for_scans = np.random.default_rng(seed).spawn(3)
    people, site_of = generate_people(count, sites, for_labels, for_covariates)
    volumes = _scan(1 + effect * people.labels, site_of, side, for_scans)
    volumes.flags.writeable = False
    return people, Prepared(volumes, [digest(row) for row in volumes], [""] * count)


def generate_people(
    count: int, sites: int, for_labels: np.random.Generator, for_covariates: np.random.Generator
) -> tuple[Subjects, np.ndarray]:
    """People with both classes evenly in each site, and the number of each one's site."""
    site_of = np.arange(count) * sites // count
    labels = np.arange(count) % 2
    for site in range(sites):
        labels[site_of == site] = for_labels.permutation(labels[site_of == site])
    people = Subjects(
        ids=np.array([f"generated-{row + 1:04d}" for row in range(count)]),
        labels=labels,
        sites=np.array([f"site-{site + 1}" for site in site_of]),
        covariates=pd.DataFrame(
            {
                "age": for_covariates.uniform(7, 35, count).round(1),
                "sex": for_covariates.choice(["male", "female"], count, p=[0.8, 0.2]),
                "mean_framewise_displacement": for_covariates.lognormal(-2.5, 0.6, count),
            }
        ),
    )
    return people, site_of


def generated_note(seed: int) -> str:
    return f"Generated from seed {seed}: no one was scanned, and no score says anything of autism."


def _scan(
    amplitudes: np.ndarray, site_of: np.ndarray, side: int, rng: np.random.Generator
) -> np.ndarray:
    """Make each subject's frames on a finer grid, and resample them as a real scan's are."""
    fine = side + 2
    resample = Resampler(MNI_3MM.cube(fine), MNI_3MM.cube(side))
    axis = (2 * np.arange(fine) + 1) / fine - 1
    places = np.stack(np.meshgrid(axis, axis, axis, indexing="ij")[::-1], axis=-1).reshape(-1, 3)
    brain = (np.linalg.norm(places, axis=1) < 0.95).astype(np.float32)

    def blobs(centres: np.ndarray, width: float) -> np.ndarray:
        distances = np.linalg.norm(places - centres[:, None], axis=-1)
        return np.exp(-0.5 * (distances / width) ** 2)

    def waves(count: int, periods: tuple[float, float]) -> np.ndarray:
        cycles = np.arange(KEPT)[:, None] / rng.uniform(*periods, count) + rng.random(count)
        return np.sin(2 * np.pi * cycles)

    sites = site_of.max() + 1
    gains, noise_levels = rng.uniform(10, 40, sites), rng.uniform(0.8, 1.2, sites)
    patterns = blobs(rng.uniform(-0.5, 0.5, (sites, 3)), 0.4)
    networks = blobs(rng.uniform(-0.6, 0.6, (NETWORKS, 3)), NETWORK_WIDTH)
    planted = blobs(np.array([PLANTED_CENTRE]), PLANTED_WIDTH)

    volumes = np.empty((len(site_of), KEPT, side, side, side), np.float32)
    for row, (amplitude, site) in enumerate(zip(amplitudes, site_of, strict=True)):
        courses = np.hstack(
            [
                amplitude * waves(1, PLANTED_PERIODS),
                waves(NETWORKS, NETWORK_PERIODS),
                np.ones((KEPT, 1)),
            ]
        )
        maps = np.vstack([planted, networks, patterns[site]])
        scan = rng.random((KEPT, fine**3), np.float32) - 0.5
        scan *= float(noise_levels[site] * np.sqrt(12))  # uniform, with the site's deviation
        scan += courses.astype(np.float32) @ maps.astype(np.float32)
        scan *= float(gains[site]) * brain
        volumes[row] = resample(scan.reshape(KEPT, fine, fine, fine))
    return volumes
