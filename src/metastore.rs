//! The metastore's catalog, with no HiveServer2 in between.

use std::sync::Arc;

use hive_client::MetastoreConfig;
use hive_model::{DatabaseRecord, NewTable, PartitionRecord, Table, TableName, TableRecord};
use hs2_auth::{Endpoint, Interrupt, Peer};

use crate::error::Failure;
use crate::hive::table_name;
use crate::settings::Settings;
use crate::{Error, ErrorKind, Hive};

/// Databases, tables and views as the metastore records them. HiveServer2's privileges do not apply
/// here. Like a [`Hive`] it holds no connection, and its calls block until `timeout`.
///
/// A call whose reply is lost is tried again, on the next endpoint. A create or drop then looks at
/// the catalog first, so that it reports its own success, and a real conflict stays an error.
#[derive(Clone, Debug)]
pub struct Metastore {
    settings: Arc<Settings>,
    config: MetastoreConfig,
}

impl Hive {
    /// The metastore that the `metastore` option or `hive_site` names.
    pub fn metastore(&self) -> Result<Metastore, Error> {
        Ok(Metastore { settings: self.settings.clone(), config: self.settings.metastore_client()? })
    }
}

impl Metastore {
    /// The names of the databases, sorted.
    pub fn databases(&self) -> Result<Vec<String>, Error> {
        self.call(|client| client.databases())
    }

    /// One database.
    pub fn database(&self, name: &str) -> Result<DatabaseRecord, Error> {
        let name = database_name(name)?;
        self.call(|client| client.database(&name))
    }

    /// Creates a database. The `user` option owns it unless the record names an owner.
    pub fn create_database(&self, mut record: DatabaseRecord) -> Result<(), Error> {
        record.name = database_name(&record.name)?;
        record.owner = record.owner.or(self.settings.security.user.clone());
        self.call(|client| client.create_database(&record))
    }

    /// Drops an empty database. Its folder stays.
    pub fn drop_database(&self, name: &str) -> Result<(), Error> {
        let name = database_name(name)?;
        self.call(|client| client.drop_database(&name))
    }

    /// The names of a database's tables and views, sorted. `None` is the configured database.
    pub fn tables(&self, database: Option<&str>) -> Result<Vec<String>, Error> {
        let database = database_name(database.unwrap_or(self.settings.database()))?;
        self.call(|client| client.tables(&database))
    }

    /// One table or view, as it is stored.
    pub fn table(&self, name: &str) -> Result<TableRecord, Error> {
        let name = self.qualified(name)?;
        self.call(|client| client.table(&name))
    }

    /// A table's or view's columns. A Spark datasource table's are those of Spark's schema.
    pub fn describe(&self, table: &str) -> Result<Table, Error> {
        let name = self.qualified(table)?;
        self.call(|client| client.describe(&name))
    }

    /// A table's partitions, each with its own location and format.
    pub fn partitions(&self, table: &str) -> Result<Vec<PartitionRecord>, Error> {
        let name = self.qualified(table)?;
        self.call(|client| client.partitions(&name))
    }

    /// Registers a table or view, which the `user` option owns.
    pub fn create_table(&self, table: &NewTable) -> Result<(), Error> {
        let mut record = table.record(self.settings.database()).map_err(Error::invalid)?;
        database_name(record.name.database().unwrap_or_default())?;
        record.owner = self.settings.security.user.clone();
        self.call(|client| client.create_table(&record))
    }

    /// Drops a table's or view's record. Its files stay.
    pub fn drop_table(&self, name: &str) -> Result<(), Error> {
        let name = self.qualified(name)?;
        self.call(|client| client.drop_table(&name))
    }

    fn qualified(&self, table: &str) -> Result<TableName, Error> {
        qualified(&table_name(table)?, &self.settings)
    }

    fn call<T>(
        &self,
        call: impl FnOnce(&mut hive_client::Metastore) -> Result<T, hive_client::Error>,
    ) -> Result<T, Error> {
        let mut client =
            hive_client::Metastore::new(self.config.clone(), &self.settings.interrupt());
        call(&mut client).map_err(|error| Failure::from(error).0.under(&self.settings))
    }
}

/// The table's record, if a metastore is named and gives it.
pub(crate) fn record(
    name: &TableName,
    settings: &Settings,
    interrupt: &Interrupt,
) -> Option<TableRecord> {
    let mut client = hive_client::Metastore::new(settings.metastore_client().ok()?, interrupt);
    let record = client.table(&qualified(name, settings).ok()?);
    record.inspect_err(|error| log::debug!("the metastore gave no record: {error}")).ok()
}

pub(crate) fn qualified(name: &TableName, settings: &Settings) -> Result<TableName, Error> {
    let name = name.or_in(settings.database());
    database_name(name.database().unwrap_or_default()).map(|_| name)
}

/// The metastore would take a name that starts with `@` for a catalog and a database.
fn database_name(text: &str) -> Result<String, Error> {
    match hive_model::identifier(text) {
        Ok(name) if name.starts_with('@') => {
            Err(Error::invalid("a database's name cannot start with `@`"))
        }
        other => other.map_err(|error| Error::invalid(format!("the database has an {error}"))),
    }
}

/// The transport's own advice names HiveServer2's options, so the metastore's are given here.
pub(crate) fn unusable(failures: Vec<(Endpoint, hive_client::Error)>) -> Error {
    let mut kind = ErrorKind::Connection;
    let mut lines = Vec::new();
    for (endpoint, error) in failures {
        use hs2_auth::Error::{Dial, Mismatch, Silent, WeakProtection};
        let advice = match &error {
            hive_client::Error::Transport(error) => match error {
                Dial(error) => Some(format!("cannot connect: {error}")),
                Silent(time) => Some(format!("it was silent for {time:?} (metastore_connect_timeout)")),
                WeakProtection(least) => {
                    Some(format!("it offers less protection than {least}; see its hadoop.rpc.protection"))
                }
                Mismatch(Peer::Sasl) => Some(
                    "it hung up, or expects Kerberos (metastore_principal) or TLS (metastore_ssl)".into(),
                ),
                Mismatch(Peer::NoSasl | Peer::NoKerberos) => Some(
                    "it hung up on Kerberos; it may use none (metastore_auth) or TLS (metastore_ssl)".into(),
                ),
                Mismatch(Peer::Tls) => Some("it expects TLS; set metastore_ssl=true".into()),
                Mismatch(Peer::NoTls) => Some("it does not answer in TLS (metastore_ssl)".into()),
                Mismatch(_) => Some("it does not speak the metastore's protocol; check the port".into()),
                _ => None,
            },
            _ => None,
        };
        let Failure(error) = error.into();
        // One that is down says less than one that refused us.
        if error.kind() != ErrorKind::Connection {
            kind = error.kind();
        }
        lines.push(format!("the metastore at {endpoint}: {}", advice.unwrap_or(error.to_string())));
    }
    match &lines[..] {
        [only] => Error::new(kind, only),
        all => Error::new(kind, format!("no metastore could be used:\n  {}", all.join("\n  "))),
    }
}
