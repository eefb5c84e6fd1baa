"""One CNNG training step: `CNNGClassifier.fit` against the same network in plain PyTorch.

python -m tests.speed.cnng_training [--side 28] [--frames 32] [--kernels 3 3 3]

Each contender has a process of its own, since `fit` tunes the memory allocator. They take turns,
so that a machine whose speed drifts treats them alike.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import torch

from bench import progress
from bench.models import CNNGClassifier
from bench.models.cnng.network import CNNG
from bench.models.training.device import resolve_precision
from tests.models.cnng.plain import PlainCNNG, output_and_gradients, worst_relative_error

ROUNDS, STEPS = 5, 12


def step_seconds(contender, options):
    shape = (STEPS, options.frames, *[options.side] * 3)
    scans = np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
    labels, starts = np.arange(STEPS) % 2, []
    if contender == "plain":
        network = PlainCNNG(CNNG(shape[2:], options.kernels, "gru", 32, 0.0))
        optimizer = torch.optim.Adam(network.parameters(), 1e-5)
        for scan, label in zip(torch.from_numpy(scans), torch.tensor(labels).float(), strict=True):
            starts.append(time.perf_counter())
            optimizer.zero_grad()
            torch.nn.BCEWithLogitsLoss()(network(scan)[0], label).backward()
            optimizer.step()
    else:
        progress.listener.set(lambda _: starts.append(time.perf_counter()))
        CNNGClassifier(1, contender, options.kernels).fit(scans, labels)
    return list(np.diff(starts)[2:])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--side", type=int, default=28)
    parser.add_argument("--frames", type=int, default=32)
    parser.add_argument("--kernels", type=int, nargs="+", default=[3, 3, 3])
    options = parser.parse_args()

    torch.manual_seed(0)
    ours = CNNG([options.side] * 3, options.kernels, "gru", 32, 0.0)
    scan = torch.randn(options.frames, *[options.side] * 3)
    error = worst_relative_error(*(output_and_gradients(n, scan) for n in (ours, PlainCNNG(ours))))
    assert error < 5e-3
    print(f"float32 output and gradients: worst relative difference {error:.0e}")

    seconds = {"plain": [], "32-true": [], "auto": []}
    workers = {name: ProcessPoolExecutor(1, get_context("spawn")) for name in seconds}
    for _ in range(ROUNDS):
        for name, worker in workers.items():
            seconds[name] += worker.submit(step_seconds, name, options).result()
    print(f"{torch.get_num_threads()} threads; auto is {resolve_precision('auto')}")
    for name, worker in workers.items():
        worker.shutdown()
        median = np.median(seconds[name])
        print(
            f"{name:8} {median * 1e3:6.1f} ms a step, {np.median(seconds['plain']) / median:.2f}x"
        )


if __name__ == "__main__":
    main()
