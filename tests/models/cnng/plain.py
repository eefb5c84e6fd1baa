"""CNNG as anyone would write it in PyTorch: the reference for results and for speed."""

import torch
from torch import nn


class PlainCNNG(nn.Module):
    """Takes the weights of one of our networks. It has no dropout."""

    def __init__(self, ours):
        super().__init__()
        layers = []
        for theirs in [*ours.stem, *ours.deep]:
            layer = nn.Conv3d(
                theirs.in_channels, theirs.out_channels, theirs.kernel_size, 1, "same"
            )
            layer.load_state_dict(theirs.state_dict())
            layers += [layer, nn.ReLU()]
            if theirs not in ours.stem[:-1]:
                layers.append(nn.MaxPool3d(2, ceil_mode=True))
        self.frames = nn.Sequential(*layers, nn.Flatten())
        recurrent = ours.recurrent.layer
        self.recurrent = type(recurrent)(recurrent.input_size, recurrent.hidden_size)
        self.recurrent.load_state_dict(recurrent.state_dict())
        self.recurrent.bias_hh_l0.requires_grad_(recurrent.bias_hh_l0.requires_grad)
        self.dense = nn.Linear(recurrent.hidden_size, 1)
        self.dense.load_state_dict(ours.dense.state_dict())

    def forward(self, scan):
        return self.dense(self.recurrent(self.frames(scan.unsqueeze(1)))[0][-1])


def output_and_gradients(network, scan, bfloat16=False):
    with torch.autocast("cpu", enabled=bfloat16):
        output = network(scan)
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    return [output.detach(), *torch.autograd.grad(output.sum(), trained)]


def worst_relative_error(ours, reference):
    return max(((a - b).norm() / b.norm()).item() for a, b in zip(ours, reference, strict=True))
