"""One image file as upright RGB pixels."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from bench.data.copies.images import THUMBNAIL
from bench.errors import InputError
from bench.options import check_whole

# Told by content, not by extension. Pillow knows others, but hands some to outside programs.
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "PPM", "JPEG2000")
MOST_PIXELS = 80_000_000
TOO_MANY_PIXELS = f"has more than {MOST_PIXELS // 10**6} million pixels"
# A JPEG is decoded at a fraction of its size that is still this many times what is needed.
OVERSAMPLING = 2


@dataclass(frozen=True, eq=False)
class Decoded:
    """An image, and its upright size before it was resized.

    Attributes
    ----------
    pixels : uint8 (size, size, 3).
    thumbnail : grey uint8 (32, 32), by which copies are found.
    """

    pixels: np.ndarray
    thumbnail: np.ndarray
    width: int
    height: int


def check_size(size: int) -> None:
    check_whole("size", size, 8, 512)


def decode(file: Path, size: int) -> Decoded:
    """Raises InputError with words that follow the file's name."""
    try:
        with Image.open(file, formats=FORMATS) as image:
            return _decode(image, size)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise InputError("is damaged, or in a format that is not read") from None
    except Exception as error:  # Pillow's readers raise many types on damaged files.
        raise InputError(f"is damaged: {error}") from error


def shrink(image: Image.Image, side: int) -> np.ndarray:
    """Stretch or shrink to a square, without cropping."""
    return np.asarray(image.resize((side, side), Image.Resampling.BICUBIC))


def thumbnail(image: Image.Image) -> np.ndarray:
    return shrink(image.convert("L"), THUMBNAIL)


def _decode(image: Image.Image, size: int) -> Decoded:
    width, height = image.size
    if width * height > MOST_PIXELS:
        raise InputError(TOO_MANY_PIXELS)
    # The further frames of a camera's MPO file are previews and depth maps.
    if getattr(image, "is_animated", False) and image.format != "MPO":
        raise InputError("holds several frames or pages")
    if drafted := image.draft(None, (OVERSAMPLING * max(size, 2 * THUMBNAIL),) * 2):
        # The fraction is rounded up to whole pixels, which would shift the picture.
        image = image.resize(image.size, Image.Resampling.BICUBIC, box=drafted[1])
    as_stored = image.size
    ImageOps.exif_transpose(image, in_place=True)
    if image.size != as_stored:
        width, height = height, width
    image = _as_rgb(image)
    return Decoded(shrink(image, size), thumbnail(image), width, height)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        if image.mode == "F" or values.min() < 0 or values.max() > 2**16 - 1:
            raise InputError("holds 32-bit values, for which black and white are not defined")
        # Pillow's own conversion would clip all but the darkest 256 levels to white.
        image = Image.fromarray((values / np.float32(257)).round().astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
