//! Reads the selected rows of one row group, a window of rows at a time.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, BooleanArray};
use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use arrow_schema::DataType;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use parquet::basic::Encoding;
use parquet::file::metadata::ColumnChunkMetaData;

use super::flat::{FlatColumn, Form, Stop};
use super::pages::{Pages, Source, extent, plan_pages};
use super::{ParquetFile, children, count_leaves, library, sizing};
use crate::error::{Error, undecodable};
use crate::format::reader::{Batch, Batches, Projection};
use crate::storage::{Region, RegionPlan};
use crate::workers;

const BAD_PAGE: &str = "a page";
/// Given shorter runs of rows than about this, the library decodes the skipped ones into the batch.
const MIN_SKIPPED_WINDOW: usize = 128;

/// One top-level column.
struct Column<'a> {
    data_type: &'a DataType,
    /// Whether each of its leaves is read, and the index and pages of those that are.
    is_read: Vec<bool>,
    leaves: Vec<(usize, Pages)>,
    flat: Option<FlatColumn>,
    /// It is opened for the first window that `flat` cannot decode, and then gives every later one.
    library: Option<ParquetRecordBatchReader>,
    /// Whether the library can be left to skip rows. Otherwise it decodes them and they are dropped.
    skips_rows: bool,
    /// The rows that the library has given, if it skips none.
    decoded_rows: usize,
}

/// The rows that are decoded together, and which of them are selected unless all are.
struct Window {
    index: usize,
    selected: Option<(BooleanArray, Vec<u32>)>,
}

struct RowGroupReader<'a> {
    file: &'a ParquetFile,
    group: usize,
    batch_rows: usize,
    windows: Vec<Range<usize>>,
}

pub(super) fn read<'a>(
    file: &'a ParquetFile,
    group: usize,
    projection: &Projection,
    selection: Option<&BooleanBuffer>,
) -> Result<Batches<'a>, Error> {
    let rows = file.metadata.metadata().row_group(group).num_rows() as usize;
    let mut columns = open_columns(file, group, projection, selection)?;
    let selected = selection.map_or(rows, BooleanBuffer::count_set_bits);
    let leaves = columns.iter().flat_map(|column| {
        let most_rows = if column.flat.is_some() { selected } else { rows };
        column.leaves.iter().map(move |(_, pages)| (pages, most_rows))
    });
    let batch_rows =
        sizing::rows_per_batch(&leaves.collect::<Vec<_>>(), rows as u64, projection.max_rows);
    let batch_rows = batch_rows.map_err(undecodable(BAD_PAGE))?;

    let selection = selection.cloned();
    let bits_of =
        move |rows: &Range<usize>| Some(selection.as_ref()?.slice(rows.start, rows.len()));
    let windows = (0..rows).step_by(batch_rows).map(|start| start..rows.min(start + batch_rows));
    let is_needed =
        |rows: &Range<usize>| bits_of(rows).is_none_or(|bits| bits.count_set_bits() > 0);
    let reader =
        RowGroupReader { file, group, batch_rows, windows: windows.filter(is_needed).collect() };
    let batches = (0..reader.windows.len()).map(move |index| {
        let bits =
            bits_of(&reader.windows[index]).filter(|bits| bits.count_set_bits() < bits.len());
        let selected = bits.map(|bits| {
            let picks: Vec<u32> = bits.set_indices_u32().collect();
            (BooleanArray::new(bits, None), picks)
        });
        let rows = selected.as_ref().map_or(reader.windows[index].len(), |(_, picks)| picks.len());
        let window = Window { index, selected };
        let arrays = workers::map_columns(&mut columns, &|column| reader.read(column, &window))?;
        Ok(Batch { arrays, rows })
    });
    Ok(Batches { batches: Box::new(batches), writer_zone: None })
}

impl RowGroupReader<'_> {
    fn read(
        &self,
        column: &mut Column,
        Window { index, selected }: &Window,
    ) -> Result<ArrayRef, Error> {
        let rows = &self.windows[*index];
        if let Some(flat) = &mut column.flat {
            match flat.read(rows.start, rows.len(), selected.as_ref().map(|(_, picks)| &picks[..]))
            {
                Ok(array) => return Ok(array),
                Err(Stop::Damaged) => return Err(Error::undecodable(BAD_PAGE)),
                Err(Stop::OtherEncoding) => (column.flat, column.skips_rows) = (None, false),
            }
        }
        let skips_rows = column.skips_rows && self.batch_rows >= MIN_SKIPPED_WINDOW;
        let reader = match &mut column.library {
            Some(reader) => reader,
            unopened => {
                let (metadata, windows) =
                    (self.file.metadata.metadata(), skips_rows.then_some(&self.windows[..]));
                let reader =
                    library::open(metadata, self.group, &column.leaves, windows, self.batch_rows);
                unopened.insert(reader.map_err(undecodable("a row group"))?)
            }
        };
        while !skips_rows && column.decoded_rows < rows.start {
            reader.next().transpose().map_err(undecodable(BAD_PAGE))?;
            column.decoded_rows += self.batch_rows;
        }
        column.decoded_rows = rows.end;
        let batch = reader.next().transpose().map_err(undecodable(BAD_PAGE))?;
        let array =
            batch.and_then(|batch| batch.into_parts().1.pop()).filter(|it| it.len() == rows.len());
        let mut array =
            array.ok_or(Error::undecodable("its rows are not as many as its footer says"))?;
        if let Some((bits, _)) = selected {
            array = arrow_select::filter::filter(&array, bits).map_err(undecodable(BAD_PAGE))?;
        }
        library::with_unread_members(&array, column.data_type, &column.is_read)
            .map_err(undecodable(BAD_PAGE))
    }
}

