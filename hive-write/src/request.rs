//! What the caller asks of a write.

use hive_client::Overlay;
use hive_model::{TableName, WriteMode};

use crate::{Error, InsertTemplate};

/// What the caller asks of a write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The table to write.
    pub table: TableName,
    /// What becomes of its rows.
    pub mode: WriteMode,
    /// A new table's partition keys. For an existing table they must be its own, if any are given.
    pub partition_by: Vec<String>,
    /// Whether an overwrite may have no rows.
    pub allows_empty: bool,
    /// What [`WriteMode::Create`] does with a table that exists.
    pub if_exists: IfExists,
    /// The statement whose parameters the data's columns are. Without one they match by name.
    pub template: Option<InsertTemplate>,
    /// Hive settings for the final statement alone.
    pub settings: Overlay,
}

/// What a write that creates its table does with one that exists. These are ADBC's choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IfExists {
    /// The write fails.
    #[default]
    Fail,
    /// The rows are added to that table.
    Append,
    /// That table is dropped, once the new rows have been staged and checked.
    Replace,
}

impl Request {
    /// A request to append to `table`.
    pub fn new(table: TableName) -> Request {
        Request {
            table,
            mode: WriteMode::Append,
            partition_by: Vec::new(),
            allows_empty: false,
            if_exists: IfExists::Fail,
            template: None,
            settings: Overlay::new(),
        }
    }

    /// Refuses an overwrite with no rows, which is more often a failed job than a wish.
    pub fn check_row_count(&self, rows: u64) -> Result<(), Error> {
        if rows == 0 && self.mode.overwrites() && !self.allows_empty {
            return Err(Error::invalid(
                "the data has no rows; an overwrite takes that only with allow_empty",
            ));
        }
        Ok(())
    }
}
