"""From a Ray expression to a filter for Hive that keeps at least the same rows.

The task applies the expression itself afterwards, so a filter may be too wide, and never too
narrow. `None` is the filter that keeps every row.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from ctypes import c_float
from datetime import date, datetime, timezone
from decimal import Decimal
from typing import Optional

import pyarrow
from pyarrow import types
from ray.data.expressions import (
    AliasExpr,
    BinaryExpr,
    ColumnExpr,
    Expr,
    LiteralExpr,
    Operation,
    UDFExpr,
    UnaryExpr,
)

Filter = Optional[tuple[object, ...]]

# Beyond these Hive is slow to compile a statement, or fails to.
_MAX_VALUES = 10_000
_MAX_DEPTH = 32

_SYMBOLS = {
    Operation.EQ: "=",
    Operation.NE: "<>",
    Operation.LT: "<",
    Operation.LE: "<=",
    Operation.GT: ">",
    Operation.GE: ">=",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_NEGATED = {"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def columns_in(expr: Expr) -> set[str] | None:
    """The columns that `expr` reads, or `None` if it has a part that is not known here."""
    names, left = set(), [expr]
    while left:
        part = left.pop()
        if isinstance(part, ColumnExpr):
            names.add(part.name)
        elif isinstance(part, BinaryExpr):
            left += [part.left, part.right]
        elif isinstance(part, UnaryExpr):
            left.append(part.operand)
        elif isinstance(part, AliasExpr):
            left.append(part.expr)
        elif isinstance(part, UDFExpr):
            left += [*part.args, *part.kwargs.values()]
        elif not isinstance(part, LiteralExpr):
            return None
    return names


def widen(expr: Expr, schema: pyarrow.Schema, padded: frozenset[str]) -> Filter:
    """A filter that keeps every row for which `expr` is true. `padded` names the `char` columns."""

    def where(expr: Expr, wanted: bool, depth: int) -> Filter:
        """Keeps the rows for which `expr` is `wanted`. As in SQL, it may be neither, but NULL."""
        if depth > _MAX_DEPTH:
            return None
        if isinstance(expr, ColumnExpr):
            is_flag = types.is_boolean(schema.field(expr.name).type)
            return ("=", expr.name, wanted) if is_flag else None
        if isinstance(expr, UnaryExpr):
            if expr.op == Operation.NOT:
                return where(expr.operand, not wanted, depth + 1)
            tests_null = expr.op in (Operation.IS_NULL, Operation.IS_NOT_NULL)
            if tests_null and isinstance(expr.operand, ColumnExpr):
                wants_null = (expr.op == Operation.IS_NULL) == wanted
                return _null_test(schema.field(expr.operand.name), wants_null)
        if not isinstance(expr, BinaryExpr):
            return None
        if expr.op in (Operation.AND, Operation.OR):
            parts = [where(part, wanted, depth + 1) for part in _chain(expr, expr.op)]
            return _all(parts) if (expr.op == Operation.AND) == wanted else _any(parts)

        column, literal, symbol = expr.left, expr.right, _SYMBOLS.get(expr.op)
        if symbol and isinstance(column, LiteralExpr):
            column, literal, symbol = literal, column, _MIRRORED.get(symbol, symbol)
        if not (isinstance(column, ColumnExpr) and isinstance(literal, LiteralExpr)):
            return None
        field, is_padded = schema.field(column.name), column.name in padded
        if symbol:
            return _compare(field, is_padded, symbol, literal.value, wanted)
        if expr.op in (Operation.IN, Operation.NOT_IN) and isinstance(literal.value, list):
            return _among(field, is_padded, literal.value, (expr.op == Operation.IN) == wanted)
        return None

    return where(expr, True, 0)


def _chain(expr: Expr, operation: Operation) -> Iterator[Expr]:
    left = [expr]
    while left:
        part = left.pop()
        if isinstance(part, BinaryExpr) and part.op == operation:
            left += [part.right, part.left]
        else:
            yield part


def _all(parts: Iterable[Filter]) -> Filter:
    known = [part for part in parts if part is not None]
    return ("and", known) if known else None


def _any(parts: list[Filter]) -> Filter:
    return None if None in parts else ("or", parts)


def _null_test(field: pyarrow.Field, wants_null: bool) -> Filter:
    # In Arrow a union's own value is never NULL.
    if types.is_union(field.type):
        return None
    return ("is_null", field.name) if wants_null else ("not", ("is_null", field.name))


def _compare(
    field: pyarrow.Field, is_padded: bool, symbol: str, literal: object, wanted: bool
) -> Filter:
    value = _constant(field.type, literal)
    symbol = symbol if wanted else _NEGATED[symbol]
    # Arrow sees a char's padding and Hive does not, so only equality carries over.
    if value is None or (is_padded and symbol != "="):
        return None
    # In Arrow NaN fails every order, and so passes the negation. To our filters it is greatest.
    if types.is_floating(field.type) and not wanted and symbol in ("<", "<="):
        return None
    # Arrow widens a float column, and our filters round the constant.
    if types.is_float32(field.type):
        if symbol == "<>":
            return None
        symbol = {"<": "<=", ">": ">="}.get(symbol, symbol)
    return (symbol, field.name, value)


def _among(field: pyarrow.Field, is_padded: bool, literals: list[object], wanted: bool) -> Filter:
    """Arrow's `is_in` is never NULL: a NULL is in the list if the list holds one."""
    given = [each for each in literals if each is not None]
    # Here Arrow narrows the constants to a float column, even to zero or infinity.
    if types.is_float32(field.type):
        given = [c_float(each).value if type(each) is float else each for each in given]
    values = [_constant(field.type, each) for each in given]
    if not 0 < len(values) <= _MAX_VALUES or None in values:
        return None
    # Arrow tells -0.0 from 0.0 here, and a padded text from a bare one.
    if not wanted and (is_padded or types.is_floating(field.type)):
        return None
    test = ("in", field.name, values) if wanted else ("not", ("in", field.name, values))
    has_null = len(values) < len(literals)
    return ("or", [test, ("is_null", field.name)]) if has_null == wanted else test


def _constant(kind: pyarrow.DataType, value: object) -> str | bytes | bool | None:
    """`value` as our filters take it, if Arrow compares it with the column without loss.

    Types are matched exactly, since a subclass may mean more, as `pandas.Timestamp` does.
    """
    if type(value) is bool:
        return value if types.is_boolean(kind) else None
    if type(value) is int:
        if types.is_floating(kind):
            return str(value) if abs(value) <= 2**24 else None
        is_exact = types.is_integer(kind) or types.is_decimal(kind)
        return str(value) if is_exact and abs(value) < 2**63 else None
    if type(value) is float:
        return repr(value) if types.is_floating(kind) and math.isfinite(value) else None
    if type(value) is Decimal:
        return format(value, "f") if types.is_decimal(kind) and value.is_finite() else None
    if type(value) is str:
        is_unicode = value.encode(errors="ignore").decode() == value
        return value if types.is_string(kind) and is_unicode else None
    if type(value) is bytes:
        return value if types.is_binary(kind) else None
    if type(value) is date:
        return value.isoformat() if types.is_date(kind) else None
    if type(value) is datetime and types.is_timestamp(kind):
        if value.tzinfo is None and kind.tz is None:
            return value.isoformat(" ")
        if value.tzinfo is not None and kind.tz is not None and 1 < value.year < 9999:
            return value.astimezone(timezone.utc).isoformat(" ")
    return None
