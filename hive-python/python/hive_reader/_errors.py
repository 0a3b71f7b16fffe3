"""One exception class for each kind of error."""

from __future__ import annotations


class Error(Exception):
    """Any failure of this package. Its text holds no password, SQL literal or row value."""

    server_message: str | None = None
    """The server's whole message, which may quote SQL and rows."""
    sql_state: str | None = None
    """The SQLSTATE that the server gave."""
    query_id: str | None = None
    """The id under which the server logged the query."""
    sent: bool = False
    """Whether the statement was sent, and so may have run."""
    rows_delivered: int = 0
    """How many rows came before the failure. They are not the whole result."""


class InvalidInputError(Error, ValueError):
    """A URL, option, name, filter or schema is at fault, or a result was read twice."""


class ConnectionError(Error):
    """The server cannot be reached, uses another transport, or the connection broke."""


class AuthenticationError(Error):
    """The server refused the credentials or offers too little protection, or there are none."""


class ForbiddenError(Error):
    """The user lacks a privilege, or the server's rules forbid the request."""


class NotFoundError(Error):
    """A database, table, column or function does not exist."""


class ConflictError(Error):
    """What was to be created exists, what was to be dropped is not empty, or a commit is stale."""


class QueryError(Error):
    """The server rejected the statement, or failed while running it."""


class ConversionError(Error):
    """A value does not fit its Arrow type."""


class SchemaMismatchError(Error):
    """The result's columns are not those that were planned or declared."""


class UnsupportedError(Error):
    """The request cannot be answered exactly, or needs something that this build lacks."""


class ProtocolError(Error):
    """The server's reply is malformed or over a limit."""


class StorageError(Error):
    """A file cannot be fetched, decoded or written, or has changed since the read was planned."""


class TimeoutError(Error):
    """A deadline passed, here or on the server."""


class CancelledError(Error):
    """The result or its connection was closed before the last row."""


class InternalError(Error):
    """A defect in this package, or the system refused it a thread or a process."""
