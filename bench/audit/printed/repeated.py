"""Is one model printed with two values?"""

from collections.abc import Hashable, Iterator

from bench.audit.printed.grouping import Remark, findings_by_severity
from bench.core.finding import Check, Finding, NotApplicable, Severity
from bench.paper.schema import Paper, Printed, Row, Table
from bench.wording import listed

CODE = "printed-twice"
REMEDY = (
    "Ask which value is right. In the paper's YAML, give rows the same `model` if they report "
    "one run, and different ones if they do not."
)
Place = tuple[Table, Row, Printed]


def identity(table: Table, row: Row) -> Hashable:
    """Equal for rows that report one run: by `model`, or else by arm, or else by label."""
    if row.model:
        return "model", row.model
    if row.arm:
        return "arm", table.experiment, frozenset(row.arm.items())
    return "label", row.label.casefold(), table.sizes


def find(paper: Paper) -> Iterator[Finding]:
    places: dict[tuple[Hashable, str, str], list[Place]] = {}
    for table, row in paper.rows.values():
        for metric in dict.fromkeys(str(column.metric) for column in table.metrics):
            if cell := table.score(row, metric):
                key = identity(table, row), metric, table.positive
                places.setdefault(key, []).append((table, row, cell))
    repeated = {key: found for key, found in places.items() if len(found) > 1}
    if not repeated:
        raise NotApplicable("No model is printed twice.")

    remarks = []
    for (_, metric, _), found in repeated.items():
        if not _disagree(found):
            continue
        row = found[0][1]
        severity: Severity = (
            "error" if (row.model or row.arm) and _alike_disagree(found, metric) else "note"
        )
        clause = f"the {metric} of {row.model or row.label} is printed as {_values(found)}"
        remarks.append(Remark(severity, clause, [row.key for _, row, _ in found]))
    yield from findings_by_severity(
        CODE,
        remarks,
        REMEDY,
        opening="One model has more than one value",
        more="scores",
        doubt="These may be different runs, or be averaged differently.",
    )


def _disagree(places: list[Place]) -> bool:
    lows, highs = zip(*(cell.bounds for _, _, cell in places), strict=True)
    return max(lows) > min(highs)


def _alike_disagree(places: list[Place], metric: str) -> bool:
    """Whether values differ even between tables with the same samples and averaging."""
    alike: dict[Hashable, list[Place]] = {}
    for place in places:
        alike.setdefault((place[0].sizes, place[0].averaging(metric)), []).append(place)
    return any(_disagree(group) for group in alike.values())


def _values(places: list[Place]) -> str:
    tables: dict[str, list[str]] = {}
    for table, _, cell in places:
        tables.setdefault(cell.text, []).append(table.name)
    return listed(f"{text} ({listed(names)})" for text, names in tables.items())


CHECK = Check(CODE, "A model has the same scores wherever it is printed", find)
