import pytest
import torch

from bench.models.cnng.accelerated import banded_convolution
from tests.models.cnng.plain import worst_relative_error


@pytest.mark.parametrize("grid", [(5, 6, 14), (4, 3, 7), (3, 3, 8), (2, 1, 1)])
@pytest.mark.parametrize(("inputs", "outputs", "size"), [(1, 8, 7), (1, 8, 3), (8, 16, 3)])
def test_the_banded_convolution_and_its_gradients_equal_conv3ds(grid, inputs, outputs, size):
    torch.manual_seed(0)
    shapes = (2, inputs, *grid), (outputs, inputs, size, size, size), (outputs,)
    operands = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]
    both = banded_convolution(*operands), torch.nn.functional.conv3d(*operands, padding="same")
    gradient = torch.randn(2, outputs, *grid, dtype=torch.float64)
    ours, reference = ([out, *torch.autograd.grad(out, operands, gradient)] for out in both)
    assert worst_relative_error(ours, reference) < 1e-12
