//! The ADBC statement, which binds parameters and runs SQL, or ingests its bound rows.

use std::mem;
use std::sync::{Arc, OnceLock};

use adbc_core::error::{Error, Result, Status};
use adbc_core::options::{OptionStatement, OptionValue};
use adbc_core::{CancelHandle, Optionable, PartitionedResult, Statement};
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::Schema;
use hive_reader::{InsertTemplate, Query, Reader, Session};

use crate::cancel::Canceller;
use crate::error::{self, not_implemented, translate};
use crate::ingest::{self, Ingestion};
use crate::options::{self, typed_getters};
use crate::results::{BoxedReader, Results, Timestamps};

const BIND_BY_NAME: &str = "adbc.statement.bind_by_name";

/// A SQL statement, in which `?` marks each parameter. The option `adbc.hive.schema` declares the
/// result's columns, as [`Query::schema`] does.
pub struct HiveStatement {
    session: Session,
    canceller: Canceller,
    sql: Option<String>,
    schema: Option<String>,
    /// The bound parameters, which the next execution uses up.
    parameters: Option<BoxedReader>,
    ingestion: Ingestion,
    /// Whether the next execution waits for the caller to choose how timestamps are decoded.
    defers_timestamps: bool,
    /// The caller's choice for the latest execution.
    timestamps: Arc<OnceLock<Timestamps>>,
}

impl HiveStatement {
    pub(crate) fn new(session: Session, canceller: Canceller) -> HiveStatement {
        HiveStatement {
            session,
            canceller,
            sql: None,
            schema: None,
            parameters: None,
            ingestion: Ingestion::default(),
            defers_timestamps: false,
            timestamps: Arc::default(),
        }
    }

    fn sql(&self) -> Result<&str> {
        self.sql.as_deref().ok_or(error::new(Status::InvalidState, "the statement has no SQL"))
    }

    /// Builds one query for each row of parameters, so that every row is validated before anything
    /// is sent.
    fn queries(&self, parameters: Option<&[RecordBatch]>) -> Result<Vec<Query>> {
        let sql = self.sql()?;
        let query = || self.schema.iter().fold(self.session.query(sql), Query::schema);
        let Some(parameters) = parameters else { return Ok(vec![query()]) };
        let rows = parameters
            .iter()
            .flat_map(|batch| (0..batch.num_rows()).map(|row| batch.slice(row, 1)));
        rows.map(|row| query().bind(&row).map_err(translate)).collect()
    }

    /// Begins an execution, and uses up the bound parameters.
    fn take_parameters(&mut self) -> Result<Option<Vec<RecordBatch>>> {
        self.canceller.reset();
        let batches = self.parameters.take().map(Iterator::collect::<std::result::Result<_, _>>);
        batches.transpose().map_err(|cause| error::new(Status::InvalidData, cause))
    }

    fn ingest(&mut self, write: hive_reader::Write) -> Result<u64> {
        self.canceller.reset();
        let rows =
            self.parameters.take().ok_or(error::new(Status::InvalidState, "no rows are bound"))?;
        self.canceller.watch(write)?.run(rows).map_err(translate)
    }

    /// Writes many rows of an `INSERT` with one statement, or returns `None` if it cannot.
    fn insert_at_once(&self, parameters: &[RecordBatch]) -> Result<Option<u64>> {
        let has_many = parameters.iter().map(RecordBatch::num_rows).sum::<usize>() > 1;
        let Some(template) = InsertTemplate::parse(self.sql()?).filter(|_| has_many) else {
            return Ok(None);
        };
        let rows =
            RecordBatchIterator::new(parameters.iter().cloned().map(Ok), parameters[0].schema());
        self.canceller.watch(self.session.insert(template))?.run_or_decline(rows).map_err(translate)
    }

    fn read(&self, query: Query) -> Result<Reader> {
        self.canceller.start(query)?.into_reader().map_err(translate)
    }
}

impl Statement for HiveStatement {
    fn bind(&mut self, batch: RecordBatch) -> Result<()> {
        let schema = batch.schema();
        self.bind_stream(Box::new(RecordBatchIterator::new([Ok(batch)], schema)))
    }

    fn bind_stream(&mut self, reader: BoxedReader) -> Result<()> {
        self.parameters = Some(reader);
        Ok(())
    }

