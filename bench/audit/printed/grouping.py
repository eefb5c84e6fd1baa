"""One finding for many rows, so that a reader gets a handful."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from bench.core.finding import Finding, Leakage, Severity
from bench.paper.schema import Table
from bench.wording import counted, listed

_ROOM_FOR_EXAMPLES = 300
_CLAUSES_SHOWN = 3


class Remark(NamedTuple):
    """A clause about the rows with these keys."""

    severity: Severity
    clause: str
    rows: list[str]


def row_finding(
    check: str,
    severity: Severity,
    message: str,
    by_row: dict[str, str],
    remedy: str,
    **evidence: Any,
) -> Finding:
    """`by_row` says, under each row's key, what is the matter with it."""
    evidence["by_row"] = by_row
    return Finding(check, severity, message, remedy, Leakage.NONE, evidence, rows=tuple(by_row))


def findings_by_severity(
    check: str, remarks: Iterable[Remark], remedy: str, *, opening: str, more: str, doubt: str
) -> Iterator[Finding]:
    """One finding for each severity. `more` names what is not shown, and `doubt` ends a note."""
    grouped: dict[Severity, list[Remark]] = {}
    for remark in remarks:
        grouped.setdefault(remark.severity, []).append(remark)
    for severity, said in grouped.items():
        message = f"{opening}: {'; '.join(each.clause for each in said[:_CLAUSES_SHOWN])}."
        if len(said) > _CLAUSES_SHOWN:
            message += f" So have {len(said) - _CLAUSES_SHOWN} more {more}."
        if severity == "note":
            message += f" {doubt}"
        by_row: dict[str, str] = {}
        for remark in said:
            for key in remark.rows:
                by_row.setdefault(key, remark.clause)
        yield row_finding(check, severity, message, by_row, remedy)


def examples(by_row: dict[str, str]) -> str:
    """As many rows' sentences as fit in a few lines, and how many more there are."""
    shown: list[str] = []
    left = len(by_row)
    for sentence in dict.fromkeys(by_row.values()):
        if shown and len(" ".join(shown)) + len(sentence) > _ROOM_FOR_EXAMPLES:
            break
        keys = [key for key in by_row if by_row[key] == sentence]
        shown.append(f"{listed(keys, limit=3)}: {sentence}.")
        left -= len(keys)
    return " ".join([*shown, f"Likewise {counted(left, 'other row')}."] if left else shown)


def if_pooled(table: Table) -> Severity:
    """The severity of a finding that is certain only where scores come from pooled counts."""
    return "note" if table.averaged_over else "error"
