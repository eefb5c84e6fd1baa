import html
import json
import logging
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hydra import compose, initialize_config_dir
from hydra.core.hydra_config import HydraConfig
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import bench
from bench.api.samples import as_dataset
from bench.cli.main import main
from bench.data.images.digits import load_digits
from bench.data.series.cohort import generate_series
from bench.models.boosting import LightGBMClassifier
from bench.models.connectome.fcr import CorrelationRidge
from bench.runner.estimators import estimator_token
from bench.store.manifest import read_sweep

RANDOM = np.random.default_rng(0)
Y = RANDOM.permutation(60) % 2
X = RANDOM.normal(Y[:, None], size=(60, 3))
ONE_SPLIT = {"overrides": ["protocol.test_share=0.3"]}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored():
    return len(list(Path("outputs/store/results").rglob("*.parquet")))


def test_the_call_and_the_command_line_give_identical_predictions():
    frame = pd.DataFrame(X, columns=list("abc")).assign(
        hand=RANDOM.choice(["left", "right", None], 60),
        age=RANDOM.choice([4, 10, 31, np.nan], 60),
        row_id=np.arange(60),
        family=np.arange(60) // 2,
        diagnosis=np.where(Y, "ASD", "control"),
    )
    frame.to_csv("t.csv", index=False)
    table = ["data=table", "data.path=t.csv", "data.target=diagnosis", "data.group=family"]
    Path("conf/model").mkdir(parents=True)
    forest = "_target_: sklearn.ensemble.RandomForestClassifier\nn_estimators: 5"
    Path("conf/model/forest.yaml").write_text(forest)
    chosen = ["--config-dir=conf", "model=forest,logistic", "seed=3", "out=typed"]
    assert main(["+experiment=custom", *table, *chosen]) == 0
    (folder,) = Path("typed").glob("custom-*")

    models = {"forest": RandomForestClassifier(5), "logistic": LogisticRegression(max_iter=1000)}
    study = bench.run(models, frame, "diagnosis", groups="family", seed=3)
    typed = [split for arm in read_sweep(folder).arms for split in arm.predictions]
    for column, field in (("id", "ids"), ("score", "scores"), ("predicted", "predicted")):
        expected = np.concatenate([getattr(split, field) for split in typed])
        assert study.predictions[column].tolist() == expected.tolist()
    report = json.loads((folder / "report.json").read_text("utf-8"))
    assert study.scores.auc_low.tolist() == [a["metrics"]["auc"]["low"] for a in report["arms"]]
    assert study.findings.message.tolist() == [f["message"] for f in report["findings"]]
    assert main(["report", str(study.page.parent)]) == 0


def test_a_loaded_dataset_gets_what_the_command_line_gives_it():
    typed = bench.run_experiment("custom", "data=digits", "data.size=8", "data.images=40")
    called = bench.run({"logistic": LogisticRegression(max_iter=1000)}, load_digits(8, 40))
    pd.testing.assert_frame_equal(called.predictions, typed.predictions)


def test_series_of_unequal_lengths_and_sites():
    cohort = generate_series(subjects=24)
    series = [cohort.features[row] for row in range(24)]
    called = bench.run(CorrelationRidge(), series, cohort.labels, sites=cohort.sites)
    assert called.published.sweep.arms[0].results[0].sites.tolist() == cohort.sites.tolist()
    assert len(called.predictions) == 24


def test_an_installed_estimator_is_stored_until_it_or_the_data_changes():
    values, files = X.copy(), []
    for model in (LogisticRegression(), LogisticRegression(), LogisticRegression(C=2)):
        bench.run(model, values, Y, **ONE_SPLIT)
        files.append(stored())
    values[0, 0] += 1
    bench.run(LogisticRegression(), values, Y, **ONE_SPLIT)
    assert [*files, stored()] == [1, 1, 2, 3]


def test_a_notebooks_code_is_never_served_stale():
    notebook = {"__name__": "__main__", "Base": DummyClassifier}
    exec("class Mine(Base):\n def predict(self, X): return [ANSWER] * len(X)", notebook)
    for notebook["ANSWER"] in (0, 1):
        study = bench.run(notebook["Mine"](), X, Y, **ONE_SPLIT)
        assert set(study.predictions.predicted) == {notebook["ANSWER"]}


def own_function(X):
    return X


def test_which_estimators_have_a_lasting_token():
    def piped(function):
        return make_pipeline(FunctionTransformer(function), LogisticRegression())

    Path("weights.pt").touch()
    named = DummyClassifier(constant="weights.pt")
    for model in (piped(own_function), piped(lambda x: x), named):
        assert estimator_token(model) != estimator_token(model)
    pandas = piped(np.tanh).set_output(transform="pandas")
    lasting = [piped(np.tanh), piped(np.sin), pandas, LightGBMClassifier(), CorrelationRidge()]
    tokens = list(map(estimator_token, lasting))
    assert tokens == list(map(estimator_token, lasting)) and len(set(tokens)) == len(tokens)


