"""Which device a network trains on, and at which precision."""

import multiprocessing
import warnings
from functools import cache

import torch
from torch.nn import functional

from bench.console import console
from bench.devices import require_known_device
from bench.errors import InputError
from bench.models.torch_internals import cpu_has_bfloat16

CPU = torch.device("cpu")
NO_GPU = "PyTorch finds no such GPU"


def resolve_device(name: str) -> torch.device:
    """For "auto": CUDA if a small operation works there, else the CPU.

    Never MPS, whose convolutions have given wrong results without an error.
    """
    require_known_device(name)
    if name == "auto":
        return _automatic()
    if name == "cpu":
        return CPU
    if fault := _fault(name):
        raise InputError(f"device={name} cannot be used: {fault}. Use device=cpu.")
    return torch.device(name, 0)


def check_presence(name: str) -> None:
    """Say or refuse at once if there is no such GPU, without taking any memory on one."""
    if not torch.get_device_module("cuda" if name == "auto" else name).is_available():
        resolve_device(name)


def resolve_precision(precision: str, device: torch.device) -> str:
    """For "auto": bfloat16 on a CPU or CUDA GPU that has instructions for it, else float32."""
    if precision != "auto":
        return precision
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # A user can hold torch to older kernels than the processor has.
        wide = device.type == "cpu" and torch.backends.cpu.get_cpu_capability() == "AVX512"
        has_bfloat16 = wide and cpu_has_bfloat16()
    return "bf16-mixed" if has_bfloat16 else "32-true"


def seed_generators(seed: int, device: torch.device) -> None:
    """The CPU's and the device's. `torch.manual_seed` would reseed the caller's other GPUs too."""
    torch.default_generator.manual_seed(seed)
    if device.type != "cpu":
        torch.get_device_module(device).manual_seed(seed)


def describe_device(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else device.type


@cache
def _automatic() -> torch.device:
    fault = _fault("cuda")
    if fault is None:
        return torch.device("cuda", 0)
    # That the machine has no GPU is for the parent to say, and not for each of its workers.
    if fault != NO_GPU or multiprocessing.parent_process() is None:
        console.print(f"Networks train on the CPU, not on CUDA: {fault}.", soft_wrap=True)
    return CPU


@cache
def _fault(name: str) -> str | None:
    """Why the device cannot be used. A card that the driver lists may be too old for this torch."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        if not torch.get_device_module(name).is_available():
            return _first_line(said[0].message) if said else NO_GPU
        try:
            is_right = _small_operation(name)
        except RuntimeError as error:
            return f"a small operation failed there ({_first_line(error)})"
    return None if is_right else "a small operation gave a wrong result there"


def _small_operation(name: str) -> bool:
    ones = torch.ones(1, 1, 3, 3).to(name)
    return functional.conv2d(ones, ones + ones).item() == 18


def _first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0].rstrip(".")
