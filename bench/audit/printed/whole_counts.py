"""Can whole counts give a row's scores at the stated test size? If not, at which?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from bench.audit.printed.arithmetic import (
    accuracies_of,
    confusion_of,
    fits,
    nearby_sizes,
    other_size,
    same_samples,
)
from bench.audit.printed.cohorts import infer_cohorts
from bench.audit.printed.grouping import examples, if_pooled, row_finding
from bench.audit.printed.relations import breaches
from bench.audit.printed.solver import Undecided, count_scores, solve
from bench.core.finding import Check, Finding, NotApplicable
from bench.paper.schema import Paper, Positive, Row, Table
from bench.wording import counted, listed

CODE = "printed-whole-counts"
REMEDY = (
    "Ask for the confusion counts and the size of the test set. If the scores are averages, "
    "say so with `averaged_over` in the paper's YAML."
)
# Boxes of counts that one paper's rows may look at, about a second's work, and one row's most.
_BUDGET, _ROW_BUDGET = 1_500_000, 200_000
_ROWS_GIVEN_ANOTHER_SIZE = 3


def find(paper: Paper) -> Iterator[Finding]:
    groups = [(tables, _rows(tables)) for tables in same_samples(paper.tables)]
    total = sum(len(rows) for _, rows in groups)
    if not total:
        raise NotApplicable("No table prints scores with a test size and without their counts.")
    budget = min(_BUDGET // total, _ROW_BUDGET)
    for tables, rows in groups:
        misfits: dict[str, str] = {}
        undecided = {}
        for table, row in rows:
            try:
                if reason := _misfit(table, row, budget, len(misfits) < _ROWS_GIVEN_ANOTHER_SIZE):
                    misfits[row.key] = reason
            except Undecided:
                undecided[row.key] = "the search for whole counts ended without an answer"
        if misfits:
            yield _finding(tables, misfits, budget)
        if undecided:
            remedy = "Check these rows in a file of their own, which gives each a longer search."
            yield row_finding(CODE, "note", examples(undecided), undecided, remedy, undecided=True)


def _rows(tables: list[Table]) -> list[tuple[Table, Row]]:
    rows = [(table, row) for table in tables for row in table.rows]
    return [(t, row) for t, row in rows if count_scores(t, row) and not confusion_of(t, row)]


def _misfit(table: Table, row: Row, budget: int, offer_a_size: bool) -> str | None:
    stated, samples = np.array(table.sizes.test), _samples(table)
    pooled = ", if they are pooled" if table.averaged_over else ""
    accuracy = table.score(row, "accuracy")
    if accuracy and not fits(accuracy, stated).any():
        return f"no whole count of {samples} gives an accuracy of {accuracy.text}{pooled}"
    # Scores that contradict each other fit no size, and have a check of their own.
    if breaches(table, row) or solve(table, row, stated, budget):
        return None
    scores = " / ".join(cell.text for _, cell in count_scores(table, row))
    reason = f"no whole counts of {samples} give {scores} together{pooled}"
    with suppress(Undecided):
        if offer_a_size and (found := solve(table, row, nearby_sizes(table.sizes), budget)):
            positives, negatives = found.tp + found.fn, found.tn + found.fp
            reason += (
                f" ({positives + negatives:,} samples can: {found.tp:,} of {positives:,} "
                f"positives and {found.tn:,} of {negatives:,} negatives right)"
            )
    return reason


def _finding(tables: list[Table], misfits: dict[str, str], budget: int) -> Finding:
    first, stated = tables[0], np.array(tables[0].sizes.test)
    faulty = [table for table in tables if any(row.key in misfits for row in table.rows)]
    labels = [row.label for row in faulty[0].rows if row.key in misfits]
    rows = listed(labels) if len(faulty) == 1 else listed(misfits, limit=3)
    sentences = [
        f"{listed(table.name for table in faulty)}: whole counts of {_samples(first)} cannot give "
        f"the scores of {counted(len(misfits), 'row')} ({rows}), whether rounded or truncated."
    ]
    accuracies = accuracies_of(tables)
    fitting = sum(bool(fits(accuracy, stated).any()) for accuracy in accuracies)
    evidence: dict[str, Any] = {
        "test_sizes": stated.tolist(),
        "accuracies": len(accuracies),
        "fitting": fitting,
    }
    other = other_size(accuracies, first.sizes)
    if other and other.telling and other.fitting > fitting:
        evidence["other_size"] = asdict(other)
        sentences.append(
            f"Distinct accuracies that fit: {fitting} of {len(accuracies)} at that size, and "
            f"{other.fitting} of {len(accuracies)} at {other.size:,}, far more than chance gives."
        )
        if cohorts := infer_cohorts(tables, other):
            evidence["inferred_cohorts"] = [cohort.evidence for cohort in cohorts]
            sentences += [cohort.message for cohort in cohorts]
    else:
        sentences.append(examples(misfits))
    sentences += filter(None, (_if_swapped(table, budget) for table in faulty))
    if first.averaged_over:
        sentences.append(f"Averages over {first.averaged_over}, as these are, need not fit.")
    return row_finding(CODE, if_pooled(first), " ".join(sentences), misfits, REMEDY, **evidence)


def _if_swapped(table: Table, budget: int) -> str | None:
    other: Positive = "control" if table.positive == "autism" else "autism"
    swapped = replace(table, positive=other)
    with suppress(Undecided):
        if not any(_misfit(swapped, row, budget, offer_a_size=False) for _, row in _rows([table])):
            return (
                f"{table.name} fits once the classes are swapped, so `positive: {other}` in the "
                "paper's YAML would mend it."
            )
    return None


def _samples(table: Table) -> str:
    return listed((f"{size:,}" for size in table.sizes.test), "or") + " test samples"


CHECK = Check(CODE, "Whole counts can give the scores at the stated test size", find)
