"""Generated arms that pass for a rerun on a paper's real data."""

from bench.core.finding import Finding, Leakage, Outcome
from bench.core.sweep import DataSummary
from tests.sweeps import make_arm, make_sweep

_RULE = Finding("label-rule", "error", "A rule.", "Drop it.", Leakage.ILLEGITIMATE_FEATURES)
LABEL_RULE = (Outcome("label-rule", "A rule gives the label", (_RULE,)),)


def rerun(model, protocol, accuracy, n=2000, kind="real", audit=(), **fields):
    data = DataSummary("table", kind, n, n * 2 // 5, "0", audit=audit)
    return make_arm(model, protocol=protocol, accuracy=accuracy, n=n, data=data, **fields)


def paper_sweep(*arms, **fields):
    return make_sweep(*arms, **{"profile": "paper"} | fields)
