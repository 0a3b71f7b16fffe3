//! Why files could not be read.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use hive_model::Redacted;
use hive_planner::{Refusal, masked_path};

/// A problem, and the file or folder that has it. `Display` hides partition values.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub problem: Problem,
    /// The whole path.
    pub path: Option<Redacted>,
}

/// What is wrong with a file or a folder. No message holds a row value.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// The rows cannot be shown to equal Hive's.
    #[error("{0}")]
    Refused(String),
    /// The store failed or refused.
    #[error("the storage cannot be read: {0}")]
    Storage(String),
    /// The file is not the one that was planned.
    #[error("a file was changed or deleted after the read was planned")]
    Changed,
    /// The format's library failed on the file.
    #[error("a file is damaged, or holds what this reader cannot decode: {0}")]
    Undecodable(&'static str),
    /// A value does not fit, or Hive's is uncertain.
    #[error("column `{0}`: {1}")]
    Value(String, String),
    /// The caller asked to stop.
    #[error("the read was stopped")]
    Stopped,
}

impl Problem {
    pub(crate) fn at(self, path: &str) -> Error {
        Error { problem: self, path: Some(Redacted::new(path.into())) }
    }
}

impl Error {
    /// While planning, whatever is wrong with the files is a reason not to read them.
    pub(crate) fn into_refusal(self) -> Result<Refusal, Error> {
        if let Problem::Stopped = self.problem {
            return Err(self);
        }
        let refusal = Refusal::new(self.problem.to_string());
        Ok(self.path.iter().fold(refusal, |refusal, path| refusal.at(path.reveal())))
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Error {
        Error { problem, path: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.problem)?;
        self.path.iter().try_for_each(|path| write!(f, " (at {})", masked_path(path.reveal())))
    }
}

impl std::error::Error for Error {}

/// The formats' libraries panic on some damaged files.
pub(crate) fn guarded<T>(
    path: &str,
    work: impl FnOnce() -> Result<T, Problem>,
) -> Result<T, Error> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    outcome.unwrap_or(Err(Problem::Undecodable("its contents"))).map_err(|problem| problem.at(path))
}

/// For `map_err`. The libraries' own messages can quote values.
pub(crate) fn undecodable<E>(part: &'static str) -> impl Fn(E) -> Problem {
    move |_| Problem::Undecodable(part)
}
