"""A training step recorded as CUDA graphs. Launching its small kernels one by one takes longer
than running them."""

import gc
from collections.abc import Callable
from contextlib import AbstractContextManager

import torch

from bench.models.training.recipe import Objective

RECORDING_DEVICE = "cuda"
Step = Callable[[torch.Tensor, torch.Tensor], tuple[torch.Tensor, torch.Tensor]]
Precision = Callable[[], AbstractContextManager]


def recorded(
    objective: Objective,
    network: torch.nn.Module,
    precision: Precision,
    inputs: torch.Tensor,
    labels: torch.Tensor,
) -> Step:
    """`objective` and its gradient, for batches of this shape. Each call overwrites the outputs
    of the one before."""
    gc.collect()  # Freeing an earlier fit's graphs in mid-recording would be an error.
    examples = inputs.clone(), labels.clone()  # Each later batch is written into them.
    module = torch.cuda.make_graphed_callables(_Step(objective, network, precision), examples)
    return module.forward  # As a module, it would join the task's checkpoints.


class _Step(torch.nn.Module):
    def __init__(self, objective: Objective, network: torch.nn.Module, precision: Precision):
        super().__init__()
        self.objective, self.network, self.precision = objective, network, precision

    def forward(self, inputs: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, ...]:
        # Entered here, since around the recording it would round the backward pass too.
        with self.precision():
            loss, logits = self.objective(self.network, inputs, labels)
        return loss, logits.detach()
