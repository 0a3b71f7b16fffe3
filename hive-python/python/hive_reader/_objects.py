"""Converts columns of Python objects to Arrow, where pyarrow's own guess could change a value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from typing import Any
from uuid import UUID

import pyarrow

from ._errors import ConversionError


def exact_array(name: str, values: Any, *, is_map: bool, from_pandas: bool) -> pyarrow.Array:
    """Returns the values as an array, or raises an error that names their column.

    A dict is a struct, unless `is_map` is true.
    """

    def convert(values: Any, arrow_type: Any = None) -> pyarrow.Array:
        try:
            return pyarrow.array(values, arrow_type, from_pandas=from_pandas)
        except (pyarrow.ArrowException, OverflowError, TypeError):
            # pyarrow's own message quotes a value.
            problem = "its Python objects have no one Arrow type; convert them to one type first"
            raise ConversionError(f"column `{name}`: {problem}") from None

    if is_map:
        values = [_entries(value) if isinstance(value, Mapping) else value for value in values]
    elif any(isinstance(value, UUID) for value in values):
        values = [str(value) if isinstance(value, UUID) else value for value in values]
    array = convert(values)
    if pyarrow.types.is_timestamp(array.type) and any(map(_has_nanoseconds, values)):
        array = convert(values, pyarrow.timestamp("ns", array.type.tz))
    if _has_times(array.type):
        for row, (given, taken) in enumerate(zip(values, array.to_pylist()), 1):
            if list(_times(given)) != list(_times(taken)):
                raise ConversionError(
                    f"column `{name}`, row {row}: a date or time is not of the same kind as the "
                    "column's first, or has finer digits; convert them to one type first"
                )
    return array


def _entries(mapping: Mapping[Any, Any]) -> list[dict[str, Any]]:
    return [{"key": key, "value": value} for key, value in mapping.items()]


def _has_nanoseconds(value: object) -> bool:
    return isinstance(value, datetime) and getattr(value, "nanosecond", 0) > 0


def _has_times(kind: Any) -> bool:
    members = (kind.field(index).type for index in range(kind.num_fields))
    is_time = pyarrow.types.is_timestamp(kind) or pyarrow.types.is_date(kind)
    return is_time or any(map(_has_times, members))


def _times(value: Any) -> Iterator[object]:
    """Yields each date or time inside a value, in a form that is equal only if nothing was lost."""
    if getattr(getattr(value, "dtype", None), "kind", "") == "M":
        # pyarrow keeps the unit of NumPy's times, so they are taken as it takes them.
        value = pyarrow.array(value.reshape(-1)).to_pylist()
    if isinstance(value, datetime):
        if type(value).__name__ != "NaTType":
            wall_time = datetime.combine(value.date(), value.time())
            offset = value.utcoffset()
            moment = wall_time if offset is None else ("instant", wall_time - datetime.min - offset)
            yield moment, getattr(value, "nanosecond", 0)
    elif isinstance(value, date):
        yield datetime.combine(value, datetime.min.time()), 0
    elif isinstance(value, Mapping):
        for key in sorted(value):
            yield from _times(value[key])
    elif isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        for each in value:
            yield from _times(each)
