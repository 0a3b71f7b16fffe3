//! The client for the metastore's databases, tables and partitions.
//!
//! Unlike a query, a metastore call may be sent again after a lost reply, to any of the endpoints.

mod changes;
mod lease;
mod lock;
mod records;
mod retrying;
mod snapshot;
mod swap;
mod table_name;
mod unique_id;
mod version;

use hive_model::{
    DatabaseRecord, Partition, PartitionRecord, PartitionScope, Table, TableName, TableRecord,
};
use hs2_auth::Interrupt;
use hs2_proto::metastore::generated as wire;

pub use self::lease::Lease;
pub use self::lock::TableLock;
pub use self::retrying::MetastoreConfig;
use self::retrying::RetryingClient;
pub use self::swap::StoredTable;
use self::table_name::{database_and_table, subject, table_request};
use crate::{Cause, Error, ServerError};

/// The number of partitions in one request, which is the batch size that Hive itself uses.
const PARTITION_BATCH_SIZE: usize = 300;

/// A metastore client. It connects when first used, and again whenever its connection is lost.
///
/// A table name without a database refers to the database `default`.
#[derive(Debug)]
pub struct Metastore {
    client: RetryingClient,
}

impl Metastore {
    /// Creates a client without connecting. `interrupt` can end every later wait.
    pub fn new(config: MetastoreConfig, interrupt: &Interrupt) -> Metastore {
        Metastore { client: RetryingClient::new(config, interrupt) }
    }

    /// The names of the databases, sorted.
    pub fn databases(&mut self) -> Result<Vec<String>, Error> {
        self.client.call(&wire::GetAllDatabasesArgs::new(), "the databases").map(sorted)
    }

    /// Returns the record of a database.
    pub fn database(&mut self, name: &str) -> Result<DatabaseRecord, Error> {
        self.stored_database(name).map(records::database)
    }

    /// The names of a database's tables and views, sorted.
    pub fn tables(&mut self, database: &str) -> Result<Vec<String>, Error> {
        // The database is checked first, because the metastore lists no tables for a missing one.
        self.stored_database(database)?;
        let arguments = wire::GetAllTablesArgs::new(database.to_string());
        self.client.call(&arguments, &format!("database `{database}`")).map(sorted)
    }

    /// Returns the record of a table or view.
    pub fn table(&mut self, name: &TableName) -> Result<TableRecord, Error> {
        self.stored_table(name).map(|table| records::table(name.or_in("default"), table))
    }

    /// Returns the columns of a table or view. The columns of a Spark datasource table come from
    /// Spark's schema.
    pub fn describe(&mut self, name: &TableName) -> Result<Table, Error> {
        let mut record = self.table(name)?;
        // Some SerDes, such as Avro's, keep the schema elsewhere. The stored columns are then
        // missing or may be stale.
        let is_avro = record.storage.serde.as_ref().is_some_and(|class| class.contains(".avro."));
        if record.provider().is_none() && (is_avro || record.storage.columns.is_empty()) {
            let (database, table) = database_and_table(name);
            let fields =
                self.client.call(&wire::GetFieldsArgs::new(database, table), &subject(name))?;
            record.storage.columns = fields.into_iter().map(records::column).collect();
        }
        let columns = record.columns().map_err(|error| Error::Unsupported(error.to_string()))?;
        Ok(Table::new(name.clone(), columns))
    }

    /// Returns a table's partitions, sorted by their values. It fails if the table is not
    /// partitioned.
    pub fn partitions(&mut self, name: &TableName) -> Result<Vec<PartitionRecord>, Error> {
        let record = self.table(name)?;
        Ok(self.partitions_where(&record, PartitionScope::All, &|_| true)?.0)
    }

    /// Like [`Metastore::partitions`], but fetches only the partitions that `keep` accepts. It also
    /// returns the total number of partitions in the table.
    pub fn partitions_where(
        &mut self,
        record: &TableRecord,
        scope: PartitionScope,
        keep: &dyn Fn(&Partition) -> bool,
    ) -> Result<(Vec<PartitionRecord>, usize), Error> {
        if record.partition_keys.is_empty() {
            let summary = format!("{} is not partitioned", subject(&record.name));
            return Err(ServerError::from_summary(Cause::Other, &summary).into());
        }
        let (names, total) = self.kept_partition_names(record, scope, keep)?;
        Ok((self.partitions_named(record, &names)?, total))
    }

