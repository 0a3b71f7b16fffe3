"""Converts a statement's parameters to what the native module binds: `?` marks and typed values."""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from numbers import Integral
from typing import Any
from uuid import UUID

from . import _native
from ._errors import InvalidInputError
from ._extras import require

PARAMSTYLES = ("qmark", "numeric", "named", "format", "pyformat")

# A colon that follows a name belongs to a type or a variable, as in `struct<a:int>`.
_MARK = re.compile(
    r"""(?P<percent>%%)
    | (?P<format>%(?:\((?P<key>[^()]+)\))?(?P<conversion>s|[-+]?\d*(?:\.\d+)?[dif](?!\w)))
    | (?P<qmark>\?)
    | (?<![\w:]):(?:(?P<numeric>\d+)|(?P<named>[^\W\d]\w*))""",
    re.VERBOSE,
)
_BEFORE_LIST = re.compile(r"\bin\s*(?P<parenthesis>\(\s*)?\Z", re.IGNORECASE)
_MAX_SPACE_BEFORE_LIST = 200
_PYFORMAT = "only hive_reader.dbapi fills it, with paramstyle='pyformat'"
_BYTES = (bytes, bytearray, memoryview)
_MAX_DECIMAL_DIGITS = 38
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def prepare(
    sql: str, parameters: Any, paramstyle: str = "qmark", only: str | None = None
) -> tuple[str, object]:
    """Returns SQL whose marks are all `?`, and the values that the native module takes for them.

    Under `qmark` values are typed. Under any other style they are written as PyHive and Impyla
    write them. `only` names the one kind of mark to look for.
    """
    if not isinstance(sql, str):
        raise TypeError(f"a statement must be a str, not {type(sql).__name__}")
    if parameters is None:
        return sql, None
    if is_table(parameters):
        rows = list(table_rows(parameters))
        if len(rows) != 1:
            raise InvalidInputError(f"parameters are one row, not {len(rows)}")
        return sql, rows[0]
    if isinstance(parameters, (str, bytes, AbstractSet)) or not isinstance(parameters, Iterable):
        raise InvalidInputError("parameters come in a list or a tuple, even if there is only one")
    binder = _Binder(parameters, is_typed=paramstyle == "qmark")
    sql = binder.rewrite(sql, only)
    return sql, [_typed(value) for value in binder.values] or None


def marked_values(
    sql: str, parameters: Any, paramstyle: str, only: str | None
) -> tuple[str, list[Any]]:
    """Like `prepare`, but returns the value of each mark as it was given."""
    binder = _Binder(parameters, is_typed=paramstyle == "qmark")
    return binder.rewrite(sql, only), binder.values


