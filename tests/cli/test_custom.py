"""`+experiment=custom` on each kind of data, and with the user's own code and paper."""

from pathlib import Path

import pytest

import bench
from bench.config.composer import Composer
from bench.config.design import design_sweep
from bench.config.request import parse_request

SCANS = ["data=cohort", "data.subjects=20", "data.frames=4"]
IMAGES = ["data=digits", "data.size=8", "data.images=20"]
SERIES = ["data=series_cohort", "data.subjects=24"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["model=cnng"], "model=cnng takes scans, but the data is a table"),
        ([*IMAGES, "model=fcr"], "model=fcr takes region series, but the data is images"),
        ([*SCANS, "model=logistic,transfer"], "model=transfer takes images, but the data is scans"),
        ([*SERIES, "scale=null"], "model=logistic takes a table, but .* scale=edges"),
        ([*SCANS, "scale=standardize"], "scale=standardize takes a table, but .* scale=coarse"),
    ],
)
def test_a_step_that_cannot_take_the_data_is_refused_before_any_fit(overrides, message):
    with pytest.raises(bench.InputError, match=message):
        bench.run_experiment("custom", *overrides)
    assert not list(Path().glob("outputs/store/results/*"))


@pytest.mark.parametrize("data", [SCANS, IMAGES], ids=["scans", "images"])
def test_a_module_is_stored_until_its_code_changes(data):
    source = "from torch import nn\ndef net(): return nn.Sequential(nn.Flatten(), nn.LazyLinear(1))"
    name = f"net_for_{data[0].removeprefix('data=')}"
    overrides = ["model=torch", f"model.module._target_={name}.net", "model.epochs=1"]

    def scores_and_files(text):
        write(f"{name}.py", text)
        study = bench.run_experiment("custom", *data, *overrides, "protocol.test_share=0.4")
        files = list(Path("outputs/store/results").rglob("*.parquet"))
        return study.predictions.score.tolist(), len(files)

    first = scores_and_files(source)
    assert scores_and_files(source + "  # a comment") == first
    scores, files = scores_and_files(source.replace("Linear(1)", "Linear(2, bias=False)"))
    assert (first[1], files) == (1, 2) and scores != first[0]


def design(*arguments):
    request = parse_request(list(arguments))
    return design_sweep(request, Composer(request.config_dir))


def test_a_relative_paper_is_looked_for_from_where_it_is_named():
    experiment = "# @package _global_\ndefaults: [custom, _self_]\nexperiment: {paper: p.yaml}"
    write("conf/experiment/mine.yaml", experiment)
    mine = ["+experiment=mine", "--config-dir=conf"]
    for file in ("p.yaml", "conf/p.yaml", "conf/experiment/p.yaml"):
        write(file, "")
        assert design(*mine).experiment.paper == str(Path(file).resolve())
    assert design(*mine, "experiment.paper=p.yaml").experiment.paper == str(Path.cwd() / "p.yaml")
    assert design(*mine, "experiment.paper=fnn").experiment.paper == "fnn"


def test_with_a_paper_the_command_states_its_data_and_protocol():
    stated = ["data=images", "data.path=a", "data.size=32", "+protocols.published.select=all"]
    found = design(
        "+experiment=custom", "+experiment.paper=a b.yaml", "protocol=published", *stated
    )
    assert (found.own_data, found.changes) == (False, ())
    assert found.arms[0].config.protocol.rows.select == "all"
