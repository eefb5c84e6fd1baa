"""Without a paper to judge: whether the arms that are meant to be leak-free are."""

from collections.abc import Sequence
from dataclasses import replace

from bench.audit.protocol import copies, subjects
from bench.audit.protocol.arms import is_demonstration, keys
from bench.core.finding import Finding, Leakage, Outcome
from bench.core.sweep import Arm
from bench.report.analysis import Analysis
from bench.report.answers import HOLDS
from bench.report.cells import Answer
from bench.report.findings import titles
from bench.report.paperless import ONLY_DEMONSTRATED
from bench.wording import listed

# What a data check finds is no leak where this check of the record finds it never split.
_SPLIT_CHECKS = {
    "duplicates": (copies.CHECK.code, "copies"),
    "repeated-subjects": (subjects.CHECK.code, "a subject's rows"),
}


def any_leak(analysis: Analysis) -> Answer:
    """Arms whose protocol is flawed on purpose decide only where there are no others."""
    arms = [arm for arm in analysis.scores if not is_demonstration(arm)]
    if not arms:
        reason = ONLY_DEMONSTRATED if analysis.scores else "No arm finished."
        return Answer(HOLDS, "not run", reason=reason)
    arms = [arm for arm in arms if not arm.control] or arms
    judged = [arm for arm in arms if arm.meant_leak_free] or arms
    flawed = [arm for arm in arms if arm not in judged]
    leaks, kept_together = _leaks(analysis, judged)
    of_the_flawed = _of_the_flawed(analysis, flawed, leaks)
    where = " in the leak-free arms" * bool(of_the_flawed)
    closing = [f"The splits keep {listed(kept_together)} on one side."] * bool(kept_together)
    closing += of_the_flawed

    if leaks:
        reason = " ".join([*_by_severity(leaks), *closing])
        if any(finding.severity == "error" for leak in leaks for finding in leak.findings):
            return Answer(HOLDS, f"leakage found{where}", "bad", reason)
        return Answer(HOLDS, f"possible leakage{where}", "open", reason)
    ran = sum(not check.skipped for check in (*analysis.data_checks, *analysis.protocol_checks))
    apart = where or " outside the demonstration" * any(map(is_demonstration, analysis.scores))
    opening = (
        f"None of the {ran} checks that could run found leakage{apart}. They see the values and "
        "the rows that each step was given, not how the data were collected."
    )
    return Answer(HOLDS, f"no leakage found{where}", "good", " ".join([opening, *closing]))


def _leaks(analysis: Analysis, arms: Sequence[Arm]) -> tuple[list[Outcome], list[str]]:
    """The checks that find leakage in these arms, and what their splits made harmless."""
    named = set(keys(arms))

    def is_leak(finding: Finding) -> bool:
        is_theirs = not finding.arms or not named.isdisjoint(finding.arms)
        return is_theirs and finding.taxonomy != Leakage.NONE and finding.severity != "note"

    passed = {
        outcome.check
        for outcome in analysis.protocol_checks
        if not outcome.skipped and not any(map(is_leak, outcome.findings))
    }
    leaks, kept_together = [], []
    for outcome in (*analysis.data_checks, *analysis.protocol_checks):
        findings = list(filter(is_leak, outcome.findings))
        split_check, what = _SPLIT_CHECKS.get(outcome.check, ("", ""))
        # Subjects that are only suspected from a column are unknown to the splits.
        if findings and split_check in passed and not any(each.columns for each in findings):
            kept_together.append(what)
        elif findings:
            leaks.append(replace(outcome, findings=tuple(findings)))
    return leaks, kept_together


def _by_severity(leaks: Sequence[Outcome]) -> list[str]:
    return [
        f"{heading}: {found}."
        for heading, severity in (("Errors", "error"), ("Warnings", "warning"))
        if (found := titles(o for o in leaks if any(f.severity == severity for f in o.findings)))
    ]


def _of_the_flawed(analysis: Analysis, flawed: Sequence[Arm], told: Sequence[Outcome]) -> list[str]:
    known = {outcome.check for outcome in told} | _SPLIT_CHECKS.keys()
    leaks = [leak for leak in _leaks(analysis, flawed)[0] if leak.check not in known]
    if not flawed or not leaks:
        return []
    leaking = {name for leak in leaks for finding in leak.findings for name in finding.arms}
    pairs = zip(flawed, keys(flawed), strict=True)
    protocols = listed(f"“{analysis.names.protocol(a.protocol)}”" for a, k in pairs if k in leaking)
    return [f"The arms that are flawed on purpose ({protocols}) show: {titles(leaks)}."]
