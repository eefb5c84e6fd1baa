"""Recurrent layers with Keras's dropout and initial weights."""

import warnings
from typing import Literal

import torch
from torch import nn
from torch.nn import functional

from bench.models.cnng.gru import LastState

Cell = Literal["gru", "lstm", "gru_tensorflow1"]


class Recurrent(nn.Module):
    """Reads one sequence of (frames, features) and returns the last state.

    Keras draws a mask for each gate, on the input and on the state, and keeps it along the
    sequence. For one sequence that is the same as masking columns of the weights, which lets
    torch's own GRU and LSTM do the work.
    """

    def __init__(self, cell: Cell, features: int, units: int, dropout: float) -> None:
        super().__init__()
        self.cell, self.units, self.dropout = cell, units, dropout
        self.layer = (nn.LSTM if cell == "lstm" else nn.GRU)(features, units)
        nn.init.xavier_uniform_(self.layer.weight_ih_l0)
        nn.init.orthogonal_(self.layer.weight_hh_l0)
        nn.init.zeros_(self.layer.bias_ih_l0)
        # In Keras, only the GRU that resets after the product has a second bias for each gate.
        nn.init.zeros_(self.layer.bias_hh_l0).requires_grad_(cell == "gru")
        if cell == "lstm":
            nn.init.ones_(self.layer.bias_ih_l0[units : 2 * units])  # the forget gate

    def forward(self, sequence: torch.Tensor) -> torch.Tensor:
        weights = {
            name: (self._masked(value) if name.startswith("weight") else value).to(sequence.dtype)
            for name, value in self.layer.named_parameters()
        }
        if self.cell == "gru_tensorflow1":
            return self._tensorflow1_gru(sequence, weights)
        if self.cell == "gru" and sequence.is_cpu:
            inputs = functional.linear(sequence, weights["weight_ih_l0"], weights["bias_ih_l0"])
            return LastState.apply(inputs, weights["weight_hh_l0"], weights["bias_hh_l0"])
        return self._torchs_cell(sequence, list(weights.values()))

    def _torchs_cell(self, sequence: torch.Tensor, weights: list[torch.Tensor]) -> torch.Tensor:
        """Not through the module, which on CUDA would move its parameters at every call."""
        start = sequence.new_zeros(1, 1, self.units)
        run, state = (torch.lstm, (start, start)) if self.cell == "lstm" else (torch.gru, start)
        with warnings.catch_warnings():
            # The masked weights are new at each step, so cuDNN has to copy them anyway.
            warnings.filterwarnings("ignore", "RNN module weights are not part")
            states, *_ = run(
                sequence[:, None], state, weights, has_biases=True, num_layers=1, dropout=0.0,
                train=torch.is_grad_enabled(), bidirectional=False, batch_first=False,
            )  # fmt: skip
        return states[-1, 0]

    def _masked(self, weight: torch.Tensor) -> torch.Tensor:
        by_gate = weight.view(-1, self.units, weight.shape[1])
        masks = functional.dropout(torch.ones_like(by_gate[:, :1]), self.dropout, self.training)
        return (by_gate * masks).view_as(weight)

    def _tensorflow1_gru(
        self, sequence: torch.Tensor, weights: dict[str, torch.Tensor]
    ) -> torch.Tensor:
        """The cell that resets before the matrix product and has hard-sigmoid gates."""
        sizes = [2 * self.units, self.units]
        to_gates, to_candidate = weights["weight_hh_l0"].split(sizes)
        state = sequence.new_zeros(self.units)
        for inputs in functional.linear(sequence, weights["weight_ih_l0"], weights["bias_ih_l0"]):
            gate_inputs, candidate_inputs = inputs.split(sizes)
            reset, update = (0.2 * (gate_inputs + to_gates @ state) + 0.5).clamp(0, 1).chunk(2)
            candidate = torch.tanh(candidate_inputs + to_candidate @ (reset * state))
            state = update * state + (1 - update) * candidate
        return state
