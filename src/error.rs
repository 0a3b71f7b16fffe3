//! The one error type, into which every layer's errors convert.

use std::fmt;

use arrow_schema::ArrowError;
use hive_client::stream::Reached;
use hive_model::{ErrorKind, Redacted, TableState};

/// Why something failed, and how far it got.
///
/// `Display` and `Debug` hold no password, SQL literal or row value. The server's own message can,
/// so the whole of it is shown only under the `show_server_message` option.
#[derive(Debug)]
pub struct Error(Box<Inner>);

#[derive(Debug)]
struct Inner {
    kind: ErrorKind,
    reached: Reached,
    message: String,
    sql_state: Option<String>,
    query_id: Option<String>,
    server_message: Option<Redacted>,
    show_server_message: bool,
    /// Unlike a statement, a change to the metastore is sent again, and its message says so itself.
    is_metastore_change: bool,
    table_state: Option<TableState>,
}

impl Error {
    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// How far the read got.
    pub fn reached(&self) -> Reached {
        self.0.reached
    }

    /// What a write that failed has done to its table. It is `None` for any other failure.
    pub fn table_state(&self) -> Option<TableState> {
        self.0.table_state
    }

    /// The server's whole message, that of a table format's library, or a partition's path that the
    /// error masks. It may quote SQL and rows.
    pub fn server_message(&self) -> Option<&str> {
        self.0.server_message.as_ref().map(|message| message.reveal().as_str())
    }

    /// The SQLSTATE that the server gave.
    pub fn sql_state(&self) -> Option<&str> {
        self.0.sql_state.as_deref()
    }

    /// The id under which the server logged the query.
    pub fn query_id(&self) -> Option<&str> {
        self.0.query_id.as_deref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Error {
        Error(Box::new(Inner {
            kind,
            reached: Reached::NotSent,
            message: message.to_string(),
            sql_state: None,
            query_id: None,
            server_message: None,
            show_server_message: false,
            is_metastore_change: false,
            table_state: None,
        }))
    }

    pub(crate) fn invalid(message: impl ToString) -> Error {
        Error::new(ErrorKind::InvalidInput, message)
    }

    /// Keeps the message of a table format's library, which may quote rows, as it would a server's.
    pub(crate) fn with_detail(mut self, message: Option<&Redacted>) -> Error {
        self.0.server_message = message.cloned();
        self
    }

    pub(crate) fn with_reached(mut self, reached: Reached) -> Error {
        self.0.reached = reached;
        self
    }

    pub(crate) fn showing_server_message(mut self, is_shown: bool) -> Error {
        self.0.show_server_message = is_shown;
        self
    }

    /// Names the session's server, if the fault may be that server's.
    pub(crate) fn in_session(self, session: &hive_client::Session) -> Error {
        if self.kind().depends_on_server() { self.within(session.endpoint()) } else { self }
    }

    pub(crate) fn within(mut self, place: impl fmt::Display) -> Error {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }
}

#[cfg(feature = "write")]
impl Error {
    pub(crate) fn leaving(mut self, state: TableState) -> Error {
        self.0.table_state = Some(state);
        let is_unchanged = state == TableState::Unchanged;
        self.with_reached(if is_unchanged { Reached::NotSent } else { Reached::MaybeExecuted })
    }

    /// Marks an error of a step that does not touch the table.
    pub(crate) fn or_unchanged(self) -> Error {
        let state = self.0.table_state.unwrap_or(TableState::Unchanged);
        self.leaving(state)
    }

    pub(crate) fn noting(mut self, note: impl fmt::Display) -> Error {
        self.0.message = format!("{}; {note}", self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)?;
        if let Some(state) = self.0.table_state {
            write!(f, "; {state}")?;
        } else if !self.0.is_metastore_change {
            f.write_str(&self.0.reached.consequence(self.0.kind))?;
        }
        match self.server_message() {
            Some(message) if self.0.show_server_message => {
                write!(f, "\nthe server said: {message}")
            }
            Some(_) => f.write_str("; show_server_message=true shows more"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl From<Error> for ArrowError {
    fn from(error: Error) -> ArrowError {
        ArrowError::ExternalError(Box::new(error))
    }
}

/// Recovers the error that a [`Reader`](crate::Reader) had to wrap. Any other is a conversion.
impl From<ArrowError> for Error {
    fn from(error: ArrowError) -> Error {
        match error {
            ArrowError::ExternalError(inner) => match inner.downcast() {
                Ok(error) => *error,
                Err(other) => Error::new(ErrorKind::Conversion, other),
            },
            other => Error::new(ErrorKind::Conversion, other),
        }
    }
}

impl From<hive_client::Error> for Error {
    fn from(source: hive_client::Error) -> Error {
        let mut error = Error::new(source.kind(), &source);
        if let Some(server) = source.server_error() {
            error.0.sql_state = server.sql_state().map(String::from);
            error.0.query_id = server.query_id().map(String::from);
            error =
                error.with_detail(Some(server.message()).filter(|text| !text.reveal().is_empty()));
        }
        if let hive_client::Error::OutcomeUnknown(_) = source {
            (error.0.reached, error.0.is_metastore_change) = (Reached::MaybeExecuted, true);
        }
        error
    }
}

impl From<hive_planner::Error> for Error {
    fn from(error: hive_planner::Error) -> Error {
        Error::new(error.kind(), &error).with_detail(error.detail())
    }
}

impl From<hive_arrow::Error> for Error {
    fn from(error: hive_arrow::Error) -> Error {
        Error::new(error.kind(), error)
    }
}
