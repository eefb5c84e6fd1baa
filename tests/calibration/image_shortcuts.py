"""How often the shortcut check fires on clean images, and on images with a planted cue.

    python -m tests.calibration.image_shortcuts [--sets 300] [--seed 1]

The images are crops of scikit-learn's two photographs, with labels drawn at random.
"""

import argparse

import numpy as np
import pandas as pd

from bench.audit.data import shortcut
from bench.core.dataset import Dataset
from bench.core.rows import RowView
from bench.data.images.decode import shrink
from tests.data.images.made import crops

SIZES = (40, 100, 300, 1000)
PLANTED = {
    "one class 30% larger": "size",
    "one class all 224 pixels a side": "size",
    "one class 30% darker": "brightness",
    "one class half as bright": "brightness",
    "one class with 10% less blue": "colour",
}


def pool(step=12):
    return np.stack([shrink(crop, 8) for crop in crops(48, step)])


def image_set(rng, pixels, n, planted=None, share=0.5, copies_each=1):
    """`n` distinct images, of which `share` are positive, each there `copies_each` times."""
    pixels = pixels[rng.choice(len(pixels), n, replace=False)].astype(float)
    labels = rng.permutation(np.arange(n) < share * n)
    sizes = 224 * rng.lognormal(0, 0.3, (n, 1)) * rng.lognormal(0, 0.1, (n, 2))
    match planted:
        case "one class 30% larger":
            sizes[labels] *= 1.3
        case "one class all 224 pixels a side":
            sizes[labels] = 224
        case "one class 30% darker":
            pixels[labels] *= 0.7
        case "one class half as bright":
            pixels[labels] *= 0.5
        case "one class with 10% less blue":
            pixels[labels] *= [1.05, 1.05, 0.9]
    rows = np.repeat(np.arange(n), copies_each)
    return Dataset(
        "crops",
        "derived",
        np.arange(len(rows)).astype(str),
        RowView(pixels.round().clip(0, 255).astype(np.uint8), rows),
        labels[rows].astype(int),
        "",
        copies=rows if copies_each > 1 else None,
        covariates=pd.DataFrame(sizes[rows].round(), columns=["width", "height"]),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sets", type=int, default=300, help="the number of clean sets")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, pixels = np.random.default_rng(options.seed), pool()

    alarms = 0
    for turn in range(options.sets):
        share, copies_each = rng.choice([0.5, 0.25]), rng.choice([1, 1, 3])
        clean = image_set(rng, pixels, SIZES[turn % len(SIZES)], None, share, copies_each)
        outcome = shortcut.CHECK.run(clean)
        assert not outcome.skipped
        alarms += bool(outcome.findings)
    print(f"false alarms: {alarms} of {options.sets}")

    each = max(1, options.sets // 30)
    for planted, cue in PLANTED.items():
        for n in SIZES[1:]:
            found = [shortcut.CHECK.run(image_set(rng, pixels, n, planted)) for _ in range(each)]
            named = sum(cue in f.evidence["cues"] for outcome in found for f in outcome.findings)
            print(f"{planted}, {n} images: {cue} named in {named} of {each}")


if __name__ == "__main__":
    main()
