//! The native `TableWriter` and `TaskWriter` classes, which write Hive tables.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use arrow_array::RecordBatchIterator;
use hive_reader::{Error, ErrorKind, IfExists, TableState, Write, WriteHandle, WritePhase, Writer};
use pyo3::prelude::*;

use crate::arrow::import;
use crate::connection::Connection;
use crate::error::{self, OrRaise};
use crate::interpreter::exit::guarded;
use crate::interpreter::logs;
use crate::sync::lock;

const TICK: Duration = Duration::from_millis(100);

/// The arguments of `Connection.write`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Request {
    pub(crate) table: String,
    mode: String,
    partition_by: Vec<String>,
    staging: Option<String>,
    allow_empty: bool,
    /// `fail`, `append` or `replace`, as pandas has them.
    if_exists: String,
}

#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct TableWriter {
    state: Arc<Mutex<State>>,
    handle: WriteHandle,
    /// Closing this connection cancels the write.
    connection: Option<Arc<Connection>>,
}

#[derive(Default)]
struct State {
    write: Option<Write>,
    writer: Option<Writer>,
    is_published: bool,
}

impl Request {
    pub(crate) fn apply(self, py: Python<'_>, write: Result<Write, Error>) -> PyResult<Write> {
        let mode = self.mode.parse().map_err(|_| {
            let problem = "mode must be 'append', 'create', 'overwrite' or 'overwrite_partitions'";
            error::of_kind(py, ErrorKind::InvalidInput, problem)
        })?;
        let if_exists = match &*self.if_exists {
            "append" => IfExists::Append,
            "replace" => IfExists::Replace,
            _ => IfExists::Fail,
        };
        let write =
            write.or_raise(py)?.mode(mode).if_exists(if_exists).partition_by(self.partition_by);
        let write = self.staging.into_iter().fold(write, Write::staging);
        Ok(if self.allow_empty { write.allow_empty() } else { write })
    }
}

#[pymethods]
impl TableWriter {
    /// Checks the schema against the table, and returns whether that is an Iceberg table.
    fn start(&self, schema: &Bound<'_, PyAny>, bar: Option<Py<PyAny>>) -> PyResult<bool> {
        let (py, schema) = (schema.py(), import::schema(schema)?);
        self.run(py, bar, move |state| {
            let writer = state.write.take().map(|write| write.start(&schema)).transpose()?;
            state.writer = writer;
            Ok(state.writer.as_ref().map(Writer::is_iceberg))
        })
    }

    fn write(&self, table: &Bound<'_, PyAny>, bar: Option<Py<PyAny>>) -> PyResult<()> {
        let (_, batches) = import::batches(table)?;
        self.run(table.py(), bar, move |state| {
            let write =
                |writer: &mut Writer| batches.iter().try_for_each(|batch| writer.write(batch));
            state.writer.as_mut().map(write).transpose()
        })
    }

    fn finish(&self, py: Python<'_>, bar: Option<Py<PyAny>>) -> PyResult<u64> {
        self.run(py, bar, |state| {
            let rows = state.writer.take().map(Writer::finish).transpose()?;
            state.is_published = rows.is_some();
            Ok(rows)
        })
    }

    /// Writes a statement's parameters whole. It returns `None` if they must be run one by one.
    fn run_parameters(&self, table: &Bound<'_, PyAny>) -> PyResult<Option<u64>> {
        let (schema, batches) = import::batches(table)?;
        self.run(table.py(), None, move |state| {
            let batches = RecordBatchIterator::new(batches.into_iter().map(Ok), schema);
            let rows = state.write.take().map(|write| write.run_or_decline(batches)).transpose()?;
            state.is_published = rows.flatten().is_some();
            Ok(rows)
        })
    }

    #[cfg(feature = "direct")]
    fn assignment(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.run(py, None, |state| state.writer.as_mut().map(Writer::assignment).transpose())
    }

    #[cfg(feature = "direct")]
    fn add(&self, py: Python<'_>, receipt: Vec<u8>) -> PyResult<()> {
        self.run(py, None, move |state| {
            state.writer.as_mut().map(|it| it.add(&receipt)).transpose()
        })
    }

    fn cancel(&self) {
        self.handle.cancel();
    }

