"""Copying a sweep into a folder that needs no store, to publish it."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench.core.result import Result
from bench.errors import InputError
from bench.files import write_text
from bench.store.archive import write_archive
from bench.store.manifest import (
    MANIFEST,
    OWN_PAPER,
    PREDICTIONS,
    needs_store,
    predictions_entry,
    read_sweep,
)
from bench.store.private_paths import PrivatePaths


def write_standalone(source: Path, target: Path) -> None:
    """Copy the sweep in `source` to `target` with its results, those of borrowed arms included."""
    sweep = read_sweep(source)
    manifest = json.loads((source / MANIFEST).read_bytes())
    _refuse_to_overwrite(source, target, manifest)
    results: dict[str, Result] = {}
    for arm, entry in zip(sweep.arms, manifest["arms"], strict=True):
        if arm.failure and not entry["failure"]:
            raise InputError(
                f"The store has lost results of {arm.protocol}/{arm.name}, which had finished. "
                f"{arm.failure} Run the sweep's command again."
            )
        results.update(zip(entry["keys"], arm.results, strict=False))

    commands = (result.provenance.get("command", "") for result in results.values())
    hide = PrivatePaths([sweep.command, *commands]).hide
    public = {
        key: replace(result, details=hide(result.details), provenance=hide(result.provenance))
        for key, result in results.items()
    }
    manifest = hide(manifest)
    checksum = write_archive(public, target / PREDICTIONS)
    manifest["predictions"] = predictions_entry(manifest, checksum)
    if manifest["experiment"]["paper"] == OWN_PAPER and not source.samefile(target):
        shutil.copyfile(source / OWN_PAPER, target / OWN_PAPER)
    write_text(target / MANIFEST, json.dumps(manifest, indent=1) + "\n")


def _refuse_to_overwrite(source: Path, target: Path, manifest: dict[str, Any]) -> None:
    """Only an earlier copy of the same experiment on the same data may be replaced."""
    if target.is_file():
        raise InputError(f"{target} is a file. Name a folder.")
    if needs_store(target):
        raise InputError(f"{target} is the folder in which a sweep ran. Name another.")
    if not any(target.glob("[!.]*")):
        return
    experiment, data = _identity(manifest)
    earlier, earlier_data = None, set[str]()
    with suppress(OSError, ValueError, LookupError, TypeError):
        earlier, earlier_data = _identity(json.loads((target / MANIFEST).read_bytes()))
    paper, has_paper = target / OWN_PAPER, manifest["experiment"]["paper"] == OWN_PAPER
    if earlier is None:
        held = f"files, but no readable {MANIFEST} to show that they are a report of {experiment}"
    elif earlier != experiment:
        held = f"a report of {earlier}, not of {experiment}"
    elif earlier_data != data:
        held = f"a report of {experiment} on other data"
    elif has_paper and paper.exists() and paper.read_bytes() != (source / OWN_PAPER).read_bytes():
        held = f"a {OWN_PAPER} that differs from this sweep's"
    else:
        return
    raise InputError(f"{target} holds {held}. Name a new folder, or move that away first.")


def _identity(manifest: dict[str, Any]) -> tuple[str, set[str]]:
    return manifest["experiment"]["name"], {data["fingerprint"] for data in manifest["data"]}
