"""Writes a Ray Dataset to an Iceberg table."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import Any

from ray.data import DataContext, Datasink
from ray.data.block import BlockAccessor

from .._config import Config, Option
from .._errors import InvalidInputError, UnsupportedError
from .._iceberg import Appended, write_files
from ._credentials import SINGLE_NODE_WARNING, Credentials

_MODES = ("append", "overwrite", "overwrite_partitions")
ERRORED_BLOCKS_MESSAGE = (
    "max_errored_blocks would hide a failed task, and part of the rows would be committed; set it "
    "to 0"
)


class IcebergDatasink(Datasink):  # type: ignore[misc, type-arg, unused-ignore]
    """Writes to an Iceberg table. Tasks write files, and the driver adds them in one commit.

        dataset.write_datasink(IcebergDatasink("sales.orders", metastore="thrift://hms:9083"))

    Tasks need access only to storage, and may be retried. If a task still fails after its retries,
    the table is left as it was.
    """

    appended: Appended | None = None
    """The outcome of the latest write."""

    def __init__(
        self,
        table: str,
        *,
        mode: str = "append",
        allow_empty: bool = False,
        url: str | None = None,
        **options: Option,
    ) -> None:
        """Opens an existing table. `url` and `options` are as for `hive_reader.connect`.

        Args:
            table: `table` or `database.table`.
            mode: `"append"`, `"overwrite"` to replace every row, or `"overwrite_partitions"` to
                replace the partitions that the new rows are in. An overwrite raises
                `ConflictError` if what it replaces has changed since this sink was made.
            allow_empty: Whether an overwrite may have no rows. `"overwrite"` then empties the
                table.
        """
        if mode not in _MODES:
            raise InvalidInputError(f"`mode` must be one of {', '.join(_MODES)}")
        self._mode = mode
        self._needs_rows = mode != "append" and not allow_empty
        check_context(DataContext.get_current())
        config = Config.of(url, options)
        hive = config.open()
        self._iceberg = hive.iceberg()
        self._destination = self._iceberg.prepare(table)
        if mode == "overwrite_partitions":
            # With no files this changes nothing, but it refuses an unpartitioned table before any
            # task runs.
            self._iceberg.commit(self._destination, [], mode)
        self._credentials = Credentials.for_splits(config, hive)
        if self._credentials.stay_on_driver_node:
            warnings.warn(SINGLE_NODE_WARNING, stacklevel=2)

    @property
    def supports_distributed_writes(self) -> bool:
        return not self._credentials.stay_on_driver_node

    def write(self, blocks: Iterable[Any], ctx: object) -> bytes | None:
        # Only a task can see its Dataset's own context. With `max_errored_blocks`, Ray would
        # swallow an error raised here, so the task returns None and `on_write_complete` raises.
        context = DataContext.get_current()
        if context.max_errored_blocks != 0:
            return None
        check_context(context)
        tables = (BlockAccessor.for_block(block).to_arrow() for block in blocks)
        # Empty blocks are skipped, because Ray may give them any schema or none.
        tables = (table for table in tables if table.num_rows)
        return write_files(self._credentials.for_storage().iceberg(), self._destination, tables)

    def on_write_complete(self, write_result: Any) -> None:
        if None in write_result.write_returns:
            raise UnsupportedError(ERRORED_BLOCKS_MESSAGE)
        if self._needs_rows and write_result.num_rows == 0:
            raise InvalidInputError(
                f"the Dataset has no rows, so `{self._mode}` left the table as it was; pass "
                "allow_empty=True if that is intended"
            )
        self.appended = Appended(
            *self._iceberg.commit(self._destination, write_result.write_returns, self._mode)
        )

    def __getstate__(self) -> dict[str, object]:
        """Leaves out the metastore client, so that its credentials stay on the driver."""
        return {name: value for name, value in vars(self).items() if name != "_iceberg"}


def check_context(context: DataContext) -> None:
    if context.max_errored_blocks != 0:
        raise UnsupportedError(ERRORED_BLOCKS_MESSAGE)
    if getattr(context, "checkpoint_config", None) is not None:
        raise UnsupportedError(
            "with checkpoint_config, Ray counts rows as written before they are committed, and a "
            "second run would leave them out; unset it"
        )
