//! The direct route: fetching the facts that the planner asks for, and reading the files.

use std::sync::atomic::Ordering;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use hive_client::{Handover, Interrupt, Lease, Options};
pub(crate) use hive_direct::is_time_zone;
use hive_direct::{Sink, Storage, StorageOptions};
use hive_model::{ErrorKind, Partition, Table, TableRecord};
use hive_planner::{
    AwaitingFiles, Decision, DirectScan, Order, Planned, ScanRequest, Step, TableLayout,
};

use crate::context::Context;
use crate::error::Error;
use crate::execution::Sender;

/// The storage clients and caches that all the reads of one [`Hive`](crate::Hive) share.
#[derive(Clone, Debug)]
pub(crate) struct DirectRoute(Storage);

impl DirectRoute {
    pub(crate) fn new(options: &Options) -> DirectRoute {
        let mut storage = StorageOptions::default();
        storage.local_files = options.read().local_files;
        storage.settings = options.read().storage_options.clone();
        storage.timeout = options.reply_timeout();
        storage.split_size = options.read().split_size;
        storage.max_line_length = options.read().max_line_length;
        storage.delete_memory = options.read().delete_memory;
        DirectRoute(Storage::new(storage, || false))
    }

    pub(crate) fn storage(&self, interrupt: &Interrupt) -> Storage {
        let interrupt = interrupt.clone();
        self.0.with_interrupt(move || interrupt.check().is_err())
    }

    /// Decides the route. The catalog's session stays open only if a query is to follow.
    /// `on_lock` is called before a transaction is opened, and the lease is that of a direct read.
    pub(crate) fn decide(
        &self,
        request: &ScanRequest,
        options: &Options,
        interrupt: &Interrupt,
        on_lock: &dyn Fn(),
    ) -> Result<(Decision, Handover, Option<Lease>), Error> {
        let mut catalog = options.catalog(interrupt)?;
        let resolved = catalog.resolve(&request.name, request.selection.columns.as_deref())?;
        let (mut step, mut lease) = (Step::first(request, resolved)?, None);
        loop {
            step = match step {
                Step::Decided(decision) => return Ok((decision, catalog.hand_over(), None)),
                Step::NeedsSettings(step) => {
                    let settings = catalog.settings(&step.keys())?;
                    step.resume(settings)?
                }
                Step::NeedsPartitions(step) => {
                    step.resume(|request| catalog.partitions(request).map_err(Error::from))?
                }
                Step::NeedsSnapshot(step) => step.resume(|request| {
                    on_lock();
                    let answer;
                    (answer, lease) = options.lock_for_read(request, interrupt)?;
                    Ok::<_, Error>(answer)
                })?,
                Step::NeedsFiles(layout, mut step) => {
                    let more = step.take_more_partitions();
                    if more.is_none() && !request.may_fall_back() {
                        drop(catalog.hand_over());
                    }
                    match (self.list(layout, step, request, interrupt)?, more) {
                        (Decision::Direct(scan), Some(more)) if !scan.fills_limit() => more,
                        (direct @ Decision::Direct(_), _) => {
                            return Ok((direct, Handover::default(), lease));
                        }
                        (query, _) => return Ok((query, catalog.hand_over(), None)),
                    }
                }
            };
        }
    }

    fn list(
        &self,
        layout: TableLayout,
        step: AwaitingFiles,
        request: &ScanRequest,
        interrupt: &Interrupt,
    ) -> Result<Decision, Error> {
        let (storage, convert) = (self.storage(interrupt), |error| convert(error, interrupt));
        match hive_direct::open_table(layout, request.server_time_zone.as_deref(), &storage) {
            Ok(source) => step.finish(source.columns(), |spec| {
                hive_direct::list(&*source, spec, &storage).map_err(convert)
            }),
            Err(error) => {
                Ok(Decision::fall_back(request, vec![error.into_refusal().map_err(convert)?])?)
            }
        }
    }

    pub(crate) fn read(
        &self,
        scan: &DirectScan,
        order: Order,
        context: &Context,
        lease: Option<&Lease>,
        sender: &Sender,
    ) -> Result<(), Error> {
        let (storage, sink) =
            (self.storage(sender.interrupt()), Channel { context, lease, sender });
        let outcome = hive_direct::read_into(scan, &storage, context.arrow, order, &sink);
        lease.map_or(Ok(()), Lease::check_heartbeats)?;
        outcome.map_err(|error| convert(error, sender.interrupt()))
    }

    pub(crate) fn identities(&self, planned: &Planned, interrupt: &Interrupt) -> Vec<String> {
        let Planned::Direct(scan) = planned else { return Vec::new() };
        self.storage(interrupt).identities(scan.tasks().iter().map(|task| task.path.as_str()))
    }

    pub(crate) fn configured_identities(
        &self,
        interrupt: &Interrupt,
    ) -> Vec<Result<String, Error>> {
        let all = self.storage(interrupt).configured_identities().into_iter();
        all.map(|identity| identity.map_err(|error| convert(error, interrupt))).collect()
    }

    /// Corrects the catalog's columns from an Iceberg, Delta or Hudi table's own metadata.
    pub(crate) fn describe(
        &self,
        record: &TableRecord,
        listed: Result<Table, Error>,
        interrupt: &Interrupt,
    ) -> Result<Table, Error> {
        let report = |error| convert(error, interrupt).within(format!("`{}`", record.name));
        hive_direct::describe(record, listed, &self.storage(interrupt), report)
    }

    /// An Iceberg table's partitions, or `None` for any other table.
    pub(crate) fn partitions(
        &self,
        record: &TableRecord,
        interrupt: &Interrupt,
    ) -> Option<Result<Vec<Partition>, Error>> {
        let report = |error| convert(error, interrupt).within(format!("`{}`", record.name));
        Some(hive_direct::partitions(record, &self.storage(interrupt))?.map_err(report))
    }
}

/// Passes a scan's rows to the consumer for as long as the table's locks are held.
struct Channel<'a> {
    context: &'a Context,
    lease: Option<&'a Lease>,
    sender: &'a Sender,
}

impl Sink for Channel<'_> {
    fn begin(&self, schema: SchemaRef) {
        self.sender.begin(schema);
    }

    fn deliver(&self, batch: RecordBatch) -> bool {
        self.lease.is_none_or(|lease| lease.check_heartbeats().is_ok())
            && self.sender.send(batch.num_rows(), batch).is_ok()
    }

    fn takes_views(&self) -> bool {
        self.context.takes_views.load(Ordering::Relaxed)
    }

    fn takes_compact_types(&self) -> bool {
        self.context.takes_compact_types
    }
}

pub(crate) fn is_storage_key(key: &str) -> bool {
    StorageOptions::knows(key)
}

/// Storage knows only that it was told to stop, and `interrupt` knows why.
pub(crate) fn convert(error: hive_direct::Error, interrupt: &Interrupt) -> Error {
    match (error.kind(), interrupt.check()) {
        (ErrorKind::Cancelled, Err(cause)) => hive_client::Error::from(cause).into(),
        (kind, _) => Error::new(kind, &error).with_detail(error.detail()),
    }
}
