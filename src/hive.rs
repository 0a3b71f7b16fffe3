//! The entry point, from which reads, sessions and catalog calls start.

use arrow_schema::{Schema, SchemaRef};
use hive_arrow::Decoder;
use hive_client::{Catalog, DelegationToken};
use hive_model::sql::Script;
use hive_model::{ErrorKind, Partition, Statistics, Table};
use hive_planner::parse_table_name;

use crate::context::Context;
use crate::{Error, Execution, Metastore, Query, Reader, Scan, Session, Split};

/// A server and the options for talking to it. It is cheap to clone. Every read and catalog call
/// opens a session of its own and closes it, and only the clients for storage are shared.
#[derive(Clone, Debug)]
pub struct Hive {
    pub(crate) context: Context,
}

/// One step of [`Hive::doctor`], and how it went.
pub type Check = hive_client::Check<Error>;

impl Hive {
    /// One statement, to be sent as written, less any final semicolon. `SET` and `USE` statements
    /// may come before it, and any other second statement is refused.
    pub fn query(&self, sql: impl Into<String>) -> Query {
        Query::new(self.context.clone(), Script::parse_query(&sql.into()), None)
    }

    /// Runs one statement for its effect. It is short for [`Hive::query`] and [`Query::execute`].
    pub fn execute(&self, sql: impl Into<String>) -> Result<Option<u64>, Error> {
        self.query(sql).execute()
    }

    /// Like [`Hive::query`], for the contents of a SQL file in UTF-8 or UTF-16.
    pub fn script(&self, contents: impl AsRef<[u8]>) -> Result<Query, Error> {
        let script = Script::parse(contents.as_ref()).map_err(Error::invalid)?;
        Ok(Query::new(self.context.clone(), Ok(script), None))
    }

    /// A read of `table` or `database.table`, in any letter case, with or without backticks.
    pub fn table(&self, name: &str) -> Result<Scan, Error> {
        Ok(Scan::new(self.context.clone(), parse_table_name(name)?))
    }

    /// Reads a split, on one core. It fails if the table's columns, or the split's files, have
    /// changed since it was planned.
    pub fn read_split(&self, split: Split) -> Result<Reader, Error> {
        self.start_split(split)?.into_reader()
    }

    /// Starts reading a split on a thread of its own, and returns at once.
    pub fn start_split(&self, split: Split) -> Result<Execution, Error> {
        split.start(&self.context)
    }

    /// The options that a worker gives to [`build_for_splits`](crate::Builder::build_for_splits) to
    /// read direct splits as this would. It is `None` if a `storage_option` is named like a secret.
    pub fn split_options(&self) -> Option<Vec<(&'static str, String)>> {
        self.context.options.for_split_worker()
    }

    /// Connects, and opens a session for many statements. It blocks the calling thread.
    pub fn session(&self) -> Result<Session, Error> {
        Session::open(self.context.clone())
    }

    /// A write to `table` or `database.table`. The option `timeout` counts from now.
    #[cfg(feature = "write")]
    pub fn write(&self, table: &str) -> Result<crate::Write, Error> {
        let table = parse_table_name(table).map_err(|error| Error::from(error).or_unchanged())?;
        Ok(crate::Write::new(self.context.clone(), None, hive_write::Request::new(table)))
    }

    /// Stages one task's rows for the write that gave this [assignment](crate::Writer::assignment).
    /// It needs only storage, so [`build_for_splits`](crate::Builder::build_for_splits) will do.
    #[cfg(all(feature = "write", feature = "direct"))]
    pub fn task_writer(&self, assignment: &[u8]) -> Result<crate::TaskWriter, Error> {
        let storage = self.context.direct.storage(&self.context.options.interrupt());
        Ok(crate::TaskWriter::new(assignment, &storage)?)
    }

    /// The metastore that the `metastore` option or `hive_site` names.
    pub fn metastore(&self) -> Result<Metastore, Error> {
        Metastore::new(self.context.clone())
    }

    /// Creates Iceberg tables and appends to them. Reading one needs only [`Hive::table`].
    #[cfg(feature = "iceberg")]
    pub fn iceberg(&self) -> crate::Iceberg {
        crate::Iceberg::new(self.context.clone())
    }

    /// The Arrow schema of a query that declares these [columns](Query::schema). No server is asked.
    pub fn arrow_schema(&self, columns: &str) -> Result<SchemaRef, Error> {
        Ok(Decoder::new(&self.context.parse_columns(columns)?, self.context.arrow)?.schema())
    }

