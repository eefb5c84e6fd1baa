from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from bench.core.protocol import Protocol
from bench.errors import InputError
from bench.evaluate.loop import Evaluation
from bench.evaluate.splits import make_splits
from bench.store.store import Store
from tests.evaluate.datasets import table


@pytest.fixture(scope="module")
def result():
    groups = np.repeat(np.arange(60), 2).astype(str)
    data = table(groups=groups, copies=np.arange(120), sites=np.array(["=é", "<b>"] * 60))
    splits = make_splits(data, Protocol("sound"), 0)
    steps = {"fit": HistGradientBoostingClassifier(max_iter=3, early_stopping=True)}
    done = Evaluation(data, steps, Protocol("sound"), splits, 0).run(splits[1])
    assert done.validation is not None
    return replace(done, details={"fit": {"rules": ["a <b>"]}}, provenance={"threads": 2})


def unfold(record):
    if is_dataclass(record):
        return {field.name: unfold(getattr(record, field.name)) for field in fields(record)}
    if isinstance(record, dict):
        return {key: unfold(value) for key, value in record.items()}
    return record.tolist() if isinstance(record, np.ndarray) else record


def test_a_result_comes_back_whole(tmp_path, result):
    store = Store(tmp_path)
    assert store.get("key") is None
    store.put("key", result)
    assert unfold(store.get("key")) == unfold(result)


def test_damage_never_gives_a_different_result(tmp_path, result, capsys):
    store = Store(tmp_path)
    store.put("key", result)
    content = store.path("key").read_bytes()
    damaged = [content[:length] for length in (0, 100, len(content) - 1)]
    for place in range(0, len(content), 23):
        damaged.append(content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :])
    for bad in damaged:
        store.path("key").write_bytes(bad)
        read = store.get("key")
        if read is None:
            assert "key.parquet" in "".join(capsys.readouterr().err.split())
            assert not store.path("key").exists()
        else:
            assert unfold(read) == unfold(result)


def test_a_later_format_is_refused_and_left_alone(tmp_path, result, monkeypatch):
    store = Store(tmp_path)
    with monkeypatch.context() as later:
        later.setattr("bench.store.parquet.FORMAT", 99)
        store.put("key", result)
    with pytest.raises(InputError, match="format 99"):
        store.get("key")
    assert store.path("key").exists()


def test_checkpoints_stay_until_the_result_is_stored(tmp_path, result):
    store = Store(tmp_path)
    with store.claim("key") as folder:
        folder.mkdir()
        store.record_failure("key", "Traceback")
    assert folder.exists()
    with store.claim("key"):
        store.put("key", result)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [store.path("key")]


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff", None])
def test_a_remembered_value_is_computed_once_unless_it_is_damaged(tmp_path, capsys, damage):
    store, values = Store(tmp_path), iter([[1], [2]])
    store.root.mkdir()
    assert [store.remembered("kind", "key", lambda: next(values)) for _ in "ab"] == [[1], [1]]
    path = store.root / "kind" / "key.json"
    path.write_bytes(path.read_bytes().replace(b"[1]", b"[7]") if damage is None else damage)
    assert store.remembered("kind", "key", lambda: next(values)) == [2]
    assert str(path) in capsys.readouterr().err


@pytest.mark.parametrize("changed", ["labels", "groups", "copies", "sites"])
def test_results_share_their_samples_only_where_those_are_equal(tmp_path, result, changed):
    store, values = Store(tmp_path), getattr(result, changed).copy()
    values[-1] = next(value for value in values if value != values[-1])
    store.put("first", result)
    store.put("same", replace(result, seen={**result.seen, "fit": ~result.seen["fit"]}))
    store.put("other", replace(result, **{changed: values}))
    first, same, other = map(store.get, ("first", "same", "other"))
    assert same.ids is first.ids and not first.labels.flags.writeable
    assert (same.seen["fit"] != first.seen["fit"]).all()
    assert getattr(other, changed).tolist() == values.tolist()
