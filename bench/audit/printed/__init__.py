"""Checks on a paper's printed figures. They need no data."""

from bench.audit.printed import (
    class_sizes,
    confusion,
    differences,
    headings,
    identical,
    masks,
    positive_class,
    relations,
    repeated,
    sums,
    whole_counts,
)
from bench.core.finding import Outcome
from bench.paper.schema import Paper

CHECKS = (
    whole_counts.CHECK,
    class_sizes.CHECK,
    relations.CHECK,
    confusion.CHECK,
    repeated.CHECK,
    identical.CHECK,
    differences.CHECK,
    sums.CHECK,
    masks.CHECK,
    positive_class.CHECK,
    headings.CHECK,
)


def audit_paper(paper: Paper) -> tuple[Outcome, ...]:
    """Run every check. A finding's ``evidence["by_row"]`` has a sentence for each of its rows."""
    return tuple(check.run(paper) for check in CHECKS)
