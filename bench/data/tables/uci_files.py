"""The three UCI screening files: fetched if absent, and verified whenever they are read."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from bench.data.tables.columns import case_variants
from bench.data.tables.declared import plain
from bench.data.tables.limits import check_size
from bench.data.tables.names import as_written
from bench.data.tables.read import read_table
from bench.errors import InputError
from bench.files import atomic

BASE_URL = "https://archive.ics.uci.edu/static/public/"


@dataclass(frozen=True)
class UciFile:
    age_group: str
    name: str
    archive: str
    rows: int
    digest: str


CHILD = UciFile(
    "child",
    "Autism-Child-Data.arff",
    "419/autistic+spectrum+disorder+screening+data+for+children.zip",
    292,
    "2a08a29dfd73b594ca4fe9e30b98d4055ebd0f1377b5792792115ad947a2297b",
)
ADOLESCENT = UciFile(
    "adolescent",
    "Autism-Adolescent-Data.arff",
    "420/autistic+spectrum+disorder+screening+data+for+adolescent.zip",
    104,
    "bbc2d19c57e23cadc05c71cf43898a6cb2bf2a9b2d20d6ef8242431248ad18eb",
)
ADULT = UciFile(
    "adult",
    "Autism-Adult-Data.arff",
    "426/autism+screening+adult.zip",
    704,
    "7191236e1f09405e7b6dd1b73319a766875d9556d877a6ed037fd03c69ecb29f",
)


def content_digest(frame: pd.DataFrame) -> str:
    """A hash of names and values. Copies of the files differ in line ends, so bytes will not do."""
    cells = {
        name: [
            None if pd.isna(value) else as_written(value).casefold() for value in column.tolist()
        ]
        for name, column in frame.items()
    }
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def read_verified(file: UciFile, folder: Path) -> pd.DataFrame:
    path = folder / file.name
    frame = plain(read_table(path)).apply(_as_meant)
    if content_digest(frame) != file.digest:
        how = "other values" if len(frame) == file.rows else f"{len(frame)} rows, not {file.rows}"
        raise InputError(
            f"{path} is not the published file: it has {how}. Move it away to have it "
            "downloaded, or use data=table for a version of your own."
        )
    return frame


def _as_meant(column: pd.Series) -> pd.Series:
    """The files declare 'Middle Eastern ', and both Others and others, which are slips."""
    if column.dtype.kind in "if":
        return column if column.hasnans else column.astype(int)
    column = column.str.strip()
    return column.replace(case_variants(column))


def fetch_missing(files: Sequence[UciFile], folder: Path, base_url: str) -> None:
    """Download and unpack the files that `folder` lacks. Only verified ones are kept."""
    missing = [file for file in files if not (folder / file.name).exists()]
    if not missing:
        return
    from bench.data.download import download
    from bench.data.folders import writing_to

    urls = {file: f"{base_url.rstrip('/')}/{file.archive}" for file in missing}
    archives = {file: folder / Path(file.archive).name for file in missing}
    download({urls[file]: archives[file] for file in missing}, "the UCI autism screening data")
    with writing_to(folder), TemporaryDirectory() as scratch:
        for file in missing:
            try:
                content = _arff_in(archives[file])
                Path(scratch, file.name).write_bytes(content)
                read_verified(file, Path(scratch))
            except (InputError, zipfile.BadZipFile, zlib.error) as error:
                archives[file].unlink()
                raise InputError(
                    f"The archive from {urls[file]} does not hold the published {file.name}, and "
                    f"was deleted. Try again later, or put that file in {folder} yourself."
                ) from error
            with atomic(folder / file.name) as partial:
                partial.write_bytes(content)


def _arff_in(archive: Path) -> bytes:
    with zipfile.ZipFile(archive) as zipped:
        for member in zipped.infolist():
            # Archives made on a Mac carry a hidden twin of each file.
            name = Path(member.filename).name
            if name.lower().endswith(".arff") and not name.startswith("."):
                check_size(size=member.file_size)
                return zipped.read(member)
    raise InputError("The archive holds no ARFF file.")
