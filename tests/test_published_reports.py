"""Each report in reports/ is what its predictions give under today's code."""

from pathlib import Path

import pytest

from tests.report.staleness import stale_index, stale_report

REPORTS = Path(__file__).parent.parent / "reports"
FOLDERS = sorted(path for path in REPORTS.glob("[!.]*") if path.is_dir())
REMEDY = (
    "Run `python -m bench report reports` and commit what changes. For a report without its "
    "predictions, run `python -m bench report SWEEP --to reports/NAME` first."
)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_report_is_up_to_date(folder, tmp_path):
    differences = stale_report(folder, tmp_path)
    assert not differences, "\n".join([*differences[:10], REMEDY])


def test_the_index_is_up_to_date(tmp_path):
    assert FOLDERS
    differences = stale_index(REPORTS, tmp_path)
    assert not differences, "\n".join([*differences, REMEDY])
