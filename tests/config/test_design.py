"""Only the paper's own data and settings may earn a replication verdict."""

import pytest

from bench.config.composer import Composer
from bench.config.design import design_sweep
from bench.config.request import parse_request

CNNG = "+experiment=cnng_ablation variant=base"
FUZZY = "+experiment=fnn_vs_weka protocol=sound model=fuzzy"


def design(command):
    return design_sweep(parse_request(command.split()), Composer(None))


@pytest.mark.parametrize(
    ("command", "changed"),
    [
        (
            f"{CNNG} profile=paper seed=3 out=a data_dir=b protocol=published model=cnng",
            [],
        ),
        (f"{CNNG} profile=paper budget.protocols=sound,published", []),
        (f"{CNNG} profile=quick", ["repeats", "side", "epochs", "patience", "learning_rate"]),
        (f"{CNNG} profile=paper budget.epochs=2", ["epochs"]),
        (f"{CNNG} profile=paper model.dropout=0,0.3", ["model.dropout"]),
        (f"{CNNG} profile=paper data.side=14", ["data.side"]),
        (f"{CNNG} profile=paper model=logistic", ["model"]),
        (f"{FUZZY} profile=paper", []),
        (f"{CNNG} profile=paper threads=1 precision=32-true shards=2 hydra/launcher=joblib", []),
        ("+experiment=gto_images profile=paper data.path=a data.positive=b", []),
        ("+experiment=gto_images profile=paper data.path=a data.size=32", ["data.size"]),
        ("+experiment=custom profile=paper data=table data.path=a data.target=b model=fuzzy", []),
        (f"{FUZZY} profile=paper scale=normalize", ["scale"]),
        (f"{FUZZY} profile=paper protocol.test_share=0.5", ["protocol.test_share"]),
    ],
)
def test_every_departure_from_the_paper_is_listed(command, changed):
    found = design(command)
    assert [change.setting for change in found.changes] == changed
    assert not found.own_data
    assert len({arm.label for arm in found.arms}) == len(found.arms) > 0


def test_other_data_is_the_users_own_and_gets_only_leak_free_arms_by_default():
    found = design("+experiment=fnn_vs_weka profile=paper data=table data.path=a data.target=b")
    assert found.own_data and not found.changes
    assert {arm.choices["protocol"] for arm in found.arms} == {"sound"}
    assert design(f"{FUZZY} profile=paper data=uci_merged").own_data
