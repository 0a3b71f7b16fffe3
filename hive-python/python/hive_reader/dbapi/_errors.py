"""Converts this package's errors to those of PEP 249."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from adbc_driver_manager import AdbcStatusCode as Status
from adbc_driver_manager.dbapi import (
    DataError,
    Error,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
)

from .. import _errors


class StatementError(OperationalError, ProgrammingError):  # type: ignore[misc, unused-ignore]
    """Hive rejected the statement, or failed while running it.

    PyHive and Impyla raise `OperationalError` for that, and PEP 249 and ADBC `ProgrammingError`, so
    this is both.
    """

    __module__ = "hive_reader.dbapi"


# The statuses are those that the ADBC driver gives, in hive-adbc/src/error.rs.
_CLASSES: dict[type, tuple[Any, Status]] = {
    _errors.InvalidInputError: (ProgrammingError, Status.INVALID_ARGUMENT),
    _errors.AuthenticationError: (ProgrammingError, Status.UNAUTHENTICATED),
    _errors.QueryError: (StatementError, Status.INVALID_ARGUMENT),
    _errors.ForbiddenError: (StatementError, Status.UNAUTHORIZED),
    _errors.NotFoundError: (StatementError, Status.NOT_FOUND),
    _errors.ConflictError: (StatementError, Status.ALREADY_EXISTS),
    _errors.ConnectionError: (OperationalError, Status.IO),
    _errors.ProtocolError: (OperationalError, Status.IO),
    _errors.StorageError: (OperationalError, Status.IO),
    _errors.TimeoutError: (OperationalError, Status.TIMEOUT),
    _errors.CancelledError: (OperationalError, Status.CANCELLED),
    _errors.ConversionError: (DataError, Status.INVALID_DATA),
    _errors.SchemaMismatchError: (DataError, Status.INVALID_DATA),
    _errors.UnsupportedError: (NotSupportedError, Status.NOT_IMPLEMENTED),
}


@contextmanager
def translated() -> Iterator[None]:
    """Raises any error of the native module or of ADBC as a PEP 249 error with `is_disconnect`."""
    try:
        yield
    except _errors.Error as error:
        raise translate(error) from None
    except Error as error:
        vars(error).setdefault("is_disconnect", error.status_code == Status.IO)
        # The driver manager gives a detail's key as bytes, although it documents text.
        state = {os.fsdecode(key): value for key, value in error.details}.get("hive.table_state")
        vars(error).setdefault("table_state", state and state.decode())
        raise


def translate(source: _errors.Error) -> Any:
    kind, status = _CLASSES.get(type(source), (InternalError, Status.INTERNAL))
    message = "the statement was cancelled" if status == Status.CANCELLED else str(source)
    error = kind(message) if kind is NotSupportedError else kind(message, status_code=status)
    details = {
        "hive.server_message": source.server_message,
        "hive.query_id": source.query_id,
        "hive.table_state": source.table_state,
    }
    error.details = [(key, text.encode()) for key, text in details.items() if text]
    error.sqlstate = source.sql_state
    error.server_message = source.server_message
    error.table_state = source.table_state
    error.is_disconnect = status == Status.IO and not isinstance(source, _errors.StorageError)
    return error


def misuse(message: str, *, is_disconnect: bool = False) -> Exception:
    """Returns the error for a call that the cursor or the connection is in no state to take."""
    error: Any = ProgrammingError(message, status_code=Status.INVALID_STATE)
    error.is_disconnect = is_disconnect
    return error  # type: ignore[no-any-return]
