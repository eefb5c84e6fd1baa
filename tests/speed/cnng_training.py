"""One CNNG training step: `CNNGClassifier.fit` against the same network in plain PyTorch.

python -m tests.speed.cnng_training [native] [avx2] [tiny] [two] [busy]
                                    [--side 28] [--frames 32] [--kernels 3 3 3]

Each contender has a process of its own, since `fit` tunes the memory allocator. They take turns,
so that a machine whose speed drifts treats them alike. One thread is timed in CPU time. Two are
timed by the clock, so `two` and `busy` need an otherwise idle machine.
"""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
import torch
from hydra.core.utils import env_override

from bench import progress
from bench.models import CNNGClassifier
from bench.models.cnng.network import CNNG
from bench.runner.executors.machine import thread_environment
from tests.models.cnng.plain import PlainCNNG, output_and_gradients, worst_relative_error

ROUNDS, WARM_UP = 5, 2
ONLY_AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


@dataclass(frozen=True)
class Case:
    target: str = ""
    precisions: tuple[str, ...] = ("32-true",)
    threads: int = 1
    only_avx2: bool = False
    busy: bool = False
    shape: tuple[int, ...] | None = None
    steps: int = 8


CASES = {
    "native": Case(precisions=("32-true", "auto")),
    "avx2": Case("at least 2x", only_avx2=True),
    "tiny": Case("at most 4 ms", only_avx2=True, shape=(4, 6, 10, 10), steps=100),
    "two": Case(precisions=("32-true", "auto"), threads=2),
    "busy": Case("at least 1x", threads=2, busy=True),
}


def checked_instruction_set(shape, kernels):
    torch.manual_seed(0)
    ours, scan = CNNG(shape[1:], kernels, "gru", 32, 0.0), torch.randn(shape)
    error = worst_relative_error(*(output_and_gradients(n, scan) for n in (ours, PlainCNNG(ours))))
    assert error < 5e-3
    return torch.backends.cpu.get_cpu_capability(), error


def step_seconds(contender, shape, kernels, steps):
    """The precision that ran, and the time of each step."""
    clock = time.process_time if torch.get_num_threads() == 1 else time.perf_counter
    scans = np.random.default_rng(0).standard_normal((steps, *shape), dtype=np.float32)
    labels, starts, ran = np.arange(steps) % 2, [], contender
    if contender == "plain":
        network = PlainCNNG(CNNG(shape[1:], kernels, "gru", 32, 0.0))
        optimizer = torch.optim.Adam(network.parameters(), 1e-5)
        for scan, label in zip(torch.from_numpy(scans), torch.tensor(labels).float(), strict=True):
            starts.append(clock())
            optimizer.zero_grad()
            torch.nn.BCEWithLogitsLoss()(network(scan)[0], label).backward()
            optimizer.step()
    else:
        progress.listener.set(lambda _: starts.append(clock()))
        ran = CNNGClassifier(1, contender, kernels).fit(scans, labels).precision_
    return ran, list(np.diff(starts)[WARM_UP:])


def run(name, case, shape, kernels):
    environment = thread_environment(case.threads) | {"CUDA_VISIBLE_DEVICES": ""}
    with ExitStack() as stack:
        stack.enter_context(env_override(environment | (ONLY_AVX2 if case.only_avx2 else {})))
        if case.busy:
            # Three threads on two cores, however many this machine has.
            if hasattr(os, "sched_setaffinity"):
                cores = os.sched_getaffinity(0)
                os.sched_setaffinity(0, sorted(cores)[:2])
                stack.callback(os.sched_setaffinity, 0, cores)
            loop = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", loop])).kill)
        workers = {
            contender: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for contender in ("plain", *case.precisions)
        }
        vectors, error = workers["32-true"].submit(checked_instruction_set, shape, kernels).result()
        seconds, ran = {contender: [] for contender in workers}, {}
        for _ in range(ROUNDS):
            for contender, worker in workers.items():
                turn = worker.submit(step_seconds, contender, shape, kernels, case.steps)
                ran[contender], times = turn.result()
                seconds[contender] += times
    print(
        f"{name}: {vectors}, threads={case.threads}, scans of {'x'.join(map(str, shape))}; "
        f"float32 output and gradients differ by {error:.0e} at most"
    )
    for contender, times in seconds.items():
        ratio = np.median(seconds["plain"]) / np.median(times)
        note = f"  target: {case.target}" if case.target and contender == "32-true" else ""
        print(f"  {ran[contender]:10} {np.median(times) * 1e3:7.1f} ms a step, {ratio:.2f}x{note}")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--side", type=int, default=28)
    parser.add_argument("--frames", type=int, default=32)
    parser.add_argument("--kernels", type=int, nargs="+", default=[3, 3, 3])
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"the cases are {', '.join(CASES)}, not {', '.join(unknown)}")
    for name in options.cases:
        shape = CASES[name].shape or (options.frames, *[options.side] * 3)
        run(name, CASES[name], shape, options.kernels)


if __name__ == "__main__":
    main()
