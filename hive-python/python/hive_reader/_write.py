"""Feeds a user's data to the native writer."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import Error, NotFoundError
from ._progress import Bar
from ._tables import slices, tables_of

if TYPE_CHECKING:
    import pyarrow

Mode = Literal["append", "create", "overwrite", "overwrite_partitions"]


def request(
    table: str,
    mode: Mode,
    partition_by: str | Iterable[str] | None = None,
    staging: str | os.PathLike[str] | None = None,
    *,
    allow_empty: bool = False,
    if_exists: str = "fail",
) -> dict[str, Any]:
    """Returns the arguments of a write as the native module takes them."""
    keys = [partition_by] if isinstance(partition_by, str) else [*(partition_by or ())]
    return {
        "table": table,
        "mode": mode,
        "partition_by": keys,
        "staging": None if staging is None else os.path.expanduser(staging),
        "allow_empty": bool(allow_empty),
        "if_exists": if_exists,
    }


def write(
    server: _native.Hive | _native.Session, arguments: dict[str, Any], data: object, bar: Bar | None
) -> int:
    """Writes all of `data`, and removes what was staged however that ends."""

    @cache
    def is_map(name: str) -> bool:
        with suppress(NotFoundError):
            types = {column[0]: column[1] for column in server.describe(arguments["table"])}
            return types.get(name.lower(), "").startswith("map<")
        return False

    try:
        with closing(server.writer(arguments)) as writer:
            tables = _before_publishing(slices(tables_of(data, is_map=is_map)))
            writer.start(next(tables).schema, bar)
            for table in tables:
                writer.write(table, bar)
            return writer.finish(bar)
    finally:
        if bar:
            bar.clear()


def _before_publishing(tables: Iterator[pyarrow.Table]) -> Iterator[pyarrow.Table]:
    """Says on any exception of the data's source that the table is unchanged."""
    try:
        yield from tables
    except GeneratorExit:
        raise
    except BaseException as error:
        note = "the table is unchanged"
        with suppress(AttributeError):
            error.table_state = "unchanged"  # type: ignore[attr-defined]
            if isinstance(error, Error):
                error.args = (f"{error}; {note}",)
            else:
                error.add_note(note)  # type: ignore[attr-defined, unused-ignore]
        raise
