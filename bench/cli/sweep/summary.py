"""What a report is told of an arm's data, the data checks and pictures included."""

from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from bench.core.dataset import Dataset
from bench.core.finding import Outcome
from bench.core.picture import Picture
from bench.core.sweep import DataSummary
from bench.data.series.dataset import SeriesDataset
from bench.records import parse
from bench.store.keys import digest
from bench.store.sources import describe
from bench.store.store import Store


@lru_cache(32)
def summarise(
    dataset: Dataset, store: Store, note: str | None, is_control: bool = False
) -> DataSummary:
    role = "control" if is_control else dataset.role
    return DataSummary(
        name=dataset.name,
        kind=dataset.kind,
        n=len(dataset),
        positives=int(dataset.labels.sum()),
        fingerprint=dataset.fingerprint,
        columns=tuple(map(str, getattr(dataset.features, "columns", ()))),
        notes=(*dataset.notes, note) if note else dataset.notes,
        audit=_stored(Outcome, _audit, "bench.audit.data", dataset, store),
        role=role,
        pictures=(
            _stored(Picture, _draw, "bench.data.series.difference", dataset, store)
            if isinstance(dataset, SeriesDataset) and role == "study"
            else ()
        ),
    )


def _stored(
    record: Any, compute: Callable[[Dataset], tuple], source: str, dataset: Dataset, store: Store
) -> tuple:
    """Checks and pictures take seconds and slow imports, so they are made once for the data and
    the module `source`."""
    key = digest([dataset.fingerprint, describe([source])])
    values = store.remembered("summaries", key, lambda: [asdict(r) for r in compute(dataset)])
    return parse(tuple[record, ...], values, source)


def _audit(dataset: Dataset) -> tuple[Outcome, ...]:
    from bench.audit.data import audit_dataset

    return audit_dataset(dataset)


def _draw(dataset: Dataset) -> tuple[Picture, ...]:
    from bench.data.series.difference import draw_difference

    return draw_difference(dataset)
