"""CSV and TSV, whichever separator they use."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bench.data.tables.grid import TOP_ROWS, Cells, Grid, find_table
from bench.data.tables.limits import check_size
from bench.data.tables.options import ReadOptions
from bench.errors import InputError

# The comma is last, so it loses a tie: it is the one that also occurs inside numbers.
_SEPARATORS = "\t;|,"


def read_delimited(lines: list[str], options: ReadOptions) -> Cells:
    separator = _find_separator(lines)
    check_size(cells=sum(line.count(separator) + 1 for line in lines if line.strip()))
    grid = Grid(_records(lines, separator))
    return find_table(grid, options, writes_points=separator == ",", padded=False)


def _find_separator(lines: list[str]) -> str:
    """The separator that splits most of the first lines, and most evenly."""
    top = list(islice(filter(str.strip, lines), TOP_ROWS))

    def merit(separator: str) -> tuple[int, int, bool]:
        unquoted = ("".join(line.split('"')[::2]) for line in top)
        counts = Counter(filter(None, (line.count(separator) for line in unquoted)))
        # Where nothing splits, the one column is best read as a CSV.
        return counts.total(), max(counts.values(), default=0), not counts and separator == ","

    return max(_SEPARATORS, key=merit)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                _refuse_swallowed_rows(lines[done : reader.line_num], done + 1, separator, cells)
            yield done + 1, cells
            done = reader.line_num
    except csv.Error as error:
        raise InputError(
            f"line {done + 1} cannot be split into fields ({error}). Look there for a quote "
            "that is never closed."
        ) from error


def _refuse_swallowed_rows(lines: list[str], first: int, separator: str, cells: list[str]) -> None:
    """A value may hold line breaks, but not lines that are each a whole row."""
    written = [line for line in lines if line.strip()]
    if len(written) > 1 and all(line.count(separator) >= len(cells) - 1 for line in written):
        raise InputError(
            f"a quote opens in line {first} and takes in the rows down to line "
            f"{first + len(lines) - 1}. Close it or delete it."
        )
