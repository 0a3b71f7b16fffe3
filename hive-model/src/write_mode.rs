//! What a write does with the rows that a table already has, and what a failed one has left.

use std::fmt;
use std::str::FromStr;

use crate::ParseError;

/// What a write does with the rows that a table already has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WriteMode {
    /// Adds the rows to an existing table.
    #[default]
    Append,
    /// Makes a new table, and fails if the name is taken.
    Create,
    /// Replaces every row of an existing table.
    Overwrite,
    /// Replaces the partitions that the new rows are in, and keeps the others.
    OverwritePartitions,
}

const NAMES: [(&str, WriteMode); 4] = [
    ("append", WriteMode::Append),
    ("create", WriteMode::Create),
    ("overwrite", WriteMode::Overwrite),
    ("overwrite_partitions", WriteMode::OverwritePartitions),
];

impl WriteMode {
    /// Whether rows that the table has may be removed.
    pub fn overwrites(self) -> bool {
        matches!(self, WriteMode::Overwrite | WriteMode::OverwritePartitions)
    }
}

/// Reads the names that `Display` writes, in any letter case and with `-` or `_`.
impl FromStr for WriteMode {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<WriteMode, ParseError> {
        let text = text.to_lowercase().replace('-', "_");
        let found = NAMES.iter().find(|(name, _)| *name == text).map(|(_, mode)| *mode);
        found.ok_or(ParseError::Name(
            "the mode must be append, create, overwrite or overwrite_partitions",
        ))
    }
}

impl fmt::Display for WriteMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES.iter().find(|(_, mode)| mode == self).map_or("", |(name, _)| name))
    }
}

/// What a write that failed has done to its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableState {
    /// The table is as it was, so the write can be run again.
    Unchanged,
    /// The table has changed, and the error says how.
    Changed,
    /// The rows may have been published, or may yet be.
    Unknown,
}

impl TableState {
    /// The state in one word: `unchanged`, `changed` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            TableState::Unchanged => "unchanged",
            TableState::Changed => "changed",
            TableState::Unknown => "unknown",
        }
    }
}

/// Writes the clause that ends a failed write's message.
impl fmt::Display for TableState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            TableState::Unchanged => "the table is unchanged",
            TableState::Changed => "the table has changed",
            TableState::Unknown => {
                "it is unknown whether the rows were written, so look before writing them again"
            }
        })
    }
}
