"""Turns whatever a user writes into pyarrow tables of bounded size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

from ._errors import InvalidInputError, SchemaMismatchError
from ._extras import require
from ._result import Result

if TYPE_CHECKING:
    import pyarrow

# Tables are handed over in slices of this size, so that only one is ever copied.
_SLICE_BYTES = 32 << 20

IsMap = Callable[[str], bool]


def tables_of(
    data: Any, *, wants_index: bool = False, is_map: IsMap = lambda _: False
) -> Iterator[pyarrow.Table]:
    """Yields `data` as tables. An empty one comes first, so that the schema is always checked.

    A pandas index is a column if it has a name, or if `wants_index` is true. A column of dicts is
    a struct, unless `is_map` says otherwise of its name.
    """
    pa = _pyarrow()
    data = _as_stream(data, wants_index, is_map)
    if not hasattr(data, "__arrow_c_stream__"):
        yield from _tables_of_each(data, wants_index, is_map)
        return
    # Our own and pyarrow's readers are iterated directly, because the C stream would lose their
    # exceptions' classes.
    is_reader = isinstance(data, (Result, pa.RecordBatchReader))
    batches = data if is_reader else pa.RecordBatchReader.from_stream(data)
    yield pa.Table.from_batches([], pa.schema(batches.schema))
    for batch in batches:
        yield pa.Table.from_batches([batch])


def slices(tables: Iterable[pyarrow.Table]) -> Iterator[pyarrow.Table]:
    """Yields the rows in pieces that the native module can import, and one for an empty table."""
    for table in tables:
        rows = max(1, _SLICE_BYTES * table.num_rows // max(1, table.get_total_buffer_size()))
        for start in range(0, max(1, table.num_rows), rows):
            yield _rebased(table.slice(start, rows))


def _as_stream(data: Any, wants_index: bool, is_map: IsMap) -> Any:
    pa = _pyarrow()
    package, kind = type(data).__module__.partition(".")[0], type(data).__name__
    if package in ("pandas", "polars") and kind == "Series":
        raise TypeError("`data` must have named columns; call to_frame() on a Series")
    if package == "pandas" and hasattr(data, "columns"):
        return _from_pandas(data, wants_index, is_map)
    if package == "polars" and hasattr(data, "collect_schema"):
        for name, dtype in data.collect_schema().items():
            # Polars gives Arrow the addresses of its objects, and a type of its own for these integers.
            if str(dtype) in ("Object", "Int128", "UInt128"):
                raise SchemaMismatchError(f"column `{name}` is {dtype}; cast it to another type")
    if package == "polars" and kind == "LazyFrame":
        return chain([data.clear().collect()], _polars_batches(data))
    if isinstance(data, Mapping):
        columns = data.items()
        return pa.table({name: _from_objects(name, values, is_map) for name, values in columns})
    if hasattr(data, "scanner") and not hasattr(data, "__arrow_c_stream__"):
        return data.scanner().to_reader()
    return data.to_reader() if package == "pyarrow" and kind == "Scanner" else data


def _from_pandas(frame: Any, wants_index: bool, is_map: IsMap) -> pyarrow.Table:
    """A frame's own Arrow stream would add an unnamed index as a column."""
    pa, index = _pyarrow(), frame.index
    columns = [(str(name), values) for name, values in frame.items()]
    for level, name in enumerate(index.names):
        if name is not None and name not in frame.columns:
            columns.append((str(name), index.get_level_values(level)))
        elif name is None and (wants_index or any(each is not None for each in index.names)):
            columns.append((f"__index_level_{level}__", index.get_level_values(level)))
    arrays = [_from_objects(name, values, is_map) for name, values in columns]
    return pa.table(arrays, names=[name for name, _ in columns])


def _from_objects(name: str, values: Any, is_map: IsMap) -> Any:
    from ._objects import exact_array

    pa, from_pandas = _pyarrow(), type(values).__module__.partition(".")[0] == "pandas"
    if isinstance(values, (pa.Array, pa.ChunkedArray)):
        return values
    if hasattr(values, "dtype") and str(values.dtype) != "object":
        return pa.array(values)
    values = list(values)
    has_dicts = any(isinstance(value, Mapping) for value in values)
    return exact_array(name, values, is_map=has_dicts and is_map(name), from_pandas=from_pandas)


def _polars_batches(frame: Any) -> Any:
    return frame.collect_batches() if hasattr(frame, "collect_batches") else [frame.collect()]


def _tables_of_each(data: Any, wants_index: bool, is_map: IsMap) -> Iterator[pyarrow.Table]:
    expected = "`data` must be a table, a frame or an Arrow stream, or an iterable of those"
    if isinstance(data, (str, bytes)) or not isinstance(data, Iterable):
        raise TypeError(f"{expected}, not {type(data).__name__}")
    is_empty = True
    for each in data:
        if not hasattr(each, "__arrow_c_stream__"):
            raise TypeError(f"{expected}, not {type(data).__name__} of {type(each).__name__}")
        is_empty = False
        yield from tables_of(each, wants_index=wants_index, is_map=is_map)
    if is_empty:
        raise InvalidInputError("`data` has no table in it, so it has no columns")


def _rebased(table: pyarrow.Table) -> pyarrow.Table:
    """Copies the rows into aligned buffers that start at the first row.

    Arrow's Rust crate panics on importing a sliced struct within a struct, or a decimal that is
    aligned to only 8 bytes, as an IPC file's may be.
    """
    pa = _pyarrow()
    batches = [
        pa.record_batch([pa.concat_arrays([each]) for each in batch.columns], schema=table.schema)
        for batch in table.to_batches()
    ]
    return pa.Table.from_batches(batches, table.schema)


def _pyarrow() -> Any:
    return require("pyarrow", "writing")
