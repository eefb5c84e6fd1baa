"""The GAT2 network of Hu et al. (2021): two attention layers, then attention pooling."""

import torch
from torch import nn
from torch.nn.functional import leaky_relu, logsigmoid, pad

SLOPE = 0.2
# A score whose weight is zero, yet finite in case no node has an edge.
EXCLUDED = -1e9


class GraphAttention(nn.Module):
    """All heads at once: (batch, nodes, inputs) to (batch, heads, nodes, units)."""

    def __init__(self, inputs: int, heads: int, units: int) -> None:
        super().__init__()
        self.weight = _glorot(inputs, units, (inputs, heads, units))
        # Scores a node as the one that attends, and as the one attended to.
        self.scoring = _glorot(units, 1, (heads, units, 2))
        self.bias = nn.Parameter(torch.zeros(units))

    def forward(self, nodes: torch.Tensor, linked: torch.Tensor) -> torch.Tensor:
        """`linked`, of shape (batch, nodes), marks the nodes that are joined to each other."""
        features = (nodes @ self.weight.flatten(1)).unflatten(-1, self.weight.shape[1:])
        features = features.transpose(1, 2).to(self.weight.dtype).contiguous()
        own, other = (features @ self.scoring).to(features.dtype).unbind(-1)
        if linked.is_cpu and linked.all():  # On a GPU, asking would wait for it.
            return attend(own, other, features) + self.bias
        linked = linked[:, None]
        attended = attend(own, other.masked_fill(~linked, EXCLUDED), features)
        # As in the authors' code, a node without edges attends to all nodes alike.
        return attended.where(linked[..., None], features.mean(-2, keepdim=True)) + self.bias


def attend(own: torch.Tensor, other: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
    """`softmax(leaky_relu(own[i] + other[j])) @ features`, on a CPU without that square matrix.

    On each side of the ReLU's kink, a weight is a factor for i times a factor for j. With the
    nodes sorted by `other`, each side's sum over j is therefore a running sum.

    Parameters
    ----------
    own, other : tensors of shape (..., nodes)
    features : tensor of shape (..., nodes, units)
    """
    if not features.is_cpu:
        # A GPU forms the matrix quickly, and would add up the running sums in no fixed order.
        return leaky_relu(own[..., None] + other[..., None, :], SLOPE).softmax(-1) @ features
    other, order = other.sort(descending=True)
    top = other[..., :1].detach()  # taken out of the exponents, so that none is above 0
    own, other = own + top, other - top
    # The column of ones sums to the softmax's denominator.
    values = _rows(pad(features, (0, 1), value=1), order)
    steep, flat = (((slope * other).exp()[..., None] * values).cumsum(-2) for slope in (1, SLOPE))
    above_kink = torch.searchsorted(-other.detach(), own.detach().contiguous())
    last, some = (above_kink - 1).clamp(min=0), (above_kink > 0)[..., None]
    ratio = ((SLOPE - 1) * own.clamp(min=0)).exp()[..., None]
    sums = some * _rows(steep, last) + ratio * (flat[..., -1:, :] - some * _rows(flat, last))
    return sums[..., :-1] / sums[..., -1:]


def _rows(matrices: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    """`take_along_dim` on whole rows, which is faster than on their single entries."""
    starts = torch.arange(0, rows.numel(), rows.shape[-1], device=rows.device)
    positions = (rows.flatten(0, -2) + starts[:, None]).flatten()
    return matrices.flatten(0, -2).index_select(0, positions).view_as(matrices)


class GAT2(nn.Module):
    """Correlations of shape (batch, regions, regions) to logits of shape (batch,).

    A region is a node, its row of correlations is its features, and all regions that are
    not constant are joined to each other.
    """

    def __init__(self, regions: int, heads: tuple[int, int], units: tuple[int, int]) -> None:
        super().__init__()
        self.first = GraphAttention(regions, heads[0], units[0])
        self.second = GraphAttention(heads[0] * units[0], heads[1], units[1])
        self.vote = _glorot(units[1], 1, (units[1],))
        self.pooling = _glorot(regions, regions, (regions, regions))

    def forward(self, matrices: torch.Tensor) -> torch.Tensor:
        linked = matrices.diagonal(dim1=1, dim2=2) > 0
        nodes = leaky_relu(self.first(matrices, linked), SLOPE).transpose(1, 2).flatten(2)
        nodes = leaky_relu(self.second(nodes, linked).mean(1), SLOPE)
        votes = (nodes @ self.vote).to(self.vote.dtype)  # too coarse in bfloat16 from here on
        weights = votes.sigmoid() @ self.pooling
        # The log-odds of the softmax-weighted mean of the nodes' probabilities, without rounding
        # that mean to 0 or 1. The softmax's denominator cancels.
        second, first = ((weights + logsigmoid(side)).logsumexp(-1) for side in (votes, -votes))
        return second - first


def _glorot(fan_in: int, fan_out: int, shape: tuple[int, ...]) -> nn.Parameter:
    limit = (6 / (fan_in + fan_out)) ** 0.5
    return nn.Parameter(torch.empty(shape).uniform_(-limit, limit))
