"""What the caches of prepared data share: their names, their renewal, and reading many files."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from rich.filesize import decimal

from bench.console import console
from bench.data.folders import check_room, writing_to
from bench.data.progress import progress_bar
from bench.errors import InputError
from bench.files import file_sha256, write_text
from bench.paths import default_data_dir, user_path

DIGESTS = ".digests"
MOST_THREADS = 8
# Read in batches of this many a thread, so that results cannot pile up before a slow disk.
FILES_A_THREAD = 32

Source = TypeVar("Source")
T = TypeVar("T")


def digest(values: np.ndarray) -> str:
    return hashlib.sha256(np.ascontiguousarray(values).data).hexdigest()


def prepared_folder(data_dir: str | Path | None) -> Path:
    return (default_data_dir() if data_dir is None else user_path(data_dir)) / "prepared"


def study_name(folder: Path, *choices: object) -> str:
    """Each study has a cache of its own, so that loading one never discards another's."""
    name = "\0".join(map(str, (folder.resolve(), *choices)))
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:8]


def cache_path(
    folder: Path, settings: Sequence[object], files: Sequence[Path], also_reads: Sequence[Path]
) -> Path:
    """A name that changes with `settings`, and with any file's name or content."""
    names = [*short_names(files), *(file.name for file in also_reads)]
    key = json.dumps([*settings, names, _contents(folder / DIGESTS, [*files, *also_reads])])
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.npy"


def mapped(array: Path) -> tuple[np.ndarray, dict[str, Any]]:
    """A cache's values, and the index that stands beside them."""
    index = json.loads(array.with_suffix(".json").read_bytes())
    return np.load(array, mmap_mode="r"), index


def open_if_whole(array: Path, open_: Callable[[Path], T]) -> T | None:
    try:
        return open_(array)
    except (OSError, ValueError, EOFError):  # absent or damaged, and fixed the same way
        return None


def open_or_build(
    array: Path, open_: Callable[[Path], T], build: Callable[[], dict[str, Any]]
) -> T:
    """`build` writes `array` and returns its index. Other caches in the folder are discarded."""
    if prepared := open_if_whole(array, open_):
        return prepared
    with writing_to(array.parent):
        # Another process may have built it while this one waited.
        if prepared := open_if_whole(array, open_):
            return prepared
        for stale in array.parent.iterdir():
            if stale.suffix in (".npy", ".json", ".part"):
                stale.unlink()
        write_text(array.with_suffix(".json"), json.dumps(build()))
        return open_(array)


def announce_build(array: Path, what: str, size: int) -> None:
    """Refuse it if `size` bytes do not fit."""
    check_room(array.parent, size)
    console.print(f"Preparing {what} once, into {array.parent} ({decimal(size)}).")


def read_each(
    title: str, sources: Sequence[Source], read: Callable[[Source], T], faults: dict[Source, str]
) -> Iterator[tuple[Source, T]]:
    """Yield each source with what is read from it, in order. One that is refused joins `faults`."""
    batch = FILES_A_THREAD * threads()
    with progress_bar(title, len(sources)) as advance, ThreadPoolExecutor(threads()) as pool:
        try:
            for start in range(0, len(sources), batch):
                some = sources[start : start + batch]
                for source, reading in [(each, pool.submit(read, each)) for each in some]:
                    try:
                        result = reading.result()
                    except InputError as fault:
                        faults[source] = str(fault)
                    else:
                        yield source, result
                    advance()
        finally:
            pool.shutdown(cancel_futures=True)


def short_names(files: Sequence[Path]) -> list[str]:
    """Each path below the folder that all share, so that moving the folder renews nothing."""
    depth = len(Path(os.path.commonpath([file.parent for file in files])).parts)
    return ["/".join(file.parts[depth:]) for file in files]


def threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_THREADS)


def _contents(record: Path, files: Sequence[Path]) -> list[str | None]:
    """Each file's digest. `record` spares reading those that have not been touched since."""
    known: dict[str, str | None] = {}
    with suppress(OSError, ValueError, TypeError):
        known = dict(json.loads(record.read_bytes()))
    states = [_state(file) for file in files]
    new = {state: file for state, file in zip(states, files, strict=True) if state not in known}
    if new:
        with ThreadPoolExecutor(threads()) as pool:
            known |= zip(new, pool.map(_content, new.values()), strict=True)
        with suppress(OSError):  # A read-only folder still works, only slower.
            write_text(record, json.dumps({state: known[state] for state in states}))
    return [known[state] for state in states]


def _state(file: Path) -> str:
    """A program can put a file's date back, but not the time of its last change, `st_ctime`."""
    try:
        status = file.stat()
    except OSError:  # such as a broken link, which the reader will name
        return ""
    return str((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def _content(file: Path) -> str | None:
    with suppress(OSError):
        return file_sha256(file).hex() if file.is_file() else None
    return None