    /// Removes whatever has been staged and not published.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        guarded(|| {
            py.detach(|| *lock(&self.state) = State::default());
            Ok(())
        })
    }
}

impl TableWriter {
    pub(crate) fn new(write: Write, connection: Option<Arc<Connection>>) -> TableWriter {
        let handle = write.handle();
        let state = State { write: Some(write), ..State::default() };
        TableWriter { state: Arc::new(state.into()), handle, connection }
    }

    /// Runs one step on a thread of its own. After Ctrl-C it cancels the write and waits for the
    /// step to end, since only then is it known what became of the table.
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        bar: Option<Py<PyAny>>,
        step: impl FnOnce(&mut State) -> Result<Option<T>, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (state, (sender, receiver)) = (self.state.clone(), mpsc::channel());
        let work = move || {
            let outcome = step(&mut lock(&state));
            sender.send(outcome).is_ok()
        };
        thread::Builder::new().name("hive-reader".into()).spawn(work)?;
        let (receiver, mut interruption) = (Mutex::new(receiver), None);
        let outcome = loop {
            let (outcome, watched) = guarded(|| {
                let outcome = py.detach(|| lock(&receiver).recv_timeout(TICK));
                Ok((outcome, self.watch(py, bar.as_ref())))
            })
            .inspect_err(|_| self.handle.cancel())?;
            if let Err(error) = watched {
                self.handle.cancel();
                // A second Ctrl-C does not wait.
                if let Some(first) = interruption.replace(error) {
                    return Err(error::with_table_state(py, first, TableState::Unknown));
                }
            }
            match outcome {
                Ok(outcome) => break outcome,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let error =
                        error::of_kind(py, ErrorKind::Internal, "the write's thread ended early");
                    let may_be_sent = self.handle.progress().phase == WritePhase::Publishing;
                    let state =
                        if may_be_sent { TableState::Unknown } else { TableState::Unchanged };
                    return Err(error::with_table_state(py, error, state));
                }
            }
        };
        if let Some(interruption) = interruption {
            let state = match &outcome {
                Err(error) => error.table_state().unwrap_or(TableState::Unchanged),
                Ok(_) if lock(&self.state).is_published => TableState::Changed,
                Ok(_) => TableState::Unchanged,
            };
            return Err(error::with_table_state(py, interruption, state));
        }
        outcome
            .or_raise(py)?
            .ok_or_else(|| error::of_kind(py, ErrorKind::InvalidInput, "the write has ended"))
    }

    fn watch(&self, py: Python<'_>, bar: Option<&Py<PyAny>>) -> PyResult<()> {
        py.check_signals().and_then(|()| logs::flush(py))?;
        if self.connection.as_ref().is_some_and(|connection| connection.check_open(py).is_err()) {
            self.handle.cancel();
        }
        let progress = self.handle.progress();
        let phase = format!("{} {} rows", progress.phase.name(), progress.rows);
        bar.map(|bar| bar.call_method1(py, "update", (phase, progress.fraction, progress.rows)))
            .transpose()
            .map(drop)
    }
}

/// Stages the rows of one of Ray's tasks.
#[cfg(feature = "direct")]
#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct TaskWriter(pub(crate) Arc<Mutex<Option<hive_reader::TaskWriter>>>);

#[cfg(feature = "direct")]
#[pymethods]
impl TaskWriter {
    fn write(&self, table: &Bound<'_, PyAny>) -> PyResult<()> {
        let (writer, (_, batches)) = (self.0.clone(), import::batches(table)?);
        crate::interpreter::wait::call(table.py(), move || {
            let mut writer = lock(&writer);
            let write = |writer: &mut hive_reader::TaskWriter| {
                batches.iter().try_for_each(|it| writer.write(it))
            };
            Ok(writer.iter_mut().try_for_each(write)?)
        })
    }

    /// Returns the receipt for `TableWriter.add`.
    fn finish(&self, py: Python<'_>) -> PyResult<Option<Vec<u8>>> {
        let writer = lock(&self.0).take();
        crate::interpreter::wait::call(py, move || {
            Ok(writer.map(hive_reader::TaskWriter::finish).transpose()?)
        })
    }
}
