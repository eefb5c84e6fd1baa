"""Training the network's upper part, while running the frozen part as seldom as possible."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.optim.swa_utils import update_bn

from bench.models.training import trainer
from bench.models.training.recipe import Backend, Recipe, Samples
from bench.models.transfer.augmentation import Augmentation
from bench.models.transfer.losses import keras_loss
from bench.models.transfer.network import TransferNetwork
from bench.models.transfer.scaling import scaled
from bench.models.transfer.weights import untrained

INITIAL_LOSS_IMAGES = 32
STATISTICS_IMAGES = 128
CACHE_BYTES = 1 << 30


def fit(
    network: TransferNetwork,
    images: Samples,
    recipe: Recipe,
    augmentation: Augmentation | None,
    backend: Backend,
    checkpoint: Path | None,
) -> dict[str, Any]:
    """Train, measure the batch-norms' statistics, and return the summary."""
    part: torch.nn.Module
    if augmentation is None and _maps_fit_in_memory(network, images):
        rows, at_once = np.arange(len(images.labels)), recipe.inference_batch_size
        maps = trainer.outputs(network.frozen, images.read, rows, backend, at_once)
        part, samples = network.trained, Samples(maps.__getitem__, images.labels)
    else:
        augment = augmentation or (lambda batch: batch)
        part, samples = network, images
        recipe = replace(recipe, prepare=lambda batch: network.frozen(augment(batch)))
    summary = trainer.fit(part, samples, None, recipe, backend, checkpoint).summary
    # A running average would still be mostly ImageNet's after so few steps, and would not suit
    # weights that were trained on each batch's own statistics.
    if network.trained.norms:
        rows = statistics_rows(len(images.labels), recipe.seed)
        with network.trained.measuring():
            trainer.outputs(part, samples.read, rows, backend, len(rows))
    return summary


def objective(
    loss: str, part: Any, maps: torch.Tensor, labels: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """`maps` have passed the frozen part already, whether or not `part` holds it."""
    logits = (part.trained if isinstance(part, TransferNetwork) else part)(maps)
    return keras_loss(loss, logits, labels), logits


def random_backbone(backbone: str, images: Samples, scaler: str, seed: int) -> Any:
    """Its batch-norms get the training images' statistics, or frozen ones would pass no signal."""
    model = untrained(backbone).to(memory_format=torch.channels_last)
    update_bn([scaled(images.read(statistics_rows(len(images.labels), seed)), scaler)], model)
    return model


def statistics_rows(images: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(images)[:STATISTICS_IMAGES]


def _maps_fit_in_memory(network: TransferNetwork, images: Samples) -> bool:
    one = network.frozen(images.read(np.arange(1)))
    return one.nbytes * len(images.labels) <= CACHE_BYTES
