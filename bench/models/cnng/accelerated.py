"""CNNG's convolutional part on a device other than the CPU."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional


def frame_features(
    layers: Sequence[nn.Conv3d], pooled: Sequence[bool], scan: torch.Tensor, dtype: torch.dtype
) -> torch.Tensor:
    """Maps a scan of (frames, x, y, z) to (frames, features), computing in `dtype`."""
    volumes = scan.unsqueeze(1).to(dtype)
    for layer, pool in zip(layers, pooled, strict=True):
        weight, bias = layer.weight.to(dtype), layer.bias.to(dtype)
        volumes = functional.conv3d(volumes, weight, bias, padding=weight.shape[-1] // 2)
        if pool:
            volumes = functional.max_pool3d(volumes, 2, ceil_mode=True)
        volumes = volumes.relu_()
    return volumes.flatten(1)
