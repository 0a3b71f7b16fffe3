"""One scan of a dataset: what is pushed down to the read, and what Arrow does afterwards."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from types import FrameType
from typing import Any

import pyarrow
import pyarrow.dataset

from .._arguments import row_limit
from .._errors import InvalidInputError
from .._process import close_first_at_exit
from .._pushdown import Pushed, widen
from .._result import Result
from ._arrow_expression import parse
from ._source import Source


class HiveScanner:
    """Stands in for `pyarrow.dataset.Scanner`. Each method that gives rows is a new read.

    Engines also make a scanner just to learn a schema, so making one starts nothing.
    """

    def __init__(
        self, source: Source, schema: Any, columns: Any, filter: Any, batch_size: int | None
    ) -> None:
        if batch_size is not None and batch_size < 1:
            raise InvalidInputError("`batch_size` must be at least 1")
        self._source, self._batch_size = source, batch_size
        self.dataset_schema = schema
        # This also rejects a column or a filter as any other dataset would.
        empty = pyarrow.dataset.InMemoryDataset([], schema=schema)
        self.projected_schema = empty.scanner(columns=columns, filter=filter).projected_schema

        self._columns = schema.names if columns is None else columns
        needed = _columns_read(self._columns, schema)
        self._pushed = Pushed(None, is_exact=True)
        if filter is not None:
            condition, tested = parse(filter)
            self._pushed = widen(condition, source.hive_types)
            if not self._pushed.is_exact:
                needed += schema.names if tested is None else sorted(tested)
        self._fetched = list(dict.fromkeys(needed))
        self._residual = None if self._pushed.is_exact else filter
        self._is_read_enough = self._residual is None and self._fetched == self._columns

    def to_reader(self) -> Any:
        if self._is_read_enough and self._batch_size is None:
            compact = _takes_compact_types(sys._getframe().f_back)
            # The engine's threads then take batches from the native stream, without the GIL.
            return pyarrow.RecordBatchReader.from_stream(self._start(None, compact=compact))
        return pyarrow.RecordBatchReader.from_batches(self.projected_schema, self.to_batches())

    def to_batches(self) -> Iterator[Any]:
        return self._batches(None)

    def scan_batches(self) -> Iterator[Any]:
        return (pyarrow.dataset.TaggedRecordBatch(batch, None) for batch in self.to_batches())

    def to_table(self) -> Any:
        return self._table(self.to_batches())

    def head(self, num_rows: int) -> Any:
        left = row_limit(num_rows) or 0
        kept = []
        with closing(self._batches(left if self._residual is None else None)) as batches:
            while left > 0 and (batch := next(batches, None)) is not None:
                kept.append(batch.slice(0, min(left, batch.num_rows)))
                left -= batch.num_rows
        return self._table(kept)

    def take(self, indices: Any) -> Any:
        return self.to_table().take(indices)

    def count_rows(self) -> int:
        return sum(batch.num_rows for batch in self.to_batches())

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        # A consumer may export a stream only for its schema, so this one starts with its first batch.
        reader = pyarrow.RecordBatchReader.from_batches(self.projected_schema, self.to_batches())
        return reader.__arrow_c_stream__(requested_schema)

    def _table(self, batches: Iterable[Any]) -> Any:
        return pyarrow.Table.from_batches(batches, self.projected_schema)

    def _start(self, limit: int | None, *, compact: bool = False) -> Result:
        close_first_at_exit()
        rows = self._source.start(self._fetched, self._pushed.filter, limit, compact=compact)
        result = Result(rows, self._source.progress)
        for found in result.schema:
            promised = self.dataset_schema.field(found.name).type
            if found.type != promised and not (compact and _is_compact(found.type, promised)):
                result.close()
                is_unit = str(found.type).replace("timestamp[ns", "timestamp[us") == str(promised)
                raise self._source.type_error(found.name, only_unit_differs=is_unit)
        return result

    def _batches(self, limit: int | None) -> Generator[Any, None, None]:
        with self._start(limit) as result:
            for fetched in result:
                for batch in [fetched] if self._is_read_enough else self._finish(fetched):
                    step = self._batch_size or max(1, batch.num_rows)
                    for start in range(0, batch.num_rows, step):
                        yield batch.slice(start, min(step, batch.num_rows - start))

    def _finish(self, batch: Any) -> Iterable[Any]:
        """Has Arrow apply the filter and the projection, so that both have Arrow's meaning."""
        scanner = pyarrow.dataset.InMemoryDataset(batch).scanner(
            columns=self._columns, filter=self._residual, use_threads=False
        )
        return list(scanner.to_batches())


def _takes_compact_types(caller: FrameType | None) -> bool:
    """Whether the caller is DuckDB 2, which decodes a stream by the stream's own schema.

    It groups a dictionary by its keys, without hashing each row's text. Other engines, and DuckDB 1,
    assume that the stream has the dataset's schema.
    """
    module = caller and caller.f_globals.get("__name__")
    return module == "duckdb._sources.pyarrow" and hasattr(pyarrow, "decimal64")


def _is_compact(found: Any, promised: Any) -> bool:
    if pyarrow.types.is_dictionary(found):
        return promised in (pyarrow.string(), pyarrow.string_view())
    return str(found).replace("decimal64", "decimal128") == str(promised)


def _columns_read(projection: Any, schema: Any) -> list[str]:
    """Returns the table's columns that a list of names or a dict of expressions needs."""
    every: list[str] = schema.names
    if not isinstance(projection, dict):
        # Any other name is the path of a struct's member, or one of Arrow's own.
        return list(projection) if set(projection) <= set(every) else every
    read = [parse(expression).columns for expression in projection.values()]
    return every if None in read else [name for each in read for name in sorted(each or ())]
