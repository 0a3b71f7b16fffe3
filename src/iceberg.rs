//! Creating Iceberg tables in the metastore, and writing to them.

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::Schema;
use hive_client::Interrupt;
use hive_iceberg::{Appended, HiveCatalog, NewIcebergTable, Precision};
use hive_model::{TableName, WriteMode};
use hive_planner::parse_table_name;

use crate::context::Context;
use crate::direct;
use crate::error::Error;

/// Writes Iceberg tables through the metastore and storage, with no HiveServer2. Its calls block,
/// each until `timeout`.
///
/// [`append`](Iceberg::append) does in one call what [`prepare`](Iceberg::prepare),
/// [`writer`](Iceberg::writer) and [`commit`](Iceberg::commit) do with many workers.
#[derive(Clone, Debug)]
pub struct Iceberg {
    context: Context,
    /// Every call shares this one's flag, so that [`Iceberg::cancel`] stops them all.
    cancelled: Interrupt,
}

/// What a worker must know of a table to write files for it. It holds no credential.
#[derive(Clone, Debug)]
pub struct Destination(hive_iceberg::Destination);

/// The paths and column bounds of files that have been written but not yet committed.
#[derive(Clone, Debug)]
pub struct DataFiles(hive_iceberg::DataFiles);

/// Writes data files, which no reader sees until they are committed. If it fails, or is dropped
/// before [`finish`](IcebergWriter::finish), it deletes them.
#[derive(Debug)]
pub struct IcebergWriter {
    writer: hive_iceberg::Writer,
    interrupt: Interrupt,
}

impl Iceberg {
    pub(crate) fn new(context: Context) -> Iceberg {
        Iceberg { context, cancelled: Interrupt::new() }
    }

    /// One whose calls all obey `interrupt`.
    #[cfg(feature = "write")]
    pub(crate) fn under(context: Context, interrupt: &Interrupt) -> Iceberg {
        Iceberg { context, cancelled: interrupt.clone() }
    }

    /// Deletes files whose commit has certainly failed.
    #[cfg(feature = "write")]
    pub(crate) fn discard(&self, destination: &Destination, files: &DataFiles) {
        files.0.discard(&destination.0, &self.context.direct.storage(&Interrupt::new()));
    }

    /// Creates an empty table, which the `user` option owns.
    pub fn create(&self, table: &NewIcebergTable) -> Result<(), Error> {
        let (name, creation) = table.creation()?;
        let name = self.context.options.qualify(&name)?;
        self.call(|catalog| catalog.create(&name, creation).map(drop))
    }

    /// Adds every row of `batches` in one snapshot, or none of them.
    pub fn append(&self, table: &str, batches: impl RecordBatchReader) -> Result<Appended, Error> {
        let destination = self.prepare(table)?;
        let mut writer = self.writer(&destination)?;
        writer.check(&batches.schema())?;
        for batch in batches {
            writer.write(&batch?)?;
        }
        self.commit(&destination, &[writer.finish()?])
    }

    /// What workers need to write files for this table.
    pub fn prepare(&self, table: &str) -> Result<Destination, Error> {
        let name = self.qualified(table)?;
        self.call(|catalog| catalog.prepare(&name)).map(Destination)
    }

    /// One worker's writer. It needs only storage, so a [`Hive`](crate::Hive) from
    /// [`build_for_splits`](crate::Builder::build_for_splits) will do. `timeout` counts from now.
    pub fn writer(&self, destination: &Destination) -> Result<IcebergWriter, Error> {
        let interrupt = self.interrupt();
        let may_truncate = self.context.arrow.timestamp_truncate;
        let precision = if may_truncate { Precision::Truncate } else { Precision::Exact };
        let storage = self.context.direct.storage(&interrupt);
        let writer = hive_iceberg::Writer::new(&destination.0, &storage, precision)?;
        Ok(IcebergWriter { writer, interrupt })
    }

    /// Publishes all the files in one snapshot, or none of them, and deletes no data file.
    ///
    /// An error that [reached](Error::reached) `MaybeExecuted` leaves the outcome unknown. The same
    /// call then settles it: files that the table has are not added again.
    pub fn commit(
        &self,
        destination: &Destination,
        files: &[DataFiles],
    ) -> Result<Appended, Error> {
        self.commit_as(destination, files, WriteMode::Append)
    }

