import pickle
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from pytorch_lightning import Callback, LightningModule, Trainer
from sklearn.base import clone
from sklearn.metrics import log_loss

from bench.audit.training import progress
from bench.errors import InputError
from tests.models.cnng.test_classifier import Killed, watched_fit
from tests.models.pytorch.test_classifier import X, Y, classifier
from tests.models.pytorch.written import Manual, Squashed, Stopping, Validated, Weighted

pytestmark = pytest.mark.filterwarnings("ignore:::(pytorch_lightning|lightning_fabric)")

INPUTS, LABELS = torch.tensor(X).float(), torch.tensor(Y)
VALIDATION = X[:8], Y[:8]


class Replayed(Callback):
    """A loader of recorded batches, with the generator in the state that each step found."""

    def __init__(self, steps):
        self.steps = iter(steps)

    def __len__(self):
        return 3

    def __iter__(self):
        for _ in range(3):
            batch, self.state = next(self.steps)
            yield batch

    def on_train_batch_start(self, *_):
        torch.set_rng_state(self.state)


@pytest.mark.parametrize("kind", [Weighted, Manual, Validated, Stopping, Squashed])
def test_it_is_trained_as_a_plain_trainer_trains_it(kind):
    steps = []

    class Watched(kind):
        def on_train_batch_start(self, batch, batch_idx):
            steps.append((batch, torch.get_rng_state()))

    plain, validates = Watched((3,)), issubclass(kind, Validated)
    ours = classifier(lambda: plain, epochs=5).fit(X, Y, *VALIDATION * validates)
    seen = [torch.cat([batch[0] for batch, _ in steps[first : first + 3]]) for first in (0, 3)]
    assert not torch.equal(*seen)
    assert all(sorted(epoch.tolist()) == sorted(INPUTS.tolist()) for epoch in seen)

    loader = Replayed(steps.copy())
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    trainer = Trainer(accelerator="cpu", max_epochs=5, callbacks=[loader], **quiet)
    trainer.fit(plain, loader, iter_of((INPUTS[:8], LABELS[:8])) if validates else None)
    output = plain.eval()(INPUTS)
    expected = (output if kind is Squashed else output.softmax(1)[:, 1]).tolist()
    history = ours.summary_["history"]
    assert len(history) == trainer.current_epoch == (3 if kind is Stopping else 5)
    assert ours.summary_["best_epoch"] == len(history)
    assert ours.predict_proba(X)[:, 1] == pytest.approx(expected, abs=1e-6)
    assert history[-1]["train_loss"] == pytest.approx(log_loss(Y, expected), abs=1e-5)
    if validates:
        assert history[-1]["own_val_loss"] == pytest.approx(trainer.callback_metrics["val_loss"])


def iter_of(batch):
    return torch.utils.data.DataLoader([batch], batch_size=None)


def test_its_own_validation_loss_picks_the_epoch():
    class Contrary(Validated):
        def validation_step(self, batch, batch_idx):
            self.log("val_loss", abs(self.current_epoch - 1.0))

    model = classifier(Contrary, epochs=4).fit(X, Y, *VALIDATION)
    assert model.summary_["best_epoch"] == 2
    kept = log_loss(Y, model.predict_proba(X))
    assert kept == pytest.approx(model.summary_["history"][1]["train_loss"], abs=1e-5)


@pytest.mark.parametrize("kind", [Weighted, Manual, Validated, Stopping, Squashed])
def test_a_killed_fit_resumes_and_equals_an_uninterrupted_one(kind, tmp_path):
    def kill(fraction):
        if fraction > 0.5:
            raise Killed

    model, parts, steps = classifier(kind, epochs=4), (X, Y, *VALIDATION), []
    with pytest.raises(Killed):
        watched_fit(clone(model), kill, *parts, checkpoint_dir=tmp_path)
    resumed = watched_fit(clone(model), steps.append, *parts, checkpoint_dir=tmp_path)
    assert min(steps) == 0.5
    finished = watched_fit(clone(model), kill, *parts, checkpoint_dir=tmp_path)
    expected = model.fit(*parts).decision_function(X).tolist()
    for each in (resumed, pickle.loads(pickle.dumps(finished))):
        assert each.summary_ == model.summary_
        assert each.decision_function(X).tolist() == expected


def test_a_checkpoint_is_not_resumed_by_other_settings_or_steps(tmp_path):
    class Reversed(Weighted):
        def training_step(self, batch, batch_idx):
            return -self.loss(batch)

    Reversed.__name__ = "Weighted"
    for module in (Weighted, partial(Weighted, lr=0.5), Reversed):
        classifier(module).fit(X, Y, checkpoint_dir=tmp_path)
    assert len(list(tmp_path.iterdir())) == 3


class Bare(LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(3, 1)

    def forward(self, inputs):
        return self.layer(inputs)


def test_without_steps_of_its_own_it_is_trained_as_a_plain_module():
    bare, plain = (
        classifier(module, learning_rate=0.1).fit(X, Y)
        for module in (Bare, partial(torch.nn.Linear, 3, 1))
    )
    found = pickle.loads(pickle.dumps(bare)).decision_function(X)
    np.testing.assert_allclose(found, plain.decision_function(X), atol=1e-6)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (classifier(Weighted, learning_rate=0.1), "would have no effect"),
        (classifier(Weighted, optimizer=torch.optim.SGD), "would have no effect"),
        (classifier(LightningModule), "needs a forward"),
    ],
)
def test_what_cannot_work_is_refused(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, Y)


class Balanced(LightningModule):
    """It weights the rare class, and starts out pointing along the signal."""

    def __init__(self, lr):
        super().__init__()
        self.lr, self.line = lr, torch.nn.Linear(2, 1)
        self.line.weight.data.fill_(0.3)
        self.line.bias.data.fill_(-1.5)

    def forward(self, inputs):
        return self.line(inputs)[:, 0]

    def training_step(self, batch, batch_idx):
        loss = torch.nn.BCEWithLogitsLoss(pos_weight=torch.tensor(9.0))
        return loss(self(batch[0]), batch[1].float())

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), self.lr)


@pytest.mark.parametrize(("rate", "stalled"), [(0.3, False), (0.0, True)])
def test_class_weights_neither_hide_learning_nor_pick_the_first_epoch(rate, stalled):
    y = (np.arange(600) % 10 == 0).astype(int)
    values = np.random.default_rng(0).normal(y[:, None], size=(600, 2))
    model = classifier(partial(Balanced, rate), epochs=5, batch_size=200)
    summary = model.fit(values[:400], y[:400], values[400:], y[400:]).summary_
    result = SimpleNamespace(details={"fit": summary}, labels=y, seen={"fit": np.arange(400)})
    assert progress(result).stalled == stalled
    assert (summary["best_epoch"] == 1) == stalled
