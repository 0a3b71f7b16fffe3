"""The dialect's capabilities, and its use of a DB-API connection."""

from __future__ import annotations

import re
from typing import Any, ClassVar

from sqlalchemy import exc, schema, types

from . import _url
from ._compiler import HiveCompiler
from ._ddl import NO_INDEXES, TABLE_OPTIONS, HiveDDLCompiler
from ._nested import ARRAY
from ._quoting import HivePreparer, has_expression, inline_expressions
from ._reflection import Reflection
from ._types import COLSPECS, HiveTypeCompiler
from ._writing import HiveExecutionContext, insert_at_once

_AUTOCOMMIT = "AUTOCOMMIT"


class HiveDialect(Reflection):
    """Apache Hive, through `hive_reader.dbapi`."""

    name = "hive"
    driver = "reader"
    default_paramstyle = "qmark"

    statement_compiler = HiveCompiler
    ddl_compiler = HiveDDLCompiler
    type_compiler: Any = HiveTypeCompiler
    preparer = HivePreparer
    execution_ctx_cls = HiveExecutionContext
    colspecs: ClassVar = {**COLSPECS, types.ARRAY: ARRAY}
    construct_arguments = ((schema.Table, TABLE_OPTIONS),)

    supports_statement_cache = True
    supports_native_boolean = True
    supports_native_decimal = True
    supports_comments = True
    inline_comments = True
    supports_empty_insert = False
    supports_multivalues_insert = True
    supports_sane_rowcount = False
    supports_sane_multi_rowcount = False
    postfetch_lastrowid = False
    div_is_floordiv = False
    max_identifier_length = 128

    def __init__(self, isolation_level: str | None = None, **keywords: Any) -> None:
        """Takes `isolation_level` itself, as SQLAlchemy 1.4 leaves that to each dialect."""
        super().__init__(**keywords)
        if isolation_level is not None:
            self.set_isolation_level(None, isolation_level)

    @classmethod
    def import_dbapi(cls) -> Any:
        from .. import dbapi

        return dbapi

    # This is SQLAlchemy 1.4's name for it.
    dbapi: Any = import_dbapi

    @classmethod
    def engine_created(cls, engine: Any) -> None:
        engine.url = _url.masked(engine.url)

    def create_connect_args(self, url: Any) -> tuple[list[Any], dict[str, Any]]:
        return [], _url.connect_arguments(url)

    def connect(self, *arguments: Any, **options: Any) -> Any:
        if "paramstyle" in options:
            raise exc.ArgumentError("give paramstyle to create_engine, which writes the statements")
        url = options.pop("url", None)
        return self.dbapi.connect(*arguments or [url], paramstyle=self.paramstyle, **options)

    def initialize(self, connection: Any) -> None:
        super().initialize(connection)
        # Earlier releases do not say how many rows a statement changed.
        self.supports_sane_rowcount = self.supports_sane_multi_rowcount = self._is_since(4)

    def _get_server_version_info(self, connection: Any) -> tuple[int, ...]:
        version = connection.exec_driver_sql("SELECT version()").scalar()
        return tuple(map(int, re.findall(r"\d+", version.partition(" ")[0])))

    def _get_default_schema_name(self, connection: Any) -> str:
        return str(connection.exec_driver_sql("SELECT current_database()").scalar())

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        needs_writer = getattr(context, "needs_writer", False) and not context.executemany
        if needs_writer and insert_at_once(cursor, statement, [parameters]):
            return
        if has_expression(parameters):
            statement, parameters = inline_expressions(statement, parameters, self.paramstyle)
        if statement != NO_INDEXES:
            cursor.execute(statement, parameters)

    def do_executemany(
        self, cursor: Any, statement: str, parameters: Any, context: Any = None
    ) -> None:
        if not any(map(has_expression, parameters)):
            cursor.executemany(statement, parameters)
            return
        if (
            context is not None
            and context.isinsert
            and insert_at_once(cursor, statement, parameters)
        ):
            return
        counts = []
        for each in parameters:
            self.do_execute(cursor, statement, each, context)
            counts.append(cursor.rowcount)
        context._rowcount = -1 if -1 in counts else sum(counts)

    def do_ping(self, dbapi_connection: Any) -> bool:
        try:
            dbapi_connection.ping()
        except self.dbapi.Error as error:
            if self.is_disconnect(error, dbapi_connection, None):
                return False
            raise
        return True

    def is_disconnect(self, e: Any, connection: Any, cursor: Any) -> bool:
        return bool(getattr(e, "is_disconnect", False))

    def do_rollback(self, dbapi_connection: Any) -> None:
        """Does nothing. SQLAlchemy rolls back after every use, and Hive has nothing uncommitted."""

    def get_isolation_level_values(self, dbapi_conn: Any) -> Any:
        return [_AUTOCOMMIT]

    def get_isolation_level(self, dbapi_connection: Any) -> Any:
        return _AUTOCOMMIT

    def detect_autocommit_setting(self, dbapi_conn: Any) -> bool:
        return True

    def set_isolation_level(self, dbapi_connection: Any, level: str) -> None:
        if level.upper() != _AUTOCOMMIT:
            raise exc.ArgumentError("Hive commits each statement; its only level is AUTOCOMMIT")
