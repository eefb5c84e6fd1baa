"""Running Lightning quietly, on one device, with a checkpoint after each epoch."""

import logging
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pytorch_lightning import LightningModule, Trainer
from pytorch_lightning.callbacks import Checkpoint
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.strategies import SingleDeviceStrategy

from bench.files import atomic
from bench.models.training.errors import Diverged
from bench.models.training.machine import keep_freed_memory
from bench.models.training.recipe import Backend, Read, Recipe, Samples
from bench.models.training.task import Inference, Training, Weights, loss_and_accuracy


@dataclass(frozen=True)
class Fit:
    """`summary` is a classifier's `summary_`: history, initial_loss, best_epoch and precision.
    `epoch_weights` is empty unless the recipe keeps them."""

    summary: dict[str, Any]
    epoch_weights: list[Weights]


def fit(
    network: torch.nn.Module,
    samples: Samples,
    validation: Samples | None,
    recipe: Recipe,
    backend: Backend,
    checkpoint: Path | None,
) -> Fit:
    """Train to the end, from `checkpoint` if it exists, and leave the best weights in place."""
    n = len(samples.labels)
    rows = np.linspace(0, n - 1, min(n, recipe.initial_loss_samples)).astype(int)
    untrained = outputs(network, samples.read, rows, backend, recipe.inference_batch_size)
    task = Training(network, samples, validation, recipe)
    resume = checkpoint if checkpoint is not None and checkpoint.exists() else None
    if resume is not None:
        task.on_load_checkpoint(torch.load(resume, map_location="cpu", weights_only=True))
    if not task.finished:
        with _trainer(
            backend,
            max_epochs=recipe.epochs,
            callbacks=[] if checkpoint is None else [_EpochCheckpoint(checkpoint)],
            enable_checkpointing=checkpoint is not None,
            limit_val_batches=0 if validation is None else None,
            num_sanity_val_steps=0,
        ) as trainer:
            steps, validation_steps = range(len(task.batches)), range(len(task.validation_batches))
            trainer.fit(
                task.train(), steps, validation_steps or None, ckpt_path=resume, weights_only=True
            )
    network.load_state_dict(task.best_weights)
    summary = {
        "history": task.history,
        "initial_loss": loss_and_accuracy(untrained, samples.labels[rows])[0],
        "best_epoch": task.best_epoch,
        "precision": backend.precision,
    }
    return Fit(summary, task.epoch_weights)


def outputs(
    network: torch.nn.Module, read: Read, rows: np.ndarray, backend: Backend, batch_size: int
) -> torch.Tensor:
    """What the network gives for `rows` in inference mode, on the CPU."""
    task = Inference(network, read, rows, batch_size)
    with _trainer(backend, enable_checkpointing=False, inference_mode=False) as trainer:
        return torch.cat(trainer.predict(task, range(len(task.batches))))


def logits(
    network: torch.nn.Module, read: Read, samples: int, backend: Backend, batch_size: int
) -> np.ndarray:
    """A classifier's `decision_function`, of shape (samples,)."""
    found = outputs(network, read, np.arange(samples), backend, batch_size).double().numpy()
    if not np.isfinite(found).all():
        raise Diverged("Training diverged: the network's output is not finite.")
    return found


class _EpochCheckpoint(Checkpoint):
    def __init__(self, path: Path) -> None:
        self.path = path

    def on_train_epoch_end(self, trainer: Trainer, module: LightningModule) -> None:
        with atomic(self.path) as partial:
            trainer.save_checkpoint(partial, weights_only=False)


@contextmanager
def _trainer(backend: Backend, **options: Any) -> Iterator[Trainer]:
    keep_freed_memory()
    logging.getLogger("pytorch_lightning").setLevel(logging.ERROR)
    on_interrupt = signal.getsignal(signal.SIGINT)
    with (
        warnings.catch_warnings(),
        torch.backends.cudnn.flags(enabled=True, deterministic=True, allow_tf32=True),
    ):
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        # A replayed step was recorded on a stream of its own. torch orders the two streams itself.
        warnings.filterwarnings("ignore", "The AccumulateGrad node's stream")
        trainer = Trainer(
            accelerator=backend.device.type,
            strategy=SingleDeviceStrategy(backend.device),
            devices=1,
            precision=backend.precision,
            logger=False,
            enable_progress_bar=False,
            enable_model_summary=False,
            # A fit is one process, also inside a cluster job.
            plugins=[LightningEnvironment()],
            **options,
        )
        # Lightning would end by resetting every signal to what Python last knew of it. That
        # removes handlers set from C, such as the one for SIGSEGV that WEKA's JVM relies on.
        trainer._signal_connector._get_current_signal_handlers = lambda: {
            signal.SIGTERM: signal.getsignal(signal.SIGTERM)
        }
        try:
            yield trainer
        except SystemExit:
            # Lightning turns Ctrl-C into an exit, and SIGTERM into a successful one.
            if signal.getsignal(signal.SIGINT) is not on_interrupt:
                signal.signal(signal.SIGINT, on_interrupt)
            raise KeyboardInterrupt from None
