"""One layer of CNNG on a CPU: convolution, pooling and ReLU, forward and backward.

Volumes are (frames, channels, x, y, z) in channels-last memory. Eight channels fill only half of a
512-bit vector, so two neighbouring x-planes can be *folded* into one *slab* of sixteen. A kernel of
three planes then reads two slabs and writes one. The slabs that it writes lie one plane off those
that it reads, so every other layer's output has an *overhang*: an empty plane at each end.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import torch
from torch.nn import functional

CHANNELS_LAST = torch.channels_last_3d
aten = torch.ops.aten


class Activations(NamedTuple):
    """What a layer's backward pass needs. Without pooling, `winners` is None."""

    inputs: torch.Tensor
    outputs: torch.Tensor
    winners: torch.Tensor | None
    convolved_shape: torch.Size


@dataclass(frozen=True)
class Layer:
    """The geometry of a layer with a cubic kernel of odd size and "same" padding.

    Attributes
    ----------
    reach : half the kernel's size, rounded down.
    sides : the grid that the layer reads.
    first : it reads the scan itself, of (frames, x, y, z).
    fold : the planes in a slab, 1 or 2. Pooling leaves one.
    overhang : the empty planes at each end of the output, 0 or 1.
    """

    reach: int
    sides: tuple[int, ...]
    dtype: torch.dtype
    first: bool
    pool: bool
    fold: int
    overhang: int

    @cached_property
    def padding(self) -> tuple[int, int, int]:
        x, y, z = self._reaches
        return 0 if self.first else (x + self.overhang) // self.fold, y, z

    @cached_property
    def _reaches(self) -> list[int]:
        """Taps that would only ever meet padding are left out."""
        x, y, z = (min(self.reach, side - 1) for side in self.sides)
        return [self.reach if self.fold > 1 else x, y, z]

    def operands(self, weight: torch.Tensor, bias: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """A `Conv3d`'s weight and bias, rearranged for slabs."""
        for axis, reach in enumerate(self._reaches, 2):
            if reach < self.reach:
                weight = weight.narrow(axis, self.reach - reach, 2 * reach + 1)
        if self.fold > 1:
            weight = torch.cat([_pad_x(weight, 0, 1), _pad_x(weight, 1, 0)])
            bias = torch.cat([bias, bias])
        if self.first:
            weight = weight.transpose(1, 2)
        elif self.fold > 1:
            weight = weight.unflatten(2, (-1, self.fold)).movedim(3, 1).flatten(1, 2)
        return weight.to(self.dtype, copy=True, memory_format=CHANNELS_LAST), bias.to(self.dtype)

    def parameter_gradients(
        self, to_weight: torch.Tensor, to_bias: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The gradients of the weight and the bias, from those of their `operands`."""
        if self.first:
            to_weight = to_weight.transpose(1, 2)
        elif self.fold > 1:
            to_weight = to_weight.unflatten(1, (self.fold, -1)).movedim(1, 3).flatten(2, 3)
        if self.fold > 1:
            half = len(to_bias) // 2
            to_weight = to_weight[:half, :, :-1] + to_weight[half:, :, 1:]
            to_bias = to_bias[:half] + to_bias[half:]
        left_out = [self.reach - reach for reach in reversed(self._reaches) for _ in range(2)]
        if any(left_out):
            to_weight = functional.pad(to_weight.contiguous(), left_out)
        return to_weight, to_bias

    def forward(
        self, inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor
    ) -> Activations:
        inputs = inputs.to(self.dtype)
        if self.first:
            inputs = self._planes_as_channels(inputs)
        outputs = functional.conv3d(inputs, weight, bias, padding=self.padding)
        shape, winners = outputs.shape, None
        if self.overhang:
            outputs[:, : len(bias) // 2, 0] = 0
            outputs[:, len(bias) // 2 :, -1] = 0
        if self.pool:  # before the ReLU, which gives the same for an eighth of the work
            outputs, winners = aten.max_pool3d_with_indices.default(
                _regroup(outputs, len(bias) // self.fold), self._window, ceil_mode=True
            )
        return Activations(inputs, outputs.relu_(), winners, shape)

    def backward(
        self, gradient: torch.Tensor, weight: torch.Tensor, activations: Activations
    ) -> tuple[torch.Tensor, ...]:
        """The gradients of the inputs (None for the first layer), the weight and the bias."""
        inputs, outputs, winners, (frames, channels, *sides) = activations
        gradient = aten.threshold_backward.default(gradient.to(self.dtype), outputs, 0)
        if self.pool:
            convolved = gradient.new_empty(frames, *sides, channels).movedim(-1, 1)  # for its shape
            gradient = aten.max_pool3d_with_indices_backward.default(
                gradient, _regroup(convolved, channels // self.fold),
                self._window, self._window, 0, 1, True, winners,
            )  # fmt: skip
            gradient = _regroup(gradient, channels)
        x, y, z = self.padding
        if x == 0 or self.fold > 1:  # only AVX-512 has slabs
            return _gradients(gradient, inputs, weight, (x, y, z), not self.first, True)
        # Given padding along x, oneDNN's AVX2 weight gradient falls back on code half as fast.
        padded = _pad_x(inputs, x, x)
        to_inputs, _, _ = _gradients(gradient, inputs, weight, (x, y, z), True, False)
        _, to_weight, to_bias = _gradients(gradient, padded, weight, (0, y, z), False, True)
        return to_inputs, to_weight, to_bias

    @cached_property
    def _window(self) -> tuple[int, int, int]:
        """Of the pooling, which sees the planes of a slab alternate along z."""
        return 2 // self.fold, 2, 2 * self.fold

    def _planes_as_channels(self, scan: torch.Tensor) -> torch.Tensor:
        """One channel has no fast kernel, so each slab gets all the planes that it reads."""
        reach = self._reaches[0]
        margin = reach + self.overhang
        padded = functional.pad(scan, (0, 0, 0, 0, margin, margin))
        return padded.unfold(1, 2 * reach + self.fold, self.fold).contiguous().movedim(-1, 1)


def _regroup(volumes: torch.Tensor, channels: int) -> torch.Tensor:
    """Read the same channels-last memory with `channels` channels and a z axis to match."""
    if volumes.shape[1] == channels:
        return volumes
    voxels = volumes.movedim(1, -1)
    return voxels.reshape(*voxels.shape[:3], -1, channels).movedim(-1, 1)


def _pad_x(volumes: torch.Tensor, before: int, after: int) -> torch.Tensor:
    return functional.pad(volumes, (0, 0, 0, 0, before, after))


def _gradients(
    gradient: torch.Tensor,
    inputs: torch.Tensor,
    weight: torch.Tensor,
    padding: tuple[int, int, int],
    of_inputs: bool,
    of_operands: bool,
) -> tuple[torch.Tensor, ...]:
    return aten.convolution_backward.default(
        gradient, inputs, weight, [len(weight)], (1, 1, 1), padding,
        (1, 1, 1), False, (0, 0, 0), 1, (of_inputs, of_operands, of_operands),
    )  # fmt: skip
