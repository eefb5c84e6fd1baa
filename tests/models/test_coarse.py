import numpy as np
from scipy.stats import zscore

from bench.core.rows import RowView
from bench.models.coarse import CoarseTable

RANDOM = np.random.default_rng(0)


def test_images_become_block_means_scaled_by_the_training_rows():
    images = RANDOM.integers(0, 256, (9, 4, 6, 3), np.uint8)
    means = images.reshape(9, 2, 2, 2, 3, 3).mean(axis=(2, 4)).reshape(9, -1)
    table = CoarseTable(side=2).fit(RowView(images)[:6]).transform(RowView(images)[6:])
    np.testing.assert_allclose(table, (means[6:] - means[:6].mean(0)) / means[:6].std(0))


def test_scans_smaller_than_the_grid_keep_each_voxels_mean_and_deviation():
    scans = RANDOM.normal(size=(5, 7, 2, 3, 2))
    expected = np.stack([scans.mean(axis=1), scans.std(axis=1)], axis=-1).reshape(5, -1)
    np.testing.assert_allclose(CoarseTable().fit_transform(scans), zscore(expected))
