"""Arrays, maps, structs and unions.

HiveServer2 sends such a value as text that is nearly JSON. One is sent to it as an expression of
the functions `array`, `map` and `named_struct`.
"""

from __future__ import annotations

import datetime
import json
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import column, exc, types
from sqlalchemy.sql import operators
from sqlalchemy.sql.type_api import to_instance

from ._quoting import Expression, string_literal
from ._types import (
    ZONED_NULL,
    Processor,
    double_text,
    fit,
    is_zoned,
    parse_timestamp,
    timestamp_text,
)

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<bare>[^\[\]{},:"]+)')


class Nested:
    """The conversions that all nested types share."""

    hashable = False
    # SQLAlchemy 2.1 warns of an operator that a type does not list.
    if hasattr(operators, "OperatorClass"):
        operator_classes = operators.OperatorClass.ARRAY

    def bind_processor(self, dialect: Any) -> Processor:
        write = self.literal_processor(dialect)

        def process(value: Any) -> Expression:
            try:
                return Expression(write(value), value)
            except (TypeError, ValueError) as reason:
                raise ValueError(f"a nested value {reason}") from None

        return process

    def literal_processor(self, dialect: Any) -> Processor:
        return _writer(self, dialect)

    def result_processor(self, dialect: Any, coltype: object) -> Processor:
        read = _reader(self, dialect)
        return lambda text: None if text is None else read(_parse(text))


class ARRAY(Nested, types.ARRAY):
    """Hive's `array`, whose values are lists. Indexes start at 0, as they do in Hive."""

    def __init__(
        self,
        item_type: Any,
        as_tuple: bool = False,
        dimensions: int | None = None,
        zero_indexes: bool = True,
    ) -> None:
        if isinstance(item_type, types.ARRAY):
            dimensions = (dimensions or 1) + (item_type.dimensions or 1)
            item_type = item_type.item_type
        super().__init__(item_type, as_tuple, dimensions, zero_indexes)


class MAP(Nested, types.Indexable, types.TypeEngine):
    """Hive's `map`, whose values are dicts. `column[key]` selects one entry's value."""

    __visit_name__ = "MAP"
    python_type = dict

    def __init__(self, key_type: Any, value_type: Any) -> None:
        self.key_type, self.value_type = to_instance(key_type), to_instance(value_type)

    class comparator_factory(types.Indexable.Comparator):
        def _setup_getitem(self, index: Any) -> Any:
            return operators.getitem, index, self.type.value_type

    def coerce_compared_value(self, op: Any, value: Any) -> Any:
        return self.key_type if op is operators.getitem else self


class STRUCT(Nested, types.Indexable, types.TypeEngine):
    """Hive's `struct`, whose values are dicts. `column["name"]` selects one field."""

    __visit_name__ = "STRUCT"
    python_type = dict

    def __init__(self, fields: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> None:
        self.fields = tuple((name, to_instance(each)) for name, each in dict(fields).items())

    class comparator_factory(types.Indexable.Comparator):
        def _setup_getitem(self, index: Any) -> Any:
            return operators.getitem, column(index), dict(self.type.fields)[index]


class UNIONTYPE(Nested, types.TypeEngine):
    """Hive's `uniontype`. A value is read as that of the member which is set."""

    __visit_name__ = "UNIONTYPE"

    def __init__(self, member_types: Iterable[Any]) -> None:
        self.member_types = tuple(map(to_instance, member_types))


def _parse(text: str) -> Any:
    """Reads Hive's text with each scalar as a string, since a map's number keys are bare."""

    def quote(token: re.Match[str]) -> str:
        return token[0] if token["bare"] in (None, "null") else f'"{token[0]}"'

    try:
        return json.loads(_TOKEN.sub(quote, text), strict=False)
    except ValueError:
        raise exc.InvalidRequestError(
            "a value is not of the nested type that its column declares, or has a NULL map key"
        ) from None


def item_type(array: Any) -> Any:
    levels = (array.dimensions or 1) - 1
    return ARRAY(array.item_type, array.as_tuple, levels) if levels else array.item_type


def _reader(type_: Any, dialect: Any) -> Processor:
    """Returns the function from what `_parse` gives to a value of a nested type."""
    if isinstance(type_, types.ARRAY):
        item = _member_reader(item_type(type_), dialect)
        return lambda items: (tuple if type_.as_tuple else list)(map(item, items))
    if isinstance(type_, MAP):
        key, value = (_member_reader(each, dialect) for each in (type_.key_type, type_.value_type))
        return lambda entries: {key(k): value(v) for k, v in entries.items()}
    if isinstance(type_, STRUCT):
        fields = [(name, _member_reader(each, dialect)) for name, each in type_.fields]
        return lambda found: {name: read(found[name.lower()]) for name, read in fields}
    members = [_member_reader(each, dialect) for each in type_.member_types]
    return lambda tagged: next(members[int(tag)](value) for tag, value in tagged.items())


def _member_reader(type_: Any, dialect: Any) -> Processor:
    stored = type_._unwrapped_dialect_impl(dialect)
    if isinstance(stored, Nested):
        read, process = _reader(stored, dialect), None
    else:
        read, process = _scalar_reader(stored), type_._cached_result_processor(dialect, None)

    def member(parsed: Any) -> Any:
        value = None if parsed is None else read(parsed)
        return process(value) if process else value

    return member


def _scalar_reader(type_: Any) -> Processor:
    if isinstance(type_, types.LargeBinary):
        raise exc.InvalidRequestError(
            "HiveServer2 loses the bytes of a binary value inside a nested one; "
            "leave the column out, or select hex() of its members"
        )
    if isinstance(type_, types.DateTime):
        return _parse_instant if type_.timezone else parse_timestamp
    readers: list[tuple[Any, Processor]] = [
        (types.Boolean, lambda text: text == "true"),
        (types.Integer, int),
        (types.Float, float),
        (types.Numeric, Decimal),
        (types.Date, datetime.date.fromisoformat),
    ]
    return next((read for kind, read in readers if isinstance(type_, kind)), str)


def _parse_instant(text: str) -> datetime.datetime:
    clock, _, zone = text.rpartition(" ")
    local = parse_timestamp(clock).replace(tzinfo=ZoneInfo("UTC" if zone == "Z" else zone))
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise exc.InvalidRequestError(
            "a timestamp is in the hour that repeats when clocks go back; "
            "set hive.local.time.zone=UTC for the session"
        )
    return local.astimezone(datetime.timezone.utc)


def _writer(type_: Any, dialect: Any) -> Processor:
    """Returns the function from a value of a nested type to its SQL.

    Hive converts no nested value, and cannot cast to a nested type. So each scalar is cast, and a
    NULL or an empty array gets its type from a sample value.
    """
    if isinstance(type_, types.ARRAY):
        item = _member_writer(item_type(type_), dialect)
        return _or_null(lambda items: _array(items, item), _array([None], item))
    if isinstance(type_, MAP):
        key, value = (_member_writer(each, dialect) for each in (type_.key_type, type_.value_type))
        sample = f"map({key(None)}, {value(None)})"
        return _or_null(lambda given: _map(dict(given), key, value), sample)
    if isinstance(type_, STRUCT):
        fields = {name: _member_writer(each, dialect) for name, each in type_.fields}
        return _or_null(lambda given: _struct(given, fields, dialect), _struct({}, fields, dialect))
    raise exc.CompileError("Hive cannot take a union as a parameter; use func.create_union()")


def _or_null(write: Processor, sample: str) -> Processor:
    return lambda value: f"if(false, {sample}, NULL)" if value is None else write(value)


def _array(items: Any, item: Processor) -> str:
    if isinstance(items, (str, bytes, Mapping)):
        raise TypeError(f"is a {type(items).__name__}, where an array takes a list")
    listed = ", ".join(map(item, items))
    return f"array({listed})" if listed else f"array_slice(array({item(None)}), 0, 0)"


def _map(given: dict[Any, Any], key: Processor, value: Processor) -> str:
    if None in given:
        raise ValueError("has None as a map's key")
    if not given and {key(None), value(None)} != {"CAST(NULL AS STRING)"}:
        raise ValueError("is an empty map, which HiveQL can write only for strings; use None")
    return f"map({', '.join(f'{key(k)}, {value(v)}' for k, v in given.items())})"


def _struct(given: Any, writers: dict[str, Processor], dialect: Any) -> str:
    if not isinstance(given, Mapping) or not given.keys() <= writers.keys():
        raise ValueError(f"is not a dict with no keys but {', '.join(writers)}")
    escape = dialect.identifier_preparer.escape_percents
    fields = (
        f"{escape(string_literal(name.lower()))}, {write(given.get(name))}"
        for name, write in writers.items()
    )
    return f"named_struct({', '.join(fields)})"


def _member_writer(type_: Any, dialect: Any) -> Processor:
    if isinstance(type_._unwrapped_dialect_impl(dialect), Nested):
        return type_._cached_literal_processor(dialect)
    process, name = type_._cached_bind_processor(dialect), dialect.type_compiler.process(type_)
    declared = type_.load_dialect_impl(dialect) if hasattr(type_, "load_dialect_impl") else type_

    def member(value: Any) -> str:
        try:
            value = fit(process(value) if process else value, declared)
        except ValueError as reason:
            raise ValueError(f"has a member that {reason}") from None
        if value is None and is_zoned(declared):
            return ZONED_NULL
        return f"CAST({dialect.identifier_preparer.escape_percents(_scalar(value))} AS {name})"

    return member


def _scalar(value: Any) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return f"unhex('{value.hex()}')"
    if isinstance(value, float):
        value = double_text(value)
    return string_literal(
        timestamp_text(value) if isinstance(value, datetime.datetime) else str(value)
    )


class NestedCursor:
    """Hides a struct's type code. Polars takes `STRUCT` for text, and would reject its dicts."""

    def __init__(self, cursor: Any) -> None:
        self._cursor = cursor

    @property
    def description(self) -> list[tuple[Any, ...]] | None:
        columns = self._cursor.description
        if columns is None:
            return None
        return [(name, None if code == "STRUCT" else code, *rest) for name, code, *rest in columns]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cursor, name)