fn open_columns<'a>(
    file: &'a ParquetFile,
    group: usize,
    projection: &Projection,
    selection: Option<&BooleanBuffer>,
) -> Result<Vec<Column<'a>>, Error> {
    let row_group = file.metadata.metadata().row_group(group);
    let (rows, mut columns, mut leaves) = (row_group.num_rows() as usize, Vec::new(), Vec::new());
    for &index in projection.column_indices {
        let (data_type, mut is_read) = (file.fields()[index].data_type(), Vec::new());
        flag_leaves(
            data_type,
            &mut Vec::new(),
            &|path| (projection.needs)(index, path),
            &mut is_read,
        );
        let own = file.leaves[index].clone().zip(&is_read).filter(|(_, is_read)| **is_read);
        leaves.extend(own.map(|(leaf, _)| (columns.len(), leaf)));
        let skips_rows = !row_group.columns()[file.leaves[index].clone()].iter().any(has_deltas);
        columns.push(Column {
            data_type,
            is_read,
            leaves: Vec::new(),
            flat: None,
            library: None,
            skips_rows,
            decoded_rows: 0,
        });
    }

    // With most rows selected, nearly every page is needed.
    let sparse = selection.filter(|selection| selection.count_set_bits() <= rows / 2);
    let (mut locations, mut plans, widened) = (Vec::new(), Vec::new(), OnceCell::new());
    for (at, leaf) in &leaves {
        let chunk = row_group.column(*leaf);
        let found = sparse
            .filter(|_| columns[*at].skips_rows)
            .map(|_| file.page_locations(group, *leaf))
            .transpose()?
            .flatten();
        plans.push(match found.as_ref().zip(sparse) {
            Some((found, selection)) if FlatColumn::decodes(chunk, columns[*at].data_type) => {
                plan_pages(chunk, found, selection)
            }
            Some((found, selection)) => plan_pages(
                chunk,
                found,
                widened.get_or_init(|| widen(selection, projection.max_rows)),
            ),
            None => RegionPlan::whole(extent(chunk)),
        });
        locations.push(found);
    }
    let regions = Region::open_all(&file.file, plans)?;
    for (((at, leaf), locations), region) in leaves.into_iter().zip(locations).zip(regions) {
        let (chunk, source) = (Arc::new(row_group.column(leaf).clone()), Source(region.into()));
        let (column, pages) = (&mut columns[at], Pages { chunk, rows, source, locations });
        let form = match &projection.column_indices[at] {
            index if projection.compact_columns.binary_search(index).is_ok() => Form::Compact,
            index if projection.string_columns.binary_search(index).is_ok() => Form::Views,
            _ => Form::Plain,
        };
        column.flat = FlatColumn::new(&pages, column.data_type, form);
        column.leaves.push((leaf, pages));
    }
    Ok(columns)
}

/// The library cannot skip values inside a block of deltas that is as large as DuckDB writes them.
fn has_deltas(chunk: &ColumnChunkMetaData) -> bool {
    use Encoding::{DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY, DELTA_LENGTH_BYTE_ARRAY};
    chunk
        .encodings()
        .any(|it| matches!(it, DELTA_BINARY_PACKED | DELTA_BYTE_ARRAY | DELTA_LENGTH_BYTE_ARRAY))
}

/// Adds a flag for each leaf below `path`, which is set if the leaf must be read.
fn flag_leaves(
    data_type: &DataType,
    path: &mut Vec<usize>,
    needs: &dyn Fn(&[usize]) -> bool,
    flags: &mut Vec<bool>,
) {
    let first = flags.len();
    if children(data_type).is_empty() || !needs(path) {
        return flags.resize(
            first + count_leaves(data_type),
            children(data_type).is_empty() && needs(path),
        );
    }
    for (step, child) in children(data_type).iter().enumerate() {
        path.push(step);
        flag_leaves(child.data_type(), path, needs, flags);
        path.pop();
    }
    // A struct's NULLs are stored in its leaves, so one of them is needed whatever its members.
    if !flags[first..].contains(&true) {
        flags[first..][..count_leaves(children(data_type)[0].data_type())].fill(true);
    }
}

/// Selects the whole of each window that has a selected row, since the library decodes it whole.
fn widen(selection: &BooleanBuffer, window_rows: usize) -> BooleanBuffer {
    let mut widened = BooleanBufferBuilder::new(selection.len());
    for start in (0..selection.len()).step_by(window_rows) {
        let window = selection.slice(start, window_rows.min(selection.len() - start));
        widened.append_n(window.len(), window.count_set_bits() > 0);
    }
    widened.finish()
}
