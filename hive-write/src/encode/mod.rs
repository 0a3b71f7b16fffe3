//! Turns batches into Parquet files of checked values. It does no I/O.

mod files;
mod format;
mod keys;
mod parse;
mod samples;
mod shred;
mod values;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, RecordBatch, TimestampSecondArray, new_null_array};
use arrow_schema::DataType;
use bytes::Bytes;
use hive_model::{Field, HiveType};
use serde::{Deserialize, Serialize};

use self::files::ParquetFiles;
pub(crate) use self::files::Sizes;
pub(crate) use self::format::FormatRecord;
use self::format::{Format, Place};
pub(crate) use self::keys::PartitionValues;
#[cfg(feature = "staging")]
pub(crate) use self::keys::check_count;
pub(crate) use self::parse::timestamp as parse_timestamp;
use self::samples::Samples;
pub(crate) use self::samples::sample_columns;
use self::shred::Shredder;
use crate::Error;
use crate::layout::{Layout, Role};

/// A column that is true in every staged row. Hive cannot count it from statistics.
pub(crate) const MARKER: &str = "hive_reader_marker";
/// A column with one known timestamp, which shows whether Hive moves the staged ones.
pub(crate) const WITNESS: &str = "hive_reader_witness";
pub(crate) const WITNESS_TEXT: &str = "2001-09-09 01:46:40";
const WITNESS_SECONDS: i64 = 1_000_000_000;
/// A batch is taken in slices of at most this many rows, which fit the processor's cache.
const SLICE_ROWS: usize = 8192;

/// The two sets of files that a write stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    Rows,
    /// The dates and times that are tried in the table's format first.
    Samples,
}

/// What an encoder has taken.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) rows: u64,
    /// About as many bytes as the rows take in Arrow.
    pub(crate) bytes: u64,
    pub(crate) has_samples: bool,
    pub(crate) partitions: BTreeSet<PartitionValues>,
}

/// Takes each finished file.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Part, Bytes) -> Result<(), Error>;

pub(crate) struct Encoder {
    layout: Layout,
    format: Format,
    sizes: Sizes,
    row_files: ParquetFiles,
    sample_files: ParquetFiles,
    samples: Samples,
    pub(crate) tally: Tally,
}

/// The columns of the staged rows' files.
pub(crate) fn staged_columns(layout: &Layout) -> Vec<Field> {
    let own = layout.columns.iter().map(|column| match &column.hive_type {
        HiveType::TimestampWithLocalTimeZone => Field::new(&column.staged_name, HiveType::String),
        other => Field::new(&column.staged_name, other.clone()),
    });
    let witness = layout.has_timestamps().then(|| Field::new(WITNESS, HiveType::Timestamp));
    own.chain([Field::new(MARKER, HiveType::Boolean)]).chain(witness).collect()
}