def plain(value: Any, *, is_from_pandas: bool = False) -> object:
    """Converts a scalar of NumPy, pandas or pyarrow to Python's, and a missing one to `None`."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic):
        value = _from_numpy(value, numpy)
    elif hasattr(value, "as_py"):
        value = value.as_py()
    # pandas marks a missing number or string with NaN. Any other NaN is a value.
    is_marker = is_from_pandas or (numpy and value is numpy.nan)
    return None if is_marker and isinstance(value, float) and math.isnan(value) else value


def is_table(data: object) -> bool:
    """Whether `data` is Arrow rows. A Series has Arrow's interface too, but is one row's values."""
    kind = type(data)
    is_arrow = hasattr(kind, "__arrow_c_array__") or hasattr(kind, "__arrow_c_stream__")
    is_column = hasattr(kind, "__len__") and not hasattr(kind, "columns")
    return is_arrow and not is_column


def table_rows(data: object) -> Iterator[object]:
    table = require("pyarrow", "a table of parameters").table(data)
    for batch in table.to_batches():
        yield from (batch.slice(row, 1) for row in range(batch.num_rows))


class _Binder:
    """Replaces the marks of one statement, and collects their values in order."""

    def __init__(self, parameters: Any, *, is_typed: bool) -> None:
        self.values: list[object] = []
        self._is_typed = is_typed
        self._is_from_pandas = type(parameters).__module__.split(".")[0] == "pandas"
        self._is_mapping = isinstance(parameters, Mapping)
        # A Series is no Mapping, and can be read both by label and by position.
        self._by_name = parameters if hasattr(parameters, "keys") else {}
        self._by_position = [] if self._is_mapping else list(parameters)
        self._unused = set(range(len(self._by_position)))
        self._next_position = 0

    def rewrite(self, sql: str, only: str | None) -> str:
        if self._is_typed and not only and not self._by_position and not len(self._by_name):
            return sql
        try:
            segments = _native.sql_segments(sql)
        except ValueError as error:
            raise InvalidInputError(str(error)) from None
        code = " ".join(text for kind, text in segments if kind == "code")
        kinds = self._kinds_of_mark(list(_MARK.finditer(code)), only)

        def replace(mark: re.Match[str]) -> str:
            return self._replace(mark) if mark.lastgroup in kinds else mark[0]

        def convert(kind: str, text: str) -> str:
            if kind == "code":
                return _MARK.sub(replace, text)
            for mark in _MARK.finditer(text) if kind == "quoted" and "format" in kinds else ():
                if mark["key"] and mark["key"] in self._by_name:
                    raise InvalidInputError(f"`{mark[0]}` is inside quotes; a parameter needs none")
            return text.replace("%%", "%") if "percent" in kinds else text

        sql = "".join(convert(kind, text) for kind, text in segments)
        if self._unused:
            used = len(self._by_position) - len(self._unused)
            hint = f"; write `?` for `%s`, since {_PYFORMAT}" * (self._is_typed and "%" in code)
            raise InvalidInputError(
                f"the statement has marks for {used} parameters outside quotes, and there are "
                f"{len(self._by_position)}{hint}"
            )
        if self._is_typed and self._is_mapping and not self.values and "%(" in code:
            raise InvalidInputError(f"write `:name` for `%(name)s`, since {_PYFORMAT}")
        return sql

    def _kinds_of_mark(self, marks: list[re.Match[str]], only: str | None) -> set[str]:
        """Chooses the marks to fill. As in Impyla, the statement may use any style."""
        if only:
            return {"format", "percent"} if only.endswith("format") else {only}
        found = {mark.lastgroup for mark in marks}
        kinds = {"qmark", "numeric"}
        if not self._is_typed:
            kinds.add("format")
            if "format" in found or not found & {"qmark", "numeric"}:
                kinds.add("percent")
        if len(self._by_name) and not found & (kinds - {"percent"}):
            kinds.add("named")
        return kinds

    def _replace(self, mark: re.Match[str]) -> str:
        if mark["percent"]:
            return "%"
        if name := mark["key"] or mark["named"]:
            if name not in self._by_name:
                raise InvalidInputError(f"there is no parameter named `{name}`")
            self._unused.clear()
            value = self._by_name[name]
        else:
            value = self._positional(mark)
        if mark["conversion"] not in (None, "s"):
            return self._number(mark["conversion"], self._plain(value))
        if not _is_list(value):
            return self._mark(value)
        start = max(0, mark.start() - _MAX_SPACE_BEFORE_LIST)
        keyword = _BEFORE_LIST.search(mark.string, start, mark.start())
        # Anywhere else, Hive would take a list of one value for that value.
        if self._is_typed and not keyword:
            raise InvalidInputError(
                f"a list can be a parameter only after IN, as in `id IN {mark[0]}`; for an array, "
                "write `array(?, ?)` and give each element"
            )
        items = _joined(
            [
                f"({_joined(map(self._mark, it))})" if _is_list(it) else self._mark(it)
                for it in value
            ]
        )
        return items if self._is_typed and keyword and keyword["parenthesis"] else f"({items})"

    def _positional(self, mark: re.Match[str]) -> object:
        if self._is_mapping:
            raise InvalidInputError(
                f"`{mark[0]}` takes its value from a list; for a dict write `:name`, or `%(name)s` "
                "with paramstyle='pyformat'"
            )
        if mark["numeric"]:
            position = int(mark["numeric"]) - 1
        else:
            position, self._next_position = self._next_position, self._next_position + 1
        if not 0 <= position < len(self._by_position):
            raise InvalidInputError(
                f"a `{mark[0]}` needs parameter {position + 1}, and there are "
                f"{len(self._by_position)}"
            )
        self._unused.discard(position)
        return self._by_position[position]

    def _mark(self, given: object) -> str:
        """Returns the SQL for one value.

        PyHive and Impyla write floats as bare numbers and dates as quoted text. Their styles do the
        same here, because Hive compares typed literals by different rules.
        """
        value = self._plain(given)
        if not self._is_typed:
            if isinstance(value, float) and math.isfinite(value):
                return f" {float.__repr__(value)} "
            if isinstance(value, date) and not getattr(value, "tzinfo", None):
                value = str(value)
        self.values.append(value)
        return "?"

    def _plain(self, value: Any) -> object:
        return plain(value, is_from_pandas=self._is_from_pandas)

    @staticmethod
    def _number(conversion: str, value: object) -> str:
        if value is None:
            return " NULL "
        if not isinstance(value, (int, float, Decimal)) or not math.isfinite(value):
            raise InvalidInputError(f"`%{conversion}` takes a finite number; use `%s`")
        return f" %{conversion} " % value


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, *_BYTES, Mapping))


def _joined(marks: Iterable[str]) -> str:
    if not (text := ", ".join(marks)):
        raise InvalidInputError("a list of values is empty, which SQL cannot say")
    return text


class _Float32(float):
    """A value that is bound as Hive's `float`."""


