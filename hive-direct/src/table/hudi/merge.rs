//! Merges a base file with its logs, through the Hudi crate's reader.

use std::iter;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_select::interleave::interleave_record_batch;
use futures_util::StreamExt;
use hive_planner::{FileTask, Order, TableSnapshot};
use hudi::config::read_options::ReadOptions;
use hudi::file_group::reader::FileGroupReader;

use super::access::Access;
use super::{instants, load};
use crate::error::{Error, undecodable};
use crate::storage::Storage;

const BATCH_ROWS: usize = 8192;
const MERGING: &str = "a base file or its logs; they may also have been cleaned away";

/// The rows of a file slice, with every column of the table.
type Merged = Box<dyn Iterator<Item = Result<RecordBatch, Error>>>;

pub(super) struct Merger {
    reader: FileGroupReader,
    root: String,
    access: Access,
}

impl Merger {
    /// The reader comes from the table, as one made from paths would take each base file's schema
    /// for the table's. The table is first made to forget the commits that were not planned.
    pub(super) fn new(snapshot: &TableSnapshot, storage: &Storage) -> Result<Merger, Error> {
        let (mut table, access) = load(&snapshot.root, storage)?;
        table
            .timeline
            .completed_commits
            .retain(|commit| snapshot.instants.contains(&commit.timestamp));
        let instant = snapshot.instants.last().ok_or_else(Error::damaged_split)?;
        if instants(&table).last() != Some(instant) {
            return Err(Error::changed());
        }
        // Version 1 of the reader, which a site's defaults could choose, loses deletes.
        let options = ReadOptions::new()
            .with_as_of_timestamp(instant)
            .with_hudi_option("hoodie.read.file.group.reader.version", "2")
            // A merge by key would change only the first of two rows that share a key.
            .with_hudi_option("hoodie.merge.use.record.positions", "true");
        let create = async move {
            table
                .create_file_group_reader_with_options(
                    Some(&options),
                    iter::empty::<(&str, &str)>(),
                )
                .await
        };
        let reader = access.wait("its Hudi schema", create)?;
        Ok(Merger { reader, root: format!("{}/", snapshot.root), access })
    }

    pub(super) fn read(
        &self,
        task: &FileTask,
        logs: Vec<String>,
        order: Order,
    ) -> Result<Merged, Error> {
        let base = task.path.strip_prefix(&self.root).ok_or_else(Error::damaged_split)?;
        let (reader, base) =
            (self.reader.clone(), if task.size > 0 { base.to_string() } else { String::new() });
        let options =
            ReadOptions::new().with_hudi_option("hoodie.read.use.read_optimized.mode", "false");
        let start =
            async move { reader.read_file_slice_from_paths_stream(&base, logs, &options).await };
        let (mut stream, access) = (Some(self.access.wait(MERGING, start)?), self.access.clone());
        let batches = iter::from_fn(move || {
            let mut rest = stream.take()?;
            let next = async move { Ok(rest.next().await.transpose()?.map(|batch| (batch, rest))) };
            Some(access.wait(MERGING, next).transpose()?.map(|(batch, rest)| {
                stream = Some(rest);
                batch
            }))
        });
        match order {
            Order::Any => Ok(Box::new(batches)),
            Order::Fixed => sort_by_key(batches.collect::<Result<_, _>>()?),
        }
    }
}

/// The crate gives the logs' new rows in the order of a hash table, which differs among runs.
fn sort_by_key(batches: Vec<RecordBatch>) -> Result<Merged, Error> {
    let mut rows = Vec::new();
    for (index, batch) in batches.iter().enumerate() {
        let keys =
            batch.column_by_name("_hoodie_record_key").and_then(|keys| keys.as_string_opt::<i32>());
        let keys = keys.ok_or(Error::undecodable("its rows have no record key"))?;
        rows.extend(keys.iter().enumerate().map(|(row, key)| (key, index, row)));
    }
    rows.sort_unstable();
    let places: Vec<_> = rows.into_iter().map(|(_, index, row)| (index, row)).collect();
    Ok(Box::new((0..places.len()).step_by(BATCH_ROWS).map(move |start| {
        let chunk = &places[start..places.len().min(start + BATCH_ROWS)];
        let all: Vec<_> = batches.iter().collect();
        interleave_record_batch(&all, chunk).map_err(undecodable("its batches differ in type"))
    })))
}
