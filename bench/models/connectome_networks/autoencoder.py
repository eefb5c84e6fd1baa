"""The ASD-DiagNet network of Eslami et al. (2019): a tied autoencoder and a perceptron."""

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, linear

MOMENTUM = 0.9
# Rows of the weight that are updated together, so that their velocity is still in the cache.
BLOCK = 64


class DiagNet(nn.Module):
    """Edges of shape (batch, edges) to logits of shape (batch,).

    With 200 regions the tied weight has 49.5 million entries, and forming its gradient is most of
    a plain training step. That gradient is a product of two thin matrices, so the weight is kept
    out of autograd, and `optimizer` adds the product straight to its velocity. The steps are those
    of SGD with momentum.

    Parameters
    ----------
    joint_samples : how many training samples count in both losses. Later ones only classify.
    """

    weight: torch.Tensor
    velocity: torch.Tensor
    samples_seen: torch.Tensor

    def __init__(self, edges: int, joint_samples: int) -> None:
        super().__init__()
        encoder = nn.Linear(edges, edges // 2)
        self.bias = encoder.bias
        self.perceptron = nn.Linear(edges // 2, 1)
        self.joint_samples = joint_samples
        # Buffers, so that a checkpoint holds them.
        self.register_buffer("weight", encoder.weight.detach())
        self.register_buffer("velocity", torch.zeros_like(self.weight))
        self.register_buffer("samples_seen", torch.tensor(0))
        self._factors: list[tuple[torch.Tensor, torch.Tensor]] = []
        self._loss_scale: torch.Tensor | float = 1.0

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.perceptron(linear(inputs, self.weight, self.bias).tanh())[:, 0]

    def objective(
        self, inputs: torch.Tensor, labels: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Cross-entropy, at first plus a sample's summed squared error; and the logits."""
        # In float16, a step whose gradients overflow is skipped, and leaves its factors behind.
        self._factors.clear()
        encoded = linear(inputs, self.weight, self.bias)
        encoded.register_hook(lambda gradient: self._factors.append((gradient, inputs)))
        code = encoded.tanh()
        logits = self.perceptron(code)[:, 0]
        loss = binary_cross_entropy_with_logits(logits, labels.to(logits.dtype))
        if self.samples_seen < self.joint_samples:
            decoded = code @ self.weight
            decoded.register_hook(lambda gradient: self._factors.append((code.detach(), gradient)))
            loss = loss + (decoded - inputs).square().sum() / len(inputs)
        self.samples_seen += len(inputs)
        # In float16 the loss is scaled up too, and only the parameters' gradients are scaled back.
        loss.register_hook(lambda scale: setattr(self, "_loss_scale", scale))
        return loss, logits

    def optimizer(self, parameters: list[nn.Parameter], rate: float) -> torch.optim.Optimizer:
        sgd = torch.optim.SGD(parameters, rate, MOMENTUM)
        sgd.register_step_post_hook(lambda *_: self._descend(rate))
        return sgd

    def _descend(self, rate: float) -> None:
        left, right = (torch.cat(side).to(self.weight) for side in zip(*self._factors, strict=True))
        self._factors.clear()
        left = (left / self._loss_scale).T.contiguous()
        self._loss_scale = 1.0  # A fitted network holds nothing on a GPU.
        rows = BLOCK if left.is_cpu else len(left)
        blocks = (whole.split(rows) for whole in (self.weight, self.velocity, left))
        for weight, velocity, factor in zip(*blocks, strict=True):
            weight.sub_(velocity.addmm_(factor, right, beta=MOMENTUM), alpha=rate)