    /// Like [`commit`](Iceberg::commit), but the same snapshot removes the rows that `mode`
    /// replaces. `Create` commits as `Append` does.
    ///
    /// An overwrite fails with a conflict, and changes nothing, if another writer has changed those
    /// rows since [`prepare`](Iceberg::prepare). With no files, `Overwrite` empties the table, and
    /// `OverwritePartitions` only checks that the table is partitioned.
    pub fn commit_as(
        &self,
        destination: &Destination,
        files: &[DataFiles],
        mode: WriteMode,
    ) -> Result<Appended, Error> {
        let files: Vec<_> = files.iter().map(|each| each.0.clone()).collect();
        self.call(|catalog| catalog.commit_as(&destination.0, &files, mode))
    }

    /// Releases a lock on this table whose writer has died. A commit that timed out names its id.
    pub fn unlock(&self, table: &str, lock_id: i64) -> Result<(), Error> {
        let name = self.qualified(table)?;
        self.call(|catalog| catalog.unlock(&name, lock_id))
    }

    /// Stops every current and later call of this value and its clones. A commit releases its lock.
    pub fn cancel(&self) {
        self.cancelled.cancel();
    }

    /// The metastore as the `iceberg` crate's `Catalog`, for any runtime. `timeout` does not apply.
    pub fn catalog(&self) -> Result<HiveCatalog, Error> {
        self.catalog_under(&self.cancelled)
    }

    fn catalog_under(&self, interrupt: &Interrupt) -> Result<HiveCatalog, Error> {
        let storage = self.context.direct.storage(interrupt);
        Ok(HiveCatalog::new(self.context.options.metastore_config()?, interrupt, storage))
    }

    fn interrupt(&self) -> Interrupt {
        let deadline = self.cancelled.deadline().or(self.context.options.interrupt().deadline());
        deadline.into_iter().fold(self.cancelled.clone(), Interrupt::with_deadline)
    }

    fn qualified(&self, table: &str) -> Result<TableName, Error> {
        Ok(self.context.options.qualify(&parse_table_name(table)?)?)
    }

    fn call<T>(
        &self,
        call: impl FnOnce(&HiveCatalog) -> Result<T, hive_iceberg::Error>,
    ) -> Result<T, Error> {
        let interrupt = self.interrupt();
        call(&self.catalog_under(&interrupt)?)
            .map_err(|error| self.context.report(convert(error, &interrupt)))
    }
}

impl IcebergWriter {
    /// Fails unless batches of this schema suit the table.
    pub fn check(&self, schema: &Schema) -> Result<(), Error> {
        Ok(self.writer.check(schema)?)
    }

    /// Columns are found by name, in any letter case, and an optional one that is missing is NULL.
    /// A value is converted to its column's type only if nothing of it is lost.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        self.interrupt.check().map_err(hive_client::Error::from)?;
        self.writer.write(batch).map_err(|error| convert(error, &self.interrupt))
    }

    #[cfg(feature = "write")]
    pub(crate) fn check_values(&self, batch: &RecordBatch) -> Result<(), Error> {
        Ok(self.writer.check_values(batch)?)
    }

    /// Closes the files, and describes them for [`Iceberg::commit`].
    pub fn finish(self) -> Result<DataFiles, Error> {
        self.writer.finish().map(DataFiles).map_err(|error| convert(error, &self.interrupt))
    }
}

impl Destination {
    /// Serializes it for another process, of this release or a later one.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The reverse of [`to_bytes`](Destination::to_bytes). Whoever wrote the bytes chooses where
    /// files are written with your credentials.
    pub fn from_bytes(bytes: &[u8]) -> Result<Destination, Error> {
        Ok(Destination(hive_iceberg::Destination::from_bytes(bytes)?))
    }
}

impl DataFiles {
    /// Serializes it for the process that commits, of this release or a later one.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The reverse of [`to_bytes`](DataFiles::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<DataFiles, Error> {
        Ok(DataFiles(hive_iceberg::DataFiles::from_bytes(bytes)?))
    }
}

fn convert(error: hive_iceberg::Error, interrupt: &Interrupt) -> Error {
    match error {
        hive_iceberg::Error::Metastore(error) => error.into(),
        hive_iceberg::Error::Storage(error) => direct::convert(error, interrupt),
        other => Error::new(other.kind(), other),
    }
}

impl From<hive_iceberg::Error> for Error {
    fn from(error: hive_iceberg::Error) -> Error {
        convert(error, &Interrupt::new())
    }
}
