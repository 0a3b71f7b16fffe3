"""A table whose schema is known, and which can be read any number of times."""

from __future__ import annotations

from collections.abc import Iterator

from .. import _native
from .._arguments import Route, Version, row_limit
from .._errors import ConversionError, Error, SchemaMismatchError
from .._progress import new_bar


class Source:
    def __init__(
        self, hive: _native.Hive, name: str, route: Route, version: Version, progress: bool | None
    ) -> None:
        self.name, self.progress = name, progress
        self._hive, self._route, self._version = hive, route, version
        # Planning runs no query, and with a limit of 0 it looks at few partitions and files.
        plan = hive.plan(self._scan(None, 0))
        if plan.lease is not None:
            plan.lease.release()
        self.schema, self.empty_batch = plan.schema, plan.empty_batch
        self.hive_types = dict(zip(plan.schema.names(), plan.hive_types))

    def start(
        self,
        columns: list[str],
        filter: tuple[object, ...] | None,
        limit: int | None,
        *,
        compact: bool = False,
    ) -> _native.Rows:
        """Starts a new read. With `compact`, it may give dictionaries and 64-bit decimals."""
        scan = self._scan(columns, row_limit(limit))
        scan = scan if filter is None else scan.narrowed(filter)
        read = self._hive.read_compact if compact else self._hive.read
        return read(scan, new_bar(self.progress))

    def batches(self, rows: _native.Rows) -> Iterator[_native.Batch]:
        consumer, bar = rows.new_consumer(), new_bar(self.progress)
        while (batch := rows.next_batch(consumer, bar)) is not None:
            yield batch

    def type_error(self, column: str, *, only_unit_differs: bool) -> Error:
        """The error for a read that gave `column` another type than the engine was promised."""
        if only_unit_differs:
            return ConversionError(
                f"column `{column}` has digits finer than a microsecond, and a lazy scan fixes its "
                "types before it sees a row; connect with timestamp_unit='ns', or with "
                "timestamp_unit='us' and timestamp_truncate=True"
            )
        return SchemaMismatchError(
            f"column `{column}` no longer has the type {self.hive_types[column]}; make the lazy "
            "scan again or, if it reads a view, create the view again"
        )

    def _scan(self, columns: list[str] | None, limit: int | None) -> _native.Scan:
        return self._hive.scan(self.name, columns, None, limit, self._route).at(self._version)