def test_a_changed_dataset_has_another_fingerprint():
    dataset = as_dataset(pd.DataFrame(X), Y, None, None, None)
    changes = [{}, {"features": -dataset.features}, {"labels": 1 - Y}, {"sites": Y.astype(str)}]
    changed = (as_dataset(replace(dataset, **each), *[None] * 4) for each in changes)
    assert len({each.fingerprint for each in changed}) == len(changes)


def test_a_paper_gets_verdicts_and_the_page_shows_names_as_text():
    name = "<b>a, ${b}/c"
    row = {"label": "LR", "values": ["5.0%"], "arm": {"model": name}}
    table = {"name": "T", "columns": ["accuracy"], "rows": [row]}
    Path("a b.yaml").write_text(json.dumps({"title": "P", "test_size": 60, "tables": [table]}))
    flaw = "+protocols.published.scale=all"
    arguments = {"protocol": ["published", "sound"], "paper": "a b.yaml", "overrides": [flaw]}
    study = bench.run({name: LogisticRegression()}, X, Y, **arguments)
    assert study.verdicts.loc["T", "LR"].tolist() == ["possible", "not replicated", "holds"]
    assert study.scores.index.tolist() == [("published", name), ("sound", name)]
    assert (f"published/{name}",) in map(tuple, study.findings.arms)
    framed = html.unescape(study._repr_html_().partition('srcdoc="')[2].partition('"')[0])
    assert framed.replace('<base href="about:srcdoc">', "") == study.page.read_text("utf-8")
    assert "<b>a" not in framed and str(study.page) in repr(study)


def test_failures():
    broken = LogisticRegression(C=-1)
    study = bench.run({"good": DummyClassifier(), "bad": broken}, X, Y, **ONE_SPLIT)
    assert list(study.failures) == ["sound/bad"] and len(study.scores) == 1
    with pytest.raises(RuntimeError, match=r"No arm finished.*'C' parameter"):
        bench.run(broken, X, Y)


def test_the_callers_logging_and_hydra_are_left_alone(tmp_path):
    def state():
        root = logging.getLogger()
        return root.level, list(root.handlers), HydraConfig.instance().cfg, Path.cwd()

    (tmp_path / "mine.yaml").write_text("a: 1")
    with initialize_config_dir(str(tmp_path), version_base="1.3"):
        before = state()
        bench.run(DummyClassifier(), X, Y, **ONE_SPLIT)
        assert state() == before and compose("mine").a == 1


FRAME = pd.DataFrame(X)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": LogisticRegression}, "not its class"),
        ({"model": "logistic"}, "not a scikit-learn classifier"),
        ({"model": {}}, "Give a model"),
        ({"y": None}, "y is missing"),
        ({"y": Y[1:]}, r"60 samples, but y has shape \(59,\)"),
        ({"y": np.arange(60) % 3}, "two classes"),
        ({"y": Y + 1}, "positive"),
        ({"X": X[:, 0]}, "at least two axes"),
        ({"X": X.reshape(60, 3, 1)}, "takes a table, but .* Reshape"),
        ({"X": FRAME, "y": pd.Series(Y).sort_values()}, "different indexes"),
        ({"X": FRAME, "y": "label"}, "does not name one column"),
        ({"X": FRAME.rename(columns={1: 0})}, "more than once"),
        ({"groups": [None, *range(59)]}, "groups is missing in data row 1"),
        ({"group": Y}, "Did you mean groups"),
        ({"drop": [0]}, "only if X is a DataFrame"),
        ({"X": FRAME, "drop": [0, 1, 2]}, "No column is left"),
        ({"X": np.where(X[4, 1] == X, np.inf, X)}, r"X\[4\] holds an infinite"),
        ({"protocol": "sond"}, "Did you mean sound"),
        ({"paper": "none.yaml"}, "neither a file"),
        ({"overrides": ["model.C=2"]}, "no effect"),
        ({"overrides": ["hydra/launcher=joblib"]}, "this process only"),
        ({"overrides": ["--help"]}, "KEY=VALUE"),
    ],
)
def test_unusable_input_is_refused(change, message):
    with pytest.raises(bench.InputError, match=message):
        bench.run(**{"model": LogisticRegression(), "X": X, "y": Y} | change)


def test_importing_bench_imports_nothing_else():
    code = "import bench, sys; print([m for m in sys.modules if m.startswith(('bench.', 'numpy'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
