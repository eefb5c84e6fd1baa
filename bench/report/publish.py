"""A sweep with its report written."""

from dataclasses import dataclass
from pathlib import Path

from bench.core.sweep import Sweep
from bench.report.build import build_report
from bench.report.model import Report
from bench.report.write import write_report


@dataclass(frozen=True, eq=False)
class Published:
    """`page` is the HTML file in `folder`."""

    sweep: Sweep
    folder: Path
    report: Report
    page: Path


def publish(sweep: Sweep, folder: Path) -> Published:
    """Write the sweep's report into its folder."""
    report = build_report(sweep)
    return Published(sweep, folder, report, write_report(report, folder))
