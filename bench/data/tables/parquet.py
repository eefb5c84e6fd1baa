"""Parquet files, with the types that they declare."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bench.data.tables.limits import check_size
from bench.data.tables.names import quoted
from bench.errors import InputError


def read_parquet(path: Path) -> pd.DataFrame:
    """The table, indexed by row. An index that pandas saved under a name is a column."""
    try:
        _check_limits(path)
        frame = pq.read_table(path).to_pandas()
    except pa.ArrowException as error:
        raise InputError(f"it is not a readable Parquet file ({error}).") from error
    named = [name for name in frame.index.names if name is not None and name not in frame]
    frame = frame.reset_index(named).rename(columns=str)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))


def _check_limits(path: Path) -> None:
    metadata = pq.read_metadata(path)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    size = sum(group.total_byte_size for group in groups)
    check_size(size=size, rows=metadata.num_rows, columns=metadata.num_columns)
    schema = metadata.schema.to_arrow_schema()
    for field in schema:
        if pa.types.is_nested(field.type):
            raise InputError(
                f"the column {quoted(field.name)} holds lists or records. Save it as plain columns."
            )
    # A text that many rows repeat is stored once, so it is measured before it is spelled out.
    texts = [column.name for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
    with pq.ParquetFile(path, read_dictionary=texts) as file:
        chunks = (chunk for column in file.read(texts) for chunk in column.chunks)
        check_size(size=sum(map(_spelled_size, chunks)))


def _spelled_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return chunk.nbytes
    lengths = pc.binary_length(chunk.dictionary).take(chunk.indices)
    return pc.sum(lengths, min_count=0).as_py()
