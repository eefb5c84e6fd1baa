"""Training a user's LightningModule by its own steps, optimizers, hooks and callbacks."""

import marshal
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from scipy.optimize import brentq
from scipy.special import expit

from bench.files import atomic
from bench.models.training.recipe import Backend, Recipe, Samples, batches
from bench.models.training.task import Epochs, loss_and_accuracy
from bench.models.training.trainer import Fit, concluded, initial_loss, outputs, quiet_trainer


def package_of(module: torch.nn.Module) -> ModuleType | None:
    """`pytorch_lightning` or `lightning.pytorch`, if `module` is a LightningModule of either."""
    for kind in type(module).__mro__:
        if kind.__name__ == "LightningModule" and kind.__module__.endswith(".core.module"):
            return import_module(kind.__module__.removesuffix(".core.module"))
    return None


def defines(module: torch.nn.Module, hook: str) -> bool:
    """Whether it is a LightningModule with a `hook` of its own."""
    package = package_of(module)
    if package is None:
        return False
    return getattr(type(module), hook) is not getattr(package.LightningModule, hook)


def training_described(module: Any) -> str:
    """The code and settings by which it trains, which its layers and weights do not show."""
    if (package := package_of(module)) is None:
        return ""
    own = [kind for kind in type(module).__mro__ if kind not in package.LightningModule.__mro__]
    methods = [value for kind in own for value in vars(kind).values() if hasattr(value, "__code__")]
    plain = str | float | int | tuple | list
    settings = {name: value for name, value in vars(module).items() if isinstance(value, plain)}
    return repr([[marshal.dumps(m.__code__, 2) for m in methods], settings, dict(module.hparams)])


@contextmanager
def modes_kept(network: torch.nn.Module) -> Iterator[None]:
    """Lightning trains each layer in the mode that it finds, so that one can be frozen."""
    modes = [(layer, layer.training) for layer in network.modules()]
    try:
        yield
    finally:
        for layer, training in modes:
            layer.training = training


def fit(
    network: Any,
    samples: Samples,
    validation: Samples | None,
    recipe: Recipe,
    backend: Backend,
    checkpoint: Path | None,
) -> Fit:
    """As `trainer.fit`, for a network whose `module` is a LightningModule."""
    module, package = network.module, package_of(network.module)
    assert package is not None
    epochs = Epochs(network, samples, validation, recipe)
    own_loss, rows = defines(module, "training_step"), np.arange(len(samples.labels))
    with modes_kept(network):
        initial = initial_loss(epochs, backend)
        if own_loss:
            untrained = outputs(network, samples.read, rows, backend, recipe.inference_batch_size)
    stored = _stored(checkpoint)
    if stored:
        epochs.load(stored)
    if not stored.get("stopped"):
        training = _Batches(samples, recipe.batch_size)
        validates = validation is not None and defines(module, "validation_step")
        recorder = type("Recorder", (_Recorder, package.callbacks.Checkpoint), {})
        with (
            _completed(network, recipe),
            quiet_trainer(
                backend,
                package,
                max_epochs=recipe.epochs,
                callbacks=[recorder(epochs, training, checkpoint, own_loss)],
                limit_val_batches=None if validates else 0,
            ) as trainer,
        ):
            held_out = _Batches(validation, recipe.batch_size) if validation and validates else None
            resume = checkpoint if stored else None
            trainer.fit(module, training, held_out, ckpt_path=resume, weights_only=True)
        module.trainer = None  # It holds the data.
    done = concluded(epochs, initial, backend)
    if own_loss:
        shifted = untrained + _best_shift(untrained, samples.labels)
        done.summary["initial_shifted_loss"] = loss_and_accuracy(shifted, samples.labels)[0]
    return done


def _best_shift(logits: torch.Tensor, labels: np.ndarray) -> float:
    """The constant to add to `logits` for the lowest cross-entropy.

    A loss that weights the classes shifts every logit, which raises the plain cross-entropy
    however much the network has learned.
    """
    values = logits.cpu().double().numpy()
    if not np.isfinite(values).all():
        return 0
    reach = 2 * np.abs(values).max() + 50
    return brentq(
        lambda shift: expit(values + shift).mean() - labels.mean(), -reach, reach, disp=False
    )


def _stored(checkpoint: Path | None) -> dict[str, Any]:
    """Empty also if a hook saved an object that only running code could load: the fit restarts."""
    if checkpoint is not None and checkpoint.exists():
        with suppress(pickle.UnpicklingError):
            return torch.load(checkpoint, map_location="cpu", weights_only=True)
    return {}


