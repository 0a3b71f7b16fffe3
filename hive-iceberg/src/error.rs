//! Why a table could not be created, loaded or written.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use hive_client::Cause;
use hive_model::ErrorKind;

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
    /// A name, a definition or the bytes of a hand-off are at fault.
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
    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Error::Metastore(error) => error.kind(),
            Error::Storage(error) => error.kind(),
            Error::Invalid(_) => ErrorKind::InvalidInput,
            Error::Unsupported(_) => ErrorKind::Unsupported,
            Error::Conflict(_) => ErrorKind::Conflict,
            Error::Columns(_) => ErrorKind::SchemaMismatch,
            Error::Value(..) => ErrorKind::Conversion,
        }
    }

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

    /// Converts to the Iceberg crate's error. That crate has other kinds for tables than for
    /// namespaces, so the caller names the kinds for a missing object and for a conflict.
    pub(crate) fn into_standard(
        self,
        missing: iceberg::ErrorKind,
        conflict: iceberg::ErrorKind,
    ) -> iceberg::Error {
        let kind = match self {
            _ if self.is_conflict() => conflict,
            _ if self.cause() == Some(Cause::NotFound) => missing,
            Error::Invalid(_) | Error::Columns(_) | Error::Value(..) => {
                iceberg::ErrorKind::DataInvalid
            }
            Error::Unsupported(_) => iceberg::ErrorKind::FeatureUnsupported,
            _ => iceberg::ErrorKind::Unexpected,
        };
        iceberg::Error::new(kind, self.to_string())
            .with_retryable(kind == iceberg::ErrorKind::CatalogCommitConflicts)
            .with_source(Carried(Mutex::new(Some(self))))
    }

    /// Keeps the Iceberg crate's message, which is about a table's definition and so quotes no row.
    pub(crate) fn of_definition(error: iceberg::Error) -> Error {
        Error::recover(&error).unwrap_or_else(|| Error::Invalid(error.message().into()))
    }

    /// Makes a closure for `map_err` that drops the Iceberg crate's message, which may quote a row.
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
        own.or_else(|| hive_direct::Error::find_in_sources(error).map(Error::Storage))
    }
}

impl From<hive_model::ParseError> for Error {
    fn from(error: hive_model::ParseError) -> Error {
        Error::Invalid(error.to_string())
    }
}

impl fmt::Display for Carried {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("from hive-iceberg")
    }
}

impl std::error::Error for Carried {}
