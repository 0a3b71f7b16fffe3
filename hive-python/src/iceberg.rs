//! Creates Iceberg tables and writes to them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use arrow_schema::Schema;
use hive_reader::{
    DataFiles, Destination, Error, ErrorKind, IcebergWriter, NewIcebergTable, WriteMode,
};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrow::import;
use crate::connection::Connection;
use crate::error::{self, OrRaise};
use crate::interpreter::wait;
use crate::sync::lock;

const UNLOCK_TIMEOUT: Duration = Duration::from_secs(11);

#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct Iceberg(pub(crate) Arc<Connection>);

#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct Writer(Arc<Mutex<Option<IcebergWriter>>>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Definition {
    name: String,
    schema: Columns,
    partition_by: Vec<String>,
    location: Option<String>,
    column_comments: BTreeMap<String, String>,
    properties: BTreeMap<String, String>,
}

#[derive(FromPyObject)]
enum Columns {
    Text(String),
    Arrow(#[pyo3(from_py_with = import::schema)] Schema),
}

#[pymethods]
impl Iceberg {
    fn create(&self, py: Python<'_>, definition: Definition) -> PyResult<()> {
        self.0.call(py, move |hive| {
            let Definition { name, schema, partition_by, location, column_comments, properties } =
                definition;
            let schema = match schema {
                Columns::Text(columns) => hive.arrow_schema(&columns)?,
                Columns::Arrow(schema) => schema.into(),
            };
            let mut table = NewIcebergTable::new(&name, schema).partition_by(partition_by);
            table = location.iter().fold(table, |table, path| table.location(path));
            table = column_comments
                .iter()
                .fold(table, |table, (key, text)| table.column_comment(key, text));
            hive.iceberg().create(
                &properties.iter().fold(table, |table, (key, text)| table.property(key, text)),
            )
        })
    }

    fn prepare(&self, py: Python<'_>, table: String) -> PyResult<Py<PyBytes>> {
        let destination = self.0.call(py, move |hive| hive.iceberg().prepare(&table))?;
        Ok(PyBytes::new(py, &destination.to_bytes()).unbind())
    }

    fn writer(&self, py: Python<'_>, destination: &[u8]) -> PyResult<Writer> {
        let destination = Destination::from_bytes(destination).or_raise(py)?;
        let writer = self.0.call(py, move |hive| hive.iceberg().writer(&destination))?;
        Ok(Writer(Arc::new(Mutex::new(Some(writer)))))
    }

    /// Commits the files, and returns the snapshot id and the numbers of rows and files.
    #[pyo3(signature = (destination, files, mode = "append"))]
    fn commit(
        &self,
        py: Python<'_>,
        destination: &[u8],
        files: Vec<Vec<u8>>,
        mode: &str,
    ) -> PyResult<(Option<i64>, u64, usize)> {
        let mode = mode
            .parse::<WriteMode>()
            .map_err(|fault| error::of_kind(py, ErrorKind::InvalidInput, &fault.to_string()))?;
        let destination = Destination::from_bytes(destination).or_raise(py)?;
        let files: Vec<_> = files
            .iter()
            .map(|each| DataFiles::from_bytes(each))
            .collect::<Result<_, _>>()
            .or_raise(py)?;
        let iceberg = self.0.call(py, |hive| Ok(hive.iceberg()))?;
        let (committer, (running, ended)) = (iceberg.clone(), mpsc::channel::<()>());
        let commit = move || (committer.commit_as(&destination, &files, mode), running).0;
        // After Ctrl-C the commit is cancelled, so that it cannot complete unnoticed. It is then
        // given time to release its table lock, because the process may be about to exit.
        let appended = wait::call(py, commit).inspect_err(|_| {
            iceberg.cancel();
            let _ = py.detach(move || ended.recv_timeout(UNLOCK_TIMEOUT));
        })?;
        Ok((appended.snapshot_id, appended.rows, appended.files))
    }
}

#[pymethods]
impl Writer {
    fn write(&self, table: &Bound<'_, PyAny>) -> PyResult<()> {
        let (schema, batches) = import::batches(table)?;
        self.with_writer(table.py(), move |slot| {
            let Some(writer) = slot else { return Ok(None) };
            writer.check(&schema)?;
            batches.iter().try_for_each(|batch| writer.write(batch)).map(Some)
        })
    }

    fn finish(&self, py: Python<'_>) -> PyResult<Py<PyBytes>> {
        let files =
            self.with_writer(py, |slot| slot.take().map(IcebergWriter::finish).transpose())?;
        Ok(PyBytes::new(py, &files.to_bytes()).unbind())
    }

    /// Closes the writer, and deletes its files unless `finish` was called.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.with_writer(py, |slot| Ok(Some(slot.take()))).map(|writer| py.detach(|| drop(writer)))
    }
}

impl Writer {
    fn with_writer<T: Send + 'static>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut Option<IcebergWriter>) -> Result<Option<T>, Error> + Send + 'static,
    ) -> PyResult<T> {
        let slot = self.0.clone();
        let outcome = wait::call(py, move || call(&mut lock(&slot)))?;
        outcome.ok_or_else(|| error::of_kind(py, ErrorKind::InvalidInput, "the writer is closed"))
    }
}
