"""The plateau on which a network's training loss starts, and when it has left it."""

import math

# The share by which the training loss must fall below its starting point.
LEAST_FALL = 0.05


def guessing_loss(positive_share: float) -> float:
    """The cross-entropy, in nats, of a network that knows only the sizes of the classes."""
    shares = (positive_share, 1 - positive_share)
    return -sum(share * math.log(share) for share in shares if share > 0)
