"""CNNG's convolutional part on a CPU, a few frames at a time."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import nn
from torch.autograd.function import once_differentiable

from bench.models.cnng.convolution import Activations, Layer
from bench.models.training.threads import map_on_threads, one_thread

# bfloat16 gives wrong weight gradients on some CPUs when a side has two voxels.
SMALLEST_HALF_PRECISION_SIDE = 7
# The activations of this many voxels stay in a CPU's cache.
LARGEST_CHUNK_VOXELS = 8 * 28**3
# Fewer voxels than this are not worth a thread.
SMALLEST_CHUNK_VOXELS = 28**3
WIDE_VECTORS = torch.backends.cpu.get_cpu_capability() == "AVX512"


def frame_features(
    layers: Sequence[nn.Conv3d], pooled: Sequence[bool], scan: torch.Tensor, dtype: torch.dtype
) -> torch.Tensor:
    """Maps a scan of (frames, x, y, z) to (frames, features), in `dtype` where that is safe."""
    reaches = tuple(layer.kernel_size[0] // 2 for layer in layers)
    plan = plan_layers(tuple(scan.shape[1:]), reaches, tuple(pooled), dtype, WIDE_VECTORS)
    parameters = [parameter for layer in layers for parameter in (layer.weight, layer.bias)]
    return _Frames.apply(scan, plan, torch.is_grad_enabled(), *parameters)


@cache
def plan_layers(
    sides: tuple[int, ...],
    reaches: tuple[int, ...],
    pooled: tuple[bool, ...],
    fast: torch.dtype,
    wide_vectors: bool,
) -> tuple[Layer, ...]:
    """Planes are folded up to the first pooling, where channels are too few for wide vectors."""
    exact, stem = torch.promote_types(fast, torch.float32), pooled.index(True) + 1
    plan = []
    for index, (reach, pool) in enumerate(zip(reaches, pooled, strict=True)):
        dtype = fast if min(sides) >= SMALLEST_HALF_PRECISION_SIDE else exact
        fold = 2 if wide_vectors and index < stem and sides[0] % 2 == 0 else 1
        # The pooling needs slabs without an overhang, and each layer shifts them by its reach.
        overhang = sum(reaches[index + 1 : stem]) % fold
        plan.append(Layer(reach, sides, dtype, index == 0, pool, fold, overhang))
        if pool:
            sides = tuple(math.ceil(side / 2) for side in sides)
    return tuple(plan)


class _Frames(torch.autograd.Function):
    """All layers are one node for autograd, so that a thread can take a chunk through them all."""

    @staticmethod
    def forward(
        ctx: Any, scan: torch.Tensor, plan: Sequence[Layer], keep: bool, *parameters: torch.Tensor
    ) -> torch.Tensor:
        def through_layers(volumes: torch.Tensor) -> tuple[torch.Tensor, list[Activations]]:
            kept = []
            for layer, (weight, bias) in zip(plan, operands, strict=True):
                activations = layer.forward(volumes, weight, bias)
                volumes = activations.outputs
                if keep:
                    kept.append(activations)
            return volumes.flatten(1), kept

        with one_thread() as threads:
            operands = [
                layer.operands(*(parameter.detach() for parameter in parameters[2 * i : 2 * i + 2]))
                for i, layer in enumerate(plan)
            ]
            chunks = scan.tensor_split(_chunk_count(scan, threads))
            features, ctx.kept = zip(*map_on_threads(through_layers, chunks, threads), strict=True)
            ctx.plan, ctx.operands, ctx.dtype = plan, operands, parameters[0].dtype
            return torch.cat(features)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, to_features: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        plan, operands, dtype = ctx.plan, ctx.operands, ctx.dtype

        def back_through_layers(chunk: tuple[torch.Tensor, list[Activations]]) -> list[Any]:
            gradient, kept = chunk
            gradient = torch.empty_like(kept[-1].outputs).copy_(gradient.view_as(kept[-1].outputs))
            found = []
            for layer, (weight, _), activations in [*zip(plan, operands, kept, strict=True)][::-1]:
                gradient, to_weight, to_bias = layer.backward(gradient, weight, activations)
                found.append((to_weight.to(dtype), to_bias.to(dtype)))
            return found[::-1]

        with one_thread() as threads:
            chunks = [*zip(to_features.tensor_split(len(ctx.kept)), ctx.kept, strict=True)]
            by_chunk = map_on_threads(back_through_layers, chunks, threads)
            gradients = []
            for layer, *pairs in zip(plan, *by_chunk, strict=True):
                totals = (sum(others, first) for first, *others in zip(*pairs, strict=True))
                gradients += [total.contiguous() for total in layer.parameter_gradients(*totals)]
        return None, None, None, *gradients


def _chunk_count(scan: torch.Tensor, threads: int) -> int:
    """The same number for each thread."""
    threads = max(1, min(threads, scan.numel() // SMALLEST_CHUNK_VOXELS))
    return min(len(scan), threads * math.ceil(scan.numel() / (threads * LARGEST_CHUNK_VOXELS)))
