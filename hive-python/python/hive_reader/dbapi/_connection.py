"""`connect`, and the connection that it returns."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Literal, NoReturn
from weakref import WeakSet

import adbc_driver_manager as manager
import pyarrow
from adbc_driver_manager import dbapi as adbc

from .. import _errors, _native
from .._config import Config, Option, setting_text
from .._parameters import PARAMSTYLES
from ._cursor import Cursor
from ._errors import misuse, translate, translated

Paramstyle = Literal["qmark", "numeric", "named", "format", "pyformat"]
# A name, or an address of either IP version. It has nothing that means more in a URL.
_HOST = re.compile(r"[\w.-]+|\[?(?:[0-9a-f]*:){2,7}[0-9a-f.]*\]?", re.IGNORECASE)


def driver_path() -> str:
    """Returns the path of the ADBC driver, for a driver manager in this Python process."""
    return _native.__file__


def connect(
    url: str | None = None,
    port: int | str | None = None,
    *others: NoReturn,
    host: str | None = None,
    paramstyle: Paramstyle = "qmark",
    **options: Option,
) -> Connection:
    """Connects and opens a session, which lasts until the connection is closed.

    Args:
        url: The server's URL, as for `hive_reader.connect`. As in PyHive and Impyla, it may
            instead be the name of a host.
        port: That host's port. The default is 10000.
        *others: Refused, because PyHive and Impyla give different meanings to a third position.
        host: The name of a host, in place of `url`.
        paramstyle: `"qmark"` fills `?`, `:1` and `:name` with typed literals. Any other style also
            fills `%s` and `%(name)s`, and writes values as PyHive and Impyla do.
        **options: Connection options, as for `hive_reader.connect`.
    """
    try:
        if paramstyle not in PARAMSTYLES:
            raise _errors.InvalidInputError(f"paramstyle must be one of {', '.join(PARAMSTYLES)}")
        if others:
            raise _errors.InvalidInputError(
                "only the host and the port go by position; name the rest, as in database='sales'"
            )
        config = Config.of(_server_url(url, host, port), options)
        config.open()
        defaults, chosen = config.resolve()
    except _errors.Error as error:
        raise translate(_errors.InvalidInputError(str(error))) from None
    pairs = [*defaults, *([("uri", config.url)] if config.url else []), *chosen]
    database = manager.AdbcDatabase(driver=driver_path(), entrypoint="AdbcDriverHiveInit")
    try:
        with translated():
            for key, value in pairs:
                database.set_options(**{key: value})
            return Connection(database, manager.AdbcConnection(database), paramstyle)
    except BaseException:
        database.close()
        raise


def _server_url(url: str | None, host: str | None, port: int | str | None) -> str | None:
    if url is not None and host is not None:
        raise _errors.InvalidInputError("give a URL or `host`, and not both")
    if host is None and isinstance(url, str) and _HOST.fullmatch(url):
        host = url
    if host is None:
        if port is not None:
            raise _errors.InvalidInputError(
                "`port` goes with the name of a host; a URL has its own"
            )
        return url
    if not (isinstance(host, str) and _HOST.fullmatch(host)):
        raise _errors.InvalidInputError(
            "`host` must be a name or an address, with no port or scheme"
        )
    if port is not None and not re.fullmatch(r"[0-9]{1,5}", str(port)):
        raise _errors.InvalidInputError("`port` must be a whole number")
    address = f"[{host}]" if ":" in host and not host.startswith("[") else host
    return f"hive://{address}" if port is None else f"hive://{address}:{port}"


class Connection(adbc.Connection):  # type: ignore[misc, unused-ignore]
    """A HiveServer2 session. Hive commits each statement by itself, so `commit` does nothing."""

    # Polars fetches rows as Arrow only if the connection's class claims to be from an ADBC module.
    __module__ = adbc.__name__

    def __init__(self, database: Any, connection: Any, paramstyle: Paramstyle) -> None:
        """Use `connect` to get a connection."""
        self._paramstyle = paramstyle
        self._own_cursors: WeakSet[Cursor] = WeakSet()
        self._open_statements: set[manager.AdbcStatement] = set()
        self._was_close_called = False
        # Cursors run their statements in the driver's own session, so ADBC's calls see their state.
        self._session = _native.Session(int(connection.get_option("adbc.hive.connection_id")))
        super().__init__(database, connection, autocommit=True)

    def cursor(
        self,
        *,
        user: str | None = None,
        configuration: Mapping[str, object] | None = None,
        arraysize: int = 1,
        dictify: bool = False,
        convert_types: bool = True,
        convert_strings_to_unicode: bool = True,
        fetch_error: bool = True,
        close_finished_queries: bool = True,
        adbc_stmt_kwargs: Mapping[str, Any] | None = None,
    ) -> Cursor:
        """Returns a new cursor.

        Args:
            user: Under `NOSASL`, gives the cursor a session of its own as this user. With any other
                way of signing in, Hive runs every cursor as the user who signed in.
            configuration: Hive settings for the session, which all cursors share.
            arraysize: How many rows `fetchmany` returns by default.
            dictify: Whether rows are dicts instead of tuples.
            convert_types: Must be true.
            convert_strings_to_unicode: Whether text is `str` instead of `bytes`.
            fetch_error: Has no effect, since an error always comes with its message.
            close_finished_queries: Has no effect, since a closed query's log is kept.
            adbc_stmt_kwargs: Options of the ADBC statement, such as `adbc.hive.schema`.
        """
        self._check_open()
        with translated():
            if not convert_types:
                raise _errors.UnsupportedError(
                    "convert_types=False is not supported; cast the columns to string in the query"
                )
            owner = self
            if user is not None and self._session.is_nosasl():
                opened = manager.AdbcConnection(self.adbc_database, username=user)
                owner = Connection(self._db, opened, self._paramstyle)
            for key, value in (configuration or {}).items():
                owner._session.set(key, setting_text(key, value))
            cursor = Cursor(
                owner,
                adbc_stmt_kwargs,
                dictify=dictify,
                convert_strings_to_unicode=convert_strings_to_unicode,
            )
        cursor.arraysize, cursor._owns_connection = arraysize, owner is not self
        self._own_cursors.add(cursor)
        owner._open_statements.add(cursor.adbc_statement)
        return cursor

    def ping(self) -> bool:
        """Returns true if the server answers and still has the session, and otherwise raises."""
        self._check_open()
        with translated():
            self._session.ping()
        return True

    def commit(self) -> None:
        """Does nothing, because Hive has committed each statement."""
        self._check_open()

    def rollback(self) -> None:
        """Raises `NotSupportedError`, because Hive cannot undo a statement."""
        problem = "Hive commits each statement by itself, and cannot roll one back"
        raise translate(_errors.UnsupportedError(problem))

    def close(self) -> None:
        """Closes each cursor, and then the session. As in PyHive, a second call is an error."""
        if self._was_close_called:
            self._check_open()
        self._was_close_called = True
        self._close()

    def adbc_get_objects(self, **filters: Any) -> pyarrow.RecordBatchReader:
        """Lists catalog objects. Refuses a filter that an old driver manager would ignore."""
        release = tuple(map(int, manager.__version__.split(".")[:2]))
        with translated():
            if filters.get("table_types_filter") and release < (1, 13):
                raise _errors.UnsupportedError(
                    "table_types_filter needs adbc-driver-manager 1.13 or later"
                )
            return super().adbc_get_objects(**filters)

    def adbc_cancel(self) -> None:
        """Cancels every cursor's statement. Any thread may call it."""
        for cursor in list(self._own_cursors):
            cursor.cancel()
        super().adbc_cancel()

    def __exit__(self, *exception: object) -> None:
        self._close()

    def __del__(self) -> None:
        # At exit the modules that closing needs may be gone, and there is nobody left to tell.
        try:
            self._close()
        except BaseException:  # noqa: BLE001, S110
            pass

    def _check_open(self) -> None:
        if self._closed:
            raise misuse("the connection is closed", is_disconnect=True)

    def _close(self) -> None:
        for cursor in list(self._own_cursors):
            cursor.close()
        # The garbage collector clears weak references before it runs any finaliser, so it can hide
        # cursors that are still open.
        for statement in list(self._open_statements):
            self._close_statement(statement)
        self._session.release()
        super().close()

    def _close_statement(self, statement: manager.AdbcStatement) -> None:
        """Closes a cursor's statement once, whether the cursor or the connection comes first."""
        try:
            self._open_statements.remove(statement)
        except KeyError:
            return
        statement.close()
