//! The interface between the scan loop and the kinds of table. Each kind opens its own tasks.

use arrow_schema::SchemaRef;
use hive_arrow::Options;
use hive_planner::{FileTask, Order, RowGroup};

use crate::error::Error;
use crate::format::Batch;

/// Opens the tasks of one scan, and keeps what they share, such as loaded delete files.
pub(crate) trait TaskOpener: Sync {
    fn open<'a>(&'a self, task: &'a FileTask) -> Result<Box<dyn TaskReader + 'a>, Error>;

    /// The path to put in errors, which mask whatever follows a `=` in a directory's name.
    fn reported_path(&self, task: &FileTask) -> String {
        task.path.clone()
    }
}

/// One open task. Its row groups may be read on several threads at once.
pub(crate) trait TaskReader: Send + Sync {
    /// Chooses the row groups that may hold a row that passes the filter. It fails if the footer
    /// shows that they cannot be read.
    fn prune(&self) -> Result<Pruned, Error>;

    /// The indices of the fetched columns whose first rows in `row_group` have timestamps with more
    /// digits than the output's schema holds.
    fn too_precise_columns(
        &self,
        row_group: RowGroup,
        output: &Output,
    ) -> Result<Vec<usize>, Error>;

    /// The positions of the output columns that `row_group` can give in a compact form at no cost.
    fn compact_columns(&self, _row_group: RowGroup) -> Result<Vec<usize>, Error> {
        Ok(Vec::new())
    }

    /// Reads a row group in the output's types, without deleted rows. The caller applies the limit.
    fn read<'a>(
        &'a self,
        row_group: RowGroup,
        output: &'a Output,
    ) -> Result<TaskBatches<'a>, Error>;
}

pub(crate) struct TaskBatches<'a> {
    pub(crate) batches: Box<dyn Iterator<Item = Result<Batch, Error>> + 'a>,
    /// Whether the residual filter has been applied. If so, the batches have only the output columns.
    pub(crate) is_filtered: bool,
}

impl<'a> TaskBatches<'a> {
    /// Batches of the fetched columns, which the caller must filter.
    pub(crate) fn fetched(batches: impl Iterator<Item = Result<Batch, Error>> + 'a) -> Self {
        TaskBatches { batches: Box::new(batches), is_filtered: false }
    }
}

pub(crate) struct Pruned {
    pub(crate) kept: Vec<RowGroup>,
    /// The number of row groups in the file.
    pub(crate) total: usize,
}

/// The form in which a scan wants its rows. Text is `Utf8` here, and a batch may give it as views.
pub(crate) struct Output {
    pub(crate) fetched_schema: SchemaRef,
    /// The positions of the columns that a filtered batch may give as a dictionary or `Decimal64`.
    pub(crate) compact_columns: Vec<usize>,
    pub(crate) options: Options,
    pub(crate) order: Order,
}
