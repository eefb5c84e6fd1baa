"""A training step recorded as CUDA graphs. Launching its small kernels one by one takes longer
than running them."""

from collections.abc import Callable

import torch

from bench.models.training.recipe import Objective

Step = Callable[[torch.Tensor, torch.Tensor], tuple[torch.Tensor, torch.Tensor]]


def recorded(
    objective: Objective, network: torch.nn.Module, inputs: torch.Tensor, labels: torch.Tensor
) -> Step:
    """`objective` and its gradient, for batches of this shape. Each call overwrites the outputs
    of the one before."""
    cached = torch.is_autocast_cache_enabled()
    torch.set_autocast_cache_enabled(False)  # A graph cannot hold on to autocast's cached copies.
    try:
        # Cloned, because each later batch is written into them.
        examples = inputs.clone(), labels.clone()
        return torch.cuda.make_graphed_callables(_Step(objective, network), examples)
    finally:
        torch.set_autocast_cache_enabled(cached)


class _Step(torch.nn.Module):
    def __init__(self, objective: Objective, network: torch.nn.Module) -> None:
        super().__init__()
        self.objective, self.network = objective, network

    def forward(self, inputs: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, ...]:
        loss, logits = self.objective(self.network, inputs, labels)
        return loss, logits.detach()
