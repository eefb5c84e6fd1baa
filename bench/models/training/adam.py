"""Adam as Keras computes it."""

import math
from typing import Any

from torch import nn, optim

from bench.models.torch_internals import NeverCaptured

EPSILON = 1e-7


class KerasAdam(NeverCaptured, optim.Adam):
    """Keras adds epsilon before correcting the bias, which makes it 30 times larger at first."""

    def __init__(self, parameters: list[nn.Parameter], rate: float, amsgrad: bool = False) -> None:
        super().__init__(parameters, rate, amsgrad=amsgrad, fused=True)

    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            group["steps"] = group.get("steps", 0) + 1
            group["eps"] = EPSILON / math.sqrt(1 - group["betas"][1] ** group["steps"])
        return super().step(closure)
