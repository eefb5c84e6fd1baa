from dataclasses import replace

import numpy as np
import pytest
import torch

from bench.models.cnng import frames
from bench.models.cnng.convolution import Layer
from bench.models.cnng.network import CNNG
from bench.models.cnng.recurrent import Recurrent
from bench.runner.executors.machine import limited_to
from tests.models.cnng.plain import PlainCNNG, output_and_gradients, worst_relative_error

STACKS = [(3, 3, 3), (3, 3), (3,), (5,), (7,)]


def network(grid, kernels=(3, 3, 3), cell="gru"):
    torch.manual_seed(0)
    ours = CNNG(grid, kernels, cell, units=32, dropout=0.0)
    for layer in [*ours.stem, *ours.deep]:
        torch.nn.init.normal_(layer.bias, std=0.05)
    return ours


@pytest.fixture(params=[False, True], ids=["planes", "slabs"])
def either_vector_width(request, monkeypatch):
    monkeypatch.setattr(frames, "WIDE_VECTORS", request.param)


def test_sizes_are_those_of_table_1():
    ours = network((28, 28, 28))
    assert (
        sum(p.numel() for layer in [*ours.stem, *ours.deep] for p in layer.parameters()) == 76_384
    )
    assert ours.recurrent.layer.input_size == 512


@pytest.mark.usefixtures("either_vector_width")
@pytest.mark.parametrize("kernels", [*STACKS, (3, 5), (1, 7, 1, 3)])
@pytest.mark.parametrize("grid", [(12, 12, 12), (9, 10, 11), (6, 5, 7), (2, 3, 2), (2, 1, 1)])
def test_outputs_and_gradients_equal_the_plain_networks(grid, kernels):
    # In float64 no rounding can flip a ReLU or a pooling, so the match is exact.
    ours, scan = network(grid, kernels).double(), torch.randn(3, *grid).double()
    reference = output_and_gradients(PlainCNNG(ours).double(), scan)
    assert worst_relative_error(output_and_gradients(ours, scan), reference) < 1e-10


@pytest.mark.usefixtures("either_vector_width")
@pytest.mark.parametrize("kernels", STACKS)
@pytest.mark.parametrize("shape", [(8, 14, 14, 14), (8, 8, 8, 8), (4, 6, 10, 10), (2, 4, 1, 3)])
def test_float32_equals_the_plain_network(shape, kernels):
    # oneDNN, which has no float64, picks its kernels by the shape.
    ours, scan = network(shape[1:], kernels), torch.randn(shape)
    reference = output_and_gradients(PlainCNNG(ours), scan)
    assert worst_relative_error(output_and_gradients(ours, scan), reference) < 2e-3


@pytest.mark.parametrize(("cell", "threads"), [("gru", 1), ("lstm", 1), ("gru", 2)])
def test_float32_equals_the_plain_network_across_chunks_at_full_size(cell, threads):
    ours, scan = network((28, 28, 28), cell=cell), torch.randn(9, 28, 28, 28)
    reference = output_and_gradients(PlainCNNG(ours), scan)
    with limited_to(threads):
        found, again = (output_and_gradients(ours, scan) for _ in range(2))
        assert torch.get_num_threads() == threads
    assert worst_relative_error(found, reference) < 2e-3
    assert all(map(torch.equal, found, again))


@pytest.mark.usefixtures("either_vector_width")
def test_ties_in_the_poolings_of_flat_regions_leave_the_gradients_as_they_are():
    ours, scan = network((24, 24, 24)).double(), torch.zeros(2, 24, 24, 24).double()
    scan[:, 3:15, 2:16, 5:19] = torch.randn(2, 1, 1, 1)
    reference = output_and_gradients(PlainCNNG(ours).double(), scan)
    assert worst_relative_error(output_and_gradients(ours, scan), reference) < 1e-10


def test_a_scan_can_have_a_gradient():
    ours, scan = network((6, 6, 6)).double(), torch.randn(3, 6, 6, 6).double().requires_grad_()
    found, reference = (
        torch.autograd.grad(n(scan), scan) for n in (ours, PlainCNNG(ours).double())
    )
    assert worst_relative_error(found, reference) < 1e-10


