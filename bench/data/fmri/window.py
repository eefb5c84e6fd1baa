"""Which frames of a scan are used."""

from bench.options import check_whole

SKIPPED = 10  # frames dropped at the start of a scan
KEPT = 48  # frames prepared; every shorter window is their beginning
NEEDED = SKIPPED + KEPT
START_SUFFIX = f".first{NEEDED}"  # of a .nii.gz file whose download stopped after those frames
LARGEST_SIDE = 128


def check_shape(frames: int, side: int) -> None:
    check_whole("frames", frames, 1, KEPT)
    check_whole("side", side, 2, LARGEST_SIDE)
