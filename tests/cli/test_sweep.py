"""The sweep as a user meets it, with a quick model on a generated table."""

import json
import re
import sys

import pytest
import yaml

from bench.cli.main import main
from bench.config.request import parse_request
from bench.config.sweep import run_request
from bench.store.manifest import read_sweep

CUSTOM = ["+experiment=custom", "-m"]
CONSTANT_MODEL = """
from sklearn.dummy import DummyClassifier

def Model(max_iter):
    return DummyClassifier(strategy="constant", constant={answer})
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def folders(out):
    return sorted(path.parent for path in out.glob("*/sweep.json"))


def last_report(out):
    return json.loads((folders(out)[-1] / "report.json").read_text())


def stored(out):
    return {path: path.stat().st_mtime_ns for path in out.glob("store/results/*/*.parquet")}


def scores(out):
    arms = read_sweep(folders(out)[-1]).arms
    return [list(result.test.scores) for arm in arms for result in arm.results]


def configs(capsys, *arguments):
    assert main([*arguments, "--cfg"]) == 0
    return yaml.safe_load(capsys.readouterr().out)


def test_a_sweep_ends_with_its_report_and_never_repeats_a_fit(tmp_path, capsys):
    out = tmp_path / "outputs"
    assert main(CUSTOM) == 0
    assert capsys.readouterr().out.splitlines()[-1].endswith(f"{folders(out)[0].name}/report.html")
    report, first = last_report(out), stored(out)
    assert (report["experiment"], report["profile"]) == ("custom", "demo")
    assert report["data"]["kind"] == "generated" and len(first) == 5
    accuracy = report["arms"][0]["metrics"]["accuracy"]
    assert 0.8 < accuracy["low"] < accuracy["value"] <= accuracy["high"] <= 1
    assert "label-rule" in {finding["check"] for finding in report["findings"]}

    assert main([*CUSTOM, "protocol.repeats=2"]) == 0
    assert len(stored(out)) == 10 and first.items() <= stored(out).items()

    (folders(out)[-1] / "report.json").rename("before.json")
    assert main(["report", str(folders(out)[-1])]) == 0
    assert last_report(out) == json.loads((tmp_path / "before.json").read_text())


def test_a_seed_fixes_the_predictions_and_shards_add_up_to_the_whole(tmp_path):
    for arguments in (["out=a"], ["out=b (1), é", "shards=2"], ["out=c", "seed=1"]):
        assert main([*CUSTOM, "model=extra_tree", *arguments]) == 0
    assert scores(tmp_path / "a") == scores(tmp_path / "b (1), é") != scores(tmp_path / "c")


def test_the_last_shard_writes_the_report(tmp_path):
    assert main([*CUSTOM, "shard=2/2"]) == 0
    assert len(stored(tmp_path / "outputs")) == 2 and not folders(tmp_path / "outputs")
    assert main([*CUSTOM, "shard=1/2"]) == 0
    assert last_report(tmp_path / "outputs")["arms"][0]["splits"] == 5


def test_a_users_own_experiment_and_model_run_from_their_config_dir(tmp_path):
    configs = {
        "model/bayes.yaml": "_target_: sklearn.naive_bayes.GaussianNB",
        "experiment/mine.yaml": "# @package _global_\n"
        "defaults: [override /data: questionnaire, override /scale: robust]\n"
        "grids: [{model: 'bayes,logistic'}]\n"
        "experiment: {name: mine, title: Mine}",
    }
    for name, text in configs.items():
        (tmp_path / "conf" / name).parent.mkdir(parents=True)
        (tmp_path / "conf" / name).write_text(text)
    numbers = ["data.categories=numbered", "data.missing=zero"]  # which need no preparation
    assert main(["+experiment=mine", "-m", "--config-dir", "conf", "scale=null", *numbers]) == 0
    arms = read_sweep(folders(tmp_path / "outputs")[0]).arms
    assert [(arm.name, list(arm.results[0].seen)) for arm in arms] == [
        ("bayes", ["fit"]),
        ("logistic", ["fit"]),
    ]


def test_a_failing_arm_leaves_the_others_report(tmp_path):
    assert main([*CUSTOM, "+model.C=-1,1"]) == 1
    failed, finished = read_sweep(folders(tmp_path / "outputs")[0]).arms
    assert "'C' parameter" in failed.failure and len(finished.results) == 5
    assert "parameter" in (folders(tmp_path / "outputs")[0] / "report.html").read_text()


def test_a_sweep_called_from_python_sees_the_users_edits(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    table = ["data=table", "data.path=a.csv", "data.target=y"]
    request = parse_request([*CUSTOM, *table, "model._target_=edited.Model"])
    for answer, rows in ((0, 40), (1, 40), (1, 50)):
        (tmp_path / "edited.py").write_text(CONSTANT_MODEL.format(answer=answer))
        lines = [f"{row % 7}.5,{row % 2}" for row in range(rows)]
        (tmp_path / "a.csv").write_text("\n".join(["x,y", *lines]))
        published = run_request(request)
        predicted = [p for part in published.sweep.arms[0].predictions for p in part.predicted]
        assert predicted == [answer] * rows
        assert published.page == published.folder / "report.html" and published.page.exists()


def test_precision_reaches_every_step_that_has_one(capsys):
    def precisions(*arguments):
        (arm,) = configs(capsys, *arguments, "precision=16-mixed").values()
        return re.findall(r"precision: (\S+)", yaml.safe_dump(arm))

    assert main([*CUSTOM, "precision=16-mixed"]) == 2
    assert "no step has a precision" in capsys.readouterr().err
    assert precisions(*CUSTOM, "model=cnng") == ["16-mixed"]
    search = ["select=grid", "model=cnng"]
    assert precisions(*CUSTOM, *search) == ["16-mixed"] * 2


def test_a_key_added_for_an_interpolation_is_taken(capsys):
    (arm,) = configs(capsys, *CUSTOM, "+protocols.sound.folds=3").values()
    assert arm["protocol"]["folds"] == 3


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["+experiment=cnng"], "cnng_ablation"),
        (["profile=quick"], "+experiment=NAME"),
        (["audi"], "audit-paper"),
        ([*CUSTOM, "profile=fast"], "profile/fast"),
        ([*CUSTOM, "model.maxiter=3"], "Did you mean model.max_iter?"),
        ([*CUSTOM, "+model.max_itre=3"], "Did you mean model.max_iter?"),
        ([*CUSTOM, "model=lightgbm", "+model.num_leafs=3"], "Did you mean model.num_lea"),
        ([*CUSTOM, "model=[logistic,majority]"], "NAME,NAME"),
        ([*CUSTOM, "model._target_=__main__.Model"], "bench.run"),
        (["list", "--config-dir", "nowhere"], "nowhere"),
        ([*CUSTOM, "scale=standardize", "++scale.metod=robust"], "Did you mean scale.method?"),
        ([*CUSTOM, "+select.k=3"], "select=NAME"),
        ([*CUSTOM, "modle=lightgbm"], "Did you mean model?"),
        ([*CUSTOM, "+modle=lightgbm"], "Did you mean model?"),
        ([*CUSTOM, "+modle.C=2"], "Did you mean model.C?"),
        ([*CUSTOM, "model=lightgmb"], "Did you mean lightgbm?"),
        ([*CUSTOM, "+model=lightgbm"], "model"),
        ([*CUSTOM, "model._target_=sklearn.svm.SCV"], "there is no sklearn.svm.SCV"),
        ([*CUSTOM, "model._target_=mnie.Model"], "--config-dir"),
        ([*CUSTOM, "protocol.fold=3"], "Did you mean protocol.folds?"),
        ([*CUSTOM, "+protocol.fold=3"], "Did you mean protocol.folds?"),
        ([*CUSTOM, "+protocols.sound.fold=3"], "Did you mean protocols.sound.folds?"),
        ([*CUSTOM, "sede=3"], "Did you mean seed?"),
        ([*CUSTOM, "data.path=a.csv"], "data=NAME"),
        (["+experiment=gto_tabular", "budget.iteratons=1"], "Did you mean budget.iterations?"),
        (["+experiment=gto_tabular", "+budget.iteratons=1"], "Did you mean budget.iterations?"),
        (["+experiment=gto_tabluar"], "Did you mean gto_tabular?"),
        (["+experimnet=custom"], "+experimnet"),
        ([*CUSTOM, "hydra/launcher=jobilb"], "Did you mean joblib?"),
        ([*CUSTOM, "hydra/lancher=joblib"], "hydra/lancher"),
        ([*CUSTOM, "hydra/launcher=joblib", "hydra.launcher.njobs=2"], "hydra.launcher.n_jobs?"),
        ([*CUSTOM, "hydra/launcher=joblib", "+hydra.launcher.njobs=2"], "njobs"),
        ([*CUSTOM, "hydra/launcher=joblib", "hydra.launcher.n_jobs=two"], "n_jobs"),
        ([*CUSTOM, "hydra/launcher=joblib", "hydra.launcher.n_jobs=0"], "n_jobs"),
        ([*CUSTOM, "hydra/launcher=joblib,basic"], "hydra/launcher"),
        ([*CUSTOM, "hydra.launcher.n_jobs=2"], "hydra/launcher=NAME"),
        ([*CUSTOM, "--confg-dir", "conf"], "Did you mean --config-dir?"),
        ([*CUSTOM, "threads=0"], "threads"),
        ([*CUSTOM, "shards=many"], "shards"),
        ([*CUSTOM, "shards=2", "shard=1/2"], "not both"),
        ([*CUSTOM, "protocol.rows.fit=test"], "protocol.rows.fit"),
        ([*CUSTOM, "+data.row=3"], "row"),
        ([*CUSTOM, "model=(a"], "model=(a"),
        ([*CUSTOM, "seed=1,2"], "seed"),
        ([*CUSTOM, "seed=-1"], "seed"),
        ([*CUSTOM, "shard=3/2"], "shard"),
        ([*CUSTOM, "data=table"], "data.path"),
        ([*CUSTOM, "data=table", "data.path=no such.csv", "data.target=y"], "no such.csv"),
        ([*CUSTOM, "profile=demo", "data_dir=x"], "profile=demo"),
        ([*CUSTOM, "--config-dir", "nowhere"], "nowhere"),
        (["+experiment=gto_tabular", "protocol=sound", "columns=all"], "no arm"),
        (["+experiment=gto_tabular", "data.drop=[age]"], "defines columns=no_result"),
        (["+experiment=gto_tabular", "budget.data=uci_adult"], "data=NAME"),
        (["+experiment=gto_tabular", "budget.iterations=1,2"], "one value"),
        (["+experiment=cnng_ablation", "model.units=64"], "defines variant=units_16"),
        ([*CUSTOM, "protocol=unnested", "protocol.name=sound"], "`name`"),
        ([*CUSTOM, "protocol=null"], "protocol"),
        ([*CUSTOM, "data=table", "data.path=~nobody0/a.csv", "data.target=y"], "a.csv"),
        (["report", "no\x1b[31mwhere"], r"no\x1b[31mwhere"),
    ],
)
def test_unusable_input_gets_one_line_and_leaves_nothing(tmp_path, capsys, arguments, named):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
    assert not list(tmp_path.iterdir())


def test_a_config_that_hydra_would_ignore_is_refused(tmp_path, capsys):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "cnng.yaml").write_text("units: 3")
    assert main([*CUSTOM, "--config-dir", "."]) == 2
    assert "built-in" in capsys.readouterr().err


def test_each_cnng_variant_changes_one_setting_of_the_papers_network(capsys):
    asked = ("+experiment=cnng_ablation", "profile=paper", "protocol=published", "control=null")
    arms = configs(capsys, *asked)
    base = arms.pop("published/base")
    assert (base["model"]["learning_rate"], base["protocol"]["test_share"]) == (1e-5, 0.2)
    changed = [
        [
            (key, value)
            for part in arm
            for key, value in arm[part].items()
            if base[part][key] != value
        ]
        for arm in arms.values()
    ]
    assert changed == [
        *[[("kernels", stack)] for stack in ([7], [5], [3, 3], [3])],
        [("cell", "lstm")],
        *[[("frames", frames)] for frames in (8, 16, 48)],
        *[[("units", units)] for units in (16, 48)],
    ]


@pytest.mark.parametrize("experiment", ["gto_tabular", "fnn_vs_weka"])
def test_sound_arms_use_no_column_that_defines_the_label(capsys, experiment):
    arms = configs(capsys, f"+experiment={experiment}", "protocol=sound")
    assert len(arms) == 6
    for arm in arms.values():
        assert len(arm["data"]["drop"]) == 11
        assert {arm["protocol"]["rows"][step] for step in ("scale", "select", "fit")} == {"train"}


def test_naming_data_selects_the_quick_profile(capsys):
    one_arm = ["+experiment=cnng_ablation", "variant=base", "protocol=sound"]
    (arm,) = configs(capsys, *one_arm, "data_dir=a b").values()
    assert arm["data"]["_target_"].endswith("load_painted") and arm["data"]["data_dir"] == "a b"


def test_list_names_every_experiment(capsys):
    assert main(["list"]) == 0
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("cnng_ablation", "gto_tabular", "fnn_vs_weka"))


def test_lightgbm_takes_its_own_parameters_by_any_of_their_names():
    keys = ["+model.feature_fraction=0.5", "+model.min_data=2", "+model.class_weight=balanced"]
    assert main([*CUSTOM, "data.rows=80", "model=lightgbm", "model.n_estimators=2", *keys]) == 0


def test_cfg_shows_the_scale_step_that_will_run(tmp_path, capsys):
    sweep = [*CUSTOM, "data=series_cohort", "data.subjects=24", "model=logistic,fcr"]
    shown = [arm.get("scale") for arm in configs(capsys, *sweep).values()]
    assert main(sweep) == 0
    ran = read_sweep(folders(tmp_path / "outputs")[0]).arms
    assert shown == [arm.config.get("scale") for arm in ran] and shown[1] is None


def test_wekas_options_with_a_quoted_kernel_are_text(capsys):
    options = '-C 1.0 -K "weka.classifiers.functions.supportVector.RBFKernel -G 0.5"'
    (arm,) = configs(capsys, *CUSTOM, "model=weka", f"model.options={options}").values()
    assert arm["model"]["options"] == options
