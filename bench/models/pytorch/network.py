"""Building a user's module, and reading one logit from what it returns."""

import copy
import inspect
from collections.abc import Callable

import torch

from bench.errors import InputError
from bench.models.pytorch.lightning import defines, modes_kept

_RESHAPING = ("View", "Squeeze", "Unsqueeze", "Select", "Reshape")


class OneLogit(torch.nn.Module):
    """The second class's logit, of shape (batch,), from a module that gives one or two.

    With `probabilities`, the module gives those instead.
    """

    def __init__(self, module: torch.nn.Module, probabilities: bool = False) -> None:
        super().__init__()
        self.module, self.probabilities = module, probabilities

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        output = self.module(inputs).reshape(len(inputs), -1)
        if self.probabilities:
            return output[:, -1].float().logit(1e-7)
        return output[:, 0] if output.shape[1] == 1 else output[:, 1] - output[:, 0]


def build(make: Callable[..., torch.nn.Module], batch: torch.Tensor) -> OneLogit:
    """A new module, tried on `batch`. That also gives lazy layers their weights."""
    if isinstance(make, torch.nn.Module) or not callable(make):
        raise InputError(
            "module must be a class or a function that builds the network, such as Net and not "
            "Net(), since every split starts from new weights."
        )
    shape = tuple(batch.shape[1:])
    made = (
        make(input_shape=shape) if "input_shape" in inspect.signature(make).parameters else make()
    )
    if not isinstance(made, torch.nn.Module):
        raise InputError(f"module built a {type(made).__name__}, and not a torch.nn.Module.")
    # A function may hand out the same layers twice, and one split would then train the next.
    module = copy.deepcopy(made).cpu()
    probabilities = _gives_probabilities(module, batch)
    if probabilities and not defines(module, "training_step"):
        raise InputError("The module must return logits. Remove its last sigmoid or softmax.")
    return OneLogit(module, probabilities)


def _gives_probabilities(module: torch.nn.Module, batch: torch.Tensor) -> bool:
    try:
        with modes_kept(module):
            output, n = module.eval()(batch), len(batch)
    except NotImplementedError as error:
        raise InputError(f"The module needs a forward that returns logits: {error}") from error
    except RuntimeError as error:
        raise InputError(
            f"The module cannot take a batch of shape {tuple(batch.shape)}: {error}"
        ) from error
    if not isinstance(output, torch.Tensor) or output.shape not in ((n,), (n, 1), (n, 2)):
        found = tuple(output.shape) if isinstance(output, torch.Tensor) else type(output).__name__
        raise InputError(
            f"For {n} samples the module must return logits of shape ({n},), ({n}, 1) or "
            f"({n}, 2), not {found}."
        )
    last = output.grad_fn
    while last is not None and last.name().startswith(_RESHAPING):
        last = last.next_functions[0][0]
    return last is not None and last.name().startswith(("Sigmoid", "Softmax"))
