import pickle

import numpy as np
import pytest
import torch
import yaml
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from bench.core.rows import RowView
from bench.data.images.digits import load_digits
from bench.errors import Diverged, InputError
from bench.models.transfer import fitting
from bench.models.transfer.classifier import TransferClassifier
from bench.models.transfer.options import BACKBONES
from bench.models.transfer.weights import pretrained
from bench.resources import CONF
from tests.models.cnng.test_classifier import Killed, watched_fit
from tests.models.transfer.plain import plain_probabilities, saved

DIGITS = load_digits(size=32)
ALL_X, ALL_Y = np.asarray(DIGITS.features), DIGITS.labels.astype(np.int64)
X, Y = ALL_X[:25], ALL_Y[:25]
AUGMENTED = {"augment": True, "rotation": 20, "zoom": 0.1, "brightness": (0.8, 1.2)}


def model(**settings):
    usual = {"epochs": 2, "batch_size": 12, "trained_share": 0.2, "random_state": 0}
    return TransferClassifier(**{"backbone": "mobilenet_v3_small"} | usual | settings)


@pytest.mark.parametrize("backbone", BACKBONES)
def test_every_architecture_learns(backbone):
    weights = "random" if backbone in ("densenet169", "mobilenet") else "imagenet"
    fitted = model(backbone=backbone, weights=weights, epochs=4, batch_size=32, trained_share=0.1)
    summary = fitted.fit(ALL_X[:64], ALL_Y[:64]).summary_
    assert summary["history"][-1]["train_loss"] < 0.8 * min(summary["initial_loss"], np.log(2))
    assert summary["weights"] == weights
    assert (summary["weights_sha256"] is None) == (weights == "random")
    # In inference mode, so the batch-norms' stored statistics must suit the trained weights.
    assert fitted.score(ALL_X[:64], ALL_Y[:64]) > 0.8


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("cache_bytes", [fitting.CACHE_BYTES, 0])
def test_a_fit_equals_the_plain_loops(tmp_path, monkeypatch, cache_bytes):
    monkeypatch.setattr(fitting, "CACHE_BYTES", cache_bytes)
    ours, paths = model(dropout=0, trained_share=0.1), saved(ALL_X[:36], tmp_path)
    expected = plain_probabilities(ours, paths[:24], Y[:24], paths[24:])
    found = ours.fit(X[:24], Y[:24]).predict_proba(ALL_X[24:36])
    np.testing.assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize("weights", ["imagenet", "random"])
def test_a_seed_fixes_the_predictions_and_leaves_torchs_generator_alone(weights):
    state = torch.get_rng_state()
    first, other, again = (
        model(weights=weights, random_state=seed, **AUGMENTED).fit(X, Y).predict_proba(X)
        for seed in (0, 1, 0)
    )
    assert np.array_equal(first, again) and not np.allclose(first, other)
    assert torch.equal(state, torch.get_rng_state())


def test_a_fit_leaves_the_shared_weights_alone():
    shared = pretrained("mobilenet_v3_small", "imagenet").model
    before = {name: value.clone() for name, value in shared.state_dict().items()}
    model(trained_share=1, epochs=1).fit(X, Y)
    torch.testing.assert_close(dict(shared.state_dict()), before, rtol=0, atol=0)


def test_augmentation_applies_only_if_switched_on_and_only_in_training():
    plain, off, on = (model(**s).fit(X, Y) for s in ({}, AUGMENTED | {"augment": False}, AUGMENTED))
    assert plain.summary_ == off.summary_ != on.summary_
    assert on.decision_function(X[:1])[0] == pytest.approx(on.decision_function(X)[0], abs=1e-3)


@pytest.mark.parametrize("settings", [{"optimizer": "adam"}, AUGMENTED | {"optimizer": "rmsprop"}])
def test_a_resumed_fit_equals_an_uninterrupted_one(tmp_path, settings):
    def kill(fraction):
        if fraction > 0.5:
            raise Killed

    whole = model(**settings).fit(X, Y)
    with pytest.raises(Killed):
        watched_fit(model(**settings), kill, X, Y, checkpoint_dir=tmp_path)
    for steps_left in (2, 0):
        steps = []
        resumed = watched_fit(model(**settings), steps.append, X, Y, checkpoint_dir=tmp_path)
        assert len(steps) == steps_left and resumed.summary_ == whole.summary_
        assert np.array_equal(resumed.predict_proba(X), whole.predict_proba(X))
    watched_fit(model(**settings), steps.append, 255 - X, Y, checkpoint_dir=tmp_path)
    assert len(steps) == 4


def test_diverging_is_an_error_of_its_own():
    with pytest.raises(Diverged):
        model(learning_rate=1e38, epochs=3).fit(X, Y)
    fitted = model(epochs=1).fit(X, Y)
    fitted.network_.trained.dense.weight.data.fill_(np.inf)
    with pytest.raises(Diverged):
        fitted.predict_proba(X)


def test_it_works_in_scikit_learn_with_any_labels_and_lazy_rows():
    names = np.array(["one", "eight"])[Y]
    with pytest.raises(NotFittedError):
        model().predict(X)
    fitted = clone(model(epochs=1)).fit(RowView(X), names)
    assert np.array_equal(fitted.predict(list(X)) == "one", fitted.decision_function(X) > 0)
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict(X), fitted.predict(X))
    assert len(cross_val_score(model(epochs=1), RowView(X), names, cv=2, error_score="raise")) == 2
    with pytest.raises(InputError, match="trained on images of"):
        fitted.predict(X.repeat(2, axis=1))


@pytest.mark.parametrize("precision", ["auto", "bf16-mixed", "bf16-true", "64-true"])
@pytest.mark.parametrize(
    "settings", [{}, {"augment": True}, {"backbone": "densenet201", "trained_share": 0.03}]
)
def test_lightnings_precisions_train(precision, settings):
    fitted = model(epochs=1, precision=precision, **settings).fit(X[:12], Y[:12])
    assert fitted.summary_["precision"] == precision.replace("auto", "32-true")
    assert np.ptp(fitted.decision_function(X)) > 0


def test_the_config_holds_the_defaults():
    config = yaml.safe_load((CONF / "model" / "transfer.yaml").read_text())
    defaults = TransferClassifier(brightness=[1, 1]).get_params()
    del config["_target_"], config["_takes_"], defaults["random_state"], defaults["device"]
    assert config == defaults


@pytest.mark.parametrize(
    ("settings", "images", "labels", "message"),
    [
        ({}, X[..., 0], Y, "images, height, width, 3"),
        ({}, X / 255, Y, "uint8"),
        ({}, X[:, :16], Y, "at least 32"),
        ({}, X, Y[:-1], "25 images but 24 labels"),
        ({}, X, 0 * Y, "two classes"),
        ({"backbone": "resnet"}, X, Y, "backbone must be densenet169, densenet201"),
        ({"trained_share": 50}, X, Y, "from 0 to 1, not 50"),
        ({"batch_size": 1}, X, Y, "batch_size must be a whole number from 2"),
        ({"augment": "No"}, X, Y, "augment must be"),
        ({"brightness": 1.5}, X, Y, "a pair"),
        ({"weights": None}, X, Y, "imagenet, random or a file"),
    ],
)
def test_bad_input_is_named(settings, images, labels, message):
    with pytest.raises(InputError, match=message):
        model(**settings).fit(images, labels)
