"""WEKA's ARFF, read by liac-arff with the types that its header declares."""

import re
from itertools import islice

import arff
import pandas as pd

from bench.data.tables.grid import TOP_ROWS
from bench.data.tables.limits import check_size
from bench.data.tables.names import quoted
from bench.errors import InputError

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(rf"({_QUOTED})|(?:^|\s)%.*")
_LEVELS = re.compile(r"\{\s*[^\s,{}]+(\s*,\s*[^\s,{}]+)*\s*\}")
_JAVA_DATES = {"yyyy": "%Y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S"}


def is_arff(lines: list[str]) -> bool:
    return any(map(_ATTRIBUTE.match, islice(filter(None, map(_bare, lines)), TOP_ROWS)))


def read_arff(lines: list[str]) -> tuple[pd.DataFrame, list[str]]:
    """The table, indexed by line, and notes on what was skipped."""
    lines = list(map(_bare, lines))
    start = next((i for i, line in enumerate(lines) if line.lower() == "@data"), None)
    if start is None:
        raise InputError("it declares ARFF attributes, but has no @data line above its rows.")
    declared = [match.groups() for match in map(_ATTRIBUTE.match, lines[:start]) if match]
    names = [name.strip("'\"").replace("\\'", "'") for name, _ in declared]
    places = [number for number in range(start + 2, len(lines) + 1) if lines[number - 1]]
    check_size(rows=len(places), columns=len(names))
    notes = []
    if places and _is_header(lines[places[0] - 1], names):
        notes.append(f"The header is repeated in line {places.pop(0)}, and was skipped there.")
    header = [f"@attribute x{i} {_type(name, kind)}" for i, (name, kind) in enumerate(declared)]
    text = ["@relation table", *header, "@data", *(lines[number - 1] for number in places)]
    rows: list[list[object]] = []
    try:
        content = arff.load(text, return_type=arff.DENSE_GEN)
        rows.extend(content["data"])
    except (arff.ArffException, ValueError) as error:
        place = places[len(rows)]
        raise InputError(
            f"line {place} ({quoted(lines[place - 1])}) does not fit the header. It needs "
            f"{len(names)} values, each a number, a declared level or ? as its attribute says, "
            "with quotes around any that holds a space or a comma."
        ) from error
    frame = pd.DataFrame(rows, pd.Index(places, name="line"), range(len(names)), dtype=object)
    for position, (_, kind) in enumerate(content["attributes"]):
        frame[position] = _typed(frame[position], kind, *declared[position])
    return frame.set_axis(names, axis=1), notes


def _bare(line: str) -> str:
    """Without its comment, and the commas that a spreadsheet pads it with."""
    return (_QUOTED_OR_COMMENT.sub(r"\1", line) if "%" in line else line).strip().rstrip(",")


def _type(name: str, kind: str) -> str:
    """The type for liac-arff, which has no dates, truncates integers and hangs on bad levels."""
    if re.match("numeric|real|integer", kind, re.IGNORECASE):
        return "numeric"
    if re.match("string|date", kind, re.IGNORECASE):
        return "string"
    if not _LEVELS.fullmatch(re.sub(_QUOTED, "x", kind)):
        raise InputError(
            f"the attribute {name} has the type {quoted(kind)}. Use numeric, string, date or "
            "{levels}, with quotes around a level that holds a space."
        )
    return kind


def _typed(values: pd.Series, read_as: str | list[str], name: str, kind: str) -> pd.Series:
    if isinstance(read_as, list):
        return values.astype(pd.CategoricalDtype(pd.Index(read_as).dropna().unique()))
    if not kind.lower().startswith("date"):
        numeric = read_as == "NUMERIC"
        return values.astype(float) if numeric else values.infer_objects()
    layout = re.sub(r"\w+", lambda part: _JAVA_DATES.get(part[0], part[0]), kind[4:].strip(" '\""))
    try:
        return pd.to_datetime(values, format=layout.replace("'", "") or "ISO8601")
    except ValueError as error:
        raise InputError(f"the attribute {name} has dates that do not fit {kind}.") from error


def _is_header(line: str, names: list[str]) -> bool:
    """Whether a CSV was pasted under @data with its header, whose names may since have changed."""
    pairs = zip(line.casefold().split(","), map(str.casefold, names), strict=False)
    return sum(cell == name and not name.isdigit() for cell, name in pairs) > len(names) / 2
