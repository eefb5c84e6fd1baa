"""Reading the first frames of a NIfTI file, without decompressing the rest."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import numpy as np
from isal import igzip, isal_zlib

from bench.data.fmri.header import HEADER_SIZE, Header, parse_header
from bench.data.fmri.window import NEEDED
from bench.errors import InputError

InflateError = cast(type[Exception], isal_zlib.error)  # isal's stubs call it an instance.
GZIP = 16 + isal_zlib.MAX_WBITS
READ_AHEAD = 1 << 20  # more than a buffered reader takes beyond what it is asked for


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with path.open("rb") if _is_plain(path) else igzip.open(path) as stream:
            yield stream
    except EOFError as error:
        raise InputError("is truncated") from error
    except (OSError, InflateError) as error:
        raise InputError(f"is damaged or unreadable ({error})") from error


def _is_plain(path: Path) -> bool:
    return path.suffix.lower() == ".nii"


def read_header(path: Path) -> Header:
    with _opened(path) as stream:
        return parse_header(stream.read(HEADER_SIZE))


def read_frames(path: Path, header: Header, start: int, stop: int) -> Iterator[np.ndarray]:
    """Yield the frames from `start` up to `stop`, scaled, each of shape (z, y, x)."""
    if header.frames < stop:
        raise InputError(f"is too short: {header.frames} frames, and {stop} are needed")
    with _opened(path) as stream:
        stream.seek(header.offset(start))
        for _ in range(start, stop):
            stored = stream.read(header.frame_size)
            if len(stored) < header.frame_size:
                raise EOFError
            frame = np.frombuffer(stored, header.dtype).reshape(header.grid.shape[::-1])
            unscaled = (header.slope, header.intercept) == (1, 0)
            yield frame if unscaled else frame * header.slope + header.intercept


def check_complete(path: Path, header: Header) -> None:
    """Refuse a file that ends before its last frame, even if that frame is not used."""
    size = header.offset(header.frames)
    with _opened(path) as stream:
        if not _is_plain(path):
            # gzip ends with the uncompressed size, which spares an intact file the long way.
            with path.open("rb") as compressed:
                compressed.seek(-4, os.SEEK_END)
                if int.from_bytes(compressed.read(), "little") == size % 2**32:
                    return
        stream.seek(size - 1)
        if not stream.read(1):
            raise EOFError


class FrameCounter:
    """Is shown a .nii.gz file piece by piece, and answers whether the needed frames are in."""

    def __init__(self) -> None:
        self._inflater = isal_zlib.decompressobj(GZIP)
        self._start = b""
        self._size = 0
        self._header: Header | None = None

    def __call__(self, piece: bytes) -> bool:
        if self._inflater.eof:  # A file of several gzip members is simply taken whole.
            return False
        try:
            inflated = self._inflater.decompress(piece)
        except InflateError as error:
            raise InputError(f"is damaged or is not a gzip file ({error})") from error
        self._size += len(inflated)
        if self._header is None:
            self._start += inflated
            if self._size < HEADER_SIZE:
                return False
            self._header = parse_header(self._start[:HEADER_SIZE])
        return self._size >= self._header.offset(NEEDED) + READ_AHEAD
