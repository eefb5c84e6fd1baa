import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from bench.audit.data import audit_dataset, image_duplicates, shortcut
from bench.core.protocol import Protocol
from bench.evaluate.splits import make_splits
from tests.calibration.image_shortcuts import PLANTED, image_set, pool
from tests.data.images.made import COPIERS, lay_out, lighter, save


@pytest.fixture(scope="module")
def pixels():
    return pool(step=24)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_clean_images_pass_both_checks(rng, pixels):
    outcomes = {each.check: each for each in audit_dataset(image_set(rng, pixels, 300))}
    assert not any(each.findings for each in outcomes.values())
    assert not outcomes["duplicates"].skipped and not outcomes["shortcut"].skipped


@pytest.mark.parametrize("planted", [each for each in PLANTED if "30% darker" not in each])
def test_a_planted_cue_is_named(rng, pixels, planted):
    (finding,) = shortcut.CHECK.run(image_set(rng, pixels, 600, planted)).findings
    cue = PLANTED[planted]
    assert finding.evidence["cues"][0] == cue
    assert f"{finding.evidence['balanced_accuracy'][cue]:.1%} from {cue}" in finding.message


def test_copies_are_not_mistaken_for_a_shortcut(rng, pixels):
    data = image_set(rng, pixels, 30, copies_each=20)
    assert not shortcut.CHECK.run(data).findings
    assert shortcut.CHECK.run(replace(data, copies=None)).findings


def test_too_few_images_are_not_passed_as_clean(rng, pixels):
    assert "fewer than 10" in shortcut.CHECK.run(image_set(rng, pixels, 12)).skipped
    assert "too few" in shortcut.CHECK.run(image_set(rng, pixels, 4, copies_each=9)).skipped


def test_copies_are_counted_with_those_across_classes_and_parts(rng, pixels):
    data = image_set(rng, pixels, 10)
    parts = ["train"] * 5 + ["test", "consolidated", "train", "test", "valid"]
    data = replace(
        data,
        labels=np.array([0, 0, 0, 1, 1, 1, 1, 1, 0, 0]),
        copies=np.array([0, 0, 1, 1, 2, 2, 3, 3, 4, 5]),
        covariates=data.covariates.assign(part=parts),
    )
    every, mixed, across = (f.evidence for f in image_duplicates.CHECK.run(data).findings)
    assert (every["images"], every["sets"]) == (8, 4)
    assert (mixed["examples"], across["examples"]) == ([["2", "3"]], [["4", "5"]])
    assert (across["test_images_with_a_copy"], across["test_images"]) == (1, 2)
    for split in make_splits(data, Protocol("sound", folds=2, validation_share=0), seed=0):
        assert not set(data.copies[split.test]) & set(data.copies[~split.test])


def test_a_sweep_flags_a_planted_duplicate_and_shortcut_and_names_no_file(tmp_path):
    folder = tmp_path / "faces"
    names = [f"train/{name}/Kowalski{n}.png" for name in ("asd", "td") for n in range(30)]
    files = lay_out(folder, names)
    for file in files[:30]:
        save(lighter(Image.open(file), 0.7), file)
    for file in files[::6]:
        copy = COPIERS["mirrored"](Image.open(file))
        save(copy, folder / "test" / file.parent.name / f"{file.stem}.jpg", quality=90)
    overrides = [
        *("data=images", f"data.path={folder}", "data.size=16", "scale=null"),
        *("model=blind", "protocol=sound,loose"),
        *(f"data_dir={tmp_path / 'data'}", f"out={tmp_path / 'out'}"),
    ]
    for name, text in {
        "model/blind.yaml": "_target_: sklearn.dummy.DummyClassifier",
        "protocol/loose.yaml": "{name: loose, keep_groups: false}",
    }.items():
        (tmp_path / "conf" / name).parent.mkdir(parents=True)
        (tmp_path / "conf" / name).write_text(text)
    command = ["-m", "bench", "--config-dir", tmp_path / "conf", "+experiment=custom", *overrides]
    run = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

    (report,) = (tmp_path / "out").glob("*/report.json")
    said = {}
    for finding in json.loads(report.read_bytes())["findings"]:
        said[finding["check"]] = said.get(finding["check"], "") + finding["message"]
    assert "20 of 70 images" in said["duplicates"]
    assert "10 of its 10 test images" in said["duplicates"]
    assert "from brightness" in said["shortcut"]
    assert "loose" in said["copies-across-split"] and "sound" not in said["copies-across-split"]
    assert "row-order" not in said
    for file in (tmp_path / "out").rglob("*.*"):
        assert file.is_dir() or b"Kowalski" not in file.read_bytes()
