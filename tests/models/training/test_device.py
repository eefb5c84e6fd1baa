"""Choosing a device, with CUDA's answers made up."""

import warnings

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from bench.cli.main import main
from bench.errors import InputError
from bench.models import CNNGClassifier
from bench.models.training import device
from bench.runner.devices import place_networks

X, Y = np.random.default_rng(0).normal(size=(4, 2, 4, 4, 4)), [0, 1] * 2
SWEEP = ["+experiment=custom", "data=cohort", "model=cnng"]


def forget():
    device._fault.cache_clear()
    device._automatic.cache_clear()


@pytest.fixture(autouse=True)
def afresh():
    forget()
    yield
    forget()


@pytest.fixture
def listed_gpu(monkeypatch):
    """A card that the driver lists, and whose first convolution does what the test says."""

    def install(convolution):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(device, "_small_operation", lambda name: convolution())

    return install


def too_old():
    raise RuntimeError("CUDA error: no kernel image is available.\nCompile with more.")


def test_auto_takes_a_gpu_that_works(listed_gpu, capsys):
    listed_gpu(lambda: True)
    assert device.resolve_device("auto") == torch.device("cuda", 0)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("convolution", "reason"), [(too_old, "no kernel image"), (lambda: False, "a wrong result")]
)
def test_auto_leaves_a_gpu_that_does_not_work_and_says_why_once(
    listed_gpu, capsys, convolution, reason
):
    listed_gpu(convolution)
    assert [device.resolve_device("auto").type for _ in range(3)] == ["cpu"] * 3
    (line,) = capsys.readouterr().err.splitlines()
    assert "on the CPU" in line and reason in line
    with pytest.raises(InputError, match=f"device=cuda cannot be used.*{reason}"):
        CNNGClassifier(device="cuda").fit(X, Y)


def test_an_old_driver_is_named(monkeypatch, capsys):
    def is_available():
        warnings.warn("CUDA initialization: The NVIDIA driver is too old.", stacklevel=1)
        return False

    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    assert device.resolve_device("auto").type == "cpu"
    assert "driver is too old" in capsys.readouterr().err


def test_auto_never_takes_mps(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr("pytorch_lightning.accelerators.MPSAccelerator.is_available", lambda: True)
    assert CNNGClassifier(epochs=1).fit(X, Y).describe_device() == "cpu"


def test_the_small_operation_is_right_on_a_cpu():
    assert device._small_operation("cpu")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*SWEEP, "device=gpu"], "device must be auto, cpu, cuda or mps, not 'gpu'"),
        ([*SWEEP, "device=cpu,cuda"], "one value for the whole sweep"),
        ([*SWEEP, "device=cuda"], "device=cuda cannot be used"),
        ([*SWEEP, "device=cuda", "hydra/launcher=joblib"], "device=cuda cannot be used"),
        (["+experiment=custom", "device=cuda"], "no arm trains a network"),
    ],
)
def test_a_sweep_refuses_a_device_before_any_training(tmp_path, capsys, arguments, message):
    assert main([*arguments, f"out={tmp_path}"]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.parquet"))


def test_a_sweeps_device_reaches_networks_at_any_depth():
    inner, own = CNNGClassifier(), CNNGClassifier(device="cuda")
    steps = [GridSearchCV(make_pipeline(inner), {}), own, LogisticRegression()]
    assert place_networks(steps, "auto") == [inner, own]
    assert (inner.device, own.device) == ("auto", "cuda")
    place_networks(steps, "cpu")
    assert (inner.device, own.device) == ("cpu", "cpu")
