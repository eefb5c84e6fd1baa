"""torch's GRU for one sequence on a CPU, stepped in NumPy.

With a few dozen units a frame is almost no arithmetic, and torch spends its time on recording and
replaying a dozen operations for each.
"""

from typing import Any

import numpy as np
import torch
from scipy.special import expit
from torch.autograd.function import once_differentiable


class LastState(torch.autograd.Function):
    """Takes the inputs' share of the gates, (frames, 3 * units), and the state's weight and bias.

    The gates are in torch's order: reset, update, candidate.
    """

    @staticmethod
    @np.errstate(all="ignore")  # the trainer reports divergence
    def forward(ctx: Any, inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> Any:
        ctx.save_for_backward(weight)
        matrix, offset = weight.detach().numpy(), bias.detach().numpy().reshape(3, -1)
        given = inputs.detach().numpy().reshape(len(inputs), 3, -1)
        gates, recalled = np.empty_like(given), np.empty_like(given)
        states = np.zeros_like(given, shape=(len(given) + 1, given.shape[2]))
        state = states[0]
        for x, h, gate, following in zip(given, recalled, gates, states[1:], strict=True):
            np.add(matrix.dot(state).reshape(3, -1), offset, out=h)
            expit(x[:2] + h[:2], out=gate[:2])
            candidate = np.tanh(x[2] + gate[0] * h[2], out=gate[2])
            state = np.add(candidate, gate[1] * (state - candidate), out=following)
        ctx.steps = states[:-1], gates, recalled[:, 2]
        return torch.from_numpy(state.copy())

    @staticmethod
    @once_differentiable
    @np.errstate(all="ignore")
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, ...]:
        matrix = ctx.saved_tensors[0].detach().numpy()
        previous, gates, recalled = ctx.steps
        reset, update, candidate = gates.swapaxes(0, 1)
        # The slopes of each new state in what its gates sum, for all frames at once.
        of_candidate = (1 - update) * (1 - candidate**2)
        of_reset = of_candidate * recalled * reset * (1 - reset)
        of_update = (previous - candidate) * update * (1 - update)
        in_inputs = np.stack([of_reset, of_update, of_candidate], 1)
        in_recalled = np.stack([of_reset, of_update, of_candidate * reset], 1)

        to_states, to_state = np.empty_like(previous), gradient.numpy()
        for frame in reversed(range(len(gates))):
            to_states[frame] = to_state
            to_state = (to_state * in_recalled[frame]).ravel().dot(matrix) + to_state * update[
                frame
            ]
        to_inputs, to_recalled = (
            torch.from_numpy(slopes * to_states[:, None]).flatten(1)
            for slopes in (in_inputs, in_recalled)
        )
        return to_inputs, to_recalled.T @ torch.from_numpy(previous), to_recalled.sum(0)
