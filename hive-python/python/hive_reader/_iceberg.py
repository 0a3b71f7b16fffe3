"""Creates Iceberg tables in the metastore, and appends to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._tables import slices, tables_of

if TYPE_CHECKING:
    import pyarrow


@dataclass(frozen=True)
class Appended:
    """The outcome of an append: its snapshot, and how many rows and files it added."""

    snapshot_id: int | None
    """The id of the new snapshot, or `None` if there were no rows to add."""
    rows: int
    files: int


class Iceberg:
    """Writes Iceberg tables using only the metastore and storage, without HiveServer2."""

    def __init__(self, hive: _native.Hive) -> None:
        """Use `Connection.iceberg` to get an instance."""
        self._iceberg = hive.iceberg()

    def create(
        self,
        name: str,
        schema: str | pyarrow.Schema,
        *,
        partition_by: Iterable[str] = (),
        location: str | None = None,
        comment: str | None = None,
        column_comments: Mapping[str, str] | None = None,
        properties: Mapping[str, str] | None = None,
    ) -> None:
        """Creates an empty table. Raises `ConflictError` if the name is taken.

        Args:
            name: `table` or `database.table`.
            schema: The columns, as a `pyarrow.Schema` or as text such as `"id bigint, day date"`.
            partition_by: The partition fields, such as `["region", "day(t)", "bucket(16, id)"]`.
            location: The table's folder. By default it is inside the database's folder.
            comment: The table's comment.
            column_comments: A mapping from column names to comments.
            properties: Iceberg table properties.
        """
        if not isinstance(schema, str) and not hasattr(schema, "__arrow_c_schema__"):
            raise TypeError(
                f"`schema` must be a pyarrow.Schema or text, not {type(schema).__name__}"
            )
        comment_property = {} if comment is None else {"comment": comment}
        self._iceberg.create(
            {
                "name": name,
                "schema": schema,
                "partition_by": [partition_by]
                if isinstance(partition_by, str)
                else [*partition_by],
                "location": location,
                "column_comments": dict(column_comments or {}),
                "properties": {**(properties or {}), **comment_property},
            }
        )

    def append(self, name: str, data: object) -> Appended:
        """Appends all of the rows in one snapshot, or none of them. It needs pyarrow.

        If it raises an error whose `sent` is true, the rows may or may not have been added.

        Args:
            name: `table` or `database.table`.
            data: A `Result`, a pyarrow table, a pandas or Polars frame, or any other Arrow stream.
                Columns are matched by name. A missing optional column is filled with NULL.
        """
        destination = self._iceberg.prepare(name)
        # A table created from a pandas frame's Arrow schema stores an unnamed index in this column.
        wants_index = b"__index_level_0__" in destination
        files = write_files(self._iceberg, destination, tables_of(data, wants_index=wants_index))
        return Appended(*self._iceberg.commit(destination, [files]))


def write_files(
    iceberg: _native.Iceberg, destination: bytes, tables: Iterable[pyarrow.Table]
) -> bytes:
    with closing(iceberg.writer(destination)) as writer:
        for table in slices(tables):
            writer.write(table)
        return writer.finish()
