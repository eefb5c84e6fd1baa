"""Checking scans and scaling their intensities, one at a time."""

import math
from typing import Any, Literal

import numpy as np
import torch

from bench.errors import InputError

Scaling = Literal["scan", "none"]
GPU_MEMORY_SHARE = 0.25


class Scans:
    """Reads rows of (subjects, frames, x, y, z), which may be a lazy view, as network inputs.

    On CUDA, the scans that fit in a part of the free memory stay there once they have been read.
    """

    def __init__(self, volumes: Any, scaling: Scaling, device: torch.device) -> None:
        self.volumes = volumes if hasattr(volumes, "shape") else np.asarray(volumes)
        shape = tuple(self.volumes.shape)
        if len(shape) != 5 or 0 in shape:
            raise InputError(f"CNNG needs an array of (subjects, frames, x, y, z), not {shape}.")
        self.scaling, self.grid = scaling, shape[2:]
        self.moments = np.array([self._moments(row) for row in range(shape[0])])
        free = torch.cuda.mem_get_info(device)[0] if device.type == "cuda" else 0
        self.room = int(GPU_MEMORY_SHARE * free) // (4 * math.prod(shape[1:]))
        self.device = device
        self.held: dict[int, torch.Tensor] = {}

    def __len__(self) -> int:
        return len(self.moments)

    def read(self, rows: np.ndarray) -> torch.Tensor:
        """A batch is one scan, and has no axis of its own."""
        (row,) = rows
        if row not in self.held and len(self.held) < self.room:
            self.held[row] = self._scaled(row).to(self.device, non_blocking=True)
        return self.held[row] if row in self.held else self._scaled(row)

    def _scaled(self, row: int) -> torch.Tensor:
        scan = torch.from_numpy(np.array(self.volumes[row], dtype=np.float32, order="C"))
        if self.scaling == "scan":
            deviation, mean = self.moments[row]
            scan.sub_(mean).div_(deviation or 1.0)
        return scan

    def _moments(self, row: int) -> tuple[float, float]:
        # NumPy's sums, unlike torch's, do not depend on the number of threads.
        scan = np.asarray(self.volumes[row], dtype=np.float32)
        with np.errstate(invalid="ignore"):
            deviation, mean = float(scan.std()), float(scan.mean())
        if not np.isfinite(deviation):
            raise InputError(f"Scan {row} holds NaN or infinite values.")
        return deviation, mean
