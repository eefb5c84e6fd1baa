"""What the docs of release 0.1 show keeps working. tests/store opens its stored results."""

import inspect
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest

import bench
from bench.config.arms import arm_specs
from bench.config.composer import Composer, resolved
from bench.config.design import design_sweep
from bench.config.launchers import executor_for
from bench.config.request import parse_request

NAMES = """
audit.data.audit_table audit.protocol.audit_sweep audit.verdicts.judge data.copies.find_copies
data.dataset.Dataset data.images.digits.load_digits data.images.folder.load_images
data.series.cohort.generate_series data.tables.read.read_table data.tables.user.load_table
data.tables.user.read_labelled models.CNNGClassifier models.FuzzyNeuralClassifier
models.TorchClassifier models.TransferClassifier models.WekaClassifier
models.connectome.c_svc.TangentSVC models.connectome_networks.gat.GATClassifier
models.scalers.ColumnScaler models.transfer.Diverged models.transfer.classifier.TransferClassifier
paper.load.load_paper report.build.build_report report.write.write_report search.GTOFeatureSelector
search.gorillas.minimize search.hyperparameters.GTOHyperparameterSearch stats.compare.paired
stats.intervals.estimate store.manifest.read_sweep run run_experiment InputError Study
"""
LOADER = """
import numpy as np, pandas as pd
from bench.data.dataset import Dataset

def load():
    labels = np.arange(40) % 2
    features = pd.DataFrame({"x": np.random.default_rng(0).normal(4 * labels)})
    return Dataset("mine", "generated", np.arange(40).astype(str), features, labels, "1")
"""


def lines(name):
    return Path(__file__).with_name(name).read_text("utf-8").splitlines()[1:]


@pytest.fixture(scope="module")
def composer():
    return Composer(None)


@pytest.mark.parametrize("command", lines("commands.txt"))
def test_a_documented_sweep_still_gives_arms_and_an_executor(command, composer):
    design = design_sweep(parse_request(command.split()), composer)
    assert arm_specs(design) and executor_for(resolved(design.config, "hydra.launcher"))


def test_every_config_still_has_its_keys(composer):
    lost = []
    for name, *keys in map(str.split, lines("keys.txt")):
        group, option = name.split("/")
        if group == "experiment":
            found = composer.compose([f"experiment={option}"]).budgets.quick
        else:
            found = composer.compose([f"{group}={option}"]).get(group)
        lost += [f"{name}: {key}" for key in keys if key not in list(found)]
    assert not lost


@pytest.mark.parametrize("name", NAMES.split())
def test_a_documented_python_name_is_still_there(name):
    assert callable(resolve_name(f"bench.{name}"))


def test_run_still_takes_its_arguments_and_returns_its_tables(tmp_path):
    named = [
        "model",
        "X",
        "y",
        "groups",
        "sites",
        "positive",
        "protocol",
        "paper",
        "out",
        "seed",
        "note",
        "overrides",
    ]
    assert set(named) <= set(inspect.signature(bench.run).parameters)
    y = np.arange(40) % 2
    X = pd.DataFrame(
        {"a": np.random.default_rng(0).normal(y), "b": 1, "c": ["1", "2", "-", "2"] * 10}
    )
    options = {"drop": ["b"], "missing": "zero", "text": ["c"], "na_values": ["-"]}
    model = resolve_name("sklearn.linear_model.LogisticRegression")()
    study = bench.run(model, X, y, out=tmp_path, **options)
    assert {"accuracy", "accuracy_low", "accuracy_high"} <= set(study.scores)
    assert {"severity", "check", "message", "remedy"} <= set(study.findings)
    assert {"id", "label", "score", "predicted"} <= set(study.predictions)
    assert study.verdicts.empty and study.failures == {} and study.page.is_file()


def test_a_loader_that_states_no_modality_still_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("conf/data").mkdir(parents=True)
    Path("conf/data/mine.yaml").write_text("_target_: released_loader.load")
    Path("released_loader.py").write_text(LOADER)
    study = bench.run_experiment("custom", "data=mine", config_dir="conf")
    assert study.scores.accuracy.item() > 0.9
