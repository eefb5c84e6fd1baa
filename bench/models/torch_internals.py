"""Every private name of PyTorch that is used."""

import torch


class NeverCaptured:
    """Goes before an optimizer whose steps are never recorded in a CUDA graph."""

    def _accelerator_graph_capture_health_check(self) -> None:
        """torch's looks for the GPU's driver at every step."""


def cpu_has_bfloat16() -> bool:
    return torch.cpu._is_avx512_bf16_supported()


def onednn_linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> torch.Tensor:
    """`x @ weight.T + bias`, for a contiguous `x`."""
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
