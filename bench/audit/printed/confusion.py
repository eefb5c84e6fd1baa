"""Do printed confusion counts give the printed scores, and add up to the test size?"""

from collections.abc import Iterator

import numpy as np

from bench.audit.printed.arithmetic import confusion_of, from_counts, overlap, positives_range
from bench.audit.printed.grouping import examples, if_pooled, row_finding
from bench.core.finding import Check, Finding, NotApplicable, Severity
from bench.paper.schema import Paper, Row, Table
from bench.stats.metrics import Counts
from bench.wording import counted, listed

CODE = "printed-confusion"
REMEDY = "Ask which is right, the counts or the scores, and which class is the positive one."


def find(paper: Paper) -> Iterator[Finding]:
    rows = [(t, row, counts) for t, row in paper.rows.values() if (counts := confusion_of(t, row))]
    if not rows:
        raise NotApplicable("No row prints all four confusion counts.")
    grouped: dict[Severity, dict[str, str]] = {}
    for table, row, counts in rows:
        for part in (table.without_class_averages, table):
            if problems := [*_sizes(part, counts), *_scores(part, row, counts)]:
                grouped.setdefault(if_pooled(part), {})[row.key] = "; ".join(problems)
                break
    for severity, by_row in grouped.items():
        message = f"The counts of {counted(len(by_row), 'row')} do not match. {examples(by_row)}"
        if severity == "note":
            message += " Averaged scores need not match pooled counts."
        yield row_finding(CODE, severity, message, by_row, REMEDY)


def _sizes(table: Table, counts: Counts) -> Iterator[str]:
    positives, negatives = counts.tp + counts.fn, counts.tn + counts.fp
    total = positives + negatives
    if table.sizes.test and total not in table.sizes.test:
        yield f"the counts add up to {total:,}, not {listed(table.sizes.test, 'or')}"
    elif table.sizes.positives is not None or table.sizes.test_positives is not None:
        fewest, most = positives_range(table, np.array(total))
        # Classes that are merely the other way round have a check of their own.
        if not fewest <= positives <= most and not fewest <= negatives <= most:
            yield f"{positives:,} positives and {negatives:,} negatives are not the stated classes"


def _scores(table: Table, row: Row, counts: Counts) -> Iterator[str]:
    for column, cell in table.scores(row):
        value = from_counts(str(column.metric), counts)
        if value is not None and not overlap(cell.bounds, (value, value)):
            yield f"the counts give {column.heading} {value:.3%}, not {cell.text}"


CHECK = Check(CODE, "Confusion counts give the printed scores and the test size", find)
