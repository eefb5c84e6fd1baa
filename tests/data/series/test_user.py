import nibabel
import numpy as np
import pandas as pd
import pytest
from nilearn.maskers import NiftiLabelsMasker

from bench.data.series.user import load_series
from bench.errors import InputError, Unavailable
from tests.data.fmri.made import AFFINE, noise, save
from tests.data.series.made import slow_series, write_study


@pytest.fixture
def series():
    return [slow_series(seed, frames=30 + 5 * seed) for seed in range(4)]


def assert_holds(dataset, series):
    assert len(dataset) == len(series)
    for found, values in zip(dataset.features, series, strict=True):
        np.testing.assert_array_equal(found, np.float32(values))


def test_the_format_changes_neither_values_nor_fingerprint(tmp_path, series):
    text, arrays = (
        load_series(**write_study(tmp_path / s[1:], series, s)) for s in (".csv", ".npy")
    )
    assert_holds(text, series)
    assert text.ids.tolist() == ["sub-01", "sub-02", "sub-03", "sub-04"]
    assert text.fingerprint == arrays.fingerprint
    assert not text.features[0].flags.writeable


def test_a_changed_file_is_read_again(tmp_path, series):
    before = load_series(**write_study(tmp_path / "s", series)).fingerprint
    series[2][0, 0] += 1
    after = load_series(**write_study(tmp_path / "s", series))
    assert_holds(after, series)
    assert after.fingerprint != before


def test_regions_without_signal_are_kept_and_counted(tmp_path, series):
    series[0][:, 2], series[3][:, 5] = 7, np.nan
    dataset = load_series(**write_study(tmp_path / "s", series))
    assert_holds(dataset, [np.nan_to_num(values) for values in series])
    (note,) = (note for note in dataset.notes if "without signal" in note)
    assert note.startswith("2 of 4 subjects") and note.endswith("sub-01 and sub-04.")


def test_named_columns_are_brought_into_one_order(tmp_path, series):
    frames = [pd.DataFrame(values, columns=list("abcdef")) for values in series]
    frames[1] = frames[1][list("fedcba")]
    assert_holds(load_series(**write_study(tmp_path / "s", frames)), series)


def with_gap(values):
    values[4, 1] = np.nan
    return values


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (with_gap, "has 1 missing or infinite value, the first in frame 5 of region 2"),
        (lambda values: values[:, :5], r"has 5 regions where most have 6 \(it lacks 5\)"),
        (lambda values: values.T, "has 35 regions where most have 6: it seems to be transposed"),
        (lambda values: values[:3], "is too short"),
        (lambda values: values * 0 + 0.5, "is constant in every region"),
        (lambda values: pd.DataFrame(values, columns=list("abcdef")), "names other regions"),
    ],
)
def test_a_bad_file_is_named_and_can_be_left_out(tmp_path, series, spoil, cause):
    series[1] = spoil(series[1])
    study = write_study(tmp_path / "s", series)
    with pytest.raises(InputError, match=f"1 of 4 scans cannot be used:\n  sub-02.csv {cause}"):
        load_series(**study)
    dataset = load_series(**study, exclude=["sub-02"])
    assert len(dataset) == 3 and "Left out on request (1): sub-02.csv." in dataset.notes


@pytest.mark.parametrize("lengths", [(40, 40, 40, 40), (30, 40, 50, 60)])
def test_transposed_files_need_the_option(tmp_path, lengths):
    series = [slow_series(seed, frames, regions=12) for seed, frames in enumerate(lengths)]
    assert_holds(load_series(**write_study(tmp_path / "upright", series)), series)
    study = write_study(tmp_path / "s", [values.T for values in series])
    with pytest.raises(InputError, match="frames_in=columns"):
        load_series(**study)
    assert_holds(load_series(**study, frames_in="columns"), series)


def test_correlation_matrices_are_not_taken_for_series(tmp_path):
    matrices = [np.corrcoef(slow_series(seed, regions=12).T) for seed in range(4)]
    with pytest.raises(InputError, match="symmetric matrix"):
        load_series(**write_study(tmp_path / "s", matrices))


