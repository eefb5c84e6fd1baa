"""All results of a sweep as one file: their Parquet files, in a tar archive compressed with xz.

Compressing them together stores once what they share, such as the ids, the labels and the splits.
"""

import hashlib
import lzma
import tarfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from bench.core.result import Result
from bench.errors import InputError
from bench.files import atomic
from bench.store.parquet import CorruptResult, from_parquet, to_parquet

_SUFFIX = ".parquet"


def write_archive(results: Mapping[str, Result], path: Path) -> str:
    """Write the results under their keys, and return the checksum of the content.

    No time or owner is recorded, so the same results give the same bytes.
    """
    checksum = hashlib.sha256()
    with (
        atomic(path) as partial,
        lzma.open(partial, "wb", check=lzma.CHECK_SHA256) as file,
        tarfile.open(fileobj=file, mode="w|", format=tarfile.USTAR_FORMAT) as archive,
    ):
        for key, result in results.items():
            content = to_parquet(result, compression="none")
            member = tarfile.TarInfo(key + _SUFFIX)
            member.size = len(content)
            archive.addfile(member, BytesIO(content))
            checksum.update(member.name.encode() + content)
    return checksum.hexdigest()


def read_archive(path: Path) -> tuple[dict[str, Result], str]:
    """The results by key, and the checksum of the content. Nothing is unpacked to the disk."""
    results, checksum = {}, hashlib.sha256()
    try:
        with lzma.open(path) as file, tarfile.open(fileobj=file, mode="r|") as archive:
            for member in archive:
                if not member.isfile() or not (packed := archive.extractfile(member)):
                    raise tarfile.ReadError(f"{member.name} is not a file")
                content = packed.read()
                key = member.name.removesuffix(_SUFFIX)
                results[key] = from_parquet(content, path / (key + _SUFFIX))
                checksum.update(member.name.encode() + content)
            # Only at its end does xz compare its own checksum.
            file.read()
    except FileNotFoundError:
        raise InputError(f"{path} is missing. It holds the sweep's predictions.") from None
    except (lzma.LZMAError, EOFError, tarfile.TarError, CorruptResult) as error:
        raise InputError(
            f"{path} is damaged ({error}). Copy it again, or write the folder again from its sweep "
            "with `python -m bench report SWEEP --to FOLDER`."
        ) from error
    return results, checksum.hexdigest()
