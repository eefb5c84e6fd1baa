import errno
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bench.data.fmri import cache
from bench.errors import InputError
from bench.files import file_sha256

# Builds the cache of the files in argv[1], logs each read, and is killed at the file in argv[2].
BUILDER = """
import os, signal, sys, time
from pathlib import Path
import numpy as np
from bench.data.fmri import cache

root = Path(sys.argv[1])
def read(path):
    if path.name == sys.argv[2]:
        os.kill(os.getpid(), signal.SIGKILL)
    print(path.name, flush=True)
    time.sleep(0.2)
    return cache.Scan(np.full((48, 2, 2, 2), float(path.read_text())))
prepared = cache.prepare(root / "cache", sorted(root.glob("*.txt")), 2, lambda: read)
assert prepared.volumes[:, -1, -1, -1, -1].tolist() == [1, 2, 3]
"""


@pytest.fixture
def root(tmp_path):
    (tmp_path / "study").mkdir()
    for number in (1, 2, 3):
        (tmp_path / "study" / f"{number}.txt").write_text(str(number))
    return tmp_path / "study"


def load(root):
    """Return each row's value, and whether anything had to be read for it."""
    reads = []

    def read(path):
        reads.append(path)
        return cache.Scan(np.full((48, 2, 2, 2), float(path.read_text())))

    prepared = cache.prepare(root / "cache", sorted(root.glob("*.txt")), 2, lambda: read)
    assert isinstance(prepared.volumes, np.memmap)
    assert not prepared.volumes.flags.writeable
    return prepared.volumes.mean(axis=(1, 2, 3, 4)).tolist(), bool(reads)


def builder(root, killed_at=""):
    command = [sys.executable, "-c", BUILDER, root, killed_at]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_is_built_once_and_survives_a_move(root):
    assert load(root) == ([1, 2, 3], True)
    assert load(shutil.move(root, root.with_name("moved"))) == ([1, 2, 3], False)


def test_a_changed_file_renews_it_and_the_old_one_goes(root):
    load(root)
    (root / "2.txt").write_text("7")
    os.utime(root / "2.txt", (1, 1))
    assert load(root) == ([1, 7, 3], True)
    assert len(list(root.glob("cache/*.npy"))) == 1


def test_a_file_rewritten_with_the_same_size_and_date_renews_it(root):
    load(root)
    before = (root / "2.txt").stat()
    (root / "2.txt").write_text("7")
    os.utime(root / "2.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (root / "2.txt").stat().st_size == before.st_size
    assert load(root) == ([1, 7, 3], True)
    assert load(root) == ([1, 7, 3], False)


def test_only_a_touched_file_is_read_again_and_its_content_decides(root, monkeypatch):
    load(root)
    read = []
    monkeypatch.setattr(
        "bench.data.cache.file_sha256", lambda file: read.append(file.name) or file_sha256(file)
    )
    (root / "2.txt").chmod(0o444)
    assert load(root) == load(root) == ([1, 2, 3], False)
    assert read == ["2.txt"]


def test_a_changed_preparation_renews_it(root, monkeypatch):
    load(root)
    monkeypatch.setattr(cache, "VERSION", cache.VERSION + 1)
    assert load(root) == ([1, 2, 3], True)


@pytest.mark.parametrize("pattern", ["*.npy", "*.json"])
@pytest.mark.parametrize("size", [0, 150])
def test_a_damaged_cache_is_rebuilt(root, pattern, size):
    load(root)
    os.truncate(next(root.glob(f"cache/{pattern}")), size)
    assert load(root) == ([1, 2, 3], True)


def test_a_killed_build_is_never_served_and_leaves_nothing_behind(root):
    with builder(root, killed_at="3.txt") as process:
        assert process.wait() == -signal.SIGKILL
    assert list(root.glob("cache/*.part"))
    assert load(root) == ([1, 2, 3], True)
    assert not list(root.glob("cache/*.part"))


def test_two_processes_build_it_once(root):
    with builder(root) as first, builder(root) as second:
        reads = first.stdout.read() + second.stdout.read()
    assert (first.returncode, second.returncode) == (0, 0)
    assert reads.count(".txt") == 3


def test_a_read_only_folder_serves_a_finished_cache_and_explains_a_missing_one(root, monkeypatch):
    def refuse(*arguments, **options):  # Permissions would not stop a test that runs as root.
        raise OSError(errno.EROFS, "Read-only file system")

    load(root)
    monkeypatch.setattr(Path, "mkdir", refuse)
    assert load(root) == ([1, 2, 3], False)
    shutil.rmtree(root / "cache")
    with pytest.raises(InputError, match=r"Read-only file system\. Set data_dir to a folder"):
        load(root)
