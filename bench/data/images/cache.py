"""Images decoded once, and then memory-mapped."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
import PIL
from rich.filesize import decimal

from bench.data.cache import announce_build, cache_path, digest, mapped, open_or_build, read_each
from bench.data.copies.images import first_alike
from bench.data.images.decode import decode
from bench.errors import InputError
from bench.files import atomic, file_sha256
from bench.wording import counted

VERSION = 1  # Raise it with any change to the pixels, the duplicates, or which files are refused.
MOST_BYTES = 250 * 10**6


@dataclass(frozen=True)
class Index:
    """Equal files share a row, and the rows are in an order that no name affects.

    Attributes
    ----------
    rows : the row of each file. The other lists have an entry for each row.
    digests : of the pixels.
    sizes : width and height before resizing.
    first_alike : the first row that shows the same picture.
    """

    rows: list[int]
    digests: list[str]
    sizes: list[tuple[int, int]]
    first_alike: list[int]


@dataclass(frozen=True, eq=False)
class Prepared:
    """`pixels` is uint8 (rows, size, size, 3), mapped from the file `path`."""

    path: Path
    pixels: np.ndarray
    index: Index


def prepare(cache: Path, folder: Path, names: Sequence[PurePosixPath], size: int) -> Prepared:
    """Open the images `names` of `folder` from `cache`, after decoding them if it is stale."""
    files = [folder / name for name in names]
    array = cache_path(cache, [VERSION, PIL.__version__, size], files, ())
    return open_or_build(array, _open, lambda: _build(array, folder, files, size))


def _open(array: Path) -> Prepared:
    pixels, index = mapped(array)
    return Prepared(array, pixels, Index(**index))


def _build(array: Path, folder: Path, files: list[Path], size: int) -> dict[str, list]:
    faults: dict[Path, str] = {}
    contents = dict(read_each("Reading images", files, _content, faults))
    file_of = {content: file for file, content in contents.items()}
    row_of = {content: row for row, content in enumerate(sorted(file_of))}
    shape = (len(row_of), size, size, 3)
    announce_build(array, counted(len(files), "image"), int(np.prod(shape)))
    digests, sizes, thumbnails = [], [], []
    distinct = [file_of[content] for content in row_of]
    with atomic(array) as partial, partial.open("wb") as output, warnings.catch_warnings():
        # They are about metadata, or about a size that `decode` refuses.
        warnings.filterwarnings("ignore", module="PIL")
        header = {"descr": "|u1", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(output, header)
        for _, image in read_each("Preparing images", distinct, lambda f: decode(f, size), faults):
            output.write(image.pixels.data)
            digests.append(digest(image.pixels))
            sizes.append((image.width, image.height))
            thumbnails.append(image.thumbnail)
        faults |= {f: faults[file_of[c]] for f, c in contents.items() if file_of[c] in faults}
        _refuse(folder, len(files), faults)
    rows = [row_of[contents[file]] for file in files]
    return vars(Index(rows, digests, sizes, first_alike(np.stack(thumbnails)).tolist()))


def _content(file: Path) -> bytes:
    try:
        if not file.is_file():
            raise InputError("is a broken link, or no ordinary file")
        if file.stat().st_size > MOST_BYTES:
            raise InputError(f"is larger than {decimal(MOST_BYTES)}")
        return file_sha256(file)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def _refuse(folder: Path, total: int, faults: dict[Path, str]) -> None:
    if faults:
        lines = "".join(
            f"\n  {file.relative_to(folder).as_posix()!r} {faults[file]}" for file in sorted(faults)
        )
        raise InputError(
            f"{len(faults):,} of {counted(total, 'image')} cannot be used:{lines}\n"
            "Replace them, save other formats (such as HEIC) as JPEG or PNG, or leave them out "
            "with data.exclude=[NAME,NAME]."
        )
