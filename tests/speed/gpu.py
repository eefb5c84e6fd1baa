"""CNNG on a CUDA GPU: `CNNGClassifier.fit` against the plain network in a plain Lightning loop.

python -m tests.speed.gpu

Both are timed from the start of their second epoch to the start of their last. The plain loop is
given scans that are scaled and on the GPU already, and keeps PyTorch's defaults.
"""

import logging
import time
import warnings

import numpy as np
import torch
from pytorch_lightning import LightningModule, Trainer
from torch.utils.data import DataLoader

from bench import progress
from bench.models import CNNGClassifier
from bench.models.cnng.network import CNNG
from tests.models.cnng.plain import PlainCNNG

SCANS, EPOCHS = 200, 4
# Side, frames and kernels.
SHAPES = [(28, 32, (3, 3, 3)), (28, 48, (3, 3, 3)), (28, 32, (7,)), (14, 32, (3, 3, 3))]
PRECISIONS = ("32-true", "bf16-mixed")


def now():
    torch.cuda.synchronize()
    return time.perf_counter()


class Plain(LightningModule):
    def __init__(self, grid, kernels):
        super().__init__()
        self.network, self.starts = PlainCNNG(CNNG(grid, kernels, "gru", 32, 0.0)), []

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters(), 1e-5)

    def on_train_epoch_start(self):
        self.starts.append(now())

    def training_step(self, batch):
        scan, label = batch
        return torch.nn.functional.binary_cross_entropy_with_logits(self.network(scan), label)


def plain_starts(scans, labels, kernels, precision):
    task = Plain(scans.shape[2:], kernels)
    pairs = zip(
        torch.tensor(scans).cuda(), torch.tensor(labels)[:, None].float().cuda(), strict=True
    )
    quiet = dict.fromkeys(("enable_checkpointing", "enable_progress_bar", "logger"), False)
    trainer = Trainer(
        devices=1, max_epochs=EPOCHS, precision=precision, enable_model_summary=False, **quiet
    )
    trainer.fit(task, DataLoader(list(pairs), batch_size=None, shuffle=True))
    return task.starts


def our_starts(scans, labels, kernels, precision):
    starts, steps = [], iter(range(SCANS * EPOCHS))
    progress.listener.set(lambda _: next(steps) % SCANS or starts.append(now()))
    CNNGClassifier(EPOCHS, precision, kernels, device="cuda").fit(scans, labels)
    return starts


def main():
    logging.getLogger("pytorch_lightning").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore")
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}; ms a step")
    for side, frames, kernels in SHAPES:
        shape = (SCANS, frames, side, side, side)
        scans = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
        for precision in PRECISIONS:
            plain, ours = (
                np.diff(starts(scans, np.arange(SCANS) % 2, kernels, precision))[1:].mean() / SCANS
                for starts in (plain_starts, our_starts)
            )
            print(
                f"side {side}, {frames} frames, kernels {kernels!s:9} {precision:10} "
                f"plain {plain * 1e3:6.2f}  ours {ours * 1e3:5.2f}  {plain / ours:4.1f}x",
                flush=True,
            )


if __name__ == "__main__":
    main()
