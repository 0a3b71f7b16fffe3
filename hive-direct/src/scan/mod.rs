//! The scan loop. Each thread reads one row group at a time, filters its rows and counts the limit.

mod compact;
mod join;
mod turns;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use arrow_array::RecordBatch;
use arrow_schema::{DataType, FieldRef, Fields, Schema, SchemaRef};
use hive_arrow::Options;
use hive_planner::{DirectScan, FileTask, Order, RowGroup, ScanSpec};

use self::join::Joiner;
use self::turns::Turns;
use crate::error::{Error, from_arrow};
use crate::format::Batch;
use crate::panics::{catch_in_file, with_panics_shown};
use crate::storage::{Storage, is_remote};
use crate::task::{Output, TaskBatches, TaskOpener, TaskReader};
use crate::{table, timestamp_units, workers};

/// With fewer threads, even a small machine's cores would wait for a remote store.
const MIN_REMOTE_THREADS: usize = 8;
/// Beyond one thread for each row group, another is worth starting for this many of a scan's bytes.
const BYTES_PER_THREAD: u64 = 256 << 10;

/// Where the rows of a scan go. Several threads may call it at once.
pub trait Sink: Sync {
    /// Gets the batches' schema, before any batch. The schema can depend on the rows: see
    /// [`Options::timestamp_unit_follows_rows`].
    fn begin(&self, _schema: SchemaRef) {}

    /// Gets a batch, which is never empty. It returns `false` to stop the read.
    fn deliver(&self, batch: RecordBatch) -> bool;

    /// Whether the next batch should have `Utf8View` where the schema has `Utf8`. A consumer that
    /// wants views may show itself only after the read has started.
    fn takes_views(&self) -> bool {
        false
    }

    /// Whether the schema may have a dictionary for a column of text, and `Decimal64` for one of
    /// decimals. It has them where that is how the files store the column. This is asked once.
    fn takes_compact_types(&self) -> bool {
        false
    }
}

/// Gives each batch of the scan to `deliver`, which returns `false` to stop the read. No batch is
/// empty.
pub fn read(
    scan: &DirectScan,
    storage: &Storage,
    options: Options,
    order: Order,
    deliver: &(dyn Fn(RecordBatch) -> bool + Sync),
) -> Result<(), Error> {
    struct Function<'a>(&'a (dyn Fn(RecordBatch) -> bool + Sync));
    impl Sink for Function<'_> {
        fn deliver(&self, batch: RecordBatch) -> bool {
            self.0(batch)
        }
    }
    read_into(scan, storage, options, order, &Function(deliver))
}

/// Like [`read`], for a [`Sink`].
pub fn read_into(
    scan: &DirectScan,
    storage: &Storage,
    mut options: Options,
    order: Order,
    sink: &dyn Sink,
) -> Result<(), Error> {
    let (spec, storage) = (scan.spec(), &storage.with_cached_footers());
    let opener = table::task_opener(scan, storage);
    let has_views = std::mem::take(&mut options.string_views);
    let fetched_schema = hive_arrow::schema(spec.fetched(), options).map_err(from_arrow)?.into();
    let mut output = Output { fetched_schema, compact_columns: Vec::new(), options, order };
    output.fetched_schema = timestamp_units::choose(scan, &*opener, &output)?;
    let mut fields = output.fetched_schema.fields()[..spec.output_columns().len()].to_vec();
    if sink.takes_compact_types() {
        output.compact_columns = compact::choose(scan, &*opener)?;
    }
    for at in &output.compact_columns {
        fields[*at] = compact::field(&fields[*at]).into();
    }
    let schema_with_views =
        Arc::new(Schema::new(fields.iter().map(with_views).collect::<Fields>()));
    let schema = if has_views { schema_with_views.clone() } else { Arc::new(Schema::new(fields)) };
    sink.begin(schema.clone());

    let mut tasks: Vec<&FileTask> = scan.tasks().iter().collect();
    // A transactional table's tasks stay grouped by bucket, so that few deletes are held at once.
    let shares_deletes =
        scan.write_ids().is_some() && tasks.iter().any(|task| task.may_lose_rows());
    if order == Order::Any && spec.limit().is_none() && !shares_deletes {
        // Otherwise one thread may be left alone with a large row group at the end.
        tasks.sort_by_key(|task| Reverse(task.row_groups.iter().map(|group| group.bytes).max()));
    }
    let row_groups = tasks.into_iter().flat_map(|task| {
        let reader = Arc::new(SharedReader::default());
        task.row_groups.iter().map(move |row_group| (task, *row_group, reader.clone()))
    });
    let queue = Mutex::new(row_groups.enumerate());
    let scanner = Scanner {
        spec,
        opener: &*opener,
        storage,
        output,
        schema,
        schema_with_views,
        rows_left: AtomicU64::new(spec.limit().unwrap_or(u64::MAX)),
        failure: OnceLock::new(),
        turns: (order == Order::Fixed).then(Turns::default),
        joiner: Mutex::default(),
        sink,
    };
    let next = || if scanner.has_ended() { None } else { lock(&queue).next() };
    workers::in_pool(thread_count(scan, order), || {
        while let Some((number, (task, row_group, reader))) = next() {
            scanner.scan_row_group(number, task, row_group, &reader);
        }
    });
    match scanner.failure.get() {
        Some(error) => Err(error.clone()),
        None => scanner.deliver_waiting(),
    }
}