    fn execute(&mut self) -> Result<BoxedReader> {
        let is_deferred = mem::take(&mut self.defers_timestamps);
        let parameters = self.take_parameters()?;
        let Ok([query]) = <[Query; 1]>::try_from(self.queries(parameters.as_deref())?) else {
            return not_implemented(
                "a query takes one row of parameters; only an update takes any number",
            );
        };
        if !is_deferred {
            return Ok(Box::new(Results::ready(self.read(query)?)));
        }
        self.timestamps = Arc::default();
        let execution = self.canceller.start(query.defer_timestamps())?;
        Ok(Box::new(Results::deferred(execution, self.timestamps.clone())?))
    }

    /// Ingests the bound rows, or applies the statement to each of them. It returns the total of
    /// affected rows if that is known.
    fn execute_update(&mut self) -> Result<Option<i64>> {
        if let Some(write) = self.ingestion.take_write(&self.session)? {
            return Ok(self.ingest(write)?.try_into().ok());
        }
        let parameters = self.take_parameters()?;
        if let Some(rows) = self.insert_at_once(parameters.as_deref().unwrap_or_default())? {
            return Ok(rows.try_into().ok());
        }
        let mut total = Some(0);
        for (applied, query) in self.queries(parameters.as_deref())?.into_iter().enumerate() {
            let execution = self.canceller.start(query.defer_timestamps());
            let run = execution.and_then(|execution| execution.finish().map_err(translate));
            let count = run.map_err(|error| match applied {
                0 => error,
                _ => Error {
                    message: format!(
                        "after {applied} rows of parameters had been applied: {}",
                        error.message
                    ),
                    ..error
                },
            })?;
            total = total.zip(count).map(|(total, count)| count.saturating_add(total));
        }
        Ok(total.and_then(|total| total.try_into().ok()))
    }

    fn execute_schema(&mut self) -> Result<Schema> {
        self.parameters = None;
        not_implemented("Hive tells a result's columns only by running its statement")
    }

    fn execute_partitions(&mut self) -> Result<PartitionedResult> {
        self.parameters = None;
        not_implemented("a query's result is never split")
    }

    fn get_parameter_schema(&self) -> Result<Schema> {
        not_implemented("Hive does not tell the types of parameters")
    }

    /// Only checks that the SQL has been set, because Hive has no prepared statements.
    fn prepare(&mut self) -> Result<()> {
        self.sql().map(drop)
    }

    /// Sets the SQL, which is parsed as [`Session::query`] parses it.
    fn set_sql_query(&mut self, sql: impl AsRef<str>) -> Result<()> {
        (self.sql, self.ingestion.table) = (Some(sql.as_ref().into()), None);
        Ok(())
    }

    fn set_substrait_plan(&mut self, _: impl AsRef<[u8]>) -> Result<()> {
        not_implemented("Hive takes no Substrait plan")
    }

    fn get_cancel_handle(&self) -> Box<dyn CancelHandle> {
        Box::new(self.canceller.clone())
    }
}

impl Optionable for HiveStatement {
    type Option = OptionStatement;

    fn set_option(&mut self, key: OptionStatement, value: OptionValue) -> Result<()> {
        let value = options::text(key.as_ref(), value)?;
        match (options::name(key.as_ref()), &*value) {
            ("schema", columns) => self.schema = (!columns.is_empty()).then(|| columns.into()),
            ("timestamps", "deferred") => self.defers_timestamps = true,
            ("timestamps", "exact") => _ = self.timestamps.set(Timestamps::Exact),
            ("timestamps", "fixed") => _ = self.timestamps.set(Timestamps::Fixed),
            ("timestamps", "truncated") => _ = self.timestamps.set(Timestamps::Truncated),
            (BIND_BY_NAME, "false") => {}
            (BIND_BY_NAME, _) => {
                self.parameters = None;
                return not_implemented("parameters go by position, one for each `?`");
            }
            (key, value) if key.starts_with(ingest::PREFIX) => self.ingestion.set(key, value)?,
            (key, _) => return options::unknown(key),
        }
        Ok(())
    }

    fn get_option_string(&self, key: OptionStatement) -> Result<String> {
        match options::name(key.as_ref()) {
            "schema" => Ok(self.schema.clone().unwrap_or_default()),
            key => options::no_value(key),
        }
    }

    typed_getters!();
}
