//! What the two formats have in common.

use arrow_array::ArrayRef;
use hive_planner::{Bounds, Group, Matching};

use crate::Problem;
use crate::convert::{Stored, Zone};

/// About this many bytes of a file, uncompressed, make a batch.
const BATCH_BYTES: u64 = 4 << 20;
const MAX_BATCH_ROWS: u64 = 16_384;

/// A file whose footer has been read. A root is a top-level column's place in it.
pub(crate) trait DataFile: Send + Sync {
    /// The top-level columns, and how Hive pairs them with the table's.
    fn columns(&self) -> (&[(String, Stored)], Matching);

    /// `None` past the last one.
    fn group(&self, index: usize) -> Option<Group>;

    /// The statistics that can be trusted, of values as they are stored. A timestamp's are in
    /// nanoseconds and text's are `Binary`.
    fn bounds(&self, group: usize, root: usize) -> Bounds;

    /// Refuses what the column's types do not show.
    fn check(&self, groups: &[Group], roots: &[usize]) -> Result<(), Problem>;

    /// `roots` is sorted, and not empty.
    fn read(&self, group: usize, roots: &[usize]) -> Result<Batches, Problem>;

    /// The same, but any batch may give the roots in `texts` as string views. They are the same
    /// for each group.
    fn read_views(
        &self,
        group: usize,
        roots: &[usize],
        _texts: &[usize],
    ) -> Result<Batches, Problem> {
        self.read(group, roots)
    }
}

pub(crate) struct Batches {
    /// One array for each root, in each batch.
    pub(crate) arrays: Box<dyn Iterator<Item = Result<Vec<ArrayRef>, Problem>>>,
    /// The zone of an ORC stripe's writer.
    pub(crate) zone: Option<Zone>,
}

pub(crate) fn batch_rows(rows: u64, bytes: u64) -> usize {
    (BATCH_BYTES / (bytes / rows.max(1)).max(1)).clamp(1, MAX_BATCH_ROWS) as usize
}
