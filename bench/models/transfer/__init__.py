"""Transfer learning: an ImageNet network under a new softmax layer."""

from bench.errors import Diverged

__all__ = ["Diverged"]
