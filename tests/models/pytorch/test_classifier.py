from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from torch import nn

from bench.core.rows import RowView
from bench.errors import InputError
from bench.models.pytorch.classifier import TorchClassifier

RANDOM = np.random.default_rng(0)
Y = np.arange(24) % 2
X = RANDOM.normal(2 * Y[:, None], size=(24, 3))


def flat(outputs=1):
    return nn.Sequential(nn.Flatten(), nn.LazyLinear(4), nn.Dropout(0.2), nn.Linear(4, outputs))


def classifier(module=flat, **settings):
    return TorchClassifier(module, **{"epochs": 2, "batch_size": 8, "random_state": 0} | settings)


@pytest.mark.parametrize("outputs", [1, 2])
def test_a_step_is_that_of_a_plain_loop_on_torchs_own_loss(outputs):
    plain, inputs, labels = nn.Linear(3, outputs), torch.tensor(X).float(), torch.tensor(Y)
    settings = {"batch_size": 24, "learning_rate": 0.5, "optimizer": torch.optim.SGD}
    model = classifier(lambda: plain, **settings).fit(pd.DataFrame(X), np.array(["no", "yes"])[Y])
    optimizer = torch.optim.SGD(plain.parameters(), 0.5)
    for _ in range(2):
        optimizer.zero_grad()
        if outputs == 2:
            nn.CrossEntropyLoss()(plain(inputs), labels).backward()
        else:
            nn.BCEWithLogitsLoss()(plain(inputs)[:, 0], labels.float()).backward()
        optimizer.step()
    expected = plain(inputs).softmax(1) if outputs == 2 else plain(inputs).sigmoid()
    assert model.predict_proba(X)[:, 1] == pytest.approx(expected[:, -1].tolist(), abs=1e-5)
    assert set(model.predict(X)) == {"no", "yes"}


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (RANDOM.integers(0, 256, (24, 4, 5, 3), np.uint8), lambda x: x.transpose(2, 0, 1) / 255),
        (RANDOM.normal(size=(24, 2, 3, 3, 3)), lambda x: x),
    ],
    ids=["images", "volumes"],
)
def test_what_the_module_is_given(samples, expected):
    shapes, batches = [], []

    def build(input_shape):
        shapes.append(input_shape)
        module = flat()
        module.register_forward_pre_hook(lambda _, inputs: batches.append(inputs[0]))
        return module

    classifier(build, epochs=1).fit(RowView(samples), Y).predict(RowView(samples)[[5]])
    assert shapes == [expected(samples[5]).shape]
    np.testing.assert_allclose(batches[-1], [expected(samples[5])], rtol=1e-6)


def test_the_seed_alone_decides_the_weights():
    scores = []
    for seed in (0, 0, 1):
        state = torch.manual_seed(len(scores)).get_state()
        scores.append(classifier(random_state=seed).fit(X, Y).decision_function(X).tolist())
        assert torch.equal(torch.get_rng_state(), state)
    assert scores[0] == scores[1] != scores[2]


def test_a_killed_fit_resumes_with_a_function_at_another_address(tmp_path):
    steps = []

    class Counted(torch.optim.Adam):
        def step(self, closure):
            steps.append(None)
            if len(steps) == 8:
                raise MemoryError
            return super().step(closure)

    model, parts = classifier(epochs=4, optimizer=Counted), (X, Y, X[:8], Y[:8])
    with pytest.raises(MemoryError):
        clone(model).set_params(module=lambda: flat()).fit(*parts, checkpoint_dir=tmp_path)
    resumed = clone(model).fit(*parts, checkpoint_dir=tmp_path)
    assert len(steps) == 8 + 2 * 3
    whole = model.fit(*parts)
    assert resumed.summary_ == whole.summary_
    assert resumed.decision_function(X).tolist() == whole.decision_function(X).tolist()


class Squashed(nn.Linear):
    def forward(self, batch):
        return super().forward(batch).sigmoid().squeeze(1)


@pytest.mark.parametrize(
    ("model", "samples", "message"),
    [
        (classifier(nn.Linear(3, 1)), X, r"Net and not Net\(\)"),
        (classifier(lambda: 3), X, "built a int"),
        (classifier(partial(flat, 3)), X, r"not \(3, 3\)"),
        (classifier(partial(nn.Linear, 5, 1)), X, r"cannot take a batch of shape \(3, 3\)"),
        (classifier(partial(Squashed, 3, 1)), X, "Remove its last sigmoid"),
        (classifier(lambda: nn.Sequential(flat(2), nn.Softmax(1))), X, "or softmax"),
        (classifier(epochs=0), X, "epochs must be"),
        (classifier(), np.where(X > 3, np.nan, X), "missing"),
        (classifier(), [np.ones((10 + n, 2)) for n in range(24)], "scale=edges"),
    ],
)
def test_what_cannot_work_is_refused(model, samples, message):
    with pytest.raises(InputError, match=message):
        model.fit(samples, Y)
