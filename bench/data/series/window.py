"""Region series cut to the frames that a network is given of the same scans."""

import numpy as np

from bench.data.fmri.window import KEPT, SKIPPED
from bench.data.series.pack import Cohort, Packed, pack
from bench.errors import InputError
from bench.options import check_whole
from bench.wording import listed

FEWEST_FRAMES = 3  # Over two frames, every correlation is 1 or -1.


def windowed(packed: Packed, frames: int, ids: np.ndarray) -> Packed:
    check_whole("frames", frames, FEWEST_FRAMES, KEPT)
    end = SKIPPED + frames
    if short := [id_ for id_, values in zip(ids, packed.series, strict=True) if len(values) < end]:
        raise InputError(
            f"frames={frames} needs series of {end} frames, and these subjects' are shorter: "
            f"{listed(short, limit=20)}. Leave them out with data.exclude=[ID,ID]."
        )
    notes = [*packed.notes, f"Each series was cut to frames {SKIPPED + 1} to {end}."]
    return pack(Cohort([values[SKIPPED:end] for values in packed.series], packed.regions, notes))
