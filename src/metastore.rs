//! The metastore's catalog, with no HiveServer2 in between.

use hive_client::Records;
use hive_model::{DatabaseRecord, NewTable, PartitionRecord, Table, TableName, TableRecord};
use hive_planner::parse_table_name;

use crate::Error;
use crate::context::Context;

/// Databases, tables and views as the metastore records them. HiveServer2's privileges do not apply
/// here. Like a [`Hive`](crate::Hive) it holds no connection, and its calls block until `timeout`.
///
/// A call whose reply is lost is tried again, on the next endpoint. A create or drop then looks at
/// the catalog first, so that it reports its own success, and a real conflict stays an error.
///
/// With `metastore=glue://` the records are Glue's, and every change is refused.
#[derive(Clone, Debug)]
pub struct Metastore {
    context: Context,
}

impl Metastore {
    pub(crate) fn new(context: Context) -> Result<Metastore, Error> {
        context.options.records(&context.options.interrupt())?;
        Ok(Metastore { context })
    }

    /// The names of the databases, sorted.
    pub fn databases(&self) -> Result<Vec<String>, Error> {
        self.read(|records| records.databases())
    }

    /// A database's record.
    pub fn database(&self, name: &str) -> Result<DatabaseRecord, Error> {
        let name = self.context.options.metastore_database(Some(name))?;
        self.read(|records| records.database(&name))
    }

    /// Creates a database. The `user` option owns it unless the record names an owner.
    pub fn create_database(&self, mut record: DatabaseRecord) -> Result<(), Error> {
        record.name = self.context.options.metastore_database(Some(&record.name))?;
        record.owner = record.owner.or(self.context.options.user().map(String::from));
        self.change(|client| client.create_database(&record))
    }

    /// Drops an empty database. Its folder stays.
    pub fn drop_database(&self, name: &str) -> Result<(), Error> {
        let name = self.context.options.metastore_database(Some(name))?;
        self.change(|client| client.drop_database(&name))
    }

    /// The names of a database's tables and views, sorted. `None` is the configured database.
    pub fn tables(&self, database: Option<&str>) -> Result<Vec<String>, Error> {
        let database = self.context.options.metastore_database(database)?;
        self.read(|records| records.tables(&database))
    }

    /// A table's or view's record, as it is stored.
    pub fn table(&self, name: &str) -> Result<TableRecord, Error> {
        let name = self.qualified(name)?;
        self.read(|records| records.table(&name))
    }

    /// The record of a table whose files another program is to read. It fails if the catalog keeps
    /// some of their rows or columns from this user, as Lake Formation may.
    pub fn unfiltered_table(&self, name: &str) -> Result<TableRecord, Error> {
        let name = self.qualified(name)?;
        self.read(|records| records.unfiltered_table(&name))
    }

    /// A table's or view's columns. A Spark datasource table's are those of Spark's schema.
    pub fn describe(&self, table: &str) -> Result<Table, Error> {
        let name = self.qualified(table)?;
        self.read(|records| records.describe(&name))
    }

    /// A table's partitions, each with its own location and format.
    pub fn partitions(&self, table: &str) -> Result<Vec<PartitionRecord>, Error> {
        let name = self.qualified(table)?;
        self.read(|records| records.partitions(&name))
    }

    /// Registers a table or view, which the `user` option owns.
    pub fn create_table(&self, table: &NewTable) -> Result<(), Error> {
        let mut record = table.record(self.context.options.database()).map_err(Error::invalid)?;
        self.context.options.qualify(&record.name)?;
        record.owner = self.context.options.user().map(String::from);
        self.change(|client| client.create_table(&record))
    }

    /// Drops a table's or view's record. Its files stay.
    pub fn drop_table(&self, name: &str) -> Result<(), Error> {
        let name = self.qualified(name)?;
        self.change(|client| client.drop_table(&name))
    }

    fn qualified(&self, table: &str) -> Result<TableName, Error> {
        Ok(self.context.options.qualify(&parse_table_name(table)?)?)
    }

    fn read<T>(
        &self,
        call: impl FnOnce(&mut dyn Records) -> Result<T, hive_client::Error>,
    ) -> Result<T, Error> {
        let records = self.context.options.records(&self.context.options.interrupt());
        records.and_then(|mut it| call(&mut *it)).map_err(|error| self.context.report(error))
    }

    fn change<T>(
        &self,
        call: impl FnOnce(&mut hive_client::Metastore) -> Result<T, hive_client::Error>,
    ) -> Result<T, Error> {
        let client = self.context.options.metastore(&self.context.options.interrupt());
        client.and_then(|mut client| call(&mut client)).map_err(|error| self.context.report(error))
    }
}
