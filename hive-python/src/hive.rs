//! The native `Hive` class, from which reads and catalog calls start.

use std::path::PathBuf;
use std::sync::Arc;

use hive_export::Export;
use hive_reader::{Builder, DelegationToken, ErrorKind, Execution, OPTIONS, Route, Split};
use pyo3::prelude::*;

use crate::arrow::export::Schema;
use crate::arrow::import;
use crate::connection::Connection;
use crate::error::{self, OrRaise};
use crate::export;
use crate::metastore::{ColumnTuple, Metastore, column_tuples};
use crate::plan::Plan;
use crate::result::Rows;
use crate::{parameters, predicate, write};

type Pairs = Vec<(String, String)>;

#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct Hive(Arc<Connection>);

#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct Scan(hive_reader::Scan);

#[pymethods]
impl Hive {
    #[new]
    fn new(py: Python<'_>, defaults: Pairs, url: Option<&str>, options: Pairs) -> PyResult<Hive> {
        let builder =
            configure(with_options(hive_reader::Hive::builder(), &defaults), url, &options);
        Connection::new(py, || builder.build()).map(Hive)
    }

    #[staticmethod]
    fn for_splits(py: Python<'_>, options: Pairs) -> PyResult<Hive> {
        Connection::new(py, || {
            with_options(hive_reader::Hive::builder(), &options).build_for_splits()
        })
        .map(Hive)
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.0.close(py)
    }

