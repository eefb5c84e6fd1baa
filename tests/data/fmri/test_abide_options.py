"""ABIDE without its quality filter, labelled by site, and cut to the networks' frames."""

import numpy as np
import pandas as pd
import pytest

from bench.core.protocol import Protocol
from bench.data.fmri.atlas import read_atlas
from bench.data.fmri.painted import load_painted, regions_to_voxels
from bench.data.fmri.pcp import Archive
from bench.data.series.abide import load_abide_series
from bench.errors import InputError
from bench.evaluate.splits import make_splits


@pytest.fixture(scope="module")
def data_dir(real_data_dir, tmp_path_factory):
    """The real files, with caches that no other test shares."""
    folder = tmp_path_factory.mktemp("abide")
    for name in ("ABIDE_pcp", "atlases"):
        (folder / name).symlink_to(real_data_dir.resolve() / name)
    return folder


@pytest.fixture(scope="module")
def volumes(data_dir):
    return load_painted(data_dir, side=3)


def test_a_fifth_of_the_unfiltered_cohort_is_101_and_106(data_dir, volumes, offline):
    everyone = load_painted(data_dir, side=3, quality_checked=False)
    series = load_abide_series(data_dir, frames=32, quality_checked=False)
    table = pd.read_csv(Archive(data_dir).phenotypes().path).query("FILE_ID != 'no_filename'")
    assert everyone.ids.tolist() == series.ids.tolist() == table["FILE_ID"].tolist()
    assert np.bincount(everyone.labels).tolist() == [530, 505]
    theirs = Protocol("p", test_share=0.2, strata=("label",), keep_groups=False)
    assert np.bincount(everyone.labels[make_splits(everyone, theirs, 0)[0].test]).tolist() == [
        106,
        101,
    ]
    for protocol in (theirs, Protocol("sound", test_share=0.2)):
        (ours,), (linear,) = (make_splits(data, protocol, 0) for data in (everyone, series))
        np.testing.assert_array_equal(ours.test, linear.test)
    # One cohort's cache does not evict the other's.
    assert len(volumes) == 871 and len(list(data_dir.glob("prepared/abide_painted*/*.npy"))) == 2


def test_the_site_control_is_balanced_and_has_the_same_volumes(data_dir, volumes, offline):
    control = load_painted(data_dir, side=3, site_label="NYU")
    assert np.bincount(control.labels).tolist() == [172, 172]
    assert control.labels.tolist() == [id_.startswith("NYU_") for id_ in control.ids]
    assert (control.role, control.sites) == ("control", None)
    assert control.fingerprint != volumes.fingerprint
    rows = np.isin(volumes.ids, control.ids)
    np.testing.assert_array_equal(control.features, volumes.features[rows])
    assert load_painted(data_dir, side=3, site_label="NYU").ids.tolist() == control.ids.tolist()


def test_cut_series_are_frames_11_to_42_of_the_files(data_dir, offline):
    series = load_abide_series(data_dir, frames=32, quality_checked=False)
    whole = np.loadtxt(Archive(data_dir).series(series.ids[5], "cc200").path)
    np.testing.assert_allclose(series.features[5], whole[10:42], rtol=1e-6)
    shorter = load_abide_series(data_dir, frames=16, quality_checked=False)
    assert shorter.fingerprint != series.fingerprint


def test_bad_options_are_named(data_dir, volumes, offline):
    with pytest.raises(InputError, match=r"site_label=nyu needs .* sites are CALTECH"):
        load_painted(data_dir, side=3, site_label="nyu")
    with pytest.raises(InputError, match="quality_checked must be true or false, not 'no'"):
        load_painted(data_dir, side=3, quality_checked="no")
    with pytest.raises(InputError, match="frames must be a whole number from 3 to 48"):
        load_abide_series(data_dir, frames=2, quality_checked=False)


@pytest.mark.parametrize(("side", "worst"), [(14, 35), (28, 4)])
def test_every_region_can_be_recovered_from_the_grid(data_dir, side, worst):
    weights = regions_to_voxels(read_atlas(Archive(data_dir).atlas("cc200").path), side)
    assert np.linalg.matrix_rank(weights) == 200 and np.linalg.cond(weights) < worst


def test_a_grid_of_8_loses_regions(data_dir):
    weights = regions_to_voxels(read_atlas(Archive(data_dir).atlas("cc200").path), 8)
    assert np.linalg.matrix_rank(weights) < 200 and not weights.any(axis=0).all()
