//! Why a table could not be created, loaded or appended to.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use hive_client::Cause;
use iceberg::ErrorKind;

/// A failure. No message holds a row value.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The metastore failed. After [`hive_client::Error::OutcomeUnknown`] no file has been deleted.
    #[error(transparent)]
    Metastore(#[from] hive_client::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    Storage(#[from] hive_direct::Error),
    /// A name, a definition or shipped bytes are at fault.
    #[error("{0}")]
    Invalid(String),
    /// The table is not Iceberg's, or needs a feature that is not written.
    #[error("{0}")]
    Unsupported(String),
    /// The table is no longer as the commit requires. Nothing was committed.
    #[error("{0}")]
    Conflict(String),
    /// The data's columns are not the table's.
    #[error("{0}")]
    Columns(String),
    /// A value does not fit its column.
    #[error("column `{0}`: {1}")]
    Value(String, &'static str),
}

/// Takes an [`Error`] through the Iceberg crate, which gives back only a reference to a source.
#[derive(Debug)]
struct Carried(Mutex<Option<Error>>);

impl Error {
    pub(crate) fn is_conflict(&self) -> bool {
        matches!(self, Error::Conflict(_)) || self.cause() == Some(Cause::Conflict)
    }

    pub(crate) fn cause(&self) -> Option<Cause> {
        if let Error::Metastore(hive_client::Error::Server(error)) = self {
            Some(error.cause())
        } else {
            None
        }
    }

    /// As the Iceberg crate's. The two kinds are for an object that is missing, and for a conflict.
    pub(crate) fn into_standard(self, missing: ErrorKind, conflict: ErrorKind) -> iceberg::Error {
        let kind = match self {
            _ if self.is_conflict() => conflict,
            _ if self.cause() == Some(Cause::NotFound) => missing,
            Error::Invalid(_) | Error::Columns(_) | Error::Value(..) => ErrorKind::DataInvalid,
            Error::Unsupported(_) => ErrorKind::FeatureUnsupported,
            _ => ErrorKind::Unexpected,
        };
        iceberg::Error::new(kind, self.to_string())
            .with_retryable(kind == ErrorKind::CatalogCommitConflicts)
            .with_source(Carried(Mutex::new(Some(self))))
    }

    /// For `map_err`, where the crate's own message cannot quote a row: it is about a definition.
    pub(crate) fn of_definition(error: iceberg::Error) -> Error {
        Error::recover(&error).unwrap_or_else(|| Error::Invalid(error.message().into()))
    }

    /// For `map_err`, where it could.
    pub(crate) fn during(step: &'static str) -> impl Fn(iceberg::Error) -> Error {
        move |error| {
            Error::recover(&error).unwrap_or_else(|| {
                Error::Unsupported(format!("the Iceberg crate could not {step} ({})", error.kind()))
            })
        }
    }

    fn recover(error: &iceberg::Error) -> Option<Error> {
        let carried =
            std::error::Error::source(error).and_then(|source| source.downcast_ref::<Carried>());
        let own =
            carried.and_then(|slot| slot.0.lock().unwrap_or_else(PoisonError::into_inner).take());
        own.or_else(|| hive_direct::Error::within(error).map(Error::Storage))
    }
}

impl From<hive_model::ParseError> for Error {
    fn from(error: hive_model::ParseError) -> Error {
        Error::Invalid(error.to_string())
    }
}

impl From<hive_direct::Problem> for Error {
    fn from(problem: hive_direct::Problem) -> Error {
        Error::Storage(problem.into())
    }
}

impl fmt::Display for Carried {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("from hive-iceberg")
    }
}

impl std::error::Error for Carried {}