    #[pyo3(signature = (sql, schema, bar, values=None))]
    fn query(
        &self,
        py: Python<'_>,
        sql: String,
        schema: Option<String>,
        bar: Option<Py<PyAny>>,
        values: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Rows> {
        let query = schema.into_iter().fold(self.0.hive.query(sql), hive_reader::Query::schema);
        let query = values.into_iter().try_fold(query, parameters::bind)?;
        self.0.start(py, || query.start(), bar)
    }

    /// Runs a statement to its end, and returns its count of modified rows.
    fn execute(
        &self,
        py: Python<'_>,
        sql: String,
        bar: Option<Py<PyAny>>,
        values: &Bound<'_, PyAny>,
    ) -> PyResult<Option<u64>> {
        let query = parameters::bind(self.0.hive.query(sql), values)?.defer_timestamps();
        let read = self.0.register(py, || query.start())?;
        // The rows are discarded, so a timestamp that does not fit must not fail the statement.
        read.choose(Execution::truncate_timestamps);
        let shown = bar.as_ref().map(|bar| bar.clone_ref(py));
        Rows::wait_for(py, read.clone(), shown)?.discard(py, bar)?;
        Ok(read.monitor().progress().modified_rows)
    }

    /// Validates SQL as `query` does, without sending anything.
    fn check_sql(&self, py: Python<'_>, sql: &str) -> PyResult<()> {
        self.0.hive.script(sql).map(drop).or_raise(py)
    }

    fn read(&self, py: Python<'_>, scan: &Scan, bar: Option<Py<PyAny>>) -> PyResult<Rows> {
        self.0.start(py, || scan.0.clone().start(), bar)
    }

    fn read_compact(&self, py: Python<'_>, scan: &Scan, bar: Option<Py<PyAny>>) -> PyResult<Rows> {
        self.0.start(py, || scan.0.clone().start_with_compact_types(), bar)
    }

    #[pyo3(signature = (scan, folder, jobs, bar, *, resume))]
    fn export(
        &self,
        py: Python<'_>,
        scan: &Scan,
        folder: PathBuf,
        jobs: usize,
        bar: Option<Py<PyAny>>,
        resume: bool,
    ) -> PyResult<export::Counts> {
        let export = Export::new(scan.0.clone(), folder).jobs(jobs);
        export::run(py, &self.0, if resume { export.resume() } else { export }, bar)
    }

    fn writer(&self, py: Python<'_>, request: write::Request) -> PyResult<write::TableWriter> {
        self.0.check_open(py)?;
        let write = self.0.hive.write(&request.table);
        Ok(write::TableWriter::new(request.apply(py, write)?, Some(self.0.clone())))
    }

    #[cfg(feature = "direct")]
    fn task_writer(&self, py: Python<'_>, assignment: &[u8]) -> PyResult<write::TaskWriter> {
        let writer = self.0.hive.task_writer(assignment).or_raise(py)?;
        Ok(write::TaskWriter(Arc::new(Some(writer).into())))
    }

    fn scan(
        &self,
        py: Python<'_>,
        table: &str,
        columns: Option<Vec<String>>,
        filter: Option<&str>,
        limit: Option<u64>,
        route: &str,
    ) -> PyResult<Scan> {
        let route = match route {
            "hs2" => Route::Hs2,
            "auto" => Route::Auto,
            "direct" => Route::Direct,
            _ => {
                let message = "route must be 'hs2', 'auto' or 'direct'";
                return Err(error::of_kind(py, ErrorKind::InvalidInput, message));
            }
        };
        let scan = self.0.hive.table(table).or_raise(py)?.route(route);
        let scan = columns.into_iter().fold(scan, hive_reader::Scan::select);
        let scan = limit.into_iter().fold(scan, hive_reader::Scan::limit);
        filter.into_iter().try_fold(scan, hive_reader::Scan::filter_sql).map(Scan).or_raise(py)
    }

    fn plan(&self, py: Python<'_>, scan: &Scan) -> PyResult<Plan> {
        Plan::new(py, self.0.plan(py, scan.0.clone(), |plan| plan)?)
    }

    /// Returns the plan as text and as JSON. Any locks that planning took are released by then.
    fn explain(&self, py: Python<'_>, scan: &Scan) -> PyResult<(String, String)> {
        self.0.plan(py, scan.0.clone(), |plan| (plan.explain(), plan.explain_json()))
    }

    fn split_options(&self) -> Option<Vec<(&'static str, String)>> {
        self.0.hive.split_options()
    }

    fn read_split(&self, py: Python<'_>, split: &[u8]) -> PyResult<Rows> {
        self.0.start(py, || self.0.hive.start_split(Split::from_bytes(split)?), None)
    }

    fn arrow_schema(&self, py: Python<'_>, columns: &str) -> PyResult<Schema> {
        self.0.hive.arrow_schema(columns).map(Schema).or_raise(py)
    }

    fn hive_columns(&self, schema: &Bound<'_, PyAny>) -> PyResult<String> {
        self.0.hive.hive_columns(&import::schema(schema)?).or_raise(schema.py())
    }

    fn databases(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.0.call(py, |hive| hive.databases())
    }

    fn tables(&self, py: Python<'_>, database: Option<String>) -> PyResult<Vec<String>> {
        self.0.call(py, move |hive| hive.tables(database.as_deref()))
    }

    fn describe(&self, py: Python<'_>, table: String) -> PyResult<Vec<ColumnTuple>> {
        Ok(column_tuples(self.0.call(py, move |hive| hive.describe(&table))?.columns))
    }

    fn metastore(&self, py: Python<'_>) -> PyResult<Metastore> {
        self.0.hive.metastore().or_raise(py)?;
        Ok(Metastore(self.0.clone()))
    }

    #[cfg(feature = "direct")]
    fn iceberg(&self) -> crate::iceberg::Iceberg {
        crate::iceberg::Iceberg(self.0.clone())
    }

    #[cfg(not(feature = "direct"))]
    fn iceberg(&self, py: Python<'_>) -> PyResult<()> {
        let message = "writing Iceberg tables needs the full install, and this one is hs2-only";
        Err(error::of_kind(py, ErrorKind::Unsupported, message))
    }

    fn partitions(&self, py: Python<'_>, table: String) -> PyResult<Vec<Pairs>> {
        let partitions = self.0.call(py, move |hive| hive.partitions(&table))?;
        Ok(partitions.into_iter().map(|partition| partition.values).collect())
    }

    /// Returns the table's row count and size in bytes, where Hive has them.
    fn statistics(&self, py: Python<'_>, table: String) -> PyResult<(Option<u64>, Option<u64>)> {
        self.0.call(py, move |hive| hive.statistics(&table)).map(|found| (found.rows, found.bytes))
    }

    /// Returns a delegation token and the server that issued it, or `None` without Kerberos.
    fn delegate(&self, py: Python<'_>) -> PyResult<Option<(String, Option<String>)>> {
        let token = self.0.call(py, |hive| hive.delegate())?;
        Ok(token.map(|token| (token.reveal().into(), token.server().map(String::from))))
    }

    fn fetch_token(&self, py: Python<'_>) -> PyResult<String> {
        self.0.call(py, |hive| hive.fetch_token()).map(|token| token.reveal().into())
    }

    fn renew_token(&self, py: Python<'_>, token: String) -> PyResult<()> {
        self.0.call(py, move |hive| hive.renew_token(&DelegationToken::new(&token)))
    }

    fn cancel_token(&self, py: Python<'_>, token: String) -> PyResult<()> {
        self.0.call(py, move |hive| hive.cancel_token(&DelegationToken::new(&token)))
    }
}

#[pymethods]
impl Scan {
    /// Selects a snapshot by id (an `int`) or by time (a `str`). `None` changes nothing.
    fn at(&self, version: &Bound<'_, PyAny>) -> PyResult<Scan> {
        let scan = self.0.clone();
        match version.extract::<String>() {
            Ok(time) => scan.as_of(&time).map(Scan).or_raise(version.py()),
            Err(_) => Ok(Scan(
                version
                    .extract::<Option<i64>>()?
                    .into_iter()
                    .fold(scan, hive_reader::Scan::snapshot),
            )),
        }
    }

    /// Adds a filter, in the tuple form that [`predicate`] describes.
    fn narrowed(&self, filter: &Bound<'_, PyAny>) -> PyResult<Scan> {
        Ok(Scan(self.0.clone().filter(predicate::parse(filter)?)))
    }
}

#[pyfunction]
pub(crate) fn holds_secret(url: Option<&str>, options: Pairs) -> bool {
    configure(hive_reader::Hive::builder(), url, &options).holds_secret()
}

/// Returns each option's name and the form of its value.
#[pyfunction]
pub(crate) fn options() -> Vec<(&'static str, &'static str)> {
    OPTIONS.iter().map(|option| (option.name(), option.value())).collect()
}

fn configure(builder: Builder, url: Option<&str>, options: &Pairs) -> Builder {
    with_options(url.into_iter().fold(builder, Builder::url), options)
}

fn with_options(builder: Builder, options: &Pairs) -> Builder {
    options.iter().fold(builder, |builder, (key, value)| builder.option(key, value))
}
