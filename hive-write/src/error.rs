//! Why a write failed, and what it has done to its table.

use std::fmt;

use hive_model::{ErrorKind, TableState};

/// A failed write. Its text holds no row value.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// What failed.
    pub cause: Box<Cause>,
    /// What the write was doing, or what the user must know beyond the cause.
    pub notes: Vec<String>,
    /// What has become of the table.
    pub state: TableState,
}

/// The layer in which a write failed.
#[derive(Debug)]
pub enum Cause {
    /// This crate refused the request or a value.
    Refused(ErrorKind, String),
    /// HiveServer2, or the connection to it.
    Server(hive_client::Error),
    /// The store that holds the staged files.
    #[cfg(feature = "staging")]
    Storage(hive_direct::Error),
}

impl Error {
    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        match &*self.cause {
            Cause::Refused(kind, _) => *kind,
            Cause::Server(error) => error.kind(),
            #[cfg(feature = "staging")]
            Cause::Storage(error) => error.kind(),
        }
    }

    pub(crate) fn new(kind: ErrorKind, message: impl ToString) -> Error {
        Cause::Refused(kind, message.to_string()).into()
    }

    pub(crate) fn invalid(message: impl ToString) -> Error {
        Error::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn unsupported(message: impl ToString) -> Error {
        Error::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn mismatch(message: impl ToString) -> Error {
        Error::new(ErrorKind::SchemaMismatch, message)
    }

    pub(crate) fn internal(message: impl ToString) -> Error {
        Error::new(ErrorKind::Internal, message)
    }

    /// `row` counts from 0, and the message from 1.
    pub(crate) fn value(column: &str, row: u64, problem: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Conversion, format!("column `{column}`, row {}: {problem}", row + 1))
    }

    pub(crate) fn noting(mut self, note: impl ToString) -> Error {
        self.notes.push(note.to_string());
        self
    }

    pub(crate) fn leaving(self, state: TableState) -> Error {
        Error { state, ..self }
    }
}

/// Finds the first of `rows` rows for which a check fails, given that it fails for them together.
/// `fails` takes an offset and a length, and sees about twice as many rows as there are.
pub fn first_failing_row(rows: usize, fails: impl Fn(usize, usize) -> bool) -> usize {
    let (mut offset, mut length) = (0, rows);
    while length > 1 {
        let half = length / 2;
        (offset, length) =
            if fails(offset, half) { (offset, half) } else { (offset + half, length - half) };
    }
    offset
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.cause {
            Cause::Refused(_, message) => f.write_str(message),
            Cause::Server(error) => error.fmt(f),
            #[cfg(feature = "staging")]
            Cause::Storage(error) => error.fmt(f),
        }?;
        self.notes.iter().try_for_each(|note| write!(f, "; {note}"))?;
        write!(f, "; {}", self.state)
    }
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error { cause: cause.into(), notes: Vec::new(), state: TableState::Unchanged }
    }
}

impl From<hive_client::Error> for Error {
    fn from(error: hive_client::Error) -> Error {
        Cause::Server(error).into()
    }
}

#[cfg(feature = "staging")]
impl From<hive_direct::Error> for Error {
    fn from(error: hive_direct::Error) -> Error {
        Cause::Storage(error).into()
    }
}

impl From<parquet::errors::ParquetError> for Error {
    fn from(error: parquet::errors::ParquetError) -> Error {
        Error::internal(format!("the rows cannot be encoded: {error}"))
    }
}

#[test]
fn the_first_failing_row_is_found() {
    for rows in 1..20 {
        for first in 0..rows {
            let fails =
                |offset, length| (offset..offset + length).any(|row| row == first || row == 19);
            assert_eq!(first_failing_row(rows, fails), first);
        }
    }
}