@pytest.mark.parametrize(
    ("length", "side", "kernels"),
    [(8, side, kernels) for side in (8, 12, 14, 28) for kernels in STACKS]
    + [(8, side, (3, 3, 3)) for side in (4, 7, 15, 16, 20, 32)]
    + [(length, 14, (3, 3, 3)) for length in (1, 16, 24, 32, 40, 48)],
)
def test_each_bfloat16_layer_has_float32s_gradients(length, side, kernels, monkeypatch):
    # Layer by layer, since rounding moves poolings' winners and so blurs any end-to-end match.
    calls, forward = {}, Layer.forward

    def spy(layer, *operands):
        calls[layer] = operands
        return forward(layer, *operands)

    with monkeypatch.context() as patch, torch.autocast("cpu"):
        patch.setattr(Layer, "forward", spy)
        network((side,) * 3, kernels)(torch.randn(length, side, side, side))
    rounded = [layer for layer in calls if layer.dtype == torch.bfloat16]
    assert bool(rounded) == (side >= 7)
    for layer in rounded:
        exact, (inputs, weight, bias) = replace(layer, dtype=torch.float32), calls[layer]
        ours = layer.forward(inputs, weight, bias)
        gradient = torch.randn_like(ours.outputs)
        same = ours._replace(inputs=ours.inputs.float(), outputs=ours.outputs.float())
        answers = [ours.outputs, *layer.backward(gradient, weight, ours)[layer.first :]]
        expected = [
            exact.forward(inputs, weight.float(), bias.float()).outputs,
            *exact.backward(gradient, weight.float(), same)[layer.first :],
        ]
        assert worst_relative_error(answers, expected) < 0.02


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


@pytest.mark.parametrize("cell", ["gru", "gru_tensorflow1"])
def test_dropout_masks_input_and_state_and_holds_along_the_sequence(cell):
    layer, sequence = Recurrent(cell, 6, 4, dropout=0.3), torch.randn(5, 6)
    torch.manual_seed(1)
    ours = layer(sequence).detach().numpy()

    torch.manual_seed(1)
    input_masks, state_masks = (torch.dropout(torch.ones(3, n), 0.3, True).numpy() for n in (6, 4))
    assert (input_masks == 0).any() and (state_masks == 0).any()
    w = layer.layer.weight_ih_l0.detach().numpy().reshape(3, 4, 6)
    u = layer.layer.weight_hh_l0.detach().numpy().reshape(3, 4, 4)
    gate = sigmoid if cell == "gru" else lambda x: np.clip(0.2 * x + 0.5, 0, 1)
    state = np.zeros(4)
    for frame in sequence.numpy():
        x, h = [w[g] @ (frame * input_masks[g]) for g in range(3)], state * state_masks
        reset, update = gate(x[0] + u[0] @ h[0]), gate(x[1] + u[1] @ h[1])
        recalled = reset * (u[2] @ h[2]) if cell == "gru" else u[2] @ (reset * h[2])
        state = update * state + (1 - update) * np.tanh(x[2] + recalled)
    np.testing.assert_allclose(ours, state, atol=1e-6)


def test_dropout_is_off_when_predicting():
    layer, sequence = Recurrent("lstm", 6, 4, dropout=0.3).eval(), torch.randn(5, 6)
    assert torch.equal(layer(sequence), layer.layer(sequence)[0][-1])


@pytest.mark.parametrize("length", [1, 2, 48])
def test_the_gru_has_the_state_and_gradients_of_torchs(length):
    torch.manual_seed(0)
    layer, sequence = Recurrent("gru", 6, 4, dropout=0.0).double(), torch.randn(length, 6).double()
    for parameter in layer.parameters():
        torch.nn.init.normal_(parameter).requires_grad_()
    operands, gradient = [sequence.requires_grad_(), *layer.parameters()], torch.randn(4).double()
    ours, reference = (
        [state, *torch.autograd.grad(state, operands, gradient)]
        for state in (layer(sequence), layer.layer(sequence)[0][-1])
    )
    torch.testing.assert_close(ours, reference, rtol=1e-10, atol=1e-12)
