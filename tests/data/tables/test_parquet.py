import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench.data.tables.read import read_table
from bench.errors import InputError


def test_parquet_gives_the_types_and_values_that_it_declares(tmp_path):
    frame = pd.DataFrame(
        {
            "id": [2**60, 2**60 + 1, 2**60 + 2],
            "age": pd.array([3, None, 5], dtype="Int64"),
            "score": [1.234, np.nan, -2.5],
            "site": pd.Categorical(["York", " york", "York"]),
            "seen": [True, False, True],
            "grade": pd.Categorical(["low", "high", None], ["low", "high"], ordered=True),
            "code": ["1", "NA", "?"],
            "day": pd.to_datetime(["2024-01-31", None, "2024-02-01"]),
        },
        index=[5, 1, 9],
    )
    frame.to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet"), frame.reset_index(drop=True))
    frame.set_index("id").to_parquet(tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.parquet"), frame.reset_index(drop=True))


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pa.array(np.zeros(1_000_001, np.int8)), "1,000,001 rows"),
        (pa.DictionaryArray.from_arrays([0] * 7000, ["x" * 100_000]), "700,000,000 bytes"),
        (pa.array([[1, 2]]), "lists or records"),
        (pa.array([1.0, np.inf]), "infinite value in row 2"),
        (pa.array([], pa.int8()), "no rows"),
    ],
)
def test_a_small_file_can_still_be_unusable(tmp_path, column, message):
    pq.write_table(pa.table({"a": column}), tmp_path / "t.parquet")
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "t.parquet")


def test_a_code_for_missing_is_found_in_single_precision(tmp_path):
    pd.DataFrame({"a": [0.1, -99.9, None]}, dtype="float32").to_parquet(tmp_path / "t.parquet")
    found = read_table(tmp_path / "t.parquet", na_values=-99.9)["a"]
    pd.testing.assert_series_equal(found, pd.Series([0.1, None, None], dtype="float32", name="a"))
