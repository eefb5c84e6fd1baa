"""One subject, or other group, with rows on both sides of a split."""

from collections.abc import Iterator

from bench.audit.protocol.arms import in_words, keys
from bench.audit.protocol.overlap import linked_by
from bench.core.finding import Check, Finding, Leakage
from bench.core.sweep import Sweep


def find(sweep: Sweep) -> Iterator[Finding]:
    if found := linked_by(
        sweep, lambda result: result.groups, "The data records no subjects or groups."
    ):
        yield Finding(
            check=CHECK.code,
            severity="error",
            message=(
                f"In {in_words(found.arms)}, {found.extent} came from a subject or group that was "
                "also on the training side. A model can score by recognising the subject."
            ),
            remedy="Keep each group on one side (protocol.keep_groups=true).",
            taxonomy=Leakage.NONINDEPENDENCE,
            evidence=found.evidence,
            arms=keys(found.arms),
        )


CHECK: Check[Sweep] = Check("subject-across-split", "One subject on both sides of a split", find)
