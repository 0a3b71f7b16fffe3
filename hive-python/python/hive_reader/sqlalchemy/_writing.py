"""Checks the values of an INSERT or UPDATE against the table, before anything is written.

Hive reports no error for a value that its column or its file format cannot hold. It stores NULL,
cuts the value, or splits its row in two. The table is described for this because the program's own
`Table` need not match it, as when pandas appends a frame.
"""

from __future__ import annotations

import re
from typing import Any

from sqlalchemy import exc
from sqlalchemy.engine.default import DefaultExecutionContext

from ._description import Description
from ._nested import ARRAY, MAP, STRUCT, Nested, NestedCursor, item_type
from ._quoting import Expression
from ._type_parser import parse_type
from ._types import ZONED_NULL, fit, is_zoned

_MANY_ROWS = re.compile(r"(?P<head>.* VALUES )(?P<row>\([?, ]+\))(?:, (?P=row))+", re.DOTALL)


class HiveExecutionContext(DefaultExecutionContext):
    needs_writer = False
    """Whether only a staged write can tell if the INSERT's values will come back as they are."""

    def create_default_cursor(self) -> Any:
        return NestedCursor(super().create_default_cursor())

    def pre_exec(self) -> None:
        if self.isinsert or self.isupdate:
            _fit_parameters(self)

    def post_exec(self) -> None:
        # SQLAlchemy 2 would ask for an INSERT's count only after it has closed the cursor.
        if self.isinsert and getattr(self, "_rowcount", None) is None:
            self._rowcount = self.cursor.rowcount


def insert_at_once(cursor: Any, statement: str, sets: Any) -> bool:
    """Writes the rows as `Connection.write` does, or returns `False` if it cannot."""
    from ..dbapi._errors import translated

    if len(sets) == 1 and (many := _MANY_ROWS.fullmatch(statement)):
        statement, width, values = many["head"] + many["row"], many["row"].count("?"), sets[0]
        if "?" in many["head"]:
            return False
        sets = [values[start : start + width] for start in range(0, len(values), width)]

    def plain(value: Any) -> Any:
        return value.value if isinstance(value, Expression) else value

    rows = [
        {key: plain(value) for key, value in each.items()}
        if isinstance(each, dict)
        else [*map(plain, each)]
        for each in sets
    ]
    with translated():
        cursor._begin(statement)
        return bool(cursor._insert_at_once(statement, rows, []))


def _fit_parameters(context: Any) -> None:
    """Gives each value its column's type too, since Hive finds one type for all rows of VALUES."""
    table = context.compiled.dml_compile_state.statement.table
    targets = _target_columns(context, table)
    description = _describe(context, table) if targets else None
    if description is None:
        return
    types = {name: parse_type(type_name, name) for name, type_name, _ in description.columns}
    breaks_file = _text_file_hazards(description)
    is_plain = description.details.get("SerDe Library", "").endswith(".OrcSerde")
    has_times = any(
        name in targets.values() and re.search("date|timestamp", type_name)
        for name, type_name, _ in description.columns
    )
    context.needs_writer = context.isinsert and bool(
        has_times or description.partition_keys or not is_plain
    )
    rows = []
    for number, given in enumerate(context.parameters, 1):
        row: Any = dict(given) if isinstance(given, dict) else list(given)
        for slot, column in targets.items():
            try:
                row[slot] = value = _stored(row[slot], types.get(column), context.dialect)
                is_in_file = isinstance(value, str) and column not in description.partition_keys
                if is_in_file and breaks_file and breaks_file.search(value):
                    raise ValueError(
                        "has a line break, a delimiter or the mark for NULL, "
                        "which this table's text files cannot hold"
                    )
            except (TypeError, ValueError) as reason:
                place = f" in parameter set {number}" if len(context.parameters) > 1 else ""
                problem = f"nothing was written, because the value for `{column}`{place} {reason}"
                raise exc.DataError(None, None, ValueError(problem)) from None
        rows.append(type(given)(row))
    context.parameters = rows


