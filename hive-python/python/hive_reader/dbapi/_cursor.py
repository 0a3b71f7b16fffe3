"""The cursor, which has the calls of ADBC's, PyHive's and Impyla's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice
from operator import length_hint
from typing import TYPE_CHECKING, Any, NoReturn

import adbc_driver_manager as manager
import pyarrow
from adbc_driver_manager import dbapi as adbc

from .._config import setting_text
from .._errors import CancelledError, InvalidInputError
from .._extras import require
from .._parameters import PARAMSTYLES, is_table, prepare, table_rows
from .._result import Result
from .._tables import slices
from ._errors import misuse, translate, translated
from ._many import Columns, columns_of
from ._operation import Description, Operation, OperationState, OperationStatus, no_result
from ._types import describe

if TYPE_CHECKING:
    from .. import _native
    from ._connection import Connection

Settings = Mapping[str, object]


class Cursor(adbc.Cursor):  # type: ignore[misc, unused-ignore]
    """Runs statements in its connection's session. Use `Connection.cursor` to get one."""

    _closed: bool
    _total_modified: int | None
    _writer: _native.TableWriter | None = None
    lastrowid = None
    query_string: str | None = None
    """The latest statement, as it was given."""

    def __init__(
        self,
        connection: Connection,
        adbc_stmt_kwargs: Mapping[str, Any] | None = None,
        *,
        dictify: bool = False,
        convert_strings_to_unicode: bool = True,
    ) -> None:
        self._owner = connection
        self._owns_connection = False
        self._gives_dicts, self._gives_bytes = dictify, not convert_strings_to_unicode
        self._operation: Operation | None = None
        self._was_cancelled = False
        self._clear()
        super().__init__(connection, adbc_stmt_kwargs)

    # Running statements

    def execute(
        self,
        operation: Any,
        parameters: Any = None,
        configuration: Settings | None = None,
        *,
        async_: bool = False,
        **keywords: bool,
    ) -> Cursor:
        """Runs one statement, and returns once its rows can be fetched.

        Args:
            operation: The statement.
            parameters: A sequence or a mapping of values for the statement's marks.
            configuration: Hive settings for this statement alone.
            async_: Returns once Hive has compiled the statement. `poll` tells when it has run, and
                a fetch waits for that.
            **keywords: Only `async`, PyHive's other name for `async_`.
        """
        async_ = keywords.pop("async", async_)
        if keywords:
            raise TypeError(f"execute() got an unexpected keyword argument {min(keywords)!r}")
        self._begin(operation)
        with translated():
            settings, only = _split_configuration(configuration)
            started = self._start(*self._prepare(operation, parameters, only), settings)
            try:
                started.statement.await_accepted() if async_ else started.description()
            except BaseException:
                self._has_failed = True
                raise
        return self

    def execute_async(
        self, operation: Any, parameters: Any = None, configuration: Settings | None = None
    ) -> None:
        """Impyla's name for `execute(..., async_=True)`."""
        self.execute(operation, parameters, configuration, async_=True)

    def executemany(
        self,
        operation: Any,
        seq_of_parameters: Iterable[Any],
        configuration: Settings | None = None,
    ) -> None:
        """Applies the statement to each set of parameters, all of which are checked first.

        An `INSERT` of one row becomes one statement for them all, as `Connection.write` makes. Any
        other statement runs and commits once for each set, and its last rows can be fetched.
        """
        self._begin(operation)
        with translated():
            settings, only = _split_configuration(configuration)
            sets = seq_of_parameters if is_table(seq_of_parameters) else list(seq_of_parameters)
            if self._insert_at_once(operation, sets, settings, only):
                return
            sets = table_rows(sets) if is_table(sets) else sets
            runs = [self._prepare(operation, each, only) for each in sets]
            for run in runs:
                self._session.check(*run)
        total: int | None = 0
        for done, (sql, values) in enumerate(runs):
            try:
                with translated():
                    started = self._start(sql, values, settings)
                    started.description()
                    if done < len(runs) - 1:
                        started.discard_rows()
            except adbc.Error as error:
                self._has_failed = True
                if done:
                    error.args = (f"after {done} sets of parameters had been applied: {error}",)
                raise
            count = started.modified_rows()
            total = None if total is None or count is None else total + count
        self._total_modified = total if runs else None

    def adbc_ingest(self, *arguments: Any, **options: Any) -> int:
        """Writes Arrow data into a table, as `Connection.write` does. The arguments are ADBC's."""
        with translated():
            return int(super().adbc_ingest(*arguments, **options))

    def executescript(self, operation: str) -> None:
        """Runs one statement to its end, and discards its rows."""
        self.execute(operation)._current().discard_rows()

    # Watching and stopping a statement

    def poll(self, get_progress_update: bool = True) -> OperationStatus:
        """Returns the statement's state, after waiting up to a second for it to finish."""
        return self._current().poll()

    def status(self) -> str:
        """Returns the name of the statement's state, such as `RUNNING_STATE`."""
        return self.poll().operationState.name

    def is_executing(self) -> bool:
        """Whether the statement is queued or running."""
        return self.status() in ("PENDING_STATE", "RUNNING_STATE")

    def execution_failed(self) -> bool:
        """Whether the statement has failed. A fetch then raises its error."""
        return self.poll().operationState == OperationState.ERROR_STATE

    def fetch_logs(self) -> list[str]:
        """Returns the lines that Hive has logged since the last call. They may quote the SQL."""
        return self._current().statement.take_log()

    def get_log(self) -> str:
        """Like `fetch_logs`, but returns one string."""
        return "\n".join(self.fetch_logs())

    def cancel(self) -> None:
        """Cancels the statement and leaves the session open. Any thread may call it."""
        self._was_cancelled = True
        if writer := self._writer:
            writer.cancel()
        if operation := self._operation:
            operation.cancel()

    def cancel_operation(self, reset_state: bool = True) -> None:
        """Impyla's name for `cancel`."""
        self.cancel()

    def adbc_cancel(self) -> None:
        """The driver manager's name for `cancel`."""
        self.cancel()
        if not self._closed:
            super().adbc_cancel()

    def close_operation(self) -> None:
        """Ends the statement and discards its rows. The cursor stays open."""
        self._clear()

    def close(self) -> None:
        """Cancels the rest of the statement and closes the cursor. Any thread may call it."""
        self._was_cancelled = True
        was_closed, self._closed = self._closed, True
        self._clear()
        if not was_closed:
            self._owner._close_statement(self.adbc_statement)
            if self._owns_connection:
                self._owner._close()

    def __del__(self) -> None:
        # At exit the modules that closing needs may be gone, and there is nobody left to tell.
        try:
            self.close()
        except BaseException:  # noqa: BLE001, S110
            pass

    # The result

    @property
    def description(self) -> Description | None:
        """Each column's name, `TypeCode`, precision and scale, or `None` if there is no result.

        It waits for a statement that is still running.
        """
        columns = self._columns()
        if self._operation:
            self._operation.was_described = True
        return list(columns) or None

    @property
    def has_result_set(self) -> bool:
        """Whether the latest statement has a result."""
        return bool(self._columns())

    @property
    def rowcount(self) -> int:
        """The rows that the statement changed, or else those fetched so far. It is -1 if unknown."""
        if self._rows_buffered is not None:
            return self._rows_buffered - length_hint(self._buffer)
        count = self._total_modified
        if count is None and self._operation and not self._has_failed:
            count = self._operation.modified_rows()
        return -1 if count is None else count

    @property
    def rownumber(self) -> int | None:
        """How many rows have been fetched, or `None` if no statement has been run."""
        if self._rows_buffered is not None:
            return self.rowcount
        return 0 if self._operation or self._listing else None

    def fetchone(self) -> Any:
        """Returns the next row, or `None` at the end."""
        row = next(self._buffer, None)
        return next(self._buffer) if row is None and self._refill() else row

    def fetchmany(self, size: int | None = None) -> list[Any]:
        """Returns up to `size` more rows. `size` defaults to `arraysize`."""
        size = max((self.arraysize or 1) if size is None else size, 0)
        rows = list(islice(self._buffer, size))
        while len(rows) < size and self._refill():
            rows += islice(self._buffer, size - len(rows))
        return rows

    def fetchall(self) -> list[Any]:
        """Returns all remaining rows."""
        rows = list(self._buffer)
        while self._refill():
            rows += self._buffer
        return rows

    def __next__(self) -> Any:
        for row in self._buffer:
            return row
        if not self._refill():
            raise StopIteration
        return next(self._buffer)

    def fetch_arrow_table(self) -> pyarrow.Table:
        """Returns all rows as a `pyarrow.Table`. No row may have been fetched before."""
        rows = self._unread().exact_rows()
        with translated():
            return pyarrow.table(rows.collect(None))

    def fetch_df(self) -> Any:
        """Like `fetch_arrow_table`, but returns a pandas frame.

        The columns have Arrow dtypes, because NumPy's would round a `bigint` column with a NULL.
        """
        require("pandas", "fetch_df()")
        from .._dtypes import dtype_of

        return self.fetch_arrow_table().to_pandas(types_mapper=dtype_of)

    def fetch_record_batch(self) -> pyarrow.RecordBatchReader:
        """Like `fetch_arrow_table`, but returns a reader that yields one batch at a time."""
        operation = self._unread()
        schema = pyarrow.schema(operation.exact_rows().schema())
        return pyarrow.RecordBatchReader.from_batches(schema, operation.batches())

    def fetch_polars(self) -> Any:
        """Like `fetch_arrow_table`, but returns a Polars frame."""
        polars = require("polars", "fetch_polars()")
        return polars.from_arrow(self.fetch_arrow_table(), rechunk=False)

    def fetch_arrow(self) -> Any:
        """Like `fetch_arrow_table`, but returns an Arrow C stream."""
        operation = self._unread()
        result = Result(operation.exact_rows(), progress=False)
        handle = manager.ArrowArrayStreamHandle()
        pyarrow.RecordBatchReader.from_stream(result)._export_to_c(handle.address)
        operation.is_exported = True
        return handle

    def get_arraysize(self) -> int:
        """Impyla's way to read `arraysize`."""
        return int(self.arraysize)

    def set_arraysize(self, arraysize: int) -> None:
        """Impyla's way to set `arraysize`."""
        self.arraysize = arraysize

    @property
    def callproc(self) -> NoReturn:  # type: ignore[override, unused-ignore]
        """Absent, as PEP 249 asks of a database that has no stored procedures."""
        raise AttributeError("Hive has no stored procedures, so a cursor has no `callproc`")

    # Impyla's calls on the catalog

    def ping(self) -> bool:
        """Whether the server answers and still has the session."""
        try:
            return self._owner.ping()
        except adbc.Error:
            return False

    def get_databases(self) -> None:
        """Lists the databases, as rows to fetch."""
        self._begin(None)
        with translated():
            names = self._session.databases()
        self._list("TABLE_SCHEM TABLE_CATALOG", [(name, "") for name in names])

    def get_tables(self, database_name: str | None = None) -> None:
        """Lists the tables and views of the databases that match a pattern, as rows to fetch."""
        self._begin(None)
        rows = [("", *table, None) for table in self._find_tables(database_name, "%")]
        self._list("TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS", rows)

    def database_exists(self, db_name: str) -> bool:
        """Whether there is a database of this name."""
        with translated():
            return db_name.lower() in self._session.databases()

    def table_exists(self, table_name: str, database_name: str | None = None) -> bool:
        """Whether there is such a table or view. By default every database is searched."""
        return bool(self._databases_with(table_name, database_name))

    def get_table_schema(
        self, table_name: str, database_name: str | None = None
    ) -> list[tuple[str, str]]:
        """Returns the name and type of each column. By default every database is searched."""
        databases = self._databases_with(table_name, database_name)
        with translated():
            if len(databases) > 1:
                raise InvalidInputError(
                    f"`{table_name}` is in more than one database; give database_name"
                )
            parts = [*(databases or filter(None, [database_name])), table_name]
            columns = self._session.describe(".".join(map(quoted, parts)))
        return [(name, _upper_types(hive_type)) for name, hive_type, *_ in columns]

    # Internals

    @property
    def _session(self) -> _native.Session:
        self._check_open()
        return self._owner._session

    def _check_open(self) -> None:
        self._owner._check_open()
        if self._closed:
            raise misuse("the cursor is closed")

    def _clear(self) -> None:
        """Ends the previous statement, so that a failed one leaves no old rows to fetch."""
        operation, self._operation = self._operation, None
        if writer := self._writer:
            writer.cancel()
        self._writer = None
        self._buffer: Iterator[Any] = iter(())
        self._rows_buffered: int | None = None
        self._total_modified = None
        self._listing: tuple[Description, list[list[Any]]] | None = None
        self._has_failed = False
        if operation and not operation.is_exported:
            operation.statement.close()

    def _begin(self, sql: str | None) -> None:
        self._check_open()
        self._was_cancelled = False
        self._clear()
        self.query_string = sql

    def _prepare(self, sql: str, parameters: Any, only: str | None) -> tuple[str, object]:
        return prepare(sql, parameters, self._owner._paramstyle, only)

    def _insert_at_once(
        self, sql: Any, sets: Any, settings: list[tuple[str, str]], only: str | None = None
    ) -> bool:
        """Writes all the rows of an `INSERT`, or returns `False` if they must be run one by one."""
        if not isinstance(sql, str) or "insert" not in sql.lower():
            return False
        if is_table(sets):
            table = pyarrow.concat_tables(slices([pyarrow.table(sets)]))
            columns: Columns | None = Columns(sql, table, []) if table.num_rows else None
        else:
            columns = columns_of(sql, sets, self._owner._paramstyle, only) if sets else None
        writer = columns and self._session.insert(columns.sql, columns.untyped, settings)
        if not columns or not writer:
            return False
        with closing(writer):
            self._writer = writer
            if self._was_cancelled:
                writer.cancel()
            self._total_modified = writer.run_parameters(columns.table)
        return self._total_modified is not None

    def _start(self, sql: str, values: object, settings: list[tuple[str, str]]) -> Operation:
        if self._was_cancelled:
            raise translate(CancelledError())
        session, schema = self._session, self.adbc_statement.get_option("adbc.hive.schema")
        self._clear()
        started = self._operation = Operation(session.start(sql, values, schema or None, settings))
        # Another thread may have cancelled while there was no statement to cancel.
        if self._was_cancelled:
            started.cancel()
        return started

    def _wait_to_finish(self) -> None:
        """Waits for an asynchronous statement. Programs for Impyla call this private name."""
        self._current().description()

    def _current(self) -> Operation:
        self._check_open()
        if operation := self._operation:
            return operation
        raise misuse("no statement has been run")

    def _columns(self) -> Description:
        if self._listing:
            return self._listing[0]
        operation = self._operation
        return operation.description() if operation and not self._has_failed else []

    def _unread(self) -> Operation:
        """Refuses an Arrow fetch after a tuple fetch, which would skip the rest of a batch."""
        operation = self._current()
        if self._has_failed:
            raise no_result()
        if self._rows_buffered:
            problem = "some rows have been fetched as tuples; take the rest with fetchall()"
            raise translate(InvalidInputError(problem))
        return operation

    def _refill(self) -> bool:
        """Puts the next batch into the empty buffer, and returns whether there was one."""
        self._check_open()
        if not (columns := self._columns()):
            raise no_result()
        if listing := self._listing:
            rows = listing[1].pop() if listing[1] else None
        else:
            rows = self._current().next_tuples()
        if rows and self._gives_bytes:
            rows = [tuple(map(_encoded, row)) for row in rows]
        if rows and self._gives_dicts:
            names = [column[0] for column in columns]
            rows = [dict(zip(names, row)) for row in rows]
        self._buffer = iter(rows or ())
        self._rows_buffered = (self._rows_buffered or 0) + len(rows or ())
        return bool(rows)

    def _list(self, names: str, rows: list[Any]) -> None:
        columns = [describe(name, "string", pyarrow.string()) for name in names.split()]
        self._listing = columns, [rows]

    def _find_tables(self, databases: str | None, tables: str) -> list[tuple[str, str, str]]:
        # Impyla passes its patterns to Hive, which takes `.*` and `*` as well as `%`.
        with translated():
            return self._session.tables(re.sub(r"\.?\*", "%", databases or "%"), tables)

    def _databases_with(self, table: str, databases: str | None) -> list[str]:
        found = self._find_tables(databases, table)
        found = [each for each in found if each[1] == table.lower()]
        exact = [each for each in found if each[0] == (databases or "").lower()]
        return [database for database, *_ in exact or found]


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _split_configuration(given: Settings | None) -> tuple[list[tuple[str, str]], str | None]:
    """Returns Hive's settings, and the kind of mark that Impyla's key `paramstyle` chooses."""
    settings = {key: setting_text(key, value) for key, value in (given or {}).items()}
    only = settings.pop("paramstyle", None)
    if only not in (None, *PARAMSTYLES):
        raise InvalidInputError(f"paramstyle must be one of {', '.join(PARAMSTYLES)}")
    return list(settings.items()), only


def _upper_types(hive_type: str) -> str:
    """Writes a type as Hive's list of columns does: a nested one whole, and others by name."""
    return hive_type if "<" in hive_type else hive_type.partition("(")[0].upper()


def _encoded(value: object) -> object:
    return value.encode() if isinstance(value, str) else value
