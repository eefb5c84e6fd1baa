"""Do the scores of one row agree with each other, whatever the test size?"""

from collections.abc import Iterator
from itertools import product

from bench.audit.printed.arithmetic import confusion_of, overlap, printed_counts
from bench.audit.printed.grouping import examples, row_finding
from bench.audit.printed.identities import RELATIONS, implied_by_counts
from bench.core.finding import Check, Finding, NotApplicable, Severity
from bench.paper.schema import Column, Paper, Printed, Row, Table
from bench.wording import counted, listed

CODE = "printed-relations"
REMEDY = (
    "Ask how each score was computed: one may be a soft score from probabilities, or an average "
    "over classes or folds (`averaged_over` in the paper's YAML)."
)


def breaches(table: Table, row: Row) -> dict[str, bool]:
    """Each disagreement in words, and whether averaging could not explain it."""
    by_metric: dict[str | None, list[tuple[Column, Printed]]] = {}
    for column, cell in table.scores(row):
        by_metric.setdefault(column.metric, []).append((column, cell))
    # Of several columns for one metric, the lowest and the highest show any disagreement.
    extremes = {
        metric: list(dict.fromkeys(pick(found, key=lambda s: s[1].bounds) for pick in (min, max)))
        for metric, found in by_metric.items()
    }
    found = {}
    for relation in RELATIONS:
        metrics = (relation.metric, *relation.inputs)
        for target, *inputs in product(*(extremes.get(metric, []) for metric in metrics)):
            if not overlap(target[1].bounds, relation.implied([cell for _, cell in inputs])):
                sources = listed(_named(*score) for score in inputs)
                found[f"{_named(*target)} {relation.words} {sources}"] = relation.holds_for_averages
                break
    for same in extremes.values():
        if not overlap(same[0][1].bounds, same[-1][1].bounds):
            found[f"{_named(*same[-1])} and {_named(*same[0])} are one metric, yet differ"] = True
    return found | _against_some_counts(table, row)


def _against_some_counts(table: Table, row: Row) -> dict[str, bool]:
    """A row that prints all four counts has a check of its own."""
    counts = printed_counts(table, row)
    if not counts or confusion_of(table, row):
        return {}
    sources = listed(f"{name.upper()} {count:,}" for name, count in counts.items())
    return {
        f"{_named(column, cell)} cannot go with {sources}": not table.averaging(column.metric)
        for column, cell in table.scores(row)
        if not overlap(cell.bounds, implied_by_counts(str(column.metric), counts))
    }


def find(paper: Paper) -> Iterator[Finding]:
    if not any(
        len(table.scores(row)) + bool(printed_counts(table, row)) > 1
        for table, row in paper.rows.values()
    ):
        raise NotApplicable("No row prints two scores, or a score and a count.")
    grouped: dict[Severity, dict[str, str]] = {"error": {}, "note": {}}
    for table, row in paper.rows.values():
        found = breaches(table, row)
        certain = [words for words, always in found.items() if always or not table.averaged_over]
        if certain:
            grouped["error"][row.key] = "; ".join(certain)
        elif found:
            grouped["note"][row.key] = f"{'; '.join(found)}, which only averaging could explain"
    leads: dict[Severity, str] = {
        "error": "No counts, at any test size, give the scores of {} together.",
        "note": "The scores of {} are impossible if pooled, and may be possible as averages.",
    }
    for severity, by_row in grouped.items():
        if by_row:
            lead = leads[severity].format(counted(len(by_row), "row"))
            yield row_finding(CODE, severity, f"{lead} {examples(by_row)}", by_row, REMEDY)


def _named(column: Column, cell: Printed) -> str:
    return f"{column.heading} {cell.text}"


CHECK = Check(CODE, "The scores in a row agree with each other", find)
