"""A result is that of the user's files as they are now, whatever Python has kept of older ones."""

import os
import pickle
import py_compile
import sys
from importlib import import_module
from pathlib import Path

import pytest

import bench

MODEL = """
import sys
{top}
from sklearn.dummy import DummyClassifier

class Model(DummyClassifier):
    def __init__(self, max_iter=0):
        super().__init__()
        self.max_iter = max_iter

    def predict(self, X):
        {inside}
        return [ANSWER] * len(X)
"""


@pytest.fixture(autouse=True)
def a_new_session(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    end_session()


def end_session():
    for name in [name for name in sys.modules if name.startswith("mine")]:
        del sys.modules[name]


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def write_model(top, inside="pass", name="mine.py"):
    write(name, MODEL.format(top=top, inside=inside))


def answer(target="mine.Model"):
    overrides = [f"model._target_={target}", "data.rows=60", "protocol.test_share=0.5"]
    (only,) = set(bench.run_experiment("custom", *overrides).predictions.predicted)
    return only


def stored():
    return len(list(Path("outputs/store/results").rglob("*.parquet")))


def edit_unseen(path, text):
    """Leave bytecode of the old text, which Python takes for that of the new."""
    py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    before = Path(path).stat()
    write(path, text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Path(path).stat().st_size == before.st_size


@pytest.mark.parametrize(
    ("top", "inside", "fits"),
    [
        ("sys.path.insert(0, 'lib'); from mine_helper import ANSWER", "pass", 2),
        ("", "sys.path.insert(0, 'lib'); from mine_helper import ANSWER", 3),
        ("import runpy; ANSWER = runpy.run_path('lib/mine_helper.py')['ANSWER']", "pass", 3),
        ("from pathlib import Path; exec(Path('lib/mine_helper.py').read_text())", "pass", 3),
    ],
    ids=["on import", "in a function", "by its file", "by exec"],
)
def test_an_edit_is_seen_in_a_helper_outside_the_import_path(top, inside, fits):
    write_model(top, inside)
    for value in (0, 1, 1):
        write("lib/mine_helper.py", f"ANSWER = {value}")
        assert answer() == value
        end_session()
    assert stored() == fits


def test_an_edit_is_seen_in_a_package_and_in_a_module_imported_by_name():
    top = "from importlib import import_module; ANSWER = import_module('mine_helper').ANSWER"
    write_model(top, name="mine/model.py")
    for own, added in ((0, 0), (1, 0), (1, -1)):
        write("mine_helper.py", f"ANSWER = {own}")
        write("mine/__init__.py", f"import mine_helper; mine_helper.ANSWER += {added}")
        assert answer("mine.model.Model") == own + added
        end_session()
    assert stored() == 3


def test_old_bytecode_does_not_run_under_the_new_key():
    write_model("ANSWER = 0")
    edit_unseen("mine.py", MODEL.format(top="ANSWER = 1", inside="pass"))
    assert answer() == 1


def test_nor_does_that_of_a_helper_which_had_to_be_imported_to_be_found():
    write_model("sys.path.insert(0, 'lib'); from mine_helper import ANSWER")
    write("lib/mine_helper.py", "ANSWER = 0")
    edit_unseen("lib/mine_helper.py", "ANSWER = 1")
    assert answer() == 1


def test_an_imported_module_stays_as_it_is_and_its_old_code_does_not_run(capsys):
    write_model("ANSWER = 0")
    sys.path.append(str(Path.cwd()))
    module = import_module("mine")
    held = module.Model()
    write_model("ANSWER = 1")
    assert answer() == 1 and "in a new process" in capsys.readouterr().err
    bench.run(held, [[row] for row in range(20)], [0, 1] * 10)
    assert sys.modules["mine"] is module and module.ANSWER == 0
    assert type(pickle.loads(pickle.dumps(held))) is module.Model


def test_an_unchanged_module_needs_no_new_process_but_its_namesake_elsewhere_does(
    monkeypatch, capsys
):
    write_model("ANSWER = 0")
    assert (answer(), answer()) == (0, 0) and "new process" not in capsys.readouterr().err
    write_model("ANSWER = 1", name="other/mine.py")
    monkeypatch.chdir("other")
    assert answer() == 1
