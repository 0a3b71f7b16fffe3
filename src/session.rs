//! A session that lasts from one statement to the next.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow_schema::{DataType, SchemaRef};
use hive_client::SharedSession;
use hive_model::sql::Script;
use hive_model::{ErrorKind, ListedTable, Table};
use hive_planner::parse_table_name;

use crate::context::Context;
use crate::{Error, Query};

/// One session on the server, in which `SET`, `USE` and temporary tables last. It closes when its
/// last clone and its last read have been dropped.
///
/// A session that the server has lost is never replaced, since its state would be gone: every
/// later call fails.
///
/// ```no_run
/// let session = hive_reader::Hive::from_url("hive://hs2.example.com")?.session()?;
/// session.query("USE sales").read()?;
/// let orders = session.query("SELECT * FROM orders").read()?;
/// # Ok::<(), hive_reader::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    context: Context,
    shared: SharedSession,
    /// The tables whose timestamp unit [`Session::arrow_schema`] has promised, in lower case.
    promised: Arc<Mutex<BTreeSet<String>>>,
}

impl Session {
    pub(crate) fn open(context: Context) -> Result<Session, Error> {
        let session = context.options.connect(&context.options.interrupt());
        let shared = session
            .and_then(hive_client::Session::into_shared)
            .map_err(|error| context.report(error))?;
        Ok(Session { context, shared, promised: Arc::default() })
    }

    /// One statement, as for [`Hive::query`](crate::Hive::query). While another statement's rows are
    /// unread, it takes a further connection.
    pub fn query(&self, sql: impl Into<String>) -> Query {
        let script = Script::parse_query(&sql.into());
        let is_promised = script
            .as_ref()
            .is_ok_and(|script| self.promised().iter().any(|table| script.main.mentions(table)));
        let context =
            if is_promised { self.context.with_fixed_timestamps() } else { self.context.clone() };
        Query::new(context, script, Some(self.shared.clone()))
    }

    /// A write in this session, as for [`Hive::write`](crate::Hive::write).
    #[cfg(feature = "write")]
    pub fn write(&self, table: &str) -> Result<crate::Write, Error> {
        let table = parse_table_name(table).map_err(|error| Error::from(error).or_unchanged())?;
        let request = hive_write::Request::new(table);
        Ok(crate::Write::new(self.context.clone(), Some(self.shared.clone()), request))
    }

    /// A write whose data has a column for each of the statement's `?` marks. It gives what the
    /// statement would give if it ran once for each row.
    #[cfg(feature = "write")]
    pub fn insert(&self, statement: crate::InsertTemplate) -> crate::Write {
        let mut request = hive_write::Request::new(statement.table().clone());
        request.template = Some(statement);
        crate::Write::new(self.context.clone(), Some(self.shared.clone()), request)
    }

    /// Changes a setting, as `SET key=value` does. The value stays text, whatever quotes and
    /// semicolons it holds.
    pub fn set(&self, key: &str, value: &str) -> Result<(), Error> {
        Query::new(self.context.clone(), Script::setting(key, value), Some(self.shared.clone()))
            .read()
            .map(drop)
    }

    /// Fails unless the server answers and still has the session.
    pub fn ping(&self) -> Result<(), Error> {
        self.ask(hive_client::Session::ping)
    }

    /// Whether the session is `NOSASL`, and so runs as whichever user the options name.
    pub fn is_nosasl(&self) -> bool {
        self.context.options.is_nosasl()
    }

    /// The server's name and its version, as it gives them.
    pub fn product(&self) -> Result<(String, String), Error> {
        self.ask(|session| session.name_and_version())
    }

    /// The databases whose names match a `LIKE` pattern in any letter case, sorted.
    pub fn databases(&self, pattern: &str) -> Result<Vec<String>, Error> {
        self.ask(|session| session.search_databases(pattern))
    }

    /// The tables and views whose databases and names match two `LIKE` patterns, sorted.
    pub fn tables(&self, databases: &str, tables: &str) -> Result<Vec<ListedTable>, Error> {
        self.ask(|session| session.search_tables(databases, tables))
    }

    /// The columns that the catalog has for `table` or `database.table`.
    pub fn describe(&self, table: &str) -> Result<Table, Error> {
        let name = parse_table_name(table)?;
        self.ask(|session| session.describe(&name))
    }

    /// A table's columns in Arrow, with nested ones typed. From here on, this session's queries that
    /// name the table give timestamps in this schema's unit, whatever their rows hold.
    pub fn arrow_schema(&self, table: &str) -> Result<SchemaRef, Error> {
        let field = |column: &hive_model::Column| {
            let unknown = |error| format!("column `{}` has an {error}", column.name);
            column
                .field(self.context.options.read().max_nesting)
                .map_err(|error| Error::new(ErrorKind::Unsupported, unknown(error)))
        };
        let mut described = self.describe(table)?;
        self.ask(|session| session.apply_serde_types(&mut described))?;
        let fields = described.columns.iter().map(field).collect::<Result<Vec<_>, _>>()?;
        let schema = hive_arrow::schema(&fields, self.context.arrow)?;
        let leaves = schema.flattened_fields();
        if leaves.iter().any(|field| matches!(field.data_type(), DataType::Timestamp(..))) {
            self.promised().insert(described.name.table().to_lowercase());
        }
        Ok(schema.into())
    }

    fn promised(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.promised.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask<T>(
        &self,
        question: impl FnOnce(&mut hive_client::Session) -> Result<T, hive_client::Error>,
    ) -> Result<T, Error> {
        self.context.ask_in(self.shared.lend_to_ask(&self.context.options.interrupt()), question)
    }
}
