"""The table of scores for a terminal, with as few rows as are asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text

from bench.report.cells import Cell, Number
from bench.report.model import Group, Table
from bench.report.screen import wrapped
from bench.report.wording import printable, span
from bench.wording import counted

Row = tuple[Cell, ...]

NARROWEST_NAME = 16
# The start of a remark in an arm's name, such as "(undertrained)" or "(generated data)".
_REMARK = re.compile(r"\(([\w -]+)")


class ShortScores:
    """Of a table whose columns are the arm, its accuracy, other scores and the majority rate."""

    def __init__(self, table: Table, width: int) -> None:
        self._groups, self._width = table.groups, width
        _, accuracy, *others = table.columns
        self._headings = [f"{accuracy} % [95% CI]", *(name.split()[0] for name in others)]
        cells = [self._headings, *map(_cells, table.rows)]
        self._widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        self._order = sorted(
            range(len(table.groups)), key=lambda place: _importance(table.groups[place])
        )

    def by_group(self, most: int) -> Iterator[list[Text]]:
        """A line for the most important group, then for the first two, and so on."""
        for count in range(1, min(len(self._order), most) + 1):
            yield self._lines(dict.fromkeys(self._order[:count], 0))

    def by_arm(self, most: int) -> Iterator[list[Text]]:
        """A line for every group, and lines for more and more arms, one group after another."""
        arms = dict.fromkeys(self._order, 0)
        for place in self._order:
            size = len(self._groups[place].rows)
            for count in range(1, size + 1):
                arms[place] = count
                if sum(max(each, 1) for each in arms.values()) > most:
                    return
                # The best arm alone would flatter, and a line for one other arm saves nothing.
                if count == size or 1 < count < size - 1:
                    yield self._lines(arms)

    def _lines(self, arms: Mapping[int, int]) -> list[Text]:
        """`arms` has the groups to show, by their place, and how many arms of each to name."""
        # The first heading shares the line of the columns' headings.
        first = min(arms)
        corner = self._groups[first].heading if arms[first] else ""
        lines = self._line(corner, self._headings, "bold")
        for place, count in sorted(arms.items()):
            group = self._groups[place]
            if not count:
                lines += self._range(group.heading, group.rows)
                continue
            if place != first:
                lines += wrapped(Text(printable(group.heading), "bold"), self._width, 2)
            named = _extremes(group.rows, count)
            for row in (group.rows[at] for at in sorted(named)):
                lines += self._line(f" {row[0]}", _cells(row))
            if rest := [row for at, row in enumerate(group.rows) if at not in named]:
                lines += self._range(f" {counted(len(rest), 'other arm')}", rest)
        left_out = sum(len(g.rows) for place, g in enumerate(self._groups) if place not in arms)
        if left_out:
            lines.append(Text(f"The report has {counted(left_out, 'more arm')}.", "dim"))
        return lines

    def _range(self, name: str, rows: Sequence[Row]) -> list[Text]:
        """One line for several arms. It keeps the remarks that all their names have."""
        if len(rows) == 1:
            return self._line(f"{name} · {rows[0][0]}", _cells(rows[0]))
        remarks = [_REMARK.findall(str(row[0])) for row in rows]
        name += "".join(f" ({r})" for r in remarks[0] if all(r in other for other in remarks))
        blanks = [""] * (len(self._headings) - 2)
        return self._line(name, [_span(rows, 1) or "failed", *blanks, _span(rows, -1)])

    def _line(self, name: str, cells: Sequence[str], style: str = "") -> list[Text]:
        """A long name takes what room the scores leave, and then a second line."""
        aligned = "  ".join(map(str.rjust, cells, self._widths))
        scores = aligned.lstrip()
        room = max(self._width - len(scores) - 2, NARROWEST_NAME)
        lines = wrapped(Text(printable(name), style), room, 2)
        lines[-1].append(" " * max(self._width - len(scores) - lines[-1].cell_len, 2) + scores)
        lines[-1].rstrip()
        return lines


def _importance(group: Group) -> tuple[bool, int]:
    """Leak-free groups come first, the largest leading. The others keep the sweep's order."""
    leak_free = "leak-free" in group.heading.lower()
    return not leak_free, -len(group.rows) * leak_free


def _cells(row: Row) -> list[str]:
    """Only the first score keeps its interval, which leaves room for names in 80 columns."""
    _, first, *others = row
    return [str(first), *(cell.text if isinstance(cell, Number) else str(cell) for cell in others)]


def _extremes(rows: Sequence[Row], count: int) -> set[int]:
    """The places of the best and the worst arms, in equal numbers. Failed arms come last."""
    scores = {at: row[1].value for at, row in enumerate(rows) if isinstance(row[1], Number)}
    rising = sorted(scores, key=scores.__getitem__)
    from_both_ends = (at for pair in zip(reversed(rising), rising, strict=True) for at in pair)
    return set(list(dict.fromkeys([*from_both_ends, *range(len(rows))]))[:count])


def _span(rows: Sequence[Row], column: int) -> str:
    values = [cell.value for row in rows if isinstance(cell := row[column], Number)]
    return span(values).removesuffix("%") if values else ""