def test_nobody_is_lost_or_counted_twice(tmp_path, series):
    study = write_study(tmp_path / "s", series)
    (study["path"] / "sub-01_desc-confounds_timeseries.tsv").write_text("a\tb\n1\t2\n")
    assert_holds(load_series(**study), series)
    np.save(study["path"] / "sub-01.npy", series[0])
    with pytest.raises(InputError, match="two versions of one scan"):
        load_series(**study)
    (study["path"] / "sub-03.csv").unlink()
    with pytest.raises(InputError, match=r"Rows without a scan \(1\): sub-03"):
        load_series(**study, pattern="*.csv")


def test_a_control_marks_missing_values_and_uses_no_other_row(tmp_path, series):
    study = write_study(
        tmp_path / "s", series, age=[10, None, -9999, 30], sex=["M", "f", None, "m"]
    )
    control = load_series(**study, inputs="age_sex")
    assert control.features.to_dict("list") == {
        "age": [10, 0, 0, 30],
        "age is missing": [0, 1, 1, 0],
        "sex=f": [0, 1, 0, 0],
        "sex=m": [1, 0, 0, 1],
        "sex is missing": [0, 0, 1, 0],
    }
    for inputs, column in (("motion", "mean_fd"), ("site", "site_id")):
        with pytest.raises(Unavailable, match=column):
            load_series(**study, inputs=inputs)


def test_shuffling_keeps_one_label_a_person(tmp_path):
    study = write_study(tmp_path / "s", [slow_series(seed) for seed in range(12)], ".npy")
    for person in range(1, 13):
        np.save(study["path"] / f"sub-{person:02d}_run-2.npy", slow_series(100 + person))
    real, shuffled = load_series(**study), load_series(**study, shuffled=True)
    assert (shuffled.labels != real.labels).any() and shuffled.labels.sum() == 12
    assert pd.Series(shuffled.labels).groupby(shuffled.groups).nunique().eq(1).all()


@pytest.fixture
def scans(tmp_path):
    """The atlas has other voxels, axes and directions than the scans, and lies among them."""
    study = write_study(tmp_path / "s", [None] * 2, suffix=None)
    for row in (1, 2):
        save(study["path"] / f"sub-0{row}.nii.gz", noise(row, (9, 10, 8, 10 + row)))
    labels = np.random.default_rng(0).choice([0, 3, 7, 2001], (14, 17, 16)).astype(np.int16)
    affine = np.array([[0, 2.3, 0, -15.2], [2.3, 0, 0, -16.1], [0, 0, 2.9, -13.3], [0, 0, 0, 1]])
    return study | {"atlas_path": save(study["path"] / "atlas.nii.gz", labels, affine)}


def test_scans_with_an_atlas_equal_nilearns_masker(scans):
    dataset = load_series(**scans)
    for id_, found in zip(dataset.ids, dataset.features, strict=True):
        masker = NiftiLabelsMasker(scans["atlas_path"], standardize=None)
        expected = masker.fit_transform(scans["path"] / f"{id_}.nii.gz")
        np.testing.assert_allclose(found, expected, atol=1e-4)
    atlas = nibabel.load(scans["atlas_path"])
    centre = np.argwhere(atlas.get_fdata() == 7).mean(axis=0)
    expected = nibabel.affines.apply_affine(atlas.affine, centre)
    np.testing.assert_allclose(dataset.regions[1], expected, atol=1e-3)


def test_nan_is_background_only_if_it_stays(scans):
    values = noise(1, (9, 10, 8, 12))
    values[:4] = np.nan
    save(scans["path"] / "sub-01.nii.gz", values)
    assert np.isfinite(load_series(**scans).features[0]).all()
    values[5, :, :, 6] = np.nan
    save(scans["path"] / "sub-01.nii.gz", values)
    with pytest.raises(InputError, match=r"sub-01\.nii\.gz has NaN in other voxels in frame 7"):
        load_series(**scans)


def test_scans_need_an_atlas_that_fits(scans):
    far = AFFINE.copy()
    far[0, 3] += 500
    save(scans["path"] / "sub-02.nii.gz", noise(), far)
    with pytest.raises(InputError, match=r"sub-02\.nii\.gz reaches only 0 of the atlas's 3"):
        load_series(**scans)
    with pytest.raises(InputError, match=r"set data\.atlas_path"):
        load_series(**scans | {"atlas_path": None})
    save(scans["atlas_path"], np.abs(noise(shape=(5, 5, 5))))
    with pytest.raises(InputError, match="whole numbers"):
        load_series(**scans)