def _stored(value: Any, type_: Any, dialect: Any) -> Any:
    if isinstance(value, Expression):
        return Expression(value.sql, _with_entries(value.value, type_))
    if isinstance(type_, Nested):
        return Expression(type_.literal_processor(dialect)(value), _with_entries(value, type_))
    return Expression(ZONED_NULL) if value is None and is_zoned(type_) else fit(value, type_)


def _with_entries(value: Any, type_: Any) -> Any:
    """Turns each map into a list of entries, since pyarrow takes a dict for a struct."""
    if value is None:
        return None
    if isinstance(type_, MAP):
        return [
            {"key": key, "value": _with_entries(each, type_.value_type)}
            for key, each in dict(value).items()
        ]
    if isinstance(type_, STRUCT):
        given = {name.lower(): each for name, each in value.items()}
        return {name: _with_entries(given.get(name.lower()), each) for name, each in type_.fields}
    if isinstance(type_, ARRAY):
        return [_with_entries(each, item_type(type_)) for each in value]
    return value


def _target_columns(context: Any, table: Any) -> dict[Any, str]:
    """Returns the column that each parameter is stored in, by the parameter's position or name."""
    compiled = context.compiled
    columns = {column.key: column.name.lower() for column in table.columns}
    by_name = {}
    is_many_rows = context.isinsert and compiled.dml_compile_state._has_multi_parameters
    for bind, name in compiled.bind_names.items():
        # SQLAlchemy names the parameters of a many-row VALUES `total_m0`, `total_m1` and so on.
        key = re.sub(r"_m\d+$", "", name) if is_many_rows else name
        if bind._is_crud and key in columns and not _is_converted_in_sql(bind, compiled):
            by_name[name] = columns[key]
    if not compiled.positional:
        escaped = compiled.escaped_bind_names
        return {escaped.get(name, name): column for name, column in by_name.items()}
    names = [
        each
        for name in compiled.positiontup
        if compiled.binds[name] not in compiled.literal_execute_params
        for each in context._expanded_parameters.get(name, [name])
    ]
    return {slot: by_name[name] for slot, name in enumerate(names) if name in by_name}


def _is_converted_in_sql(bind: Any, compiled: Any) -> bool:
    return bool(bind.type.dialect_impl(compiled.dialect)._has_bind_expression)


def _describe(context: Any, table: Any) -> Description | None:
    """Returns `None` for a table that is missing, so that Hive's own error names it."""
    schema = context.execution_options.get("schema_translate_map", {}) or {}
    try:
        return context.dialect.describe(
            context.root_connection, table.name, schema.get(table.schema, table.schema), {}
        )
    except exc.NoSuchTableError:
        return None
    except exc.DBAPIError as error:
        error.add_detail("nothing was written, because the values cannot be checked without this")
        raise


def _text_file_hazards(table: Description) -> re.Pattern[str] | None:
    """Returns a pattern for the text that would not come back whole from the table's files."""
    serde = table.details.get("SerDe Library", "")
    has_lines = table.details.get("InputFormat", "").endswith(".TextInputFormat")
    if not serde.endswith(".LazySimpleSerDe"):
        return re.compile("[\r\n]") if serde.endswith(".OpenCSVSerde") else None
    properties = {**table.serde_properties, **table.properties}
    null = properties.get("serialization.null.format", "\\N")
    hazards = [rf"\A{re.escape(null)}\Z"]
    escapes = "escape.delim" in properties
    if has_lines and not (escapes and properties.get("serialization.escape.crlf") == "true"):
        hazards.append("[\r\n]")
    if not escapes:
        # A delimiter that is a number is the code of a byte.
        text = properties.get("field.delim") or properties.get("serialization.format") or "1"
        hazards.append(re.escape(chr(int(text)) if text.isdecimal() else text[0]))
    return re.compile("|".join(hazards))
