"""A 2D convolution by the route that is fastest on a CPU."""

from functools import lru_cache
from typing import Any

import torch
from torch.nn import functional

from bench.models.torch_internals import onednn_linear
from bench.models.transfer.maps import Grid, Maps, as_planes, as_rows

HAS_ONEDNN = (
    torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability()
)
# With more pixels than this in a batch, a matrix product is no faster than a convolution.
MOST_PRODUCT_ROWS = 4096
# Up to this many multiplications, calling oneDNN costs more than it saves.
SMALL_PRODUCT = 6_000_000
SMALL_DEPTHWISE = 300_000
# On maps of up to this many pixels, oneDNN's convolutions mostly rearrange their weights.
FEW_PIXELS = 16


def convolve(
    rows: torch.Tensor, grid: Grid, weight: torch.Tensor, bias: Any, stride: int, groups: int
) -> Maps:
    """`conv2d` with an odd, square kernel, padded by half, and `groups` of 1 or of every channel.

    The weight of a 1x1 convolution is a matrix, and its stride is 1.
    """
    onednn = HAS_ONEDNN and rows.is_cpu and rows.dtype == torch.float32
    if weight.ndim == 2:
        if not onednn or rows.shape[0] * weight.numel() <= SMALL_PRODUCT:
            return functional.linear(rows, weight, bias), grid
        if rows.shape[0] <= MOST_PRODUCT_ROWS:
            return _Pointwise.apply(rows, weight, bias), grid
        weight = weight[:, :, None, None]
    size, (_, height, width) = weight.shape[-1], grid
    if onednn and bias is None and weight.requires_grad and torch.is_grad_enabled():
        if height * width <= FEW_PIXELS and size > 1:
            if groups == 1:
                return _mix_then_shift(rows, grid, weight, stride)
            if rows.numel() * height * width <= SMALL_DEPTHWISE * stride**2:
                return _weigh_all_pairs(rows, grid, weight, stride)
        if groups > 1 and (size > 3 or min(height, width) <= size + stride - 2):
            return as_rows(_Depthwise.apply(as_planes(rows, grid), weight, stride, size // 2))
    planes = as_planes(rows, grid)
    return as_rows(functional.conv2d(planes, weight, bias, stride, size // 2, groups=groups))


def _product(left: torch.Tensor, right: torch.Tensor, bias: Any = None) -> torch.Tensor:
    """`functional.linear` by oneDNN. torch's own calls MKL, which runs at half speed on AMD."""
    return onednn_linear(left.contiguous(), right, bias)


@lru_cache
def _taps(height: int, width: int, size: int, stride: int) -> tuple[torch.Tensor, int, int]:
    """(output pixels, input pixels, kernel entries), which is 1 where an entry joins two pixels.

    The output's height and width follow.
    """
    pixels = torch.eye(height * width, dtype=torch.float32).view(-1, 1, height, width)
    taps = functional.unfold(pixels, size, padding=size // 2, stride=stride).permute(2, 0, 1)
    return taps.contiguous(), (height - 1) // stride + 1, (width - 1) // stride + 1


def _mix_then_shift(rows: torch.Tensor, grid: Grid, weight: torch.Tensor, stride: int) -> Maps:
    """Apply every entry of the kernel to every pixel, then add up what each output pixel takes."""
    images, (channels, _, size, _) = grid[0], weight.shape
    taps, height, width = _taps(*grid[1:], size, stride)
    mixed, _ = convolve(rows, grid, weight.permute(2, 3, 0, 1).flatten(0, 2), None, 1, 1)
    summed = taps.flatten(1).expand(images, -1, -1).bmm(mixed.view(images, -1, channels))
    return summed.view(-1, channels), (images, height, width)


def _weigh_all_pairs(rows: torch.Tensor, grid: Grid, weight: torch.Tensor, stride: int) -> Maps:
    """A depthwise convolution, with a weight for each pair of an output and an input pixel."""
    images, (channels, _, size, _) = grid[0], weight.shape
    taps, height, width = _taps(*grid[1:], size, stride)
    pairs = functional.linear(taps, weight.flatten(1))
    summed = (rows.view(images, 1, -1, channels) * pairs).sum(2)
    return summed.view(-1, channels), (images, height, width)


class _Pointwise(torch.autograd.Function):
    """A 1x1 convolution as a matrix product, which spares rearranging the weights at each call."""

    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, weight: torch.Tensor, bias: Any) -> Any:
        ctx.save_for_backward(rows, weight)
        return _product(rows, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[Any, ...]:
        rows, weight = ctx.saved_tensors
        to_rows, to_weight, to_bias = ctx.needs_input_grad
        return (
            _product(gradient, weight.T) if to_rows else None,
            _product(gradient.T, rows.T) if to_weight else None,
            gradient.sum(0) if to_bias else None,
        )


class _Depthwise(torch.autograd.Function):
    """oneDNN has no fast weight gradient for a kernel of 5, or for one that outgrows the map.

    That gradient is itself a depthwise convolution: of each image's channel with the gradient of
    its output, summed over the images.
    """

    @staticmethod
    def forward(
        ctx: Any, maps: torch.Tensor, weight: torch.Tensor, stride: int, padding: int
    ) -> Any:
        ctx.save_for_backward(maps, weight)
        ctx.stride, ctx.padding = stride, padding
        return functional.conv2d(maps, weight, None, stride, padding, groups=len(weight))

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[Any, ...]:
        maps, weight = ctx.saved_tensors
        channels, size = len(weight), weight.shape[-1]
        to_maps = None
        if ctx.needs_input_grad[0]:
            to_maps = torch.ops.aten.convolution_backward(
                gradient, maps, weight, None, (ctx.stride,) * 2, (ctx.padding,) * 2,
                (1, 1), False, (0, 0), channels, (True, False, False),
            )[0]  # fmt: skip
        side_by_side = maps.permute(2, 3, 0, 1).flatten(2)[None].permute(0, 3, 1, 2)
        kernels = gradient.flatten(0, 1)[:, None]
        each = functional.conv2d(
            side_by_side, kernels, None, 1, ctx.padding, ctx.stride, len(kernels)
        )
        to_weight = each[0, :, :size, :size].permute(1, 2, 0).unflatten(2, (-1, channels)).sum(2)
        return to_maps, to_weight.permute(2, 0, 1)[:, None], None, None
