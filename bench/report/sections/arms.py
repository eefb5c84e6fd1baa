"""The scores of every arm, and the cause of every failure."""

from collections.abc import Iterator, Sequence

from bench.audit.protocol.arms import has_another_label, is_demonstration
from bench.core.sweep import Arm
from bench.report.analysis import Analysis
from bench.report.cells import Cell, Number, score_cell
from bench.report.figures import Forest, Mark
from bench.report.model import Block, Folded, Group, Table
from bench.report.roles import main_data
from bench.stats.metrics import METRICS

BRIEF = ("accuracy", "auc")
FULL = ("accuracy", "sensitivity", "specificity", "balanced_accuracy", "f1", "auc")


def blocks(analysis: Analysis) -> Iterator[Block]:
    if analysis.failed:
        rows = [
            (analysis.names.in_full(arm), arm.failure or "no result") for arm in analysis.failed
        ]
        yield Table.of("Arms that failed", ("Arm", "Cause"), rows)
    if not analysis.scores:
        return
    forest, table = _forest(analysis), score_table(analysis, "Scores of every arm", FULL)
    # Beside a paper's tables these are detail, unless they have controls, which those lack.
    has_controls = any(arm.data.role == "control" and not arm.control for arm in analysis.scores)
    if forest.marks:
        yield Folded(forest.title, (forest,)) if analysis.verdicts else forest
    yield Folded(table.title, (table,)) if analysis.verdicts and not has_controls else table


def score_table(analysis: Analysis, title: str, metrics: Sequence[str]) -> Table:
    groups = tuple(
        Group(tuple(_row(analysis, arm, name, metrics) for arm, name in names.items()), heading)
        for heading, names in analysis.names.grouped(analysis.sweep.arms)
    )
    columns = ("Arm", *(METRICS[metric].label for metric in metrics), "Majority rate")
    notes = ("In %, with 95% intervals.", *analysis.interval_notes(metrics))
    stands_in = main_data(analysis.sweep).kind == "stand-in"
    is_about_autism = bool(analysis.verdicts) and not (analysis.sweep.own_data or stands_in)
    but = ", except where the label is the site" * any(map(has_another_label, analysis.sweep.arms))
    positive = (f"Autism is the positive class{but}.",) * is_about_autism
    return Table(title, columns, groups, notes + positive)


def _row(analysis: Analysis, arm: Arm, name: str, metrics: Sequence[str]) -> tuple[Cell, ...]:
    if not arm.results:
        return (name, "failed", *[""] * len(metrics))
    scores = analysis.scores[arm]
    found = (scores.metrics.get(metric) for metric in metrics)
    return (
        f"{name} ({scores.remark})" if scores.remark else name,
        *(score_cell(estimate) for estimate in found),
        Number(scores.majority),
    )


def accuracy_mark(analysis: Analysis, arm: Arm, label: str, group: str) -> Mark:
    scores = analysis.scores[arm]
    return Mark(label, Number.of(scores.accuracy), scores.majority, group, scores.remark)


def _forest(analysis: Analysis) -> Forest:
    results = (arm for arm in analysis.scores if not is_demonstration(arm) and not arm.control)
    marks = (
        accuracy_mark(analysis, arm, name, heading)
        for heading, names in analysis.names.grouped(results)
        for arm, name in names.items()
    )
    caption = "Whether two intervals overlap is no test of a difference; that needs a paired one."
    return Forest("Accuracy of every arm", caption, "Accuracy (%)", tuple(marks), "Majority rate")
