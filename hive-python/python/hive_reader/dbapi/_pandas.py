"""Lets `pandas.read_sql` take `params`, `chunksize` and a table's name, and `to_sql` work.

pandas refuses the first two for any ADBC connection, and quotes the third in a way that Hive
rejects. It has no hook for a driver, so `register` wraps the function that chooses pandas's reader.
Other connections are left alone.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import wraps
from typing import Any

import pyarrow
from pandas.io import sql as pandas_sql

from .._errors import NotFoundError
from .._write import Mode, request, write
from ._connection import Connection
from ._cursor import Cursor, quoted
from ._errors import translated

# Before 2.2, pandas has no reader for ADBC, and treats our connections as any other DB-API's.
_AdbcReader: Any = getattr(pandas_sql, "ADBCDatabase", object)


def register() -> None:
    choose_reader = pandas_sql.pandasSQL_builder

    @wraps(choose_reader)
    def choose(con: object, *arguments: Any, **options: Any) -> Any:
        if isinstance(con, Connection):
            return _Reader(con)
        return choose_reader(con, *arguments, **options)

    if _AdbcReader is not object:
        pandas_sql.pandasSQL_builder = choose


class _Reader(_AdbcReader):  # type: ignore[misc]
    def has_table(self, name: str, schema: str | None = None) -> bool:
        if not re.fullmatch(r"\w+(\.\w+)?", name):
            return False
        with translated():
            try:
                self.con._session.describe(_table(name, schema))
            except NotFoundError:
                return False
        return True

    def read_table(
        self,
        table_name: str,
        columns: list[str] | None = None,
        schema: str | None = None,
        **options: Any,
    ) -> Any:
        index = options.get("index_col") or []
        wanted = [*([index] if isinstance(index, str) else index), *columns] if columns else []
        names = ", ".join(map(quoted, dict.fromkeys(wanted))) or "*"
        return self.read_query(f"SELECT {names} FROM {_table(table_name, schema)}", **options)

    def read_query(
        self, sql: str, params: Any = None, chunksize: int | None = None, **options: Any
    ) -> Any:
        if chunksize is not None and chunksize < 1:
            raise ValueError("chunksize must be at least 1")
        if self.con._paramstyle != "qmark" and options.get("dtype_backend") != "pyarrow":
            # This is the reader that pandas uses for PyHive and Impyla, so the dtypes are the same.
            reader = pandas_sql.SQLiteDatabase(self.con)
            return reader.read_query(sql, params=params, chunksize=chunksize, **options)
        # The reader for ADBC never turns decimals into floats, yet refuses to be told not to.
        options["coerce_float"] = True
        if params is None and chunksize is None:
            return super().read_query(sql, **options)
        cursor = self.execute(sql, params)
        if chunksize is not None:
            return (_frame(table, options) for table in _chunks(cursor, chunksize))
        with closing(cursor):
            return _frame(cursor.fetch_arrow_table(), options)

    def to_sql(
        self,
        frame: Any,
        name: str,
        if_exists: str = "fail",
        index: bool = True,
        index_label: Any = None,
        schema: str | None = None,
        dtype: object = None,
        **options: object,
    ) -> int:
        """Writes the frame with one statement, whatever `chunksize` and `method` say.

        pandas's own method would drop or empty the old table before it had checked the new rows.
        """
        if dtype:
            raise NotImplementedError("`dtype` needs a SQLAlchemy engine; cast the frame instead")
        table = _table(name, schema)
        exists = self.has_table(name, schema)
        if exists and if_exists == "fail":
            raise ValueError(f"Table '{name}' already exists.")
        frame = frame.reset_index(names=index_label) if index else frame.reset_index(drop=True)
        mode: Mode = "overwrite" if exists and if_exists == "delete_rows" else "create"
        arguments = request(table, mode, allow_empty=True, if_exists=if_exists)
        with translated():
            return write(self.con._session, arguments, frame, None)


class _Fetched:
    """Stands in for a connection and its cursor, so that pandas converts rows that we fetched."""

    def __init__(self, table: pyarrow.Table) -> None:
        self._table = table

    def cursor(self) -> _Fetched:
        return self

    def execute(self, sql: str) -> None:
        pass

    def fetch_arrow_table(self) -> pyarrow.Table:
        return self._table

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        pass


def _frame(table: pyarrow.Table, options: dict[str, Any]) -> Any:
    return _AdbcReader(_Fetched(table)).read_query("", **options)


def _chunks(cursor: Cursor, size: int) -> Iterator[pyarrow.Table]:
    """Yields tables of `size` rows. Like pandas, it yields one empty table for an empty result."""
    with closing(cursor):
        reader = cursor.fetch_record_batch()
        waiting: list[pyarrow.RecordBatch] = []
        rows, has_yielded = 0, False
        for batch in reader:
            waiting.append(batch)
            rows += batch.num_rows
            while rows >= size:
                table = pyarrow.Table.from_batches(waiting)
                yield table.slice(0, size)
                waiting, rows, has_yielded = table.slice(size).to_batches(), rows - size, True
        if rows or not has_yielded:
            yield pyarrow.Table.from_batches(waiting, reader.schema)


def _table(name: str, schema: str | None) -> str:
    parts: Iterable[str] = [schema, name] if schema else name.split(".")
    return ".".join(map(quoted, parts))
