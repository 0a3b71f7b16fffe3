//! A read of a table or view.

use std::sync::Arc;

use arrow_schema::SchemaRef;
use hive_arrow::Decoder;
use hive_model::{Predicate, TableName};
use hive_planner::{Hs2Scan, Request, Route};

use crate::worker::{self, Work};
use crate::{Error, Execution, Hive, Reader};

/// Which columns and rows of a table to read.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scan {
    hive: Hive,
    table: TableName,
    request: Request,
}

/// A read that is planned from the table's metadata. No data query has run.
#[derive(Debug)]
pub struct Plan {
    scan: Hs2Scan,
    schema: SchemaRef,
}

/// A part of a [`Plan`] that can be read once, with [`Hive::read_split`].
#[derive(Debug)]
pub struct Split(Hs2Scan);

impl Scan {
    pub(crate) fn new(hive: Hive, table: TableName) -> Scan {
        let mut request = Request::default();
        request.max_nesting = hive.settings.max_nesting;
        Scan { hive, table, request }
    }

    /// Reads only these columns, in this order. With none, batches have only a row count.
    pub fn select(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Scan {
        self.request.columns = Some(columns.into_iter().map(Into::into).collect());
        self
    }

    /// Reads only rows that pass this and every earlier filter.
    pub fn filter(mut self, predicate: Predicate) -> Scan {
        self.request.predicate = Some(match self.request.predicate {
            Some(earlier) => earlier.and(predicate),
            None => predicate,
        });
        self
    }

    /// Like [`filter`](Scan::filter), from text such as `day >= '2026-01-01' AND id IN (1, 2)`.
    /// The text is parsed, and never pasted into SQL.
    pub fn filter_sql(self, condition: &str) -> Result<Scan, Error> {
        Ok(self.filter(hive_planner::parse_predicate(condition).map_err(Error::invalid)?))
    }

    /// Reads at most this many rows, counted after the filter.
    pub fn limit(mut self, rows: u64) -> Scan {
        self.request.limit = Some(rows);
        self
    }

    /// Chooses where the rows come from. The default is [`Route::Hs2`].
    pub fn route(mut self, route: Route) -> Scan {
        self.request.route = route;
        self
    }

    /// Plans the read without running it.
    pub fn plan(self) -> Result<Plan, Error> {
        self.hive.ask(|session| {
            let scan = worker::plan(session, &self.table, &self.request, &self.hive.settings)?;
            let wanted = &scan.fetched[..scan.wanted];
            let schema = Arc::new(hive_arrow::schema(wanted, self.hive.settings.arrow)?);
            // Columns that cannot be read are refused now.
            Decoder::new(&scan.fetched, self.hive.settings.arrow)?;
            Ok(Plan { scan, schema })
        })
    }

    /// Plans and runs the read, and returns when its rows can be read.
    pub fn read(self) -> Result<Reader, Error> {
        self.start()?.into_reader()
    }

    /// Starts the read on a thread of its own, and returns at once.
    pub fn start(self) -> Result<Execution, Error> {
        Execution::start(&self.hive, Work::Table(self.table, self.request))
    }
}

impl Plan {
    /// The schema that every batch will have.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// The route, what is pushed to the server and what is not, and the SQL, one fact a line.
    /// Unlike `Debug`, this shows the filter's literals.
    pub fn explain(&self) -> String {
        self.scan.explain()
    }

    /// The parts to read. A read through HiveServer2 is one query, so it is always one split.
    pub fn into_splits(self) -> Vec<Split> {
        vec![Split(self.scan)]
    }
}

impl Hive {
    /// Reads a split. It fails if the table's columns have changed since it was planned.
    pub fn read_split(&self, split: Split) -> Result<Reader, Error> {
        Execution::start(self, Work::Split(split.0))?.into_reader()
    }
}
