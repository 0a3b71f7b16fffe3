//! What a write does with the rows that a table already has.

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
