"""Turns many sets of a statement's parameters into one table, with a column for each mark."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

import pyarrow

from .._errors import ConversionError, InvalidInputError
from .._objects import exact_array
from .._parameters import marked_values, plain

_PRINTABLE = (str, int, float, Decimal, date)


@dataclass(frozen=True)
class Columns:
    sql: str
    """The statement, with `?` for every mark."""
    table: pyarrow.Table
    untyped: list[int]
    """The columns whose values have no one Arrow type, and are given as text."""


@dataclass(frozen=True)
class _Key:
    """Stands for a parameter while its marks are being found."""

    key: int | str


def columns_of(sql: str, sets: Sequence[Any], paramstyle: str, only: str | None) -> Columns | None:
    """Returns `None` if the sets are not all alike, or a value has no place in Arrow."""
    first = sets[0]
    is_named = isinstance(first, Mapping)
    kinds = Mapping if is_named else (list, tuple)
    if not all(isinstance(each, kinds) and (is_named or len(each) == len(first)) for each in sets):
        return None
    keys = {name: _Key(name) for name in first} if is_named else [*map(_Key, range(len(first)))]
    try:
        sql, marks = marked_values(sql, keys, paramstyle, only)
        # pandas marks a missing value with NaN, also in the tuples that it makes of a frame's rows.
        rows = [(each, type(each).__module__.partition(".")[0] == "pandas") for each in sets]
        values = [
            [plain(each[mark.key], is_from_pandas=is_from_pandas) for each, is_from_pandas in rows]
            for mark in marks
        ]
        typed = [_typed(column) for column in values]
        arrays = [_printed(column) if it is None else it for it, column in zip(typed, values)]
    except (InvalidInputError, KeyError, TypeError, UnicodeError):
        return None
    table = pyarrow.table(arrays, names=[str(index) for index in range(len(arrays))])
    return Columns(sql, table, [index for index, array in enumerate(typed) if array is None])


def _typed(values: list[Any]) -> pyarrow.Array | None:
    """pyarrow would cut a datetime that follows a date, so only like values are left to it."""
    present = [value for value in values if value is not None]
    kinds = {_kind(value) for value in present}
    if len(kinds) > 1:
        return None
    try:
        array = exact_array("", values, is_map=False, from_pandas=False)
    except ConversionError:
        return None
    # Many of Hive's functions take no integer wider than an `int`.
    is_narrow = kinds == {int} and -(2**31) <= min(present) and max(present) < 2**31
    return array.cast(pyarrow.int32()) if is_narrow else array


def _kind(value: object) -> object:
    if isinstance(value, datetime):
        return datetime if value.utcoffset() is None else "instant"
    known = (bool, int, float, str, bytes, Decimal, date, UUID)
    return next((kind for kind in known if isinstance(value, kind)), type(value))


def _printed(values: list[Any]) -> pyarrow.Array:
    """Text holds every value exactly, and the writer parses it by its column's type."""

    def text(value: Any) -> str | None:
        if isinstance(value, float):
            return float.__repr__(value).replace("inf", "Infinity").replace("nan", "NaN")
        if value is None or isinstance(value, str):
            return value
        if not isinstance(value, (*_PRINTABLE, UUID)):
            raise TypeError
        return str(value)

    return pyarrow.array(map(text, values), pyarrow.string())