def _from_numpy(value: Any, numpy: Any) -> object:
    kind = value.dtype.kind
    if kind in "Mm" and numpy.isnat(value):
        return None
    if kind == "f" and value.itemsize <= 4:
        # Its own digits are kept, where `item` would turn 0.1 into 0.10000000149011612.
        return _Float32(str(value))
    item = value.item()
    if kind == "M" and isinstance(item, int):
        return require("pandas", "a datetime64 in nanoseconds").Timestamp(value)
    return value if kind == "m" else item


def _typed(value: Any) -> tuple[str, object]:
    """Returns the name of a value's Hive type, and the value as `parameters.rs` takes it.

    An integer gets the type that its digits would have as a SQL literal, because many of Hive's
    functions accept no wider type.
    """
    if value is None:
        return "null", None
    if isinstance(value, bool):
        return "boolean", value
    if isinstance(value, Integral) and not hasattr(value, "dtype"):
        number = int(value)
        if not -(2**63) <= number < 2**63:
            return _decimal(Decimal(number))
        return "int" if -(2**31) <= number < 2**31 else "bigint", number
    if isinstance(value, float):
        return "float" if isinstance(value, _Float32) else "double", value
    if isinstance(value, Decimal):
        return _decimal(value)
    if isinstance(value, UUID):
        return "string", str(value)
    if isinstance(value, str):
        if re.search("[\ud800-\udfff]", value):
            raise InvalidInputError("a parameter is not valid Unicode")
        return "string", value
    if isinstance(value, _BYTES):
        return "binary", bytes(value)
    if isinstance(value, datetime):
        return _timestamp(value)
    if isinstance(value, date):
        return "date", value.toordinal() - _EPOCH.toordinal()
    raise InvalidInputError(f"a parameter of type {type(value).__name__} has no literal")


def _decimal(value: Decimal) -> tuple[str, object]:
    sign, digits, exponent = value.as_tuple()
    if not isinstance(exponent, int):
        raise InvalidInputError("a Decimal parameter is not finite, which Hive's decimal must be")
    scale, zeros = max(-exponent, 0), max(exponent, 0)
    precision = max(len(digits) + zeros, scale)
    if precision > _MAX_DECIMAL_DIGITS:
        raise InvalidInputError(
            f"a parameter has more than the {_MAX_DECIMAL_DIGITS} digits of Hive's decimal"
        )
    return "decimal", (int(Decimal((sign, digits, zeros))), precision, scale)


def _timestamp(value: datetime) -> tuple[str, object]:
    offset = value.utcoffset()
    wall_time = datetime.combine(value.date(), value.time(), timezone.utc)
    micros = (wall_time - _EPOCH - (offset or timedelta())) // timedelta(microseconds=1)
    nanos = 1000 * micros + getattr(value, "nanosecond", 0)
    return "timestamp", (nanos, None if offset is None else "UTC")