@contextmanager
def _completed(network: Any, recipe: Recipe) -> Iterator[None]:
    """Lend the module the recipe's loss or optimizer, where it has none of its own."""
    module = network.module

    def training_step(batch: tuple[torch.Tensor, torch.Tensor], batch_idx: int) -> torch.Tensor:
        return recipe.objective(network, *batch)[0]

    def configure_optimizers() -> torch.optim.Optimizer:
        return recipe.optimizer([p for p in module.parameters() if p.requires_grad])

    hooks = training_step, configure_optimizers
    lent = {hook.__name__: hook for hook in hooks if not defines(module, hook.__name__)}
    vars(module).update(lent)
    try:
        yield
    finally:
        for name in lent:
            delattr(module, name)


class _Batches:
    """`(inputs, labels)`, in the `order` that holds when the first is asked for."""

    def __init__(self, samples: Samples, size: int) -> None:
        self.samples, self.size = samples, size
        self.order = np.arange(len(samples.labels))

    def __len__(self) -> int:
        return len(batches(self.order, self.size))

    def __iter__(self) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        for rows in batches(self.order, self.size):
            yield self.samples.read(rows), torch.tensor(self.samples.labels[rows])


class _Recorder:
    """A callback that seeds, scores and saves each epoch. As a checkpoint, it is called last."""

    def __init__(
        self, epochs: Epochs, training: _Batches, path: Path | None, own_loss: bool
    ) -> None:
        self.epochs, self.training, self.path, self.own_loss = epochs, training, path, own_loss
        self.logged: dict[str, torch.Tensor] = {}

    def on_train_start(self, trainer: Any, module: Any) -> None:
        # Lightning steps these after the checkpoint is saved, and does not catch up on resuming.
        for each in trainer.lr_scheduler_configs if module.automatic_optimization else ():
            due = each.interval == "epoch" and len(self.epochs.history) % each.frequency == 0
            if each.reduce_on_plateau and due and each.monitor in self.logged:
                module.lr_scheduler_step(each.scheduler, self.logged[each.monitor])

    def on_train_epoch_start(self, trainer: Any, module: Any) -> None:
        self.training.order = self.epochs.begin(module.device)

    def on_train_batch_start(self, trainer: Any, module: Any, batch: Any, number: int) -> None:
        self.epochs.report(number / trainer.num_training_batches)

    def on_train_epoch_end(self, trainer: Any, module: Any) -> None:
        epochs, labels, validation = self.epochs, self.epochs.samples.labels, self.epochs.validation
        # A training step shows no logits, so the curves take one more pass over the samples.
        trained = self._logits(trainer, epochs.samples)
        held_out = [] if validation is None else self._logits(trainer, validation)
        more = {}
        if self.own_loss:
            shift = _best_shift(torch.cat(trained), labels)
            more["shifted_loss"] = loss_and_accuracy(torch.cat(trained) + shift, labels)[0]
            if validation is not None:
                shifted = torch.cat(held_out) + shift
                more["own_val_loss"] = loss_and_accuracy(shifted, validation.labels)[0]
        if "val_loss" in trainer.callback_metrics:
            more["own_val_loss"] = float(trainer.callback_metrics["val_loss"])
        epochs.end(np.arange(len(labels)), trained, held_out, [], **more)
        trainer.should_stop = trainer.should_stop or epochs.finished
        if self.path is not None:
            with atomic(self.path) as file:
                trainer.save_checkpoint(file, weights_only=False)

    def on_save_checkpoint(self, trainer: Any, module: Any, checkpoint: dict[str, Any]) -> None:
        self.epochs.save(checkpoint)
        checkpoint.update(stopped=bool(trainer.should_stop), logged=dict(trainer.callback_metrics))
        checkpoint.pop("hyper_parameters", None)  # They may be any objects, and are not read back.

    def on_load_checkpoint(self, trainer: Any, module: Any, checkpoint: dict[str, Any]) -> None:
        self.logged = checkpoint["logged"]

    def _logits(self, trainer: Any, samples: Samples) -> list[torch.Tensor]:
        network, precision = self.epochs.network, trainer.precision_plugin
        device = trainer.lightning_module.device
        with modes_kept(network), torch.no_grad(), precision.forward_context():
            network.eval()
            return [
                network(precision.convert_input(inputs).to(device))
                for inputs, _ in _Batches(samples, self.epochs.recipe.inference_batch_size)
            ]
