"""Reading a workbook beside its CSV, and loading a frame from memory. CPU time, best of two.

python -m tests.speed.tables [FOLDER]    FOLDER keeps the generated files for the next run
"""

import sys
import time
import zipfile
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import openpyxl
import pandas as pd
from openpyxl.utils import get_column_letter

from bench.api.samples import as_dataset
from bench.data.tables.read import read_table
from tests.speed.inputs import arrays

ROWS, COLUMNS, LIMIT = 100_000, 100, 5
SHEET = "xl/worksheets/sheet1.xml"


def seconds(action):
    return min(repeat(action, number=1, repeat=2, timer=time.process_time))


def write_workbook(frame, path):
    """openpyxl writes the header, and would take minutes for the rows, so they are spliced in."""
    book, small = openpyxl.Workbook(write_only=True), path.with_suffix(".header")
    book.create_sheet().append(list(frame))
    book.save(small)
    letters = map(get_column_letter, range(1, frame.shape[1] + 1))
    cells = "".join(f'<c r="{x}{{0}}"><v>{{{i}}}</v></c>' for i, x in enumerate(letters, start=1))
    template = f'<row r="{{0}}">{cells}</row>'
    with (
        zipfile.ZipFile(small) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in set(source.namelist()) - {SHEET}:
            target.writestr(name, source.read(name))
        head, end, tail = source.read(SHEET).partition(b"</sheetData>")
        with target.open(SHEET, "w") as sheet:
            sheet.write(head)
            for number, row in enumerate(frame.itertuples(index=False), start=2):
                sheet.write(template.format(number, *row).encode())
            sheet.write(end + tail)


def main(folder):
    workbook, text = folder / "table.xlsx", folder / "table.csv"
    frame = pd.DataFrame(arrays(ROWS, COLUMNS)[0].astype(float).round(4)).add_prefix("x")
    if not workbook.exists():
        frame.to_csv(text, index=False)
        write_workbook(frame, workbook)

    def read(path):
        assert np.array_equal(read_table(path), frame)

    slow, quick = (seconds(partial(read, path)) for path in (workbook, text))
    print(f"workbook {slow:.1f} s, CSV {quick:.1f} s: {slow / quick:.1f}x, limit {LIMIT}x")
    values, labels = arrays(ROWS, 50)
    load = partial(as_dataset, pd.DataFrame(values.astype(float)), labels, None, None, None)
    print(f"a frame of {ROWS:,} x 50, with the search for duplicates: {seconds(load):.2f} s")
    return int(slow > LIMIT * quick)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else scratch)))
