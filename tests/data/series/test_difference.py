import io
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from bench.data.series.cohort import generate_series
from bench.data.series.difference import draw_difference, group_difference
from bench.runner.summary import summarise
from bench.store.store import Store

AGAIN = """
import sys
from pathlib import Path
from bench.runner.summary import summarise
from bench.data.series.cohort import generate_series
from bench.store.store import Store
summary = summarise(generate_series(), Store(Path(sys.argv[1])), None)
print(len(summary.pictures), *{"nilearn", "matplotlib"} & set(sys.modules))
"""


@pytest.mark.parametrize("edge", [(0, 12), (3, 39)], ids=["planted", "sometimes constant"])
def test_it_is_the_groups_coefficient_beside_an_intercept_for_each_site(edge):
    dataset = generate_series()
    share = np.where(dataset.sites == "site-1", 0.8, 0.3)
    labels = (np.random.default_rng(0).random(120) < share) & (dataset.sites != "site-4")
    dataset = replace(dataset, labels=labels.astype(int))
    rows = [row for row in range(120) if np.ptp(dataset.features[row][:, edge], axis=0).all()]
    values = [np.corrcoef(dataset.features[row][:, edge].T)[0, 1] for row in rows]
    design = np.column_stack([labels, pd.get_dummies(dataset.sites)]).astype(float)
    difference, left_out = group_difference(dataset)
    assert difference[edge] == pytest.approx(np.linalg.lstsq(design[rows], values)[0][0], abs=1e-6)
    assert left_out == ["site-4"]


def test_without_coordinates_there_is_only_the_matrix():
    (matrix,) = draw_difference(replace(generate_series(), regions=None))
    assert "no model is given it" in matrix.caption


def test_pictures_are_drawn_once_and_only_of_the_studied_data(tmp_path):
    Store(tmp_path).root.mkdir()
    pictures = summarise(generate_series(), Store(tmp_path), None).pictures
    assert len(pictures) == 2
    for picture in pictures:
        pixels = np.asarray(Image.open(io.BytesIO(b64decode(picture.png))).convert("RGB"), int)
        assert (pixels[..., 0] > pixels[..., 2] + 60).any()  # the planted edges are red
        assert len(picture.png) < 200_000 and picture.alt
    assert subprocess.check_output([sys.executable, "-c", AGAIN, tmp_path], text=True) == "2\n"
    for option in ({"shuffled": True}, {"inputs": "site"}):
        assert not summarise(generate_series(**option), Store(tmp_path), None).pictures
