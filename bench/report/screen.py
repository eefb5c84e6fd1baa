"""Fitting text to one screen: every part is shown, and the most important ones at length."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text


@dataclass(frozen=True)
class Version:
    """One way to show a part. Where room is short, a lower `rank` gets it first."""

    rank: int
    lines: Sequence[Text]


# From the shortest version, which is shown even if it does not fit, to the fullest.
Part = Sequence[Version]


def fit(parts: Sequence[Part], height: int, width: int) -> list[Text]:
    """The lines of each part in turn, with as much detail as `height` rows can hold."""

    def rows(lines: Sequence[Text]) -> int:
        return sum(max(1, -(-line.cell_len // width)) for line in lines)

    shown = [part[0].lines for part in parts]
    longer = [(version, place) for place, part in enumerate(parts) for version in part[1:]]
    for version, place in sorted(longer, key=lambda each: each[0].rank):
        if sum(map(rows, shown)) - rows(shown[place]) + rows(version.lines) <= height:
            shown[place] = version.lines
    return [line for lines in shown for line in lines]


def wrapped(text: Text, width: int, most: int | None = None) -> list[Text]:
    """Lines of at most `width` columns. If there are more than `most`, the last ends with "…"."""
    lines = list(text.wrap(Console(), width, overflow="fold"))
    for line in lines:
        line.rstrip()
    if most is not None and len(lines) > most:
        del lines[most:]
        lines[-1].truncate(width - 1)
        lines[-1].append("…")
    return lines
