"""Every private name of PyTorch that is used."""

import torch


def cpu_has_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()


def onednn_linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    """`x @ weight.T + bias`, for a contiguous `x`."""
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
