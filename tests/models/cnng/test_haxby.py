"""CNNG on real voxels: one subject of Haxby et al. 2001, looking at pictures or resting."""

import nibabel
import numpy as np
import pandas as pd
from scipy.signal import detrend
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression

from bench.models import CNNGClassifier

WINDOW = 4  # frames
TEST_RUNS = (9, 10, 11, 12)


def windows(folder):
    """Windows that share no frame and lie within one block, with their labels and runs."""
    frames = pd.read_csv(folder / "frames.tsv", sep="\t")
    found = []
    for run, stimuli in frames.groupby("run")["stimulus"]:
        scan = nibabel.load(folder / f"run{run:02}_bold.nii.gz").get_fdata()
        # Each run is cleaned from its own values alone, so nothing passes between runs.
        scan = detrend(np.moveaxis(scan, -1, 0), axis=0)
        scan /= scan.std()
        shown = (stimuli != "rest").to_numpy()
        for block in np.split(np.arange(len(shown)), np.flatnonzero(np.diff(shown)) + 1):
            starts = range(block[0], block[-1] + 2 - WINDOW, WINDOW)
            found += [(scan[start : start + WINDOW], shown[start], run) for start in starts]
    return map(np.array, zip(*found, strict=True))


def accuracies(folder, **options):
    """Of CNNG and of logistic regression on the held-out runs, and those runs' labels."""
    scans, labels, runs = windows(folder)
    test = np.isin(runs, TEST_RUNS)
    network = CNNGClassifier(epochs=15, learning_rate=3e-4, **options)
    network.fit(scans[~test], labels[~test])
    means = scans.mean(axis=1).reshape(len(scans), -1)
    linear = LogisticRegression(max_iter=1000).fit(means[~test], labels[~test])
    ours = network.score(scans[test], labels[test])
    return ours, linear.score(means[test], labels[test]), labels[test]


def test_cnng_tells_stimulus_from_rest_in_runs_that_it_never_saw(real_files):
    ours, linear, labels = accuracies(real_files / "haxby", random_state=0)
    assert (len(labels), labels.mean()) == (100, 0.64)
    assert linear > 0.9
    assert binomtest(round(100 * ours), 100, 0.64, alternative="greater").pvalue < 0.001
    assert ours > linear - 0.15
