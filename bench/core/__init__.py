"""The records that every other package passes around. They load no data and fit nothing."""

from bench.core.dataset import Dataset
from bench.core.finding import Finding
from bench.core.protocol import Protocol
from bench.core.result import Result
from bench.core.sweep import Arm, Sweep

__all__ = ["Arm", "Dataset", "Finding", "Protocol", "Result", "Sweep"]
