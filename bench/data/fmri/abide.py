"""ABIDE I's preprocessed scans, of which only the needed frames are downloaded."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench.core.dataset import Dataset
from bench.data.cache import prepared_folder
from bench.data.fmri.cache import Reader, prepare
from bench.data.fmri.grid import MNI_3MM
from bench.data.fmri.pcp import BASE_URL, CREDIT, Archive, Source
from bench.data.fmri.phenotypes import cache_name, select_subjects
from bench.data.fmri.site_label import labelled_by_site
from bench.data.fmri.subjects import volume_dataset
from bench.data.fmri.window import NEEDED, START_SUFFIX, check_shape
from bench.paths import user_path

MEAN_FRAMES = 193  # over the 871 subjects; used only to state the download's size


def load_abide(
    data_dir: str | Path,
    frames: int = 32,
    side: int = 28,
    exclude: Sequence[object] = (),
    base_url: str = BASE_URL,
    quality_checked: bool = True,
    site_label: str | None = None,
) -> Dataset:
    """ABIDE I's func_preproc volumes, with features of shape (n, frames, side, side, side).

    n is 871, or 1,035 without `quality_checked`. `site_label` makes a control of them: the label
    then says whether a subject was scanned at that site.
    """
    check_shape(frames, side)
    archive = Archive(user_path(data_dir), base_url)
    subjects = select_subjects(archive, exclude, quality_checked)
    scans = [_whole_or_start(archive.scan(id_)) for id_ in subjects.ids]
    _download_starts([scan for scan in scans if not scan.path.exists()])
    folder = prepared_folder(data_dir) / cache_name(f"abide-{side}", quality_checked)
    prepared = prepare(folder, [scan.path for scan in scans], side, partial(_reader, side))
    dataset = volume_dataset("abide", "real", subjects, prepared, frames, [CREDIT])
    return labelled_by_site(dataset, site_label)


def _whole_or_start(scan: Source) -> Source:
    """A file's start has a name of its own, so that nilearn never takes it for the whole."""
    if scan.path.exists():
        return scan
    return Source(scan.url, scan.path.with_name(scan.path.name + START_SUFFIX))


def _download_starts(scans: list[Source]) -> None:
    if scans:
        from bench.data.download import Start, download
        from bench.data.fmri.stream import FrameCounter

        start = Start(FrameCounter, share=NEEDED / MEAN_FRAMES)
        download({scan.url: scan.path for scan in scans}, "ABIDE's scans", start)


def _reader(side: int) -> Reader:
    from bench.data.fmri.scans import read_scan

    return partial(read_scan, common=MNI_3MM, side=side)
