"""Writes a Ray Dataset into a Hive table: tasks stage the files, and the driver publishes them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from contextlib import closing
from typing import Any

import pyarrow
from ray.data import DataContext, Dataset, Datasink
from ray.data.block import BlockAccessor

from .. import _native
from .._config import Config, Option
from .._errors import InvalidInputError, SchemaMismatchError, UnsupportedError
from .._tables import slices
from .._write import Mode, request
from ._credentials import SINGLE_NODE_WARNING, Credentials
from ._datasink import ERRORED_BLOCKS_MESSAGE, IcebergDatasink, check_context

_TASK_BYTES = 16 << 20


def write_hive(
    dataset: Dataset,
    table: str,
    *,
    mode: Mode = "append",
    partition_by: str | Iterable[str] | None = None,
    staging: str | os.PathLike[str] | None = None,
    allow_empty: bool = False,
    url: str | None = None,
    concurrency: int | None = None,
    ray_remote_args: dict[str, Any] | None = None,
    **options: Option,
) -> int:
    """Writes a Dataset into a table with one statement, and returns the number of rows.

    Tasks need access only to `staging`, and may be retried. Only the files of each task's last
    attempt count. An Iceberg table needs the option `metastore` in place of `staging`.

    Args:
        dataset: The rows. Their columns match the table's by name.
        table: `table` or `database.table`.
        mode: As for `Connection.write`, as are `partition_by` and `allow_empty`.
        staging: A folder that every node can write and Hive can read.
        url: The server's URL, as for `hive_reader.connect`, as are `options`.
        concurrency: The most tasks that run at once.
        ray_remote_args: Ray's options for each task.
    """
    check_context(DataContext.get_current())
    config = Config.of(url, options)
    hive = config.open()
    arguments = request(table, mode, partition_by, staging, allow_empty=allow_empty)
    credentials = Credentials.for_splits(config, hive)
    if credentials.stay_on_driver_node:
        warnings.warn(SINGLE_NODE_WARNING, stacklevel=2)

    def open_iceberg() -> IcebergDatasink:
        return IcebergDatasink(table, mode=mode, allow_empty=allow_empty, url=url, **options)

    with closing(hive.writer(arguments)) as writer:
        sink = _HiveDatasink(_Driver(hive, writer, arguments, open_iceberg), credentials)
        dataset.write_datasink(sink, concurrency=concurrency, ray_remote_args=ray_remote_args)
        return sink.rows


class _Driver:
    """The part of a write that holds the server's credentials, and so stays on the driver."""

    def __init__(
        self,
        hive: _native.Hive,
        writer: _native.TableWriter,
        arguments: dict[str, Any],
        open_iceberg: Any,
    ) -> None:
        self.hive, self.writer, self.open_iceberg = hive, writer, open_iceberg
        self.table, self.mode = arguments["table"], arguments["mode"]


class _HiveDatasink(Datasink):  # type: ignore[misc, type-arg, unused-ignore]
    rows = 0

    def __init__(self, driver: _Driver, credentials: Credentials) -> None:
        self._driver, self._credentials = driver, credentials
        self._assignment: bytes | None = None
        self._iceberg: IcebergDatasink | None = None

    @property
    def supports_distributed_writes(self) -> bool:
        return not self._credentials.stay_on_driver_node

    @property
    def min_bytes_per_write(self) -> int:
        """Also keeps Ray from fusing the write with the step before it, which would give
        `on_write_start` the schema of that step's input.
        """
        return _TASK_BYTES

    def on_write_start(self, schema: Any = None) -> None:
        driver = self._driver
        if not schema and driver.mode == "create":
            raise InvalidInputError("the Dataset's first block has no columns to make a table of")
        if not schema:
            # Ray gives an empty block any schema or none, so the table's own names stand in.
            names = [name for name, *_ in driver.hive.describe(driver.table)]
            schema = pyarrow.schema([(name, pyarrow.null()) for name in names])
        untyped = [field.name for field in schema if field.type == pyarrow.null()]
        if untyped and driver.mode == "create":
            raise SchemaMismatchError(
                f"column `{untyped[0]}` has no type in the Dataset's first block; cast it, or "
                "create the table first"
            )
        if driver.writer.start(schema, None):
            driver.writer.close()
            self._iceberg = driver.open_iceberg()
        else:
            self._assignment = driver.writer.assignment()

    def write(self, blocks: Iterable[Any], ctx: object) -> bytes | None:
        if self._iceberg:
            return self._iceberg.write(blocks, ctx)
        # With `max_errored_blocks`, Ray would swallow an error raised here, so the driver raises it.
        context = DataContext.get_current()
        if context.max_errored_blocks != 0:
            return None
        check_context(context)
        writer = self._credentials.for_storage().task_writer(self._assignment or b"")
        tables = (BlockAccessor.for_block(block).to_arrow() for block in blocks)
        for table in slices(table for table in tables if table.num_rows):
            writer.write(table)
        return writer.finish()

    def on_write_complete(self, write_result: Any) -> None:
        if not self._iceberg and not self._assignment:
            self.on_write_start()
        if self._iceberg:
            self._iceberg.on_write_complete(write_result)
            self.rows = self._iceberg.appended.rows if self._iceberg.appended else 0
            return
        if None in write_result.write_returns:
            raise UnsupportedError(ERRORED_BLOCKS_MESSAGE)
        for receipt in write_result.write_returns:
            self._driver.writer.add(receipt)
        self.rows = self._driver.writer.finish(None)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_driver"}
