import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, linear, mse_loss

from bench.connectivity import correlations
from bench.errors import InputError
from bench.models.connectome_networks import augmentation
from bench.models.connectome_networks.autoencoder import BLOCK, DiagNet
from bench.models.connectome_networks.diagnet import DiagNetClassifier

SERIES = np.random.default_rng(0).normal(size=(12, 30, 9))
LABELS = np.arange(12) % 2


def test_factored_steps_equal_autograd_with_sgd_in_both_phases():
    torch.manual_seed(0)
    width = 2 * BLOCK + 22
    network = DiagNet(width, joint_samples=4 * 8).double()
    ours = [network.weight, network.bias, *network.perceptron.parameters()]
    plain = [tensor.detach().clone().requires_grad_() for tensor in ours]
    optimizers = [
        network.optimizer(list(network.parameters()), 0.01),
        torch.optim.SGD(plain, 0.01, momentum=0.9),
    ]
    for step in range(7):
        inputs, labels = torch.randn(8, width).double(), torch.randint(2, (8,))
        code = linear(inputs, *plain[:2]).tanh()
        expected = binary_cross_entropy_with_logits(linear(code, *plain[2:])[:, 0], labels.double())
        if step < 4:
            expected = expected + mse_loss(linear(code, plain[0].T), inputs, reduction="sum") / 8
        loss, logits = network.objective(inputs, labels)
        torch.testing.assert_close(loss, expected)
        torch.testing.assert_close(network(inputs), logits)
        for optimizer, value in zip(optimizers, (loss, expected), strict=True):
            optimizer.zero_grad()
            value.backward()
            optimizer.step()
    torch.testing.assert_close(ours, plain)


def test_a_scaled_loss_and_a_skipped_step_leave_the_weights_as_without_them():
    def trained(scaler, overflowing):
        torch.manual_seed(0)
        network = DiagNet(20, joint_samples=100)
        optimizer = network.optimizer(list(network.parameters()), 0.01)
        for inputs in [torch.full((4, 20), torch.inf)] * overflowing + [*torch.randn(3, 4, 20)]:
            optimizer.zero_grad()
            scaler.scale(network.objective(inputs, torch.arange(4) % 2)[0]).backward()
            scaler.step(optimizer)
            scaler.update()
        return network.weight, network.bias

    scaled, plain = (trained(torch.amp.GradScaler("cpu", enabled=on), on) for on in (True, False))
    torch.testing.assert_close(scaled, plain)


def test_the_last_epochs_leave_out_the_autoencoder():
    network = DiagNetClassifier(epochs=5, tuning_epochs=2).fit(SERIES, LABELS).network_
    assert (network.joint_samples, network.samples_seen) == (3 * 24, 5 * 24)


def test_the_edges_are_the_extreme_quarters_of_the_training_mean():
    model = DiagNetClassifier(epochs=1, tuning_epochs=0, neighbours=0).fit(SERIES, LABELS)
    means = np.mean([np.corrcoef(s.T)[np.tril_indices(9, -1)] for s in SERIES], axis=0)
    low, high = np.quantile(means, [0.25, 0.75])
    assert set(model.edges_) == set(np.flatnonzero((means < low) | (means > high)))
    assert model.network_.weight.shape == (9, 18)


def test_similarity_equals_the_plain_formula():
    series = SERIES.copy()
    series[3, :, 2] = 1
    matrices = correlations(series)
    spectra = [np.linalg.svd(matrix.astype(float))[:2] for matrix in matrices]
    weights = sum(values / values.sum() for _, values in spectra)[:2]
    expected = [
        [np.average([abs(a[:, k] @ b[:, k]) for k in (0, 1)], weights=weights) for b, _ in spectra]
        for a, _ in spectra
    ]
    np.testing.assert_allclose(augmentation.similarities(matrices), expected, atol=1e-4)


def test_neighbours_are_the_most_similar_others_of_the_class():
    positions = np.array([0, 1, 3, 7, 2])
    similarity = -abs(positions[:, None] - positions)
    nearest = augmentation.nearest_in_class(similarity, np.array([0, 0, 0, 0, 1]), 2)
    assert [list(found) for found in nearest] == [[1, 2], [0, 2], [1, 0], [2, 1], [4]]


def test_a_blend_lies_between_a_subject_and_one_of_its_neighbours():
    inputs = np.eye(4, dtype=np.float32)
    nearest = [np.array(found) for found in ([1, 2], [0], [0], [3])]
    samples = augmentation.with_blends(inputs, np.array([0, 0, 0, 1]), nearest)
    torch.manual_seed(0)
    blends = samples.read(np.full(200, 4)).numpy()
    assert list(samples.labels) == [0, 0, 0, 1] * 2
    assert {tuple(np.flatnonzero(blend)) for blend in blends} == {(0, 1), (0, 2)}
    np.testing.assert_allclose(blends.sum(axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(np.quantile(blends[:, 0], [0, 0.5, 1]), [0, 0.5, 1], atol=0.1)
    np.testing.assert_array_equal(samples.read(np.arange(4)), np.eye(4))


def test_an_atlas_too_large_for_memory_is_refused():
    with pytest.raises(InputError, match="up to 400 regions"):
        DiagNetClassifier().fit(np.random.default_rng(0).normal(size=(2, 3, 401)), [0, 1])
