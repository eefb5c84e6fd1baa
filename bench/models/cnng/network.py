"""The network of the paper's Table 1."""

import math
from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from bench.models.cnng import accelerated, frames
from bench.models.cnng.recurrent import Cell, Recurrent

STEM_CHANNELS = 8
DEEP_CHANNELS = (16, 32, 64)
POOLINGS = 1 + len(DEEP_CHANNELS)


class CNNG(nn.Module):
    """Maps one scan of (frames, x, y, z) to the logit of autism."""

    def __init__(
        self, grid: Sequence[int], kernels: Sequence[int], cell: Cell, units: int, dropout: float
    ) -> None:
        super().__init__()
        channels = [1, *[STEM_CHANNELS] * len(kernels), *DEEP_CHANNELS]
        sizes = [*kernels, *[3] * len(DEEP_CHANNELS)]
        layers = [nn.Conv3d(channels[i], channels[i + 1], size) for i, size in enumerate(sizes)]
        self.stem = nn.ModuleList(layers[: len(kernels)])
        self.deep = nn.ModuleList(layers[len(kernels) :])
        features = channels[-1] * math.prod(math.ceil(side / 2**POOLINGS) for side in grid)
        self.recurrent = Recurrent(cell, features, units, dropout)
        self.dense = nn.Linear(units, 1)
        for layer in [*layers, self.dense]:
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)

    def forward(self, scan: torch.Tensor) -> torch.Tensor:
        device = scan.device.type
        mixed = torch.is_autocast_enabled(device)
        fast = torch.get_autocast_dtype(device) if mixed else self.dense.weight.dtype
        exact = torch.promote_types(fast, torch.float32)
        layers = [*self.stem, *self.deep]
        pooled = [index >= len(self.stem) - 1 for index in range(len(layers))]
        with torch.autocast(device, enabled=False):
            if scan.is_cpu and not scan.requires_grad:
                features = frames.frame_features(layers, pooled, scan, fast)
            else:
                dtype = exact if scan.is_cpu else fast  # see SMALLEST_HALF_PRECISION_SIDE
                features = accelerated.frame_features(layers, pooled, scan, dtype)
            state = self.recurrent(features.to(exact))
            return functional.linear(state, self.dense.weight.to(exact), self.dense.bias.to(exact))
