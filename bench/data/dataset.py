"""Where release 0.1 documented `Dataset`, for the loaders that users wrote against it."""

from bench.core.dataset import Dataset

__all__ = ["Dataset"]
