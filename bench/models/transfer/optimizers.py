"""The paper's optimizers, with the defaults and update rules of Keras 2.12."""

from typing import Any

import torch
from torch import optim

from bench.models.training.adam import EPSILON, KerasAdam

SGD_RATE, OTHER_RATE = 0.01, 0.001
INITIAL_ACCUMULATOR = 0.1


def keras_optimizer(
    name: str, rate: float | None, nesterov_momentum: float, parameters: list[torch.nn.Parameter]
) -> optim.Optimizer:
    """`rate` is the learning rate, or None for Keras's."""
    if rate is None:
        rate = SGD_RATE if name.startswith("sgd") else OTHER_RATE
    fused = parameters[0].is_cpu or None
    match name:
        case "adam" | "adam_amsgrad":
            return KerasAdam(parameters, rate, amsgrad=name == "adam_amsgrad")
        case "nadam":
            return optim.NAdam(parameters, rate, eps=EPSILON, momentum_decay=1.0)
        case "adamax":
            return optim.Adamax(parameters, rate, eps=EPSILON)
        case "adadelta":
            return optim.Adadelta(parameters, rate, rho=0.95, eps=EPSILON)
        case "adagrad" | "ftrl":
            # Keras's FTRL is centred on zero, so its first step erases pretrained weights. Centred
            # on those instead, and without penalties as by default, it takes Adagrad's steps.
            start = INITIAL_ACCUMULATOR + (EPSILON if name == "adagrad" else 0)
            return optim.Adagrad(
                parameters, rate, initial_accumulator_value=start, eps=0, fused=fused
            )
        case "rmsprop" | "rmsprop_centered":
            return _RMSprop(parameters, {"lr": rate, "centered": name == "rmsprop_centered"})
        case "sgd" | "sgd_nesterov":
            momentum = nesterov_momentum if name == "sgd_nesterov" else 0
            return optim.SGD(parameters, rate, momentum, nesterov=momentum > 0, fused=fused)
    raise KeyError(name)


class _RMSprop(optim.Optimizer):
    """Keras adds epsilon under the root, where it weighs 3,000 times as much as torch's."""

    RHO = 0.9

    def step(self, closure: Any = None) -> Any:
        loss = None if closure is None else closure()
        for group in self.param_groups:
            for parameter in group["params"]:
                self._update(parameter.data, parameter.grad, self.state[parameter], group)
        return loss

    def _update(self, weight: torch.Tensor, gradient: torch.Tensor, state: Any, group: Any) -> None:
        if not state:
            state.update(square=torch.zeros_like(weight), mean=torch.zeros_like(weight))
        spread = state["square"].mul_(self.RHO).addcmul_(gradient, gradient, value=1 - self.RHO)
        if group["centered"]:
            mean = state["mean"].lerp_(gradient, 1 - self.RHO)
            spread = spread.addcmul(mean, mean, value=-1).clamp_(min=0)
        weight.addcmul_(gradient, spread.add(EPSILON).rsqrt_(), value=-group["lr"])
