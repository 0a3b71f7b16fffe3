"""What the catalog answers with. No `repr` shows a property, which may be a password."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple


class Column(NamedTuple):
    """A column of a table or view. `type` is as Hive prints it."""

    name: str
    type: str
    comment: str | None
    is_partition_key: bool


@dataclass(frozen=True)
class DatabaseRecord:
    """A database, as the metastore holds it."""

    name: str
    comment: str | None
    location: str | None
    owner: str | None
    properties: dict[str, str] = field(repr=False)


@dataclass(frozen=True)
class Storage:
    """Where files are, and the Java classes with which Hive reads them."""

    columns: list[Column]
    location: str | None = field(repr=False)
    input_format: str | None
    output_format: str | None
    serde: str | None
    serde_properties: dict[str, str] = field(repr=False)


@dataclass(frozen=True)
class TableRecord:
    """A table or view, as the metastore holds it.

    For a Spark datasource table, `provider` and `location` are Spark's, whatever `storage` says.
    """

    name: str
    table_type: str
    owner: str | None
    provider: str | None
    location: str | None
    storage: Storage
    properties: dict[str, str] = field(repr=False)
    view_sql: str | None = field(repr=False)


@dataclass(frozen=True)
class PartitionRecord:
    """One partition. Its format and columns may differ from its table's."""

    values: dict[str, str] = field(repr=False)
    storage: Storage
    properties: dict[str, str] = field(repr=False)
