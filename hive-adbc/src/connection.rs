//! The ADBC connection, which is one HiveServer2 session.

use std::collections::HashSet;
use std::sync::Arc;

use adbc_core::error::{Result, Status};
use adbc_core::options::{InfoCode, ObjectDepth, OptionConnection, OptionValue};
use adbc_core::{CancelHandle, Connection, Optionable, schemas};
use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator, StringArray};
use arrow_schema::{Schema, SchemaRef};
use hive_reader::Session;

use crate::cancel::Canceller;
use crate::error::{self, not_implemented, translate};
use crate::info;
use crate::objects::{self, ObjectFilter, quote};
use crate::options::{self, Options, typed_getters};
use crate::results::BoxedReader;
use crate::sessions::Registration;
use crate::statement::HiveStatement;

const NO_TRANSACTIONS: &str = "Hive commits each statement by itself, and has no transactions";

/// A HiveServer2 session. Its settings, current database and temporary tables last from one
/// statement to the next. The session closes once the connection and all of its statements and
/// results have been dropped.
pub struct HiveConnection {
    session: Session,
    options: Options,
    canceller: Canceller,
    registration: Registration,
}

impl HiveConnection {
    pub(crate) fn open(options: Options) -> Result<HiveConnection> {
        let session = options.build()?.session().map_err(translate)?;
        let registration = Registration::new(session.clone());
        Ok(HiveConnection { session, options, canceller: Canceller::default(), registration })
    }

    fn run(&self, sql: &str) -> Result<Vec<RecordBatch>> {
        self.canceller.reset();
        let reader =
            self.canceller.start(self.session.query(sql))?.into_reader().map_err(translate)?;
        reader.map(|batch| batch.map_err(|error| translate(error.into()))).collect()
    }

    fn current_database(&self) -> Result<String> {
        let batches = self.run("SELECT current_database()")?;
        let name = batches.first().map(|batch| batch.column(0)).and_then(|names| {
            names
                .as_string_opt::<i32>()
                .map(|names| names.value(0))
                .or(names.as_string_view_opt().map(|names| names.value(0)))
        });
        name.map(String::from).ok_or(error::new(Status::IO, "the server named no database"))
    }
}

impl Connection for HiveConnection {
    type StatementType = HiveStatement;

    fn new_statement(&mut self) -> Result<HiveStatement> {
        Ok(HiveStatement::new(self.session.clone(), self.canceller.child()))
    }

    fn get_cancel_handle(&self) -> Box<dyn CancelHandle> {
        Box::new(self.canceller.clone())
    }

    fn get_info(&self, codes: Option<HashSet<InfoCode>>) -> Result<BoxedReader> {
        let product = self.session.product().map_err(translate)?;
        one_batch(&schemas::GET_INFO_SCHEMA, info::columns(product, codes)?)
    }

    fn get_objects(
        &self,
        depth: ObjectDepth,
        catalog: Option<&str>,
        databases: Option<&str>,
        tables: Option<&str>,
        table_types: Option<Vec<&str>>,
        columns: Option<&str>,
    ) -> Result<BoxedReader> {
        self.canceller.reset();
        let [catalog, databases, tables, columns] =
            [catalog, databases, tables, columns].map(|pattern| pattern.unwrap_or("%"));
        let filter = ObjectFilter { depth, catalog, databases, tables, table_types, columns };
        one_batch(&schemas::GET_OBJECTS_SCHEMA, filter.run(&self.session, &self.canceller)?)
    }

    fn get_table_schema(
        &self,
        catalog: Option<&str>,
        database: Option<&str>,
        table: &str,
    ) -> Result<Schema> {
        check_catalog(catalog.unwrap_or_default())?;
        let parts = database.into_iter().filter(|name| !name.is_empty()).chain([table]);
        let name = parts.map(quote).collect::<Vec<_>>().join(".");
        self.session.arrow_schema(&name).map(Arc::unwrap_or_clone).map_err(translate)
    }

    fn get_table_types(&self) -> Result<BoxedReader> {
        let table_types = StringArray::from_iter_values(objects::TABLE_TYPES);
        one_batch(&schemas::GET_TABLE_TYPES_SCHEMA, vec![Arc::new(table_types)])
    }

    fn get_statistic_names(&self) -> Result<BoxedReader> {
        not_implemented("this driver gives no statistics")
    }

    fn get_statistics(
        &self,
        _: Option<&str>,
        _: Option<&str>,
        _: Option<&str>,
        _: bool,
    ) -> Result<BoxedReader> {
        self.get_statistic_names()
    }

    fn commit(&mut self) -> Result<()> {
        Err(error::new(Status::InvalidState, NO_TRANSACTIONS))
    }

    fn rollback(&mut self) -> Result<()> {
        self.commit()
    }

    fn read_partition(&self, _: impl AsRef<[u8]>) -> Result<BoxedReader> {
        not_implemented("a query's result is never split")
    }
}

impl Optionable for HiveConnection {
    type Option = OptionConnection;

    fn set_option(&mut self, key: OptionConnection, value: OptionValue) -> Result<()> {
        let value = options::text(key.as_ref(), value)?;
        match (&key, &*value) {
            (OptionConnection::AutoCommit, "true")
            | (OptionConnection::ReadOnly, "false")
            | (OptionConnection::IsolationLevel, "adbc.connection.transaction.isolation.default") => {
                Ok(())
            }
            (OptionConnection::AutoCommit | OptionConnection::IsolationLevel, _) => {
                not_implemented(NO_TRANSACTIONS)
            }
            (OptionConnection::ReadOnly, _) => {
                not_implemented("Hive cannot make a session read-only")
            }
            (OptionConnection::CurrentCatalog, name) => check_catalog(name),
            (OptionConnection::CurrentSchema, name) => {
                self.run(&format!("USE {}", objects::quote_for_sql(name)?)).map(drop)
            }
            _ => match options::name(key.as_ref()).strip_prefix("hiveconf.") {
                Some(setting) => self.session.set(setting, &value).map_err(translate),
                None => not_implemented(format!(
                    "`{}` cannot be set on an open connection",
                    key.as_ref()
                )),
            },
        }
    }

    fn get_option_string(&self, key: OptionConnection) -> Result<String> {
        match key {
            OptionConnection::AutoCommit => Ok("true".into()),
            OptionConnection::ReadOnly => Ok("false".into()),
            OptionConnection::CurrentCatalog => Ok(String::new()),
            OptionConnection::CurrentSchema => self.current_database(),
            _ if options::name(key.as_ref()) == "connection_id" => {
                Ok(self.registration.id.to_string())
            }
            _ => self.options.get(key.as_ref()),
        }
    }

    typed_getters!();
}

pub(crate) fn check_catalog(name: &str) -> Result<()> {
    match name {
        "" => Ok(()),
        _ => Err(error::new(
            Status::NotFound,
            format!("there is no catalog `{name}`; Hive's databases are schemas"),
        )),
    }
}

fn one_batch(schema: &SchemaRef, columns: Vec<ArrayRef>) -> Result<BoxedReader> {
    let batch = RecordBatch::try_new(schema.clone(), columns)?;
    Ok(Box::new(RecordBatchIterator::new([Ok(batch)], schema.clone())))
}
