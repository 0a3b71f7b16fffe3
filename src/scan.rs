//! A read of a table or view.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hive_model::{Predicate, TableName};
use hive_planner::{Route, ScanRequest, Version};

use crate::context::Context;
use crate::{Error, Execution, Interrupt, Plan, Reader, planning};

/// Which columns and rows of a table to read.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scan {
    pub(crate) context: Context,
    pub(crate) request: ScanRequest,
    /// Whether this scan or a clone of it has been planned, which promises a schema.
    is_planned: Arc<AtomicBool>,
}

impl Scan {
    pub(crate) fn new(context: Context, name: TableName) -> Scan {
        let (mut request, options) = (ScanRequest::new(name), &context.options);
        request.selection.max_nesting = options.read().max_nesting;
        request.has_server = options.has_server();
        request.has_metastore = options.has_metastore();
        request.has_proxy_user = options.proxy_user().is_some();
        request.server_time_zone = options.read().server_time_zone.clone();
        Scan { context, request, is_planned: Arc::default() }
    }

    /// Reads only these columns, in this order. With none, batches have only a row count.
    pub fn select(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Scan {
        self.request.selection.columns = Some(columns.into_iter().map(Into::into).collect());
        self
    }

    /// Reads only rows that pass this and every earlier filter.
    pub fn filter(mut self, predicate: Predicate) -> Scan {
        self.request.selection.narrow(predicate);
        self
    }

    /// Like [`filter`](Scan::filter), from text such as `day >= '2026-01-01' AND id IN (1, 2)`.
    /// The text is parsed, and never pasted into SQL. First, as in a query, each `${name}` that the
    /// `hivevar` or `hiveconf` option defines is replaced by its value.
    pub fn filter_sql(self, condition: &str) -> Result<Scan, Error> {
        let condition = self.context.options.expand_filter(condition)?;
        Ok(self.filter(hive_planner::parse_predicate(&condition).map_err(Error::invalid)?))
    }

    /// Reads at most this many rows, counted after the filter.
    pub fn limit(mut self, rows: u64) -> Scan {
        self.request.selection.limit = Some(rows);
        self
    }

    /// Chooses where the rows come from. The default is [`Route::Hs2`]. Files are read on every
    /// core, in no fixed order, and without HiveServer2's row filters and masks.
    pub fn route(mut self, route: Route) -> Scan {
        self.request.route = route;
        self
    }

    /// Reads an Iceberg table at this snapshot, or a Delta table at this version, with the columns
    /// that it had then. It needs the direct route.
    pub fn snapshot(mut self, id: i64) -> Scan {
        self.request.version = Version::Id(id);
        self
    }

    /// Reads the Iceberg snapshot that was current at a time such as `2026-01-31 09:30:00Z`.
    pub fn as_of(mut self, time: &str) -> Result<Scan, Error> {
        self.request.version = Version::at(time).map_err(Error::invalid)?;
        Ok(self)
    }

    /// Plans the read without running it. A later read of a clone of this scan has the plan's
    /// timestamp unit, whatever its rows hold.
    pub fn plan(self) -> Result<Plan, Error> {
        self.plan_until(&Interrupt::new())
    }

    /// Like [`plan`](Scan::plan), but another thread can stop it by cancelling `interrupt`. Any lock
    /// has been released by the time that it fails.
    pub fn plan_until(self, interrupt: &Interrupt) -> Result<Plan, Error> {
        self.is_planned.store(true, Ordering::SeqCst);
        let deadlines =
            interrupt.deadline().into_iter().chain(self.context.options.interrupt().deadline());
        let interrupt =
            deadlines.min().into_iter().fold(interrupt.clone(), Interrupt::with_deadline);
        Plan::new(&self.request, &self.context, &interrupt)
            .map_err(|error| self.context.report(error))
    }

    /// Plans and runs the read, and returns when its rows can be read.
    pub fn read(self) -> Result<Reader, Error> {
        self.start()?.into_reader()
    }

    /// Like [`start`](Scan::start), but a direct read may give text as a dictionary, and decimals
    /// as `Decimal64`, where the files store them so. The result's schema says which.
    pub fn start_with_compact_types(mut self) -> Result<Execution, Error> {
        self.context.takes_compact_types = true;
        self.start()
    }

    /// Starts the read on a thread of its own, and returns at once.
    pub fn start(self) -> Result<Execution, Error> {
        let is_planned = self.is_planned.load(Ordering::SeqCst);
        let context = if is_planned { self.context.with_fixed_timestamps() } else { self.context };
        context.spawn(move |context, sender| planning::read(&self.request, context, sender))
    }
}