impl Encoder {
    pub(crate) fn new(layout: Layout, sizes: Sizes) -> Result<Encoder, Error> {
        Ok(Encoder {
            format: Format::new(&layout.format, layout.hive_major, layout.truncates_timestamps)?,
            row_files: ParquetFiles::new(&staged_columns(&layout), sizes, layout.hive_major)?,
            sample_files: ParquetFiles::new(&sample_columns(), sizes, layout.hive_major)?,
            samples: Samples::default(),
            tally: Tally::default(),
            layout,
            sizes,
        })
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Cuts a batch into the slices that [`Encoder::write`] takes.
    pub(crate) fn slices<'a>(
        &self,
        batch: &'a RecordBatch,
    ) -> impl Iterator<Item = RecordBatch> + use<'a> {
        let size = |column: &ArrayRef| column.to_data().get_slice_memory_size().unwrap_or_default();
        let row_bytes = batch.columns().iter().map(size).sum::<usize>() / batch.num_rows().max(1);
        let rows = (self.sizes.row_group / row_bytes.max(1)).clamp(1, SLICE_ROWS);
        (0..batch.num_rows())
            .step_by(rows)
            .map(move |at| batch.slice(at, rows.min(batch.num_rows() - at)))
    }

    pub(crate) fn write(&mut self, slice: &RecordBatch, sink: Sink) -> Result<(), Error> {
        let (rows, first_row) = (slice.num_rows(), self.tally.rows);
        let mut shredder = Shredder { format: None, first_row, leaves: Vec::new() };
        let mut keys = Vec::new();
        for (index, (column, array)) in
            self.layout.columns.iter().zip(self.arrays(slice)?).enumerate()
        {
            let (first_leaf, is_stored) = (shredder.leaves.len(), column.role == Role::Stored);
            shredder.format = is_stored.then_some(&self.format);
            shredder.shred(
                &column.hive_type,
                &array,
                &Place::of_column(&column.name, index == 0),
            )?;
            keys.extend((column.role == Role::Key).then_some((column.name.as_str(), first_leaf)));
            // Hive 2 holds every timestamp as an instant in its own zone.
            let is_zoned = !self.layout.is_in_utc
                && (self.layout.hive_major < 3 || (is_stored && self.format.uses_server_zone()));
            let is_at_risk = is_zoned || self.layout.format.timestamp_formats().is_some();
            for leaf in &shredder.leaves[first_leaf..] {
                self.samples.take_from(leaf, index, first_row, is_at_risk);
            }
        }
        if !keys.is_empty() {
            let keys: Vec<_> =
                keys.iter().map(|(name, leaf)| (*name, &shredder.leaves[*leaf])).collect();
            keys::collect(&mut self.tally.partitions, &keys, rows, first_row)?;
        }
        self.tally.bytes +=
            shredder.leaves.iter().map(|leaf| leaf.values.size() as u64).sum::<u64>();
        self.tally.rows += rows as u64;

        shredder.format = None;
        let marker: ArrayRef = Arc::new(BooleanArray::from(vec![true; rows]));
        shredder.shred(&HiveType::Boolean, &marker, &Place::default())?;
        if self.layout.has_timestamps() {
            let once = (0..rows).map(|row| (row == 0).then_some(WITNESS_SECONDS));
            let witness: ArrayRef = Arc::new(TimestampSecondArray::from_iter(once));
            shredder.shred(&HiveType::Timestamp, &witness, &Place::default())?;
        }
        self.row_files.push(shredder.leaves)?.map_or(Ok(()), |file| sink(Part::Rows, file))?;
        if self.samples.is_full() { self.write_samples(sink) } else { Ok(()) }
    }

    /// Closes the last files.
    pub(crate) fn finish(&mut self, sink: Sink) -> Result<(), Error> {
        self.write_samples(sink)?;
        self.sample_files.close()?.map_or(Ok(()), |file| sink(Part::Samples, file))?;
        self.row_files.close()?.map_or(Ok(()), |file| sink(Part::Rows, file))
    }

    fn write_samples(&mut self, sink: Sink) -> Result<(), Error> {
        let Some(leaves) = self.samples.drain() else { return Ok(()) };
        self.tally.has_samples = true;
        self.sample_files.push(leaves)?.map_or(Ok(()), |file| sink(Part::Samples, file))
    }

    /// The array for each staged column. Batches may differ in their columns' order and types.
    fn arrays(&self, slice: &RecordBatch) -> Result<Vec<ArrayRef>, Error> {
        let names = self.layout.names(slice.schema_ref())?;
        let mut given: HashMap<_, _> = names.iter().zip(slice.columns()).collect();
        let differs = |name: &str| {
            Error::mismatch(format!(
                "only some of the batches have column `{}`",
                name.escape_debug()
            ))
        };
        let mut arrays = Vec::new();
        for column in &self.layout.columns {
            let array = match column.role {
                Role::Absent => &new_null_array(&DataType::Null, slice.num_rows()),
                _ => given.remove(&column.name).ok_or_else(|| differs(&column.name))?,
            };
            // Python has no narrower float, so a parameter of 0.1 means the `float` that prints so.
            let is_narrowed = self.layout.parameter_names.is_some()
                && (array.data_type(), &column.hive_type) == (&DataType::Float64, &HiveType::Float);
            arrays.push(if is_narrowed { values::narrowed(array) } else { array.clone() });
        }
        given.keys().next().map_or(Ok(arrays), |name| Err(differs(name)))
    }
}
