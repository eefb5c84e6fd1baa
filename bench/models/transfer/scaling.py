"""The GTO paper's equations 1 to 5, applied to each image over all its pixels and channels."""

import torch

LEVELS = 256


def scaled(images: torch.Tensor, scaler: str) -> torch.Tensor:
    """uint8 (batch, height, width, 3) as float32 (batch, 3, height, width), channels last.

    As in `ColumnScaler`, a divisor that would be 0 is 1.
    """
    pixels = images.flatten(1)
    values = pixels.float()
    offset = values.new_zeros(len(values))
    if scaler == "standardize":
        # Clamped, so that rounding cannot leave a constant image a tiny deviation.
        offset = values.mean(1).clamp(values.amin(1), values.amax(1))
        divisor = (values - offset[:, None]).square_().mean(1).sqrt_()
    elif scaler == "min_max":
        offset = values.amin(1)
        divisor = values.amax(1) - offset
    elif scaler == "robust":
        offset, third = _quartiles(pixels)
        divisor = third - offset
    else:  # normalize and max_abs, which agree where no value is negative
        divisor = values.amax(1)
    values.sub_(offset[:, None]).div_(divisor.masked_fill(divisor == 0, 1)[:, None])
    return values.view(images.shape).permute(0, 3, 1, 2)


def _quartiles(pixels: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """The first and the third, interpolated as NumPy does. Counting is far cheaper than sorting."""
    # Not `bincount`, which waits for a GPU to learn the size of its result.
    levels = pixels.long()
    counts = levels.new_zeros(len(levels), LEVELS)
    at_most = counts.scatter_add_(1, levels, levels.new_ones(()).expand_as(levels)).cumsum(1)

    def quantile(share: float) -> torch.Tensor:
        rank, fraction = divmod(share * (pixels.shape[1] - 1), 1)
        below, above = ((at_most <= int(rank) + step).sum(1).float() for step in (0, 1))
        return below.lerp(above, fraction)

    return quantile(0.25), quantile(0.75)