    /// The reverse of [`Hive::arrow_schema`]. It accepts only the Arrow types that a read gives.
    pub fn hive_columns(&self, schema: &Schema) -> Result<String, Error> {
        hive_arrow::declared_columns(schema, self.context.arrow)
            .map_err(|error| Error::invalid(format!("in the schema, {error}")))
    }

    /// The names of the databases, sorted.
    pub fn databases(&self) -> Result<Vec<String>, Error> {
        self.ask_catalog(|catalog| catalog.databases())
    }

    /// The names of a database's tables and views, sorted. `None` is the configured database.
    pub fn tables(&self, database: Option<&str>) -> Result<Vec<String>, Error> {
        self.ask_catalog(|catalog| catalog.tables(database))
    }

    /// A table's or view's columns. Where the catalog holds only a placeholder for an Iceberg or
    /// Delta table, they come from the table's own metadata.
    pub fn describe(&self, table: &str) -> Result<Table, Error> {
        let name = parse_table_name(table)?;
        let entry = self.ask_catalog(|catalog| catalog.describe(&name))?;
        let (listed, interrupt) =
            (entry.table.map_err(Error::from), self.context.options.interrupt());
        let table = match entry.record {
            Some(record) => self.context.direct.describe(&record, listed, &interrupt),
            None => listed,
        };
        table.map_err(|error| self.context.report(error))
    }

    /// A table's partitions. It is an error if the table has no partition keys. An Iceberg table's
    /// are those that have files, each by the partition fields that it was written under.
    pub fn partitions(&self, table: &str) -> Result<Vec<Partition>, Error> {
        let name = parse_table_name(table)?;
        let error = match self.ask_catalog(|catalog| catalog.partition_names(&name)) {
            // To the catalog, an Iceberg table has no partition keys.
            Err(error) if error.kind() == ErrorKind::Query => error,
            other => return other,
        };
        let record =
            self.ask_catalog(|catalog| catalog.describe(&name)).ok().and_then(|it| it.record);
        let interrupt = self.context.options.interrupt();
        let own = record.and_then(|record| self.context.direct.partitions(&record, &interrupt));
        own.unwrap_or(Err(error)).map_err(|error| self.context.report(error))
    }

    /// What the catalog has recorded of a table's size. Hive is slow to add up many partitions, so
    /// a table with over 1,000 gives nothing.
    pub fn statistics(&self, table: &str) -> Result<Statistics, Error> {
        let name = parse_table_name(table)?;
        self.context.ask(|session| session.statistics(&name))
    }

    /// Connects to each metastore and HiveServer2 as a read would, and reports every step. A read
    /// will work if any `session` step succeeds.
    pub fn doctor(&self) -> Vec<Check> {
        let checks = self.context.options.doctor().into_iter();
        checks.map(|check| check.map_error(|error| self.context.report(error))).collect()
    }

    /// Each object store that credentials are set up for, and their source. An instance's own role
    /// shows only in [`Plan::storage_identities`](crate::Plan::storage_identities).
    pub fn storage_identities(&self) -> Vec<Result<String, Error>> {
        self.context.direct.configured_identities(&self.context.options.interrupt())
    }

    /// A new token for workers if this signs in with Kerberos, and otherwise `None`.
    pub fn delegate(&self) -> Result<Option<DelegationToken>, Error> {
        if !self.context.options.may_use_kerberos() {
            return Ok(None);
        }
        self.context.ask(|session| session.is_kerberos().then(|| session.fetch_token()).transpose())
    }

    /// A new token for the signed-in user, or for the proxy user. Like renewing and cancelling, it
    /// needs a Kerberos sign-in.
    pub fn fetch_token(&self) -> Result<DelegationToken, Error> {
        self.context.ask(|session| session.fetch_token())
    }

    /// Extends a token's life, up to the server's maximum.
    pub fn renew_token(&self, token: &DelegationToken) -> Result<(), Error> {
        self.context.ask(|session| session.renew_token(token))
    }

    /// Ends a token's life.
    pub fn cancel_token(&self, token: &DelegationToken) -> Result<(), Error> {
        self.context.ask(|session| session.cancel_token(token))
    }

    pub(crate) fn ask_catalog<T>(
        &self,
        question: impl FnOnce(&mut dyn Catalog) -> Result<T, hive_client::Error>,
    ) -> Result<T, Error> {
        let catalog = self.context.options.catalog(&self.context.options.interrupt());
        let answer = catalog.and_then(|mut catalog| question(&mut *catalog));
        answer.map_err(|error| self.context.report(error))
    }
}