fn thread_count(scan: &DirectScan, order: Order) -> usize {
    let row_groups: usize = scan.tasks().iter().map(|task| task.row_groups.len()).sum();
    let useful = row_groups.max((scan.bytes() / BYTES_PER_THREAD) as usize).max(1);
    match (order, scan.tasks().iter().any(|task| is_remote(&task.path))) {
        (Order::Fixed, false) => 1,
        // The second thread fetches the next row group.
        (Order::Fixed, true) => row_groups.clamp(1, 2),
        (Order::Any, false) => workers::cores().min(useful),
        (Order::Any, true) => (2 * workers::cores()).max(MIN_REMOTE_THREADS).min(useful),
    }
}

fn with_views(field: &FieldRef) -> FieldRef {
    match field.data_type() {
        DataType::Utf8 => field.as_ref().clone().with_data_type(DataType::Utf8View).into(),
        _ => field.clone(),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A task's reader. The first of its row groups opens it, and it is dropped with the last.
type SharedReader<'a> = Mutex<Option<Arc<dyn TaskReader + 'a>>>;

struct Scanner<'a> {
    spec: &'a ScanSpec,
    opener: &'a dyn TaskOpener,
    storage: &'a Storage,
    output: Output,
    schema: SchemaRef,
    schema_with_views: SchemaRef,
    /// The rows that the limit still allows.
    rows_left: AtomicU64,
    /// Only the first failure is reported, since it may have caused the others.
    failure: OnceLock<Error>,
    turns: Option<Turns>,
    joiner: Mutex<Joiner>,
    sink: &'a dyn Sink,
}

impl<'a> Scanner<'a> {
    fn scan_row_group(
        &self,
        number: usize,
        task: &'a FileTask,
        row_group: RowGroup,
        shared: &SharedReader<'a>,
    ) {
        let (path, mut reader) = (self.opener.reported_path(task), None);
        let (opened, output) = (&mut reader, &self.output);
        let batches = catch_in_file(&path, move || {
            self.storage.check_interrupt()?;
            let reader = match &mut *lock(shared) {
                Some(reader) => reader.clone(),
                empty => empty.insert(self.opener.open(task)?.into()).clone(),
            };
            Option::insert(opened, reader).read(row_group, output)
        });
        let _turn = self.turns.as_ref().map(|turns| turns.wait_for(number));
        if self.has_ended() {
            return;
        }
        if let Err(error) = catch_in_file(&path, || self.deliver_all(batches?)) {
            self.failure.get_or_init(|| error);
        }
    }

    fn deliver_all(
        &self,
        TaskBatches { mut batches, is_filtered }: TaskBatches,
    ) -> Result<(), Error> {
        while !self.has_ended() {
            self.storage.check_interrupt()?;
            // In a fixed order the clock must not decide where a batch ends.
            if self.turns.is_none() && lock(&self.joiner).is_overdue() {
                self.deliver_waiting()?;
            }
            let Some(mut batch) = batches.next().transpose()? else { break };
            let filter = self.spec.residual().filter(|_| !is_filtered);
            let passing = filter.map(|it| batch.passing_rows(&self.output.fetched_schema, it));
            batch.arrays.truncate(self.schema.fields().len());
            self.deliver(match passing.transpose()? {
                Some(passing) => batch.filter(passing)?,
                None => batch,
            })?;
        }
        Ok(())
    }

    /// Delivers as many of the rows as the limit allows.
    fn deliver(&self, Batch { arrays, rows }: Batch) -> Result<(), Error> {
        let take = |left: u64| left.saturating_sub(rows as u64);
        let allowed = self.rows_left.update(Ordering::SeqCst, Ordering::SeqCst, take);
        let rows = allowed.min(rows as u64) as usize;
        if rows == 0 {
            return Ok(());
        }
        let schema = if self.sink.takes_views() { &self.schema_with_views } else { &self.schema };
        let mut columns: Vec<_> = arrays.iter().zip(schema.fields()).collect();
        let arrays = workers::map_columns(&mut columns, &|(array, field)| {
            compact::as_field(
                if array.len() > rows { array.slice(0, rows) } else { Arc::clone(array) },
                field,
            )
        })?;
        let batch = Batch { arrays, rows }.with_schema(schema.clone())?;
        let ready = lock(&self.joiner).push(batch)?;
        ready.into_iter().try_for_each(|batch| self.send(batch))
    }

    fn deliver_waiting(&self) -> Result<(), Error> {
        let waiting = lock(&self.joiner).take()?;
        waiting.map_or(Ok(()), |batch| self.send(batch))
    }

    fn send(&self, batch: RecordBatch) -> Result<(), Error> {
        with_panics_shown(|| self.sink.deliver(batch)).then_some(()).ok_or_else(Error::stopped)
    }

    fn has_ended(&self) -> bool {
        self.failure.get().is_some() || self.rows_left.load(Ordering::SeqCst) == 0
    }
}
