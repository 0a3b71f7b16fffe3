"""Quotes names and text, for the places where a statement cannot take a parameter."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import exc
from sqlalchemy.sql.compiler import IdentifierPreparer

from .. import _native
from ._keywords import KEYWORDS

_CONTROL = r"\x00-\x1f\x7f-\x9f"
# The last two would begin one of SQLAlchemy's own placeholders.
_SPECIAL = re.compile(rf"""[{_CONTROL}'"\\$;`]|(?<=-)-|(?<=%)\(|(?<=__)\[""")
_PLAIN_NAME = re.compile("[a-z][a-z0-9_]*")
_UNQUOTABLE = re.compile(rf"[{_CONTROL}]|\$\{{")


def string_literal(text: str) -> str:
    """Writes as `\\uXXXX` whatever could end the literal, start a comment or be substituted.

    Hive substitutes `${...}` even inside quotes, and undoes these escapes only afterwards.
    """
    return "'" + _SPECIAL.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "'"


@dataclass(frozen=True)
class Expression:
    """A parameter that the driver has no literal for, already written as SQL."""

    sql: str
    value: Any = None
    """What the SQL stands for, which a write of many rows takes in its place."""


def has_expression(parameters: Any) -> bool:
    values = parameters.values() if isinstance(parameters, Mapping) else parameters
    return any(isinstance(value, Expression) for value in values)


def inline_expressions(statement: str, parameters: Any, paramstyle: str) -> tuple[str, Any]:
    """Puts each `Expression` in place of its mark, and returns the other parameters with that."""
    is_named = isinstance(parameters, Mapping)
    values = iter(parameters)

    def replace(mark: re.Match[str]) -> str:
        if mark[0] == "%%":
            return mark[0]
        value = parameters.get(mark["name"]) if is_named else next(values, None)
        return value.sql if isinstance(value, Expression) else mark[0]

    marks = re.compile(r"\?" if paramstyle == "qmark" else r"%%|%(?:\((?P<name>[^)]+)\))?s")
    segments = _native.sql_segments(statement)
    sql = "".join(marks.sub(replace, text) if kind == "code" else text for kind, text in segments)
    if is_named:
        return sql, {k: v for k, v in parameters.items() if not isinstance(v, Expression)}
    return sql, [value for value in parameters if not isinstance(value, Expression)]


class HivePreparer(IdentifierPreparer):
    def __init__(self, dialect: Any) -> None:
        super().__init__(dialect, initial_quote="`", escape_quote="`")

    def _requires_quotes(self, value: str) -> bool:
        return value in KEYWORDS or not _PLAIN_NAME.fullmatch(value)

    def quote_identifier(self, value: str) -> str:
        if _UNQUOTABLE.search(value):
            raise exc.CompileError(
                f"the name {str(value)!r} holds `${{` or a control character, "
                "which Hive has no way to quote"
            )
        return super().quote_identifier(value)

    def escape_percents(self, sql: str) -> str:
        """Doubles each `%` if the driver is going to read the statement as a format string."""
        return sql.replace("%", "%%") if self._double_percents else sql
