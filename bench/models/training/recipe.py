"""What a classifier hands to the trainer: its samples, its loss and optimizer, and a schedule."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

Read = Callable[[np.ndarray], torch.Tensor]
Objective = Callable[
    [torch.nn.Module, torch.Tensor, torch.Tensor], tuple[torch.Tensor, torch.Tensor]
]


@dataclass(frozen=True)
class Backend:
    """Where a network runs, and at which of Lightning's precisions."""

    device: torch.device
    precision: str


@dataclass(frozen=True)
class Samples:
    """`read(rows)` gives the network's input for the samples labelled `labels[rows]`, 0 or 1."""

    read: Read
    labels: np.ndarray


def cross_entropy(
    network: torch.nn.Module, inputs: torch.Tensor, labels: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    logits = network(inputs)
    return binary_cross_entropy_with_logits(logits, labels.to(logits.dtype)), logits


@dataclass(frozen=True)
class Recipe:
    """How to train a network that maps a batch to the second class's logits, of shape (batch,).

    Attributes
    ----------
    optimizer : builds the optimizer from the parameters that need a gradient.
    objective : maps (network, inputs, labels) to (the loss to lower, the logits). What it draws
        from torch's generator, as for dropout or augmentation, is seeded by the epoch.
    batch_size : above 1, a last batch of one sample joins the one before, for batch-norm's sake.
    inference_batch_size : for validation and for the initial loss.
    patience : the number of epochs without a lower validation loss that ends a fit. They count
        only once the training loss has left its first plateau.
    after_plateau : an epoch on that plateau is kept only if the loss never leaves it.
    keeps_epochs : hold on to the weights of every epoch.
    same_steps : every step runs the same operations on the same shapes, and never waits for a
        result, so that CUDA can record one and replay it.
    prepare : fixed work on training inputs before the objective gets them, such as augmentation
        and frozen layers. It is done for as many batches at once as `inference_batch_size` holds.
    """

    epochs: int
    seed: int
    optimizer: Callable[[list[torch.nn.Parameter]], torch.optim.Optimizer]
    objective: Objective = cross_entropy
    batch_size: int = 1
    inference_batch_size: int = 1
    patience: int | None = None
    prepare: Callable[[torch.Tensor], torch.Tensor] | None = None
    initial_loss_samples: int = 64
    after_plateau: bool = False
    keeps_epochs: bool = False
    same_steps: bool = False


def batches(rows: np.ndarray, size: int) -> list[np.ndarray]:
    last_start = len(rows) - (size > 1)
    return np.split(rows, range(size, last_start, size))
