"""A user's own folder of images.

A file's name can identify a child, so ids, groups and notes hold none: they reach reports.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from bench.console import console
from bench.core.dataset import Dataset
from bench.core.rows import RowView
from bench.data.cache import prepared_folder, study_name
from bench.data.copies.chains import as_copies, components
from bench.data.exclusion import excluded
from bench.data.folders import writing_to
from bench.data.images.cache import Index, prepare
from bench.data.images.decode import check_size
from bench.data.images.layout import CONSOLIDATED, Placed, label, place, two_classes
from bench.data.images.listing import find_images
from bench.data.tables.names import as_strings, quoted
from bench.errors import InputError
from bench.files import write_text
from bench.paths import user_path
from bench.wording import counted, listed


def load_images(
    path: str | Path,
    size: int = 128,
    positive: object = None,
    classes: Sequence[object] = (),
    exclude: Sequence[object] = (),
    subject_folders: bool = False,
    near_copies: bool = True,
    data_dir: str | Path | None = None,
) -> Dataset:
    """Images of two classes, with features of uint8 (images, size, size, 3) in RGB.

    Parameters
    ----------
    path : a folder for each class, or names that begin with the class; either may lie under
        train, valid and test. It is only read.
    positive : the class that means autism, where the names do not say.
    classes : the two to use, if there are more.
    exclude : names or paths of files and folders to leave out.
    subject_folders : each folder within a class holds one person's images.
    near_copies : if false, only images with equal pixels count as copies.
    data_dir : where the decoded images are kept; the user's cache folder by default.
    """
    check_size(size)
    folder = user_path(path)
    found, passed_over = find_images(folder)
    wanted = _without(found, exclude)
    listing = two_classes(place(wanted), classes)
    listed_labels = label(listing, positive)
    people = _people(listing) if subject_folders else None

    study = study_name(folder, as_strings(classes), as_strings(exclude))
    cache = prepared_folder(data_dir) / f"images-{study}-{size}"
    prepared = prepare(cache, folder, [image.path for image in listing], size)
    index = prepared.index

    kept = _samples(listing, index.rows)
    images, labels = [listing[file] for file in kept], listed_labels[kept]
    rows = np.array(index.rows)[kept]
    ids = np.array([f"image-{number:06d}" for number in range(1, len(kept) + 1)])
    _write_names(prepared.path.with_suffix(".names.json"), ids, images)
    covariates = pd.DataFrame(np.array(index.sizes)[rows], columns=["width", "height"])
    covariates["part"] = [image.part for image in images]
    copies = as_copies(_sets(index, near_copies)[rows])
    groups = None if people is None else np.char.mod("person-%06d", pd.factorize(people[kept])[0])

    values = [np.array(index.digests)[rows], labels, copies, groups, covariates.to_numpy()]
    described = json.dumps([None if each is None else each.tolist() for each in values])
    left_out = {
        "Left out on request": len(found) - len(wanted),
        "Left out as of other classes": len(wanted) - len(listing),
        f"Left out because the folder {CONSOLIDATED} only repeats them": len(listing) - len(kept),
    }
    return Dataset(
        name="images",
        kind="real",
        ids=ids,
        features=RowView(prepared.pixels, rows),
        labels=labels,
        fingerprint=hashlib.sha256(described.encode()).hexdigest(),
        groups=groups,
        copies=copies,
        covariates=covariates,
        modality="images",
        notes=(
            *_notes(images, labels, size, subject_folders, near_copies),
            *(f"{reason}: {counted(n, 'file')}." for reason, n in left_out.items() if n),
            *passed_over,
        ),
    )


def _without(paths: list[PurePosixPath], exclude: Sequence[object]) -> list[PurePosixPath]:
    if not (names := [name.rstrip("/") for name in as_strings(exclude)]):
        return paths
    unwanted = excluded(names, ((str(p), *p.parts, *map(str, p.parents[:-1])) for p in paths))
    if unwanted.all():
        raise InputError("The option exclude leaves no images.")
    return [path for path, out in zip(paths, unwanted, strict=True) if not out]


def _people(images: list[Placed]) -> np.ndarray:
    if loose := [repr(str(image.path)) for image in images if not image.subfolder]:
        raise InputError(
            "With subject_folders, each image must lie in a person's folder within its class's. "
            f"These do not: {listed(loose)}."
        )
    return np.array([f"{image.key}/{image.subfolder}" for image in images])


def _samples(images: list[Placed], rows: list[int]) -> list[int]:
    """The files that count, in the order of their content, which says nothing of their class."""
    contents = [(row, image.key) for row, image in zip(rows, images, strict=True)]
    gathered = [image.part == CONSOLIDATED for image in images]
    elsewhere = {content for content, again in zip(contents, gathered, strict=True) if not again}
    kept = [n for n, again in enumerate(gathered) if not (again and contents[n] in elsewhere)]
    return sorted(kept, key=contents.__getitem__)


def _sets(index: Index, near_copies: bool) -> np.ndarray:
    """A number for each row of the cache that its duplicates share."""
    _, first, inverse = np.unique(index.digests, return_index=True, return_inverse=True)
    links = [first[inverse], np.array(index.first_alike)] if near_copies else [first[inverse]]
    rows = np.arange(len(inverse))
    return components(len(rows), np.vstack([np.column_stack([rows, link]) for link in links]))


def _write_names(path: Path, ids: np.ndarray, images: list[Placed]) -> None:
    if not path.exists():
        names = {id_: str(image.path) for id_, image in zip(ids.tolist(), images, strict=True)}
        with writing_to(path.parent):
            write_text(path, json.dumps(names, indent=0))
        console.print(f"Reports name no files. {path} has the file behind each image's number.")


def _notes(
    images: list[Placed], labels: np.ndarray, size: int, subject_folders: bool, near_copies: bool
) -> Iterator[str]:
    autism, other = (quoted(images[row].class_name) for row in (labels.argmax(), labels.argmin()))
    yield (
        f"The user's own {len(images):,} images, each resized to {size} by {size} pixels without "
        f"cropping. Autism is {autism} ({labels.sum():,}), and the other class is {other}."
    )
    parts = Counter(image.part for image in images if image.part)
    if parts.keys() - {CONSOLIDATED}:
        sizes = listed(f"{part} {n:,}" for part, n in sorted(parts.items()))
        yield (
            f"The folder's own split ({sizes}) is not used: the images are pooled, and each "
            "protocol splits them anew."
        )
    if not subject_folders and any(image.subfolder for image in images):
        yield (
            "Folders within a class were pooled. If each holds one person's images, set "
            "data.subject_folders=true to keep them on one side of a split."
        )
    if not near_copies:
        yield "Near-duplicates were not looked for: only images with equal pixels count."
