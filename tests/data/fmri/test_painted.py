import os
import shutil
import subprocess
import sys

import nibabel
import numpy as np
import pytest
from nilearn.image import resample_img

from bench.data.fmri.grid import MNI_3MM
from bench.data.fmri.painted import load_painted
from bench.errors import InputError
from tests.data.fmri.made import PHENOTYPES, by_nilearn

IDS = ["OHSU_0050142", "Caltech_0051464"]
FOLDER = "ABIDE_pcp/cpac/filt_noglobal"


@pytest.fixture
def downloaded(real_files, server, tmp_path):
    """A data_dir with two real subjects, filled from the loopback server, and its Dataset."""
    abide = real_files / "abide"
    header, *rows = (abide / PHENOTYPES).read_text().splitlines()
    rows = [row for row in rows if any(id_ in row for id_ in IDS)]
    server.files[f"/{PHENOTYPES}"] = "\n".join([header, *rows]).encode()
    server.files["/Resources/cc200_roi_atlas.nii.gz"] = (
        abide / "cc200_roi_atlas.nii.gz"
    ).read_bytes()
    for file in (abide / "originals").iterdir():
        server.files[f"/Outputs/cpac/filt_noglobal/rois_cc200/{file.name}"] = file.read_bytes()
    return tmp_path / "data", load_painted(tmp_path / "data", base_url=server.url)


def test_equals_painting_and_then_nilearn(downloaded):
    data_dir, data = downloaded
    assert (data.kind, data.ids.tolist()) == ("derived", IDS)
    assert "Kept, although a region has no signal (1 of 2): Caltech_0051464." in data.notes
    atlas = data_dir / "atlases" / "cc200_roi_atlas.nii.gz"
    regions = np.asarray(resample_img(atlas, MNI_3MM.affine, MNI_3MM.shape, "nearest").dataobj)
    for row, id_ in enumerate(IDS):
        series = np.loadtxt(data_dir / FOLDER / f"{id_}_rois_cc200.1D")[[10, 41]]
        painted = nibabel.Nifti1Image(np.vstack([[0, 0], series.T])[regions], MNI_3MM.affine)
        expected = by_nilearn(painted, MNI_3MM.cube(28), slice(2))
        np.testing.assert_allclose(data.features[row][[0, 31]], expected, atol=1e-4)


def test_the_fingerprint_follows_values_and_not_places_or_dates(downloaded, tmp_path, offline):
    data_dir, data = downloaded
    copy = shutil.copytree(data_dir, tmp_path / "copy")
    series = copy / FOLDER / f"{IDS[0]}_rois_cc200.1D"
    os.utime(series, (1, 1))
    assert load_painted(copy).fingerprint == data.fingerprint
    lines = series.read_text().splitlines()
    lines[20] = lines[21]
    series.write_text("\n".join(lines))
    assert load_painted(copy).fingerprint != data.fingerprint


def test_a_repeat_call_imports_nothing_slow(downloaded):
    script = (
        "import sys, bench.data.fmri.abide, bench.data.fmri.cohort, bench.data.fmri.nifti\n"
        "from bench.data.fmri.painted import load_painted\n"
        "load_painted(sys.argv[1], frames=16, base_url='')\n"
        "print({'nilearn', 'torch', 'nibabel', 'scipy', 'requests'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, downloaded[0]], text=True)
    assert output.strip() == "set()"


def test_bad_series_are_named_together(downloaded, offline):
    first, second = (downloaded[0] / FOLDER / f"{id_}_rois_cc200.1D" for id_ in IDS)
    first.write_text("\n".join(first.read_text().splitlines()[:40]))
    os.truncate(second, 150_000)
    with pytest.raises(InputError, match=f"(?s){first.name} is too short.*{second.name} is trunc"):
        load_painted(downloaded[0], side=4)


def test_a_damaged_atlas_is_named(downloaded, offline):
    os.truncate(downloaded[0] / "atlases" / "cc200_roi_atlas.nii.gz", 5000)
    with pytest.raises(InputError, match="is damaged"):
        load_painted(downloaded[0])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: [], "is empty"),
        (lambda lines: lines[1:], "does not list the atlas's 200 regions"),
        (lambda lines: [lines[0] + "\t#201", *lines[1:]], "does not list the atlas's 200 regions"),
        (lambda lines: [*lines, "\t".join(["nan"] + ["1"] * 199)], "1 missing or infinite value"),
        (lambda lines: [lines[0], *[lines[1]] * 80], "constant in every region"),
    ],
)
def test_a_bad_series_is_refused_with_its_cause(downloaded, offline, change, cause):
    file = downloaded[0] / FOLDER / f"{IDS[0]}_rois_cc200.1D"
    file.write_text("\n".join(change(file.read_text().splitlines())))
    with pytest.raises(InputError, match=cause):
        load_painted(downloaded[0], side=4)
