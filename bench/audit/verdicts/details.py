"""A rerun's entries for the columns of a table that are not scores."""

import numpy as np

from bench.audit.verdicts.reruns import Reruns, facing
from bench.core.sweep import Arm
from bench.paper.schema import Column, Table
from bench.stats.metrics import counts


def details(table: Table, arm: Arm, reruns: Reruns) -> dict[str, str]:
    """By heading. A column that the record says nothing of is left out."""
    found = {column.heading: _detail(table, column, arm, reruns) for column in table.columns}
    return {heading: text for heading, text in found.items() if text}


def model_seconds(arm: Arm) -> np.ndarray | None:
    """Time to fit and predict, without any search before it, shape (splits,)."""
    if not all("fit" in result.seconds for result in arm.results):
        return None
    return np.array([r.seconds["fit"] + r.seconds.get("predict", 0) for r in arm.results])


def _detail(table: Table, column: Column, arm: Arm, reruns: Reruns) -> str | None:
    if column.count:
        total = sum(getattr(counts(split), column.count) for split in facing(arm, table.positive))
        return _mean([total / len({result.repeat for result in arm.results})])
    match column.detail:
        case "time" if (seconds := model_seconds(arm)) is not None:
            # The median, since a process's first fit may include starting Java.
            return f"{np.median(seconds):.3f} s a fit"
        case "scaler" if "scale" in arm.choices:
            return reruns.label("scale", arm.choices["scale"])
        case "rules":
            return _mean(arm.recorded("fit", "rules_kept"))
        case "ones":
            return _mean([len(kept) for kept in arm.recorded("select", "columns")])
        case "columns" if kept := arm.recorded("select", "columns"):
            varies = any(other != kept[0] for other in kept)
            return ", ".join(kept[0]) + (" (in the first split)" if varies else "")
    return None


def _mean(values: list[float]) -> str | None:
    return f"{np.mean(values):,.1f}".removesuffix(".0") if values else None
