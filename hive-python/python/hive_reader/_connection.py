"""`connect`, and the `Connection` that it returns."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any, NoReturn

from . import _native
from ._arguments import Route, column_names, condition, declared_columns, row_limit, version
from ._config import Config, Option
from ._iceberg import Iceberg
from ._metastore import Metastore
from ._parameters import prepare
from ._process import close_first_at_exit
from ._progress import new_bar
from ._records import Column, Exported
from ._result import Result
from ._write import Mode, request, write

if TYPE_CHECKING:
    import polars
    import pyarrow
    import pyarrow.dataset
    from typing_extensions import Self

close_first_at_exit()


def connect(
    url: str | None = None, *, progress: bool | None = None, **options: Option
) -> Connection:
    """Validates the options and returns a connection. Nothing is sent until its first call.

    Args:
        url: A `jdbc:hive2://` URL as for beeline, or `hive://user@host:port/database?key=value`.
            It defaults to the environment variable `HIVE_URL`. Catalog calls and direct reads
            need no URL if the `metastore` option is given.
        progress: Whether to show a progress bar for waits of over a second. By default a bar is
            shown on a terminal and in a notebook.
        **options: Any option that a URL takes, such as `user`, `password`, `ca_file`, `keytab`,
            `timeout=30` or `hiveconf={"tez.queue.name": "reports"}`. These override the URL's.
            A secret can also be read from the first line of a file, as with `password_file`, and
            a password from the environment variable `HIVE_PASSWORD`.
    """
    return Connection(Config.of(url, options).open(), progress)


class Connection:
    """A Hive server and the options for reaching it.

    Each call opens its own session, so threads can share a connection. For the same reason a `SET`
    or `USE` lasts for only one call; pass `hiveconf` or `database` to `connect` instead.
    """

    def __init__(self, hive: _native.Hive, progress: bool | None) -> None:
        """Use `connect` to get a connection."""
        self._hive = hive
        self._progress = progress

    def query(
        self,
        sql: str,
        parameters: Iterable[Any] | None = None,
        *,
        schema: str | pyarrow.Schema | None = None,
    ) -> Result:
        """Runs one statement as written, and returns once its rows can be read.

        Args:
            sql: The statement, with or without a final semicolon. `SET` and `USE` statements may
                come before it.
            parameters: A value for each `?` outside quotes and comments, or a dict of values for
                marks such as `:name`. Each becomes a literal of its own type, and text stays text.
            schema: The result's columns, as a `pyarrow.Schema` or as text such as
                `"id int, tags array<string>"`. Without it, arrays, maps and structs are read as
                text, because the server does not report their element types.
        """
        columns = None if schema is None else declared_columns(schema, self._hive)
        sql, values = prepare(sql, parameters)
        rows = self._hive.query(sql, columns, new_bar(self._progress), values)
        return Result(rows, self._progress)

    def execute(self, sql: str, parameters: Iterable[Any] | None = None) -> int | None:
        """Runs one statement to its end, and discards any rows. The arguments are those of `query`.

        Returns the number of rows that were inserted, updated or deleted, or `None` if Hive did not
        count any, as after DDL.
        """
        sql, values = prepare(sql, parameters)
        return self._hive.execute(sql, new_bar(self._progress), values)

    def table(
        self,
        name: str,
        *,
        columns: Iterable[str] | None = None,
        filter: str | None = None,
        limit: int | None = None,
        route: Route = "hs2",
        snapshot: int | None = None,
        as_of: str | datetime | None = None,
    ) -> Result:
        """Starts reading a table or view, and returns once its rows can be read.

        Args:
            name: `table` or `database.table`.
            columns: The columns to read, in order. The default is all of them.
            filter: A condition that compares columns with constants or each other, such as
                `"day >= '2026-01-01' AND id IN (1, 2)"`. It is parsed, never pasted into SQL.
            limit: The maximum number of rows, counted after the filter.
            route: Where the rows come from. `"hs2"` reads through HiveServer2. `"direct"` reads
                the files of a Parquet, ORC, Iceberg, Delta or Hudi table, in no fixed order and
                without HiveServer2's row filters and masks, or raises an error that says why it
                cannot. `"auto"` reads directly if it can, and otherwise through HiveServer2.
            snapshot: An Iceberg snapshot id or a Delta version to read instead of the latest.
            as_of: Reads the Iceberg snapshot that was current at this time, which must have a
                time zone.
        """
        scan = self._scan(name, columns, filter, limit, route).at(version(snapshot, as_of))
        return Result(self._hive.read(scan, new_bar(self._progress)), self._progress)

    def dataset(
        self,
        name: str,
        *,
        route: Route = "hs2",
        snapshot: int | None = None,
        as_of: str | datetime | None = None,
    ) -> pyarrow.dataset.Dataset:
        """Returns a table or view as a lazy dataset, for DuckDB, DataFusion and pyarrow.

        Only the schema is fetched now. Each scan of the dataset is a new read, with the engine's
        columns and filter pushed down. The arguments are those of `table`.
        """
        from ._lazy import dataset

        return dataset(self._hive, name, route, version(snapshot, as_of), self._progress)

    def scan_polars(
        self,
        name: str,
        *,
        route: Route = "hs2",
        snapshot: int | None = None,
        as_of: str | datetime | None = None,
    ) -> polars.LazyFrame:
        """Returns a table or view as a Polars `LazyFrame`.

        Only the schema is fetched now. Each `collect` is a new read, with the query's columns,
        filter and limit pushed down. The arguments are those of `table`.
        """
        from ._lazy import scan_polars

        return scan_polars(self._hive, name, route, version(snapshot, as_of), self._progress)

    def export(
        self,
        name: str,
        folder: str | os.PathLike[str],
        *,
        columns: Iterable[str] | None = None,
        filter: str | None = None,
        limit: int | None = None,
        route: Route = "hs2",
        snapshot: int | None = None,
        as_of: str | datetime | None = None,
        jobs: int = 1,
        resume: bool = False,
    ) -> Exported:
        """Copies a table to a local folder of Parquet files, with a folder for each partition.

        Each partition is a read of its own, and appears whole or not at all. The other arguments
        are those of `table`.

        Args:
            folder: A new or empty folder, unless the export is resumed.
            jobs: How many partitions to read at once, up to 64.
            resume: Whether to skip the partitions that an earlier run of this export finished.
        """
        scan = self._scan(name, columns, filter, limit, route).at(version(snapshot, as_of))
        path, bar = os.path.expanduser(folder), new_bar(self._progress)
        return Exported(
            *self._hive.export(scan, path, max(operator.index(jobs), 0), bar, resume=resume)
        )

    def write(
        self,
        table: str,
        data: object,
        mode: Mode = "append",
        *,
        partition_by: str | Iterable[str] | None = None,
        staging: str | os.PathLike[str] | None = None,
        allow_empty: bool = False,
    ) -> int:
        """Writes rows into a table with one statement, and returns their number. It needs pyarrow.

        Every value is stored exactly, or the write fails before that statement. Each error's
        `table_state` says whether the table is `"unchanged"`, `"changed"` or `"unknown"`.

        Args:
            table: `table` or `database.table`.
            data: A pandas or Polars frame, a pyarrow table, any other Arrow stream, or an iterable
                of those. Its columns match the table's by name.
            mode: `"append"` adds the rows, `"create"` makes a new ORC table, `"overwrite"` replaces
                every row, and `"overwrite_partitions"` only the partitions that the rows are in.
            partition_by: A new table's partition keys.
            staging: A folder in HDFS, in S3 or on a shared disk, which Hive can read. Without one
                the rows go through HiveServer2, which takes up to 128 MiB.
            allow_empty: Whether an overwrite may have no rows.
        """
        arguments = request(table, mode, partition_by, staging, allow_empty=allow_empty)
        return write(self._hive, arguments, data, new_bar(self._progress))

    def explain(
        self,
        name: str,
        *,
        columns: Iterable[str] | None = None,
        filter: str | None = None,
        limit: int | None = None,
        route: Route = "hs2",
        snapshot: int | None = None,
        as_of: str | datetime | None = None,
        json: bool = False,
    ) -> str:
        """Describes how `table` would read with these arguments, without running a query.

        The result is text, or JSON if `json` is true. It gives the route, any reasons why the files
        cannot be read directly, what is pushed down, and the SQL or the files to be read.
        """
        scan = self._scan(name, columns, filter, limit, route).at(version(snapshot, as_of))
        as_text, as_json = self._hive.explain(scan)
        return as_json if json else as_text

    def databases(self) -> list[str]:
        """Returns the sorted names of the databases."""
        return self._hive.databases()

    def tables(self, database: str | None = None) -> list[str]:
        """Returns the sorted names of the tables and views in `database`, by default the URL's."""
        return self._hive.tables(database)

    def describe(self, table: str) -> list[Column]:
        """Returns the columns of a table or view. A Hive table's partition keys come last."""
        return [Column(*column) for column in self._hive.describe(table)]

    def partitions(self, table: str) -> list[dict[str, str]]:
        """Returns each partition's keys and values. An unpartitioned table is an error."""
        return [dict(partition) for partition in self._hive.partitions(table)]

    def metastore(self) -> Metastore:
        """Returns a client for the metastore.

        Its address comes from the `metastore` option, `HIVE_METASTORE` or `hive_site`.
        """
        return Metastore(self._hive)

    def iceberg(self) -> Iceberg:
        """Returns a client that creates Iceberg tables in the metastore and appends to them."""
        return Iceberg(self._hive)

    def fetch_token(self) -> str:
        """Fetches a delegation token, which a worker can pass as its `token` option.

        The connection must use Kerberos. Protect the token as you would a password.
        """
        return self._hive.fetch_token()

    def renew_token(self, token: str) -> None:
        """Extends a delegation token's lifetime, up to the server's maximum."""
        self._hive.renew_token(token)

    def cancel_token(self, token: str) -> None:
        """Cancels a delegation token, so that it can no longer be used."""
        self._hive.cancel_token(token)

    def close(self) -> None:
        """Cancels every open read and refuses further calls. Any thread may call it."""
        self._hive.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Connection holds credentials; call connect() in the other process")

    def __repr__(self) -> str:
        return "<hive_reader.Connection>"

    def _scan(
        self,
        name: str,
        columns: Iterable[str] | None,
        filter: str | None,
        limit: int | None,
        route: Route,
    ) -> _native.Scan:
        return self._hive.scan(
            name, column_names(columns), condition(filter), row_limit(limit), route
        )
