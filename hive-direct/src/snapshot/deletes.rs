//! Takes a file's deleted rows out of its batches.
//!
//! The formats' crates give the deleted positions. Equality deletes are looked up in a hash set
//! here: the Iceberg crate tests every row against every delete in turn, and can wait for ever on
//! a file of them that has just been loaded.

use std::collections::HashSet;
use std::sync::{Arc, PoisonError};

use arrow_array::{ArrayRef, BooleanArray};
use arrow_buffer::BooleanBuffer;
use arrow_row::{RowConverter, SortField};
use arrow_select::filter::FilterBuilder;
use hive_arrow::{Options, TimestampUnit};
use hive_model::Field;
use hive_planner::{Piece, Rules};

use super::Pinned;
use super::stored::Equalities;
use crate::convert::Converter;
use crate::error::undecodable;
use crate::file::DataFile;
use crate::layout::{Layout, Rows, Source};
use crate::parquet::ParquetFile;
use crate::read::in_column;
use crate::storage::Pin;
use crate::{Problem, Storage};

/// Rows as `arrow_row` encodes them, where NULL equals NULL as Iceberg requires.
pub(super) type KeySet = HashSet<Box<[u8]>>;

#[derive(Default)]
pub(crate) struct Deletes {
    /// For each row of the file, whether no position delete names it.
    live: Option<BooleanBuffer>,
    /// For each of the layout's lists of keys.
    key_sets: Vec<Vec<Arc<KeySet>>>,
}

impl Deletes {
    pub(crate) fn load(
        pinned: Option<&Pinned>,
        layout: &Layout,
        piece: &Piece,
        storage: &Storage,
    ) -> Result<Deletes, Problem> {
        let Some(pinned) = pinned else { return Ok(Deletes::default()) };
        let groups = (0..).map_while(|index| layout.file.group(index));
        let rows = groups.map(|group| group.rows as usize).sum::<usize>();
        let _ = (piece, rows);
        let live = match (&layout.changes.positions[..], &layout.changes.vector) {
            ([], None) => None,
            #[cfg(feature = "iceberg")]
            (files, None) => {
                Some(super::iceberg::live_rows(&pinned.readers, piece, files, rows, storage)?)
            }
            #[cfg(feature = "delta")]
            ([], Some(vector)) => {
                Some(super::delta::live_rows(&pinned.state.root, vector, rows, storage)?)
            }
            _ => return Err(super::absent(pinned.format)),
        };
        let sets = |(ids, files): &Equalities| {
            let set = |(path, size): &(String, u64)| {
                let mut all = pinned.key_sets.lock().unwrap_or_else(PoisonError::into_inner);
                let shared = all.entry(path.clone()).or_default().clone();
                drop(all);
                shared
                    .get_or_init(|| key_set(pinned, ids, path, *size, storage).map(Arc::new))
                    .clone()
            };
            files.iter().map(set).collect()
        };
        let key_sets = layout.changes.equalities.iter().map(sets).collect::<Result<_, _>>()?;
        Ok(Deletes { live, key_sets })
    }

    /// What is left of the `rows` that start at `position` in the file, and how many those are.
    pub(crate) fn apply(
        &self,
        layout: &Layout,
        arrays: Vec<ArrayRef>,
        rows: usize,
        position: u64,
    ) -> Result<(Vec<ArrayRef>, usize), Problem> {
        let mut live = self.live.as_ref().map(|live| live.slice(position as usize, rows));
        for (keys, sets) in layout.keys.iter().zip(&self.key_sets) {
            let encoded = encode(keys, &Rows { roots: &layout.roots, arrays: &arrays, rows })?;
            let stays = |row| !sets.iter().any(|set| set.contains(encoded.row(row).data()));
            let stay = BooleanBuffer::collect_bool(rows, stays);
            live = Some(live.map_or(stay.clone(), |earlier| &earlier & &stay));
        }
        let Some(live) = live.filter(|live| live.count_set_bits() < rows) else {
            return Ok((arrays, rows));
        };
        let filter = FilterBuilder::new(&BooleanArray::new(live, None)).optimize().build();
        let kept = arrays.iter().map(|array| filter.filter(array)).collect::<Result<_, _>>();
        Ok((kept.map_err(undecodable("its columns differ in length"))?, filter.count()))
    }
}

fn key_set(
    pinned: &Pinned,
    ids: &[i32],
    path: &str,
    size: u64,
    storage: &Storage,
) -> Result<KeySet, Problem> {
    let file = ParquetFile::open(storage.open(path, Pin::of_size(size))?, &Rules::default())?;
    let keys = pinned.keys(ids, &file, None)?;
    let roots = keys.iter().map(|(_, source)| source.root()).collect::<Option<Vec<_>>>();
    let mut roots = roots.ok_or(Problem::Undecodable("a file of deletes lacks a column"))?;
    roots.sort();
    roots.dedup();
    let mut set = KeySet::new();
    for group in (0..).map_while(|index| file.group(index)) {
        for arrays in file.read(group.index, &roots)?.arrays {
            let arrays = arrays?;
            let rows = arrays.first().map_or(0, |array| array.len());
            let encoded = encode(&keys, &Rows { roots: &roots, arrays: &arrays, rows })?;
            set.extend(encoded.iter().map(|row| row.data().into()));
        }
    }
    Ok(set)
}

/// Keys are compared in the table's types, and without the reader's options, which may drop digits.
fn encode(keys: &[(Field, Source)], rows: &Rows) -> Result<arrow_row::Rows, Problem> {
    let mut options = Options::default();
    options.timestamp_unit = TimestampUnit::Microsecond;
    let converter = Converter { options, stripe_zone: None };
    let column = |(field, source): &(Field, Source)| {
        let schema = hive_arrow::schema(std::slice::from_ref(field), options).map_err(in_column)?;
        source.column(field, schema.field(0).data_type(), rows, &converter)
    };
    let columns = keys.iter().map(column).collect::<Result<Vec<_>, _>>()?;
    let fields = columns.iter().map(|column| SortField::new(column.data_type().clone()));
    let encoded =
        RowConverter::new(fields.collect()).and_then(|rows| rows.convert_columns(&columns));
    encoded.map_err(undecodable("the columns that its deletes compare"))
}
