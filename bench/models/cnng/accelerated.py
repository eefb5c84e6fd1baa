"""CNNG's convolutional part on a device other than the CPU.

With 8 channels, a 3D convolution leaves a GPU's matrix units nearly idle. So the last axis joins
the channels, and the kernel's taps along it become a band in the weights of a 2D convolution. Most
of those weights are zero, and the matrix units more than make up for that.
"""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

# Past this many channels, the zeros cost more than the matrix units save.
MOST_CHANNELS = 256
# The matrix units read this many channels at once.
ALIGNMENT = 8


def frame_features(
    layers: Sequence[nn.Conv3d], pooled: Sequence[bool], scan: torch.Tensor, dtype: torch.dtype
) -> torch.Tensor:
    """Maps a scan of (frames, x, y, z) to (frames, features), computing in `dtype`."""
    volumes = scan.unsqueeze(1).to(dtype)
    for layer, pool in zip(layers, pooled, strict=True):
        volumes = convolve(volumes, layer.weight.to(dtype), layer.bias.to(dtype))
        if pool:
            volumes = functional.max_pool3d(volumes, 2, ceil_mode=True)
        volumes = volumes.relu()
    return volumes.flatten(1)


def convolve(volumes: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    """`conv3d` with "same" padding, for a cubic kernel of odd size."""
    if _has_matrix_units(volumes) and volumes.shape[-1] * len(weight) <= MOST_CHANNELS:
        return banded_convolution(volumes, weight, bias)
    return functional.conv3d(volumes, weight, bias, padding=weight.shape[-1] // 2)


def banded_convolution(
    volumes: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor
) -> torch.Tensor:
    depth, size = volumes.shape[-1], weight.shape[-1]
    voxels = volumes.permute(0, 2, 3, 4, 1)
    if spare := -depth % ALIGNMENT if volumes.shape[1] % ALIGNMENT else 0:
        voxels = functional.pad(voxels, (0, 0, 0, spare))
    places = torch.arange(depth + spare, device=weight.device)
    tap = places - places[:depth, None] + size // 2
    joins = (tap[..., None] == torch.arange(size, device=weight.device)).to(weight.dtype)
    band = torch.einsum("zwt,oixyt->zoxywi", joins, weight).flatten(4).flatten(0, 1)
    planes = functional.conv2d(
        voxels.flatten(3).permute(0, 3, 1, 2),
        band.permute(0, 3, 1, 2),
        bias.repeat(depth),
        padding=size // 2,
    )
    return planes.permute(0, 2, 3, 1).unflatten(3, (depth, -1)).permute(0, 4, 1, 2, 3)


def _has_matrix_units(volumes: torch.Tensor) -> bool:
    """From Ampere on, they take float32 too."""
    return volumes.is_cuda and torch.cuda.get_device_capability(volumes.device) >= (8, 0)
