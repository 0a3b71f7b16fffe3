//! Why a call failed.

use std::fmt;

use hive_model::Redacted;
use hs2_proto::generated::{TStatus, TStatusCode};

use crate::diagnosis::{Cause, Diagnosis};

/// Why a session or an operation failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Connecting, signing in or the connection failed, or a wait was interrupted.
    #[error(transparent)]
    Transport(#[from] hs2_auth::Error),
    /// The server's bytes made no sense or broke a limit.
    #[error(transparent)]
    Protocol(hs2_proto::Error),
    /// The server reported a failure.
    #[error("{0}")]
    Server(Box<ServerError>),
    /// The server's answer is well formed, but not one that can be used.
    #[error("{0}")]
    Unsupported(String),
    /// ZooKeeper could not be read, or lists no server.
    #[error("ZooKeeper discovery failed: {0}")]
    Discovery(String),
    /// Why each of the metastore's endpoints could not be used.
    #[error("no metastore could be used")]
    NoMetastore(Vec<(hs2_auth::Endpoint, Error)>),
    /// A change got no reply, and the catalog could not tell whether it was made.
    #[error("{0}; the change may have been made")]
    OutcomeUnknown(Box<Error>),
    /// An earlier failure or an abandoned fetch took the session's connection.
    #[error("the session has no connection any more")]
    Disconnected,
}

impl From<hs2_proto::Error> for Error {
    fn from(error: hs2_proto::Error) -> Error {
        match error {
            hs2_proto::Error::Io(error) => Error::Transport(error.into()),
            other => Error::Protocol(other),
        }
    }
}

impl Error {
    pub(crate) fn malformed(problem: &'static str) -> Error {
        Error::Protocol(hs2_proto::Error::Malformed(problem))
    }
}

/// A failure that the server reported. Its own message can quote SQL and rows, so `Display` and
/// `Debug` show only what was recognised in it: names, positions and rules.
#[derive(Debug)]
pub struct ServerError {
    diagnosis: Diagnosis,
    sql_state: Option<String>,
    code: Option<i32>,
    message: Redacted,
    pub(crate) query_id: Option<String>,
}

impl ServerError {
    pub(crate) fn new(
        sql_state: Option<String>,
        code: Option<i32>,
        message: String,
    ) -> ServerError {
        let is_state = |text: &String| text.len() == 5 && text.chars().all(char::is_alphanumeric);
        ServerError {
            diagnosis: Diagnosis::of(&message),
            sql_state: sql_state.filter(is_state),
            code: code.filter(|code| *code != 0),
            message: Redacted::new(message),
            query_id: None,
        }
    }

    /// A failure that the client worked out, in the server's terms.
    pub(crate) fn stated(cause: Cause, summary: &str) -> ServerError {
        let diagnosis = Diagnosis { cause, summary: summary.into(), position: None };
        ServerError { diagnosis, ..ServerError::new(None, None, String::new()) }
    }

    pub(crate) fn saying(self, message: String) -> ServerError {
        ServerError { message: Redacted::new(message), ..self }
    }

    /// The kind of mistake.
    pub fn cause(&self) -> Cause {
        self.diagnosis.cause
    }

    /// The five-character SQLSTATE.
    pub fn sql_state(&self) -> Option<&str> {
        self.sql_state.as_deref()
    }

    /// The id under which the server logged the query, once it got far enough to have one.
    pub fn query_id(&self) -> Option<&str> {
        self.query_id.as_deref()
    }

    /// The server's whole message. It is empty when there was none.
    pub fn message(&self) -> &Redacted {
        &self.message
    }

    /// Makes the position refer to a file in which the statement starts at this line and column,
    /// both counted from 1.
    pub fn relocate(&mut self, line: usize, column: usize) {
        if let Some(position) = &mut self.diagnosis.position {
            if position.0 == 1 {
                position.1 += column.saturating_sub(1);
            }
            position.0 += line.saturating_sub(1);
        }
    }
}

impl From<ServerError> for Error {
    fn from(error: ServerError) -> Error {
        Error::Server(Box::new(error))
    }
}

impl fmt::Display for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.diagnosis.position {
            write!(f, "line {line}:{column}: ")?;
        }
        f.write_str(&self.diagnosis.summary)?;
        let details = [
            self.sql_state.as_ref().map(|state| format!("SQLSTATE {state}")),
            self.code.map(|code| format!("error {code}")),
            self.query_id.as_ref().map(|id| format!("query id {id}")),
        ];
        let details: Vec<_> = details.into_iter().flatten().collect();
        if details.is_empty() { Ok(()) } else { write!(f, " ({})", details.join(", ")) }
    }
}

/// Passes a reply's status, or turns it into an error.
pub(crate) fn check(status: &TStatus) -> Result<(), Error> {
    match status.status_code {
        TStatusCode::SUCCESS_STATUS
        | TStatusCode::SUCCESS_WITH_INFO_STATUS
        | TStatusCode::STILL_EXECUTING_STATUS => Ok(()),
        _ => {
            let message = status.error_message.clone().unwrap_or_default();
            Err(ServerError::new(status.sql_state.clone(), status.error_code, message).into())
        }
    }
}
