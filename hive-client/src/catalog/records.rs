//! The calls that read records, which the Hive metastore and Glue both answer.

use hive_model::{
    DatabaseRecord, Partition, PartitionRecord, PartitionScope, Table, TableName, TableRecord,
};
use hs2_auth::Interrupt;

use crate::{Error, Metastore, Options};

/// The records of whatever the `metastore` option names. [`Options::records`] gives one. Each
/// method does what the [`Metastore`]'s of that name does.
pub trait Records {
    /// The names of the databases, sorted.
    fn databases(&mut self) -> Result<Vec<String>, Error>;

    /// The record of a database.
    fn database(&mut self, name: &str) -> Result<DatabaseRecord, Error>;

    /// The names of a database's tables and views, sorted.
    fn tables(&mut self, database: &str) -> Result<Vec<String>, Error>;

    /// The record of a table or view.
    fn table(&mut self, name: &TableName) -> Result<TableRecord, Error>;

    /// The record of a table whose files another program is to read. It fails if the catalog keeps
    /// some of their rows or columns from this user, as Lake Formation may.
    fn unfiltered_table(&mut self, name: &TableName) -> Result<TableRecord, Error> {
        self.table(name)
    }

    /// The columns of a table or view.
    fn describe(&mut self, name: &TableName) -> Result<Table, Error>;

    /// The partitions that `keep` accepts, sorted by their values, and the number of all. Glue
    /// counts only those that it lists for the `scope`.
    fn partitions_where(
        &mut self,
        record: &TableRecord,
        scope: PartitionScope,
        keep: &dyn Fn(&Partition) -> bool,
    ) -> Result<(Vec<PartitionRecord>, usize), Error>;

    /// All of a table's partitions, sorted by their values.
    fn partitions(&mut self, name: &TableName) -> Result<Vec<PartitionRecord>, Error> {
        let record = self.table(name)?;
        Ok(self.partitions_where(&record, PartitionScope::All, &|_| true)?.0)
    }
}

impl Options {
    /// A reader of the metastore's or Glue's records, which connects when it is first used.
    pub fn records(&self, interrupt: &Interrupt) -> Result<Box<dyn Records>, Error> {
        #[cfg(feature = "glue")]
        if let Some(glue) = super::Glue::of(self, interrupt)? {
            return Ok(Box::new(glue));
        }
        Ok(Box::new(self.metastore(interrupt)?))
    }
}

impl Records for Metastore {
    fn databases(&mut self) -> Result<Vec<String>, Error> {
        Metastore::databases(self)
    }

    fn database(&mut self, name: &str) -> Result<DatabaseRecord, Error> {
        Metastore::database(self, name)
    }

    fn tables(&mut self, database: &str) -> Result<Vec<String>, Error> {
        Metastore::tables(self, database)
    }

    fn table(&mut self, name: &TableName) -> Result<TableRecord, Error> {
        Metastore::table(self, name)
    }

    fn describe(&mut self, name: &TableName) -> Result<Table, Error> {
        Metastore::describe(self, name)
    }

    fn partitions_where(
        &mut self,
        record: &TableRecord,
        scope: PartitionScope,
        keep: &dyn Fn(&Partition) -> bool,
    ) -> Result<(Vec<PartitionRecord>, usize), Error> {
        Metastore::partitions_where(self, record, scope, keep)
    }
}
