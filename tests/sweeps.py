"""Small generated sweeps for tests, with no model behind their predictions.

Arms built with the same `n`, `folds`, `repeats` and `split_seed` share their splits:

    sweep = make_sweep(make_arm("tree", accuracy=0.9), make_arm("stump", accuracy=0.6))
"""

import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import yaml

from bench.core.experiment import Experiment
from bench.core.predictions import Predictions
from bench.core.result import Result
from bench.core.sweep import Arm, DataSummary, Sweep
from bench.store.digest import digest
from bench.store.manifest import write_manifest
from bench.store.store import Store


def from_counts(tp, fp, tn, fn, *, n_train=1000, first_id=0, clusters=None):
    """Predictions with exactly this confusion matrix, in this order."""
    labels = np.repeat([1, 0, 0, 1], [tp, fp, tn, fn])
    predicted = np.repeat([1, 1, 0, 0], [tp, fp, tn, fn])
    ids = np.array([f"s{first_id + row}" for row in range(len(labels))])
    return Predictions(ids, labels, predicted.astype(float), predicted, n_train, clusters)


def make_predictions(ids, labels, accuracy, rng, *, n_train, clusters=None):
    """Predictions whose accuracy is as near to `accuracy` as whole counts allow."""
    wrong = rng.permutation(len(labels)) >= round(accuracy * len(labels))
    predicted = labels ^ wrong
    scores = (predicted + rng.uniform(0.01, 0.99, len(labels))) / 2
    return Predictions(ids, labels, scores, predicted, n_train, clusters)


def make_history(first=0.69, last=0.3, epochs=5):
    """The `details` of a network whose training loss goes from `first` to `last`."""
    history = [
        {"epoch": epoch, "train_loss": loss, "train_accuracy": max(0.5, 1 - 0.7 * loss)}
        for epoch, loss in enumerate(np.linspace(first, last, epochs).tolist(), start=1)
    ]
    return {"fit": {"history": history, "initial_loss": first}}


@cache
def declared_by(protocol):
    """The purpose and title in a shipped protocol's file, and none for any other name."""
    path = Path(__file__).parents[1] / "conf/protocol" / f"{protocol}.yaml"
    settings = yaml.safe_load(path.read_text()) if path.is_file() else {}
    return {key: settings.get(key) for key in ("purpose", "title")}


def make_arm(
    name="model",
    *,
    protocol="sound",
    accuracy=0.8,
    choices=None,
    n=200,
    positives=None,
    folds=5,
    repeats=1,
    one_split=False,
    rows=None,
    validation_accuracy=None,
    best_arm=None,
    groups=None,
    copies=None,
    details=None,
    data=None,
    split_seed=0,
):
    """An arm on stratified folds that ignore `groups` and `copies`.

    Parameters
    ----------
    accuracy, validation_accuracy : a number, or one for each split. The second adds a
        validation part.
    choices : added to the protocol. The default is {"model": name}.
    one_split : keep only the first fold of each repeat, as a held-out split does.
    rows : what each step saw, such as {"select": "all"}. The fit sees "train" unless named.
    data : a `DataSummary`, in place of a generated one.
    """
    positives = n * 2 // 5 if positives is None else positives
    ids = np.array([f"s{row}" for row in range(n)])
    labels = (np.arange(n) < positives).astype(int)
    rows = {"fit": "train"} | (rows or {})
    if validation_accuracy is not None:
        rows = {"validation": "validation"} | rows
    rng = np.random.default_rng(zlib.crc32(f"{protocol}/{name}".encode()))

    def predict(part, accuracies, index):
        made = make_predictions(
            ids[part],
            labels[part],
            accuracies[index] if np.ndim(accuracies) else accuracies,
            rng,
            n_train=int((~part).sum()),
            clusters=None if groups is None else groups[part],
        )
        return replace(made, rows=part)

    results = []
    for repeat in range(repeats):
        shuffled = np.random.default_rng([split_seed, repeat]).random(n)
        fold_of = np.argsort(np.lexsort((shuffled, labels))) % folds
        for fold in range(1 if one_split else folds):
            test = fold_of == fold
            held = (fold_of == (fold + 1) % folds) & (validation_accuracy is not None)
            parts = {"train": ~test & ~held, "validation": held, "all": np.ones(n, bool)}
            index = len(results)
            results.append(
                Result(
                    repeat=repeat,
                    fold=fold,
                    ids=ids,
                    labels=labels,
                    seen={step: parts[part] for step, part in rows.items()},
                    test=predict(test, accuracy, index),
                    validation=predict(held, validation_accuracy, index) if held.any() else None,
                    groups=groups,
                    copies=copies,
                    details=details or {},
                )
            )

    settings = {
        "name": protocol,
        "folds": None if one_split else folds,
        "test_share": 1 / folds if one_split else None,
        "repeats": repeats,
        "strata": ["label"],
        "keep_groups": groups is None and copies is None,
        "validation_share": 0 if validation_accuracy is None else 1 / (folds - 1),
        "rows": {step: rows.get(step, "train") for step in ("scale", "select", "fit")},
        "best_arm": best_arm,
    } | declared_by(protocol)
    return Arm(
        name=name,
        protocol=protocol,
        choices={"protocol": protocol} | ({"model": name} if choices is None else choices),
        data=data or DataSummary("generated table", "generated", n, positives, "0" * 16),
        config={"data": {}, "scale": None, "select": None, "model": {}, "protocol": settings},
        results=tuple(results),
    )


def make_sweep(*arms, experiment=None, profile="quick", **fields):
    """A sweep of these arms. `fields` are those of `Sweep`."""
    experiment = experiment or Experiment("example", "An example")
    return Sweep(experiment, profile, tuple(arms), **fields)


def stored(sweep, folder):
    """Write the sweep to `folder`, and its results to the store beside it."""
    store, keys = Store(folder.parent), []
    for arm in sweep.arms:
        keys.append([digest([arm.protocol, arm.name, r.repeat, r.fold]) for r in arm.results])
        for key, result in zip(keys[-1], arm.results, strict=True):
            store.put(key, result)
    write_manifest(sweep, keys, folder)
    return folder
