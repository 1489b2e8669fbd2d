"""Fetches a query's rows, or a study's stored file, as DataFrames.

The ORM would decode each JSON cell by itself, which takes longer than all the rest.
"""

import json
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
from django.db.models import JSONField, Model, QuerySet

from blindtaste.core.storage.stored_tables import load_table
from surveys.models import Study

CHUNK_ROWS = 2000  # few, so that they stay in the processor's cache
JSON_BLOCK_BYTES = 2**24  # no row may be longer


def json_columns(model: type[Model], columns: Sequence[str]) -> list[str]:
    fields = model._meta.concrete_fields
    names = {field.name for field in fields if isinstance(field, JSONField)}
    return [column for column in columns if column in names]


def chunks(query: QuerySet[Model], columns: list[str]) -> Iterator[pa.Table]:
    """With JSON as text."""
    compiler = query.values_list(*columns).query.get_compiler(query.db)
    for rows in compiler.execute_sql(chunked_fetch=True, chunk_size=CHUNK_ROWS):
        yield pa.table([pa.array(cells) for cells in zip(*rows, strict=True)], names=columns)


def whole(
    query: QuerySet[Model], columns: list[str], as_text: Collection[str] = ()
) -> pd.DataFrame:
    """JSON is decoded, except in the columns `as_text`."""
    parts = list(chunks(query, columns))
    if not parts:
        return pd.DataFrame(columns=columns)
    joined = pa.concat_tables(parts, promote_options="permissive").combine_chunks()
    table = joined.to_pandas(use_threads=False)
    to_decode = [name for name in json_columns(query.model, columns) if name not in as_text]
    return table.assign(**{name: decoded(table[name]) for name in to_decode})


def decoded(texts: pd.Series) -> pd.Series:
    """Equal texts give one and the same object, so change none."""
    codes, distinct = pd.factorize(texts)
    values = json.loads("[" + ",".join([*distinct.tolist(), "null"]) + "]")
    return pd.Series(np.fromiter(values, dtype=object)[codes], texts.index, dtype=object)


def parsed(texts: pd.Series, shape: pa.DataType) -> pa.Array:
    """For JSON whose shape is known. It makes no Python objects, and skips other keys."""
    if texts.empty:
        return pa.array([], shape)
    cells = pa.chunked_array(pa.array(texts.astype("str"))).combine_chunks()
    start, end, nothing = (pa.scalar(text, cells.type) for text in ['{"cell":', "}\n", ""])
    _validity, _offsets, lines = pc.binary_join_element_wise(start, cells, end, nothing).buffers()
    table = pyarrow.json.read_json(
        pa.BufferReader(lines),
        pyarrow.json.ReadOptions(block_size=JSON_BLOCK_BYTES),
        pyarrow.json.ParseOptions(pa.schema({"cell": shape}), unexpected_field_behavior="ignore"),
    )
    return table["cell"].combine_chunks()


def stored_file(study: Study, kind: str) -> pd.DataFrame | None:
    dataset = study.dataset(kind)
    return load_table(dataset).frame if dataset else None
