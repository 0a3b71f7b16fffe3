//! One worker's part of an append: batches in, Parquet files out.

use std::fmt;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use hive_direct::Storage;

use super::conform::Conformer;
use super::fanout::Fanout;
use super::slices::slices;
use crate::{DataFiles, Destination, Error, Precision};

/// Writes data files, which no reader sees until they are committed. Its calls block. If it fails,
/// or is dropped before [`finish`](Writer::finish), it deletes them.
pub struct Writer {
    conformer: Conformer,
    /// This is `None` after a failure.
    files: Option<Fanout>,
}

impl Writer {
    /// A writer for `destination`. Nothing is written before the first row.
    pub fn new(
        destination: &Destination,
        storage: &Storage,
        precision: Precision,
    ) -> Result<Writer, Error> {
        let conformer = Conformer::new(&destination.schema, precision)?;
        let files = Some(Fanout::new(destination, conformer.schema(), storage)?);
        Ok(Writer { conformer, files })
    }

    /// Fails unless batches of this schema suit the table.
    pub fn check(&self, schema: &Schema) -> Result<(), Error> {
        self.check_values(&RecordBatch::new_empty(Arc::new(schema.clone())))
    }

    /// Fails unless the table holds every value of this batch exactly. It writes nothing.
    pub fn check_values(&self, batch: &RecordBatch) -> Result<(), Error> {
        self.conformer.apply(batch).map(drop)
    }

    /// Columns are found by name, in any letter case. An optional one that is missing is NULL.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        let mut files = self.files.take().ok_or_else(broken)?;
        for slice in slices(batch) {
            files.write(self.conformer.apply(&slice)?)?;
        }
        self.files = Some(files);
        Ok(())
    }

    /// Closes the files, and describes them for
    /// [`HiveCatalog::commit`](crate::HiveCatalog::commit).
    pub fn finish(self) -> Result<DataFiles, Error> {
        self.files.ok_or_else(broken)?.finish()
    }
}

fn broken() -> Error {
    Error::Invalid("an earlier write failed, so this writer's files are incomplete".into())
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
