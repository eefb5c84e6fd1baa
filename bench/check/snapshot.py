"""What the gate holds fixed of a report.json: its numbers and its judgements, never its prose."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

# Scores may move within a tolerance. Words may not move at all.
Value = list[float] | str
Snapshot = dict[str, Value]
_Entries = Iterator[tuple[str, Value]]
CHECK, SKIPPED = "check ", "skipped"


def snapshot(report: dict[str, Any]) -> Snapshot:
    entries = defaultdict(list)
    for part in (_arms, _comparisons, _audit, _verdicts):
        for name, value in part(report):
            entries[name].append(value)
    # Two findings of one check, say, can have the same name.
    return {
        name + (f" ({number})" if number > 1 else ""): value
        for name, values in entries.items()
        for number, value in enumerate(values, 1)
    }


def _arms(report: dict[str, Any]) -> _Entries:
    for arm in report["arms"]:
        name, data = f"arm {arm['protocol']}/{arm['name']}", arm["data"]
        yield f"{name}: data", f"{data['kind']}, {data['positives']} of {data['n']} positive"
        yield f"{name}: splits", str(arm["splits"])
        yield f"{name}: undertrained", "yes" if arm["undertrained"] else "no"
        for metric, estimate in arm["metrics"].items():
            yield f"{name}: {metric}", _interval(estimate)
        if test := arm["permutation_test"]:
            yield f"{name}: permutation p", [round(test["p"], 6)]


def _comparisons(report: dict[str, Any]) -> _Entries:
    for ladder in report["ladders"]:
        for step in ladder["steps"]:
            yield f"ladder {ladder['title']}: {step['label']}", _interval(step["accuracy"])
        yield f"ladder {ladder['title']}: total", _interval(ladder["total"])
    for contrast in report["contrasts"]:
        for pair in contrast["pairs"]:
            name = f"contrast {pair['arm']} against {pair['base']}"
            yield f"{name}: difference", _interval(pair["difference"])
            yield f"{name}: standing", str(pair["standing"])


def _audit(report: dict[str, Any]) -> _Entries:
    # A check that finds nothing is listed too, so that switching it off shows.
    for check in report["checks"]:
        outcome = "found something" if check["findings"] else "passed"
        yield CHECK + check["check"], SKIPPED if check["skipped"] else outcome
    for finding in report["findings"]:
        about = ", ".join([*finding["columns"], *finding["rows"]])
        name = f"finding {finding['check']}" + (f" on {about}" if about else "")
        arms = ", ".join(sorted(finding["arms"]))
        yield name, finding["severity"] + (f" in {arms}" if arms else "")


def _verdicts(report: dict[str, Any]) -> _Entries:
    verdicts = report["verdicts"] or {"tables": [], "claims": []}
    for table in verdicts["tables"]:
        for row in table["rows"]:
            for question in ("possible", "comes_back", "holds"):
                yield f"verdict {table['name']}/{row['label']}: {question}", row[question]["status"]
    for claim in verdicts["claims"]:
        for question in ("comes_back", "holds"):
            yield f"claim {claim['text']}: {question}", claim[question]["status"]


def _interval(estimate: dict[str, Any] | None) -> Value:
    if estimate is None:
        return "undefined"
    return [round(estimate[end], 6) for end in ("value", "low", "high")]
