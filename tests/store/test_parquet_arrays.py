"""Columns come back with their types, and results of the same samples share them."""

from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest

from bench.store.parquet import read_result, write_result
from tests.sweeps import make_arm


@pytest.mark.parametrize("kind", [np.int64, np.uint8, np.float32, np.float64, bool, str])
def test_columns_equal_arrows_own(tmp_path, kind):
    result = make_arm(n=77, groups=(np.arange(77) % 5).astype(kind)).results[0]
    write_result(replace(result, sites=np.resize(["Zürich", "", "東京"], 77)), tmp_path / "r")
    read, table = read_result(tmp_path / "r"), pq.read_table(tmp_path / "r")
    ours = {"id": read.ids, "group": read.groups, "site": read.sites}
    for name, values in (ours | {"seen_by_fit": read.seen["fit"]}).items():
        np.testing.assert_array_equal(values, table[name].to_numpy(), strict=True)
    np.testing.assert_array_equal(read.test.scores, result.test.scores)
    np.testing.assert_array_equal(read.test.predicted, result.test.predicted)


def test_only_equal_samples_are_shared(tmp_path):
    first, second = make_arm().results[:2]
    read = []
    for result in (first, second, replace(second, labels=1 - second.labels)):
        write_result(result, tmp_path / "r")
        read.append(read_result(tmp_path / "r"))
    assert read[0].ids is read[1].ids is read[2].ids and not read[0].ids.flags.writeable
    np.testing.assert_array_equal(read[1].labels, second.labels)
    np.testing.assert_array_equal(read[2].labels, 1 - second.labels)
