//! Converts the facade's errors to Python exceptions. Only this file maps error kinds to classes.

use hive_reader::{Error, ErrorKind, Reached, TableState};
use pyo3::prelude::*;

pub(crate) fn exception(py: Python<'_>, error: &Error) -> PyErr {
    let (sent, rows) = match error.reached() {
        Reached::NotSent => (false, 0),
        Reached::MaybeExecuted => (true, 0),
        Reached::Delivered(rows) => (true, rows),
    };
    let exception = of_kind(py, error.kind(), &message(error));
    let value = exception.value(py);
    let described = value
        .setattr("server_message", error.server_message())
        .and_then(|()| value.setattr("sql_state", error.sql_state()))
        .and_then(|()| value.setattr("query_id", error.query_id()))
        .and_then(|()| value.setattr("sent", sent))
        .and_then(|()| value.setattr("table_state", error.table_state().map(TableState::name)))
        .and_then(|()| value.setattr("rows_delivered", rows));
    described.err().unwrap_or(exception)
}

/// Says on an exception that is not ours, such as `KeyboardInterrupt`, what a write has left.
pub(crate) fn with_table_state(py: Python<'_>, error: PyErr, state: TableState) -> PyErr {
    // An exception that takes neither is still the one to raise. Notes came with Python 3.11.
    let _ = error.value(py).setattr("table_state", state.name());
    let _ = error.value(py).call_method1("add_note", (state.to_string(),));
    error
}

pub(crate) fn message(error: &Error) -> String {
    match error.kind() {
        ErrorKind::Cancelled if error.table_state().is_none() => {
            format!("the result or its connection was closed, so it was {error}")
        }
        _ => error.to_string(),
    }
}

pub(crate) fn of_kind(py: Python<'_>, kind: ErrorKind, message: &str) -> PyErr {
    let class = match kind {
        ErrorKind::InvalidInput => "InvalidInputError",
        ErrorKind::Connection => "ConnectionError",
        ErrorKind::Authentication => "AuthenticationError",
        ErrorKind::Forbidden => "ForbiddenError",
        ErrorKind::NotFound => "NotFoundError",
        ErrorKind::Conflict => "ConflictError",
        ErrorKind::Query => "QueryError",
        ErrorKind::Conversion => "ConversionError",
        ErrorKind::SchemaMismatch => "SchemaMismatchError",
        ErrorKind::Unsupported => "UnsupportedError",
        ErrorKind::Protocol => "ProtocolError",
        ErrorKind::Storage => "StorageError",
        ErrorKind::Timeout => "TimeoutError",
        ErrorKind::Cancelled => "CancelledError",
        _ => "InternalError",
    };
    let errors = py.import("hive_reader._errors");
    errors
        .and_then(|errors| errors.call_method1(class, (message,)))
        .map_or_else(|e| e, PyErr::from_value)
}

/// Converts a facade error to a Python exception, so that `?` can propagate it.
pub(crate) trait OrRaise<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T> {
        self.map_err(|error| exception(py, &error))
    }
}
