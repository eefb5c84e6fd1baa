"""Test accuracy by epoch, and what picking the best epoch on the test set would add."""

from collections.abc import Iterator
from itertools import pairwise

from bench.audit.epochs import Course, Picking
from bench.audit.wording import percent
from bench.report.analysis import Analysis
from bench.report.cells import Cell, Number
from bench.report.figures import Curves, Line, Panel, Stair, Waterfall
from bench.report.model import Block, Folded, Paragraph, Table
from bench.report.wording import PICKED_NOTE, points, score


def blocks(analysis: Analysis) -> Iterator[Block]:
    if not analysis.pickings:
        return
    stated = analysis.sweep.experiment.labels.get("epochs", {}).get("picked", "")
    yield Paragraph(
        f"{stated} We scored the test set with the model of every epoch, after training had ended. "
        "This shows what picking an epoch by those scores would add. It is no evidence that anyone "
        "did so, and it changes no other score in this report.".strip()
    )
    for picking in analysis.pickings:
        heading, names = analysis.names.among([course.arm for course in picking.courses])
        majority = analysis.scores[picking.both.arm].majority
        yield Paragraph(_in_words(picking, names[picking.both.arm]))
        yield Waterfall(
            f"Picking on the test set: {heading}", PICKED_NOTE, _stairs(picking), majority
        )
        panels = (_panel(course, names[course.arm], majority) for course in picking.courses)
        yield Curves(
            f"Test accuracy by epoch: {heading}",
            "All panels have one scale.",
            "Epoch",
            "Test accuracy (%)",
            tuple(panels),
            finest=1,
            one_scale=True,
        )
        rows = [_row(course, names[course.arm]) for course in picking.courses]
        columns = ("Arm", "Epoch kept (%)", "Best epoch (%)", "Gain (points)", "Best epoch")
        table = Table.of(f"Best epochs: {heading}", columns, rows, [PICKED_NOTE])
        yield Folded("The best epochs as a table", (table,))


def _in_words(picking: Picking, winner: str) -> str:
    both, neither = picking.both, picking.neither
    if len(picking.courses) == 1:
        sentences = [
            f"The epoch that was kept scores {percent(neither)}, and the best on the test set "
            f"({_when(both)}) scores {percent(both.best)}."
        ]
    else:
        sentences = [
            f"With nothing picked, the {len(picking.courses)} arms average {percent(neither)}.",
            f"Picking the best arm raises that by {points(picking.arm_alone.kept - neither)}, and "
            f"picking each arm's best epoch by {points(picking.epoch_alone - neither)}.",
            f"Picking both gives {percent(both.best)} (“{winner}”, {_when(both)}).",
        ]
    sentences.append(
        f"On new samples, a model that is picked this way can be expected to score "
        f"{score(picking.corrected)}, by {picking.corrected.method}."
    )
    return " ".join(sentences)


def _when(course: Course) -> str:
    return f"epoch {course.best_epoch}" if course.best_epoch else "the epochs that were kept"


def _stairs(picking: Picking) -> tuple[Stair, ...]:
    levels = {"Best epoch picked": picking.both.best, "Nothing picked": picking.neither}
    if len(picking.courses) > 1:
        levels = {
            "Best arm and best epoch picked": picking.both.best,
            "Only the best arm picked": picking.arm_alone.kept,
            "Nothing picked: the mean of the arms": picking.neither,
        }
    changes = [None, *(Number(b - a, "points") for a, b in pairwise(levels.values()))]
    return tuple(map(Stair, levels, map(Number, levels.values()), changes))


def _panel(course: Course, title: str, majority: float) -> Panel:
    epochs = tuple(range(1, len(course.accuracies) + 1))
    lines = (
        Line("Test", epochs, tuple(100 * value for value in course.accuracies)),
        Line("Majority rate", (1, epochs[-1]), (100 * majority,) * 2),
    )
    note = f"Best: {percent(course.best)}, {_when(course)}. Kept: {percent(course.kept)}."
    return Panel(title, lines, note)


def _row(course: Course, name: str) -> tuple[Cell, ...]:
    gain = Number(course.best - course.kept, "points")
    return (
        name,
        Number(course.kept),
        Number(course.best),
        gain,
        Number(course.best_epoch, "plain", 0) if course.best_epoch else "as kept",
    )
