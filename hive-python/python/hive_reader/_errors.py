"""One exception class for each kind of error."""

from __future__ import annotations


class Error(Exception):
    """The base class of this package's errors. Its text holds no password, SQL literal or row
    value.
    """

    server_message: str | None = None
    """The server's full message, which may quote SQL and row values."""
    sql_state: str | None = None
    """The SQLSTATE that the server reported."""
    query_id: str | None = None
    """The id under which the server logged the query."""
    sent: bool = False
    """Whether the statement was sent, and so may have run."""
    table_state: str | None = None
    """After a write, what has become of its table: `"unchanged"`, `"changed"` or `"unknown"`."""
    rows_delivered: int = 0
    """How many rows were delivered before the failure. They are not the whole result."""


class InvalidInputError(Error, ValueError):
    """A URL, option, name, filter or schema is invalid, or a result was read twice."""


class ConnectionError(Error):
    """The server is unreachable or uses a different transport, or the connection broke."""


class AuthenticationError(Error):
    """The credentials are missing or were refused, or the server offers too little protection."""


class ForbiddenError(Error):
    """The user lacks a privilege, or the server's rules forbid the request."""


class NotFoundError(Error):
    """A database, table, column or function does not exist."""


class ConflictError(Error):
    """The object already exists, the database to drop is not empty, or a commit is stale."""


class QueryError(Error):
    """The server rejected the statement, or failed while running it."""


class ConversionError(Error):
    """A value does not fit its Arrow type, or the column that it is written to."""


class SchemaMismatchError(Error):
    """The columns differ from those that were planned or declared, or from the table's."""


class UnsupportedError(Error):
    """The request cannot be answered exactly, or needs a feature that this build lacks."""


class ProtocolError(Error):
    """The server's reply is malformed or exceeds a limit."""


class StorageError(Error):
    """A file cannot be fetched, decoded or written, or has changed since the read was planned."""


class TimeoutError(Error):
    """A deadline passed, in the client or on the server."""


class CancelledError(Error):
    """The result or its connection was closed before the last row."""


class InternalError(Error):
    """This package has a bug, or the operating system refused to start a thread or process."""
