"""Copying a sweep into a folder that needs no store, to publish it."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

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
    _refuse_to_overwrite(target, sweep.experiment.name)
    manifest = json.loads((source / MANIFEST).read_bytes())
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


def _refuse_to_overwrite(target: Path, experiment: str) -> None:
    """Only an earlier report of the same experiment, or half of a copy, may be replaced."""
    if target.is_file():
        raise InputError(f"{target} is a file. Name a folder.")
    if needs_store(target):
        raise InputError(f"{target} is the folder in which a sweep ran. Name another.")
    with suppress(OSError, ValueError, LookupError, TypeError):
        if json.loads((target / "report.json").read_bytes())["experiment"] == experiment:
            return
    if {path.name for path in target.glob("[!.]*")} - {MANIFEST, PREDICTIONS, OWN_PAPER}:
        raise InputError(
            f"{target} holds something other than a report of {experiment}. Name a new folder, "
            f"such as {Path('reports', experiment)}."
        )
