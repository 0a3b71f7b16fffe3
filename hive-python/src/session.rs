//! The native `Session` and `Statement` classes, on which the DB-API cursor is built.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hive_reader::{ErrorKind, Execution, HiveType, InsertTemplate, Phase, Query};
use pyo3::prelude::*;

use crate::arrow::export::Schema;
use crate::error::{self, OrRaise};
use crate::interpreter::wait;
use crate::metastore::{ColumnTuple, column_tuples};
use crate::read::{Read, Waiter};
use crate::result::Rows;
use crate::sync::lock;
use crate::{parameters, write};

/// A column's name, the name of its Hive type, and its precision and scale.
type Description = (String, &'static str, Option<u8>, Option<u8>);

/// The session of an ADBC connection. It is `None` once this handle has been released.
#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct Session(Mutex<Option<hive_reader::Session>>);

/// A statement that has been started. Its timestamps are not decoded until `rows` says how.
#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct Statement(Arc<Read>);

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, connection_id: u64) -> PyResult<Session> {
        let missing = || error::of_kind(py, ErrorKind::Internal, "the ADBC connection is not open");
        let session = hive_adbc::session_of(connection_id).ok_or_else(missing)?;
        Ok(Session(Mutex::new(Some(session))))
    }

    /// Lets go of the session, so that closing the ADBC connection closes it.
    fn release(&self) {
        lock(&self.0).take();
    }

    /// Validates a statement and its parameters, without sending anything.
    fn check(&self, py: Python<'_>, sql: String, values: &Bound<'_, PyAny>) -> PyResult<()> {
        parameters::bind(self.session(py)?.query(sql), values).map(drop)
    }

    fn start(
        &self,
        py: Python<'_>,
        sql: String,
        values: &Bound<'_, PyAny>,
        schema: Option<String>,
        settings: Vec<(String, String)>,
    ) -> PyResult<Statement> {
        let query = parameters::bind(self.session(py)?.query(sql), values)?;
        let query = schema.into_iter().fold(query, Query::schema);
        let query = settings.into_iter().fold(query, |query, (key, to)| query.setting(key, to));
        let execution = query.defer_timestamps().with_server_log().start().or_raise(py)?;
        Ok(Statement(Read::for_cursor(execution)))
    }

    fn writer(&self, py: Python<'_>, request: write::Request) -> PyResult<write::TableWriter> {
        let write = self.session(py)?.write(&request.table);
        Ok(write::TableWriter::new(request.apply(py, write)?, None))
    }

    /// The write for many rows of this statement's parameters, or `None` if it is no `INSERT` of
    /// one row. Only the marks in `untyped` that are whole values can take text for their type.
    fn insert(
        &self,
        py: Python<'_>,
        sql: &str,
        untyped: Vec<usize>,
        settings: Vec<(String, String)>,
    ) -> PyResult<Option<write::TableWriter>> {
        let template =
            InsertTemplate::parse(sql).filter(|it| untyped.iter().all(|mark| it.stores(*mark)));
        let Some(template) = template else { return Ok(None) };
        let write = self.session(py)?.insert(template);
        let write = settings.into_iter().fold(write, |write, (key, to)| write.setting(key, to));
        Ok(Some(write::TableWriter::new(write, None)))
    }

    fn set(&self, py: Python<'_>, key: String, value: String) -> PyResult<()> {
        let session = self.session(py)?;
        wait::call(py, move || session.set(&key, &value))
    }

    fn ping(&self, py: Python<'_>) -> PyResult<()> {
        let session = self.session(py)?;
        wait::call(py, move || session.ping())
    }

    fn is_nosasl(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.session(py)?.is_nosasl())
    }

    fn databases(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let session = self.session(py)?;
        wait::call(py, move || session.databases("%"))
    }

    /// Returns the database, name and kind of each table that matches two `LIKE` patterns.
    fn tables(
        &self,
        py: Python<'_>,
        databases: String,
        tables: String,
    ) -> PyResult<Vec<(String, String, String)>> {
        let session = self.session(py)?;
        let found = wait::call(py, move || session.tables(&databases, &tables))?;
        Ok(found.into_iter().map(|table| (table.database, table.name, table.kind)).collect())
    }

    fn describe(&self, py: Python<'_>, table: String) -> PyResult<Vec<ColumnTuple>> {
        let session = self.session(py)?;
        Ok(column_tuples(wait::call(py, move || session.describe(&table))?.columns))
    }
}

impl Session {
    fn session(&self, py: Python<'_>) -> PyResult<hive_reader::Session> {
        let session = lock(&self.0).clone();
        session
            .ok_or_else(|| error::of_kind(py, ErrorKind::InvalidInput, "the connection is closed"))
    }
}

#[pymethods]
impl Statement {
    /// Waits until the server has compiled the statement.
    fn await_accepted(&self, py: Python<'_>) -> PyResult<()> {
        let is_accepted =
            || !matches!(self.0.monitor().progress().phase, Phase::Connecting | Phase::Compiling);
        self.0.outline(Waiter::Python(py, None), is_accepted).map(drop).map_err(|it| it.raise(py))
    }

    /// Waits until the statement has run, and returns its provisional schema. It returns `None` if
    /// `timeout` seconds pass first.
    fn await_outline(&self, py: Python<'_>, timeout: Option<f64>) -> PyResult<Option<Schema>> {
        let timeout = timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let start = Instant::now();
        let is_late = || timeout.is_some_and(|timeout| start.elapsed() >= timeout);
        let outline = self.0.outline(Waiter::Python(py, None), is_late);
        Ok(outline.map_err(|cause| cause.raise(py))?.map(Schema))
    }

    fn columns(&self) -> Vec<Description> {
        let describe = |column: hive_reader::Field| {
            let (precision, scale) = match column.hive_type {
                HiveType::Decimal { precision, scale } => (Some(precision), Some(scale)),
                _ => (None, None),
            };
            (column.name, column.hive_type.kind(), precision, scale)
        };
        self.0.monitor().columns().into_iter().map(describe).collect()
    }

    /// Returns whether the statement is queued, how much of its job is done, and its row count.
    fn progress(&self) -> (bool, Option<f64>, Option<u64>) {
        let progress = self.0.monitor().progress();
        (progress.phase == Phase::Queued, progress.fraction, progress.modified_rows)
    }

    fn take_log(&self) -> Vec<String> {
        self.0.monitor().take_server_log()
    }

    /// Starts decoding the rows. `timestamps` is `exact`, `fixed` or `truncated`, as for ADBC.
    fn rows(&self, py: Python<'_>, timestamps: &str) -> PyResult<Rows> {
        match timestamps {
            "fixed" => self.0.choose(Execution::fix_timestamps),
            "truncated" => self.0.choose(Execution::truncate_timestamps),
            _ => {}
        }
        Rows::wait_for(py, self.0.clone(), None)
    }

    fn cancel(&self) {
        self.0.cancel();
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.0.finish(Waiter::Python(py, None))
    }
}

impl Drop for Statement {
    fn drop(&mut self) {
        self.0.close_if_last();
    }
}
