//! Why a table's files could not be listed or read.

use std::fmt;

use hive_model::{ErrorKind, Redacted};
use hive_planner::{Refusal, masked_path};

/// A failure, and the file or directory that it concerns. `Display` shows no row value, and masks
/// the partition values in the path.
#[derive(Clone, Debug)]
pub struct Error {
    cause: Cause,
    path: Option<Redacted>,
    /// Whether the path is of another file than the one being read, and so must not be replaced.
    keeps_path: bool,
}

#[derive(Clone, Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Refused(String),
    #[error("the storage cannot be used: {0}")]
    Storage(String),
    #[error("a file was changed or deleted after the read was planned")]
    Changed,
    #[error("a file is damaged, or holds what this reader cannot decode: {part}")]
    Undecodable { part: &'static str, detail: Option<Redacted> },
    #[error("column `{column}`: {reason}")]
    Conversion { column: String, reason: String },
    #[error("{0}")]
    NoSnapshot(String),
    #[error("the read was stopped")]
    Stopped,
}

impl Error {
    /// The class of failure. It is [`ErrorKind::Cancelled`] only when the caller asked to stop.
    pub fn kind(&self) -> ErrorKind {
        match self.cause {
            Cause::Refused(_) => ErrorKind::Unsupported,
            Cause::Storage(_) | Cause::Changed | Cause::Undecodable { .. } => ErrorKind::Storage,
            Cause::Conversion { .. } => ErrorKind::Conversion,
            Cause::NoSnapshot(_) => ErrorKind::NotFound,
            Cause::Stopped => ErrorKind::Cancelled,
        }
    }

    /// The message of the library that failed, which may quote row values.
    pub fn detail(&self) -> Option<&Redacted> {
        match &self.cause {
            Cause::Undecodable { detail, .. } => detail.as_ref(),
            _ => None,
        }
    }

    /// The unmasked path of the file or directory.
    pub fn path(&self) -> Option<&Redacted> {
        self.path.as_ref()
    }

    /// Turns a failure during planning into a reason against the direct route. A request to stop and
    /// a missing snapshot stay errors, since no other route would help: write `error.into_refusal()?`.
    pub fn into_refusal(self) -> Result<Refusal, Error> {
        let refusal = Refusal::new(match &self.cause {
            Cause::Stopped | Cause::NoSnapshot(_) => return Err(self),
            Cause::Changed => "a file is missing, or is not as the table's metadata says".into(),
            other => other.to_string(),
        });
        let refusal = self.detail().cloned().into_iter().fold(refusal, Refusal::with_detail);
        Ok(self.path.iter().fold(refusal, |refusal, path| refusal.at(path.reveal())))
    }

    /// Finds this crate's error among the sources of a library's `error`.
    pub fn find_in_sources(error: &(dyn std::error::Error + 'static)) -> Option<Error> {
        let mut causes = std::iter::successors(Some(error), |cause| cause.source());
        causes.find_map(|cause| cause.downcast_ref::<Error>()).cloned()
    }

    /// A failure of a store or of its client. `reason` must hold no credential and no row value.
    pub fn storage(reason: impl Into<String>) -> Error {
        Error::new(Cause::Storage(reason.into()))
    }

    /// The rows cannot be shown to equal Hive's.
    pub(crate) fn refused(reason: impl Into<String>) -> Error {
        Error::new(Cause::Refused(reason.into()))
    }

    pub(crate) fn refused_column(column: &str, reason: impl fmt::Display) -> Error {
        Error::refused(format!("column `{column}`: {reason}"))
    }

    /// A task names something that its snapshot lacks.
    pub(crate) fn damaged_split() -> Error {
        Error::refused("the split is damaged, or is from a later release")
    }

    /// A file is missing, or is not the version that was planned.
    pub(crate) fn changed() -> Error {
        Error::new(Cause::Changed)
    }

    pub(crate) const fn undecodable(part: &'static str) -> Error {
        Error::new(Cause::Undecodable { part, detail: None })
    }

    /// A table format's library failed on `part` of a table. Its message becomes the detail.
    pub(crate) fn from_library(part: &'static str, error: impl fmt::Display) -> Error {
        Error::new(Cause::Undecodable { part, detail: Some(Redacted::new(error.to_string())) })
    }

    /// A value does not fit its type, or it is uncertain what Hive would make of it.
    pub(crate) fn conversion(column: &str, reason: impl fmt::Display) -> Error {
        Error::new(Cause::Conversion { column: column.into(), reason: reason.to_string() })
    }

    pub(crate) fn no_snapshot(reason: impl Into<String>) -> Error {
        Error::new(Cause::NoSnapshot(reason.into()))
    }

    pub(crate) fn stopped() -> Error {
        Error::new(Cause::Stopped)
    }

    /// Adds the source of the credentials to a store's failure, unless the failure names it.
    pub(crate) fn using(mut self, identity: &str) -> Error {
        if let Cause::Storage(reason) = &mut self.cause
            && !reason.contains(identity)
        {
            *reason = format!("{reason}; it was asked with {identity}");
        }
        self
    }

    /// Sets the path, in place of any that the error has unless that is kept.
    pub(crate) fn at(self, path: &str) -> Error {
        if self.keeps_path {
            self
        } else {
            Error { path: Some(Redacted::new(path.into())), ..self }
        }
    }

    /// Keeps the path that the error has, whatever data file it is later reported for.
    pub(crate) fn keeping_path(self) -> Error {
        Error { keeps_path: true, ..self }
    }

    /// Sets the path, unless the error has one.
    pub(crate) fn or_at(self, path: &str) -> Error {
        if self.path.is_some() { self } else { self.at(path) }
    }

    #[cfg(any(feature = "delta", feature = "hudi"))]
    pub(crate) fn is_changed(&self) -> bool {
        matches!(self.cause, Cause::Changed)
    }

    pub(crate) fn is_store_failure(&self) -> bool {
        matches!(self.cause, Cause::Storage(_))
    }

    const fn new(cause: Cause) -> Error {
        Error { cause, path: None, keeps_path: false }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        self.path.iter().try_for_each(|path| write!(f, " (at {})", masked_path(path.reveal())))
    }
}

impl std::error::Error for Error {}

/// Makes a closure for `map_err` that drops a decoder's own message, which can quote values.
pub(crate) fn undecodable<E>(part: &'static str) -> impl Fn(E) -> Error {
    move |_| Error::undecodable(part)
}

pub(crate) fn from_arrow(error: hive_arrow::Error) -> Error {
    Error::conversion(&error.column, error.problem)
}
