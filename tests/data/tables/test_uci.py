import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff
from sklearn.preprocessing import LabelEncoder

from bench.data.tables.uci import load_uci
from bench.data.tables.uci_files import ADOLESCENT, ADULT, CHILD
from bench.errors import InputError

FILES = (CHILD, ADOLESCENT, ADULT)


@pytest.fixture
def served(tmp_path):
    (tmp_path / "served").mkdir()
    return tmp_path / "served"


@pytest.fixture
def load(served, monkeypatch):
    """`load_uci` by the papers' rules, able to download only from a server on this machine."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        yield partial(load_uci, missing="zero", categories="numbered", base_url=url)
        server.shutdown()


def publish(served, file, content):
    (served / file.archive).parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(served / file.archive, "w") as archive:
        archive.writestr(f"__MACOSX/._{file.name}", "")
        archive.writestr("Description.docx", "")
        archive.writestr(file.name, content)


def test_the_merged_table_equals_one_made_with_scipy_and_scikit_learn(real_files, load):
    parts = [pd.DataFrame(arff.loadarff(real_files / "uci" / file.name)[0]) for file in FILES]
    expected = pd.concat(parts, ignore_index=True).fillna(0)
    for name in expected.select_dtypes(object):
        expected[name] = LabelEncoder().fit_transform([v.strip().lower() for v in expected[name]])
    data = load(real_files)
    assert np.array_equal(data.labels, expected.pop("Class/ASD"))
    pd.testing.assert_frame_equal(data.features, expected.astype(float))
    assert (len(data), data.labels.sum(), data.features["age"].max()) == (1100, 393, 383)
    assert data.table.iloc[1, 10:].tolist()[:3] == [6, "m", "Middle Eastern"]
    assert data.ids[[0, 292, 1099]].tolist() == ["child-1", "adolescent-1", "adult-704"]
    assert "CC BY 4.0" in data.notes[0]


def test_the_adults_are_those_that_the_paper_describes(real_files, load):
    data = load(real_files, "adult")
    assert (data.features.shape, data.labels.sum()) == ((701, 19), 189)
    assert data.features["age"].agg(["mean", "std"]).round(2).tolist() == [29.19, 9.71]
    assert data.table["jundice"].value_counts().tolist() == [632, 69]
    assert [note for note in data.notes if note.startswith("Row")] == [
        "Row adult-53 was left out: its age is 383.",
        "Row adult-63 was left out: its age is missing.",
        "Row adult-92 was left out: its age is missing.",
    ]


@pytest.mark.parametrize("subset", ["merged", "adult"])
def test_copies_are_the_same_for_every_set_of_columns(real_files, load, subset):
    whole = load(real_files, subset)
    part = load(real_files, subset, drop=["result", *(f"A{i}_Score" for i in range(1, 11))])
    assert part.features.shape[1] == whole.features.shape[1] - 11
    assert len(set(whole.copies)) < len(whole)
    assert np.array_equal(whole.copies, part.copies)


def test_absent_files_are_downloaded_once(real_files, load, served, tmp_path):
    for file in FILES:
        text = (real_files / "uci" / file.name).read_text()
        publish(served, file, text.replace("\n", "\r\n"))
    assert load(tmp_path).fingerprint == load(real_files).fingerprint
    shutil.rmtree(served)
    assert len(load(tmp_path)) == 1100


def test_a_wrong_download_is_not_kept(load, served, tmp_path):
    with pytest.raises(InputError, match="404"):
        load(tmp_path, "adult")
    publish(served, ADULT, "@attribute age numeric\n@data\n26\n")
    with pytest.raises(InputError, match="does not hold the published"):
        load(tmp_path, "adult")
    (served / ADULT.archive).write_text("<html>Down for maintenance</html>")
    with pytest.raises(InputError, match="does not hold the published"):
        load(tmp_path, "adult")
    assert not list((tmp_path / "uci").glob("[!.]*"))


def test_one_changed_value_is_noticed_and_the_file_is_left_alone(real_files, load, tmp_path):
    path = tmp_path / "uci" / ADULT.name
    path.parent.mkdir()
    shutil.copyfile(real_files / "uci" / ADULT.name, path)
    load(tmp_path, "adult")
    path.write_text(path.read_text().replace(",383,", ",38,"))
    with pytest.raises(InputError, match="not the published file: it has other values"):
        load(tmp_path, "adult")
    assert path.exists()