    /// Also returns the total number of partitions. A table with no partition keys has none.
    fn kept_partition_names(
        &mut self,
        record: &TableRecord,
        scope: PartitionScope,
        keep: &dyn Fn(&Partition) -> bool,
    ) -> Result<(Vec<String>, usize), Error> {
        if record.partition_keys.is_empty() {
            return Ok((Vec::new(), 0));
        }
        let narrowed = match scope {
            PartitionScope::All => None,
            PartitionScope::Matching(specs) => Some(self.names_and_total(&record.name, specs)),
            PartitionScope::Listed(known) => self.names_of(&record.name, known).transpose(),
        };
        let (mut names, total) = match narrowed {
            // Hive 1 cannot count partitions, and other metastores may lack either method.
            None | Some(Err(Error::Server(_) | Error::Protocol(hs2_proto::Error::Refused(_)))) => {
                let (database, table) = database_and_table(&record.name);
                let every_name = wire::GetPartitionNamesArgs::new(database, table, -1);
                let names = self.client.call(&every_name, &subject(&record.name))?;
                let total = names.len();
                (names, total)
            }
            Some(found) => found?,
        };
        names.retain(|name| Partition::from_name(name).map_or(true, |found| keep(&found)));
        Ok((names, total))
    }

    /// The sorted names of the partitions that match a partial specification, and the number of all.
    fn names_and_total(
        &mut self,
        name: &TableName,
        specs: &[Vec<String>],
    ) -> Result<(Vec<String>, usize), Error> {
        let (database, table) = database_and_table(name);
        let count = wire::GetNumPartitionsByFilterArgs::new(database, table, String::new());
        let total = self.client.call(&count, &subject(name))?;
        Ok((self.names_matching(name, specs)?, total.max(0) as usize))
    }

    /// The names of the partitions with these values, and their number. The metastore takes a value
    /// for a pattern, which may match others or miss its own, so this is `None` unless all are found.
    fn names_of(
        &mut self,
        name: &TableName,
        known: &[Vec<String>],
    ) -> Result<Option<(Vec<String>, usize)>, Error> {
        let mut names = self.names_matching(name, known)?;
        names.retain(|name| {
            let found = Partition::from_name(name).map(|it| it.values).unwrap_or_default();
            known.iter().any(|values| found.iter().map(|(_, value)| value).eq(values))
        });
        Ok((names.len() == known.len()).then_some((names, known.len())))
    }

    fn names_matching(
        &mut self,
        name: &TableName,
        specs: &[Vec<String>],
    ) -> Result<Vec<String>, Error> {
        let ((database, table), mut names) = (database_and_table(name), Vec::new());
        for spec in specs {
            let arguments = wire::GetPartitionNamesPsArgs::new(
                database.clone(),
                table.clone(),
                spec.clone(),
                -1,
            );
            names.extend(self.client.call(&arguments, &subject(name))?);
        }
        // A database that ignores letter case gives a name for several specifications.
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn partitions_named(
        &mut self,
        record: &TableRecord,
        names: &[String],
    ) -> Result<Vec<PartitionRecord>, Error> {
        let (name, keys) = (&record.name, &record.partition_keys);
        let (database, table) = database_and_table(name);
        let mut partitions = Vec::new();
        for batch in names.chunks(PARTITION_BATCH_SIZE) {
            let arguments = wire::GetPartitionsByNamesArgs::new(
                database.clone(),
                table.clone(),
                batch.to_vec(),
            );
            for partition in self.client.call(&arguments, &subject(name))? {
                partitions.push(records::partition(keys, partition)?);
            }
        }
        // The metastore silently skips a name that it does not find.
        if partitions.len() != names.len() {
            let summary = format!("partitions of {} were dropped during the call", subject(name));
            return Err(ServerError::from_summary(Cause::Conflict, &summary).into());
        }
        partitions.sort_by(|a, b| a.partition.values.cmp(&b.partition.values));
        Ok(partitions)
    }

    fn stored_database(&mut self, name: &str) -> Result<wire::Database, Error> {
        self.client
            .call(&wire::GetDatabaseArgs::new(name.to_string()), &format!("database `{name}`"))
    }

    fn stored_table(&mut self, name: &TableName) -> Result<wire::Table, Error> {
        let (database, table) = database_and_table(name);
        match self.client.call(&table_request(name), &subject(name)) {
            Err(Error::Protocol(error)) if error.is_unknown_method() => {
                self.client.call(&wire::OldGetTableArgs::new(database, table), &subject(name))
            }
            other => other.map(|found| found.table),
        }
    }
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}
