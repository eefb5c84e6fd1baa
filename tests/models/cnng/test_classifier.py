import signal

import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score

from bench import progress
from bench.core.rows import RowView
from bench.models import CNNGClassifier
from bench.models.training.adam import KerasAdam

X = np.random.default_rng(0).normal(size=(16, 3, 8, 8, 8)).astype(np.float32)
Y = np.arange(16) % 2
VALIDATION = {"X_val": X[10:], "y_val": Y[10:]}


def model(**settings):
    return CNNGClassifier(**{"epochs": 3, "learning_rate": 1e-3, "random_state": 0} | settings)


class Killed(Exception):
    pass


def watched_fit(classifier, watch, *args, **kwargs):
    token = progress.listener.set(watch)
    try:
        return classifier.fit(*args, **kwargs)
    finally:
        progress.listener.reset(token)


def test_a_seed_fixes_the_predictions_and_leaves_torchs_generator_alone():
    state = torch.get_rng_state()
    first, again, other = (model(random_state=s).fit(X, Y).predict_proba(X) for s in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("validation", [{}, VALIDATION])
@pytest.mark.parametrize("killed_at", [0.1, 0.4, 0.9])
def test_a_resumed_fit_equals_an_uninterrupted_one(tmp_path, validation, killed_at):
    def kill(fraction):
        if fraction >= killed_at:
            raise Killed

    with pytest.raises(Killed):
        watched_fit(model(), kill, X[:10], Y[:10], checkpoint_dir=tmp_path, **validation)
    steps = []
    resumed = watched_fit(
        model(), steps.append, X[:10], Y[:10], checkpoint_dir=tmp_path, **validation
    )
    whole = model().fit(X[:10], Y[:10], **validation)
    assert len(steps) == 10 * (3 - int(killed_at * 3))
    assert resumed.summary_ == whole.summary_
    assert np.array_equal(list(resumed.staged_predict(X)), list(whole.staged_predict(X)))
    assert np.array_equal(resumed.predict_proba(X), whole.predict_proba(X))


def test_a_fit_leaves_the_signal_handlers_of_other_libraries_alone(monkeypatch):
    touched, install, before = set(), signal.signal, signal.getsignal(signal.SIGTERM)
    monkeypatch.setattr(signal, "signal", lambda s, handler: touched.add(s) or install(s, handler))
    model(epochs=1).fit(X, Y).predict(X)
    assert touched == {signal.SIGTERM} and signal.getsignal(signal.SIGTERM) == before


def test_a_checkpoint_serves_only_the_fit_that_wrote_it(tmp_path):
    first = model().fit(X, Y, checkpoint_dir=tmp_path).predict_proba(X)
    steps = []
    again = watched_fit(model(), steps.append, X, Y, checkpoint_dir=tmp_path)
    assert not steps and np.array_equal(again.predict_proba(X), first)
    for other, data in [
        (model(dropout=0.0), (X, Y)),
        (model(), (X[::-1], Y)),
        (model(), (X, 1 - Y)),
    ]:
        steps.clear()
        watched_fit(other, steps.append, *data, checkpoint_dir=tmp_path)
        assert len(steps) == 3 * len(X)


def test_the_best_validation_epoch_is_kept():
    # The validation labels contradict the training labels, so learning raises their loss.
    fitted = model(epochs=30, patience=2, precision="32-true").fit(X, Y, X_val=X, y_val=1 - Y)
    losses = [epoch["val_loss"] for epoch in fitted.summary_["history"]]
    assert fitted.summary_["best_epoch"] == np.argmin(losses) + 1 < len(losses) < 30
    assert log_loss(1 - Y, fitted.predict_proba(X)) == pytest.approx(min(losses), abs=1e-6)


@pytest.mark.parametrize("after_plateau", [False, True])
def test_patience_does_not_end_a_fit_on_the_first_plateau(after_plateau):
    settings = {"learning_rate": 3e-4, "precision": "32-true", "after_plateau": after_plateau}
    fitted = model(epochs=40, patience=1, **settings).fit(X, Y, X_val=X, y_val=1 - Y)
    history = fitted.summary_["history"]
    first = next(e["epoch"] for e in history if e["train_loss"] <= 0.95 * np.log(2))
    assert first > 3 and len(history) == first + 1
    assert fitted.summary_["best_epoch"] == (first if after_plateau else 1)


def test_the_first_step_is_that_of_kerass_adam(monkeypatch):
    steps, step = [], KerasAdam.step

    def spy(optimizer, closure):
        weight = optimizer.param_groups[0]["params"][0]
        before = weight.detach().clone()
        step(optimizer, closure)
        steps.append((weight.detach() - before, weight.grad.clone()))

    monkeypatch.setattr(KerasAdam, "step", spy)
    model(epochs=1, precision="64-true").fit(X[:2], Y[:2])
    change, gradient = steps[0]
    rate = 1e-3 * np.sqrt(0.001) / 0.1
    expected = -rate * 0.1 * gradient / ((0.001 * gradient**2).sqrt() + 1e-7)
    torch.testing.assert_close(change, expected, rtol=1e-6, atol=1e-12)


@pytest.mark.parametrize(("cell", "biases"), [("gru", 2 * 3), ("gru_tensorflow1", 3), ("lstm", 4)])
def test_each_cell_trains_as_many_biases_as_kerass(cell, biases):
    layer = model(cell=cell, epochs=1).fit(X, Y).network_.recurrent.layer
    trained = [bias for bias in (layer.bias_ih_l0, layer.bias_hh_l0) if bias.any()]
    assert sum(map(len, trained)) == 32 * biases


def test_a_fit_with_a_recorded_step_resumes(tmp_path, monkeypatch):
    def kill(fraction):
        if fraction > 0.5:
            raise Killed

    whole, recordings = model().fit(X, Y).decision_function(X), []
    # Like torch's, this hands back the module that it was given.
    monkeypatch.setattr(
        torch.cuda, "make_graphed_callables", lambda module, _: recordings.append(1) or module
    )
    monkeypatch.setattr("bench.models.training.task.RECORDING_DEVICE", "cpu")
    with pytest.raises(Killed):
        watched_fit(model(), kill, X, Y, checkpoint_dir=tmp_path)
    assert np.array_equal(model().fit(X, Y, checkpoint_dir=tmp_path).decision_function(X), whole)
    assert len(recordings) == 2


def test_staged_predictions_are_those_of_shorter_fits():
    names = np.array(["control", "autism"])[Y]
    fitted = model(epochs=12).fit(X, names)
    before, stages = fitted.decision_function(X), list(fitted.staged_predict(X))
    shorter = [model(epochs=epochs).fit(X, names).predict(X) for epochs in (1, 8, 12)]
    assert len(stages) == 12 and not np.array_equal(stages[0], stages[11])
    assert np.array_equal([stages[0], stages[7], stages[11]], shorter)
    assert np.array_equal(fitted.decision_function(X), before)


def test_it_works_in_scikit_learn_with_any_labels_and_lazy_rows():
    names = np.array(["control", "autism"])[Y]
    fitted = clone(model(epochs=1)).fit(RowView(X), names)
    assert list(fitted.classes_) == ["autism", "control"]
    assert np.array_equal(fitted.predict(X) == "control", fitted.decision_function(X) > 0)
    assert len(cross_val_score(model(epochs=1), RowView(X), names, cv=2, error_score="raise")) == 2


def test_a_scans_score_depends_neither_on_its_units_nor_on_other_scans():
    fitted = model(epochs=1, precision="32-true").fit(X, Y)
    alone = fitted.decision_function(4000 * X[:1] + 1000)
    assert alone[0] == pytest.approx(fitted.decision_function(X)[0], abs=1e-4)


@pytest.mark.parametrize("precision", ["32-true", "bf16-mixed", "bf16-true", "64-true", 32])
def test_lightnings_precisions_train(precision):
    fitted = model(epochs=2, precision=precision).fit(X, Y)
    assert fitted.summary_["precision"] == str(precision)
    assert np.ptp(fitted.predict_proba(X)[:, 1]) > 0


@pytest.mark.parametrize(
    ("settings", "features", "labels", "message"),
    [
        ({}, X[:, 0], Y, "subjects, frames, x, y, z"),
        ({}, X, Y[:-2], "16 scans but 14 labels"),
        ({}, X, 0 * Y, "two classes"),
        ({}, np.where(np.arange(16)[:, None, None, None, None] == 5, np.nan, X), Y, "Scan 5"),
        ({"cell": "GRU"}, X, Y, "cell must be"),
        ({"kernels": (4,)}, X, Y, "odd sizes"),
    ],
)
def test_bad_input_is_named(settings, features, labels, message):
    with pytest.raises(ValueError, match=message):
        model(**settings).fit(features, labels)
