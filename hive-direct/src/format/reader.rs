//! The interface that every file format implements.

use arrow_array::{ArrayRef, BooleanArray, RecordBatch, RecordBatchOptions};
use arrow_buffer::BooleanBuffer;
use arrow_schema::{DataType, Field, FieldRef, Fields, Schema, SchemaRef};
use arrow_select::filter::{FilterBuilder, FilterPredicate};
use hive_model::{Filter, Value};
use hive_planner::{Bounds, Matching, RowGroup};
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;

use crate::convert::{StoredType, Zone};
use crate::error::{Error, from_arrow, undecodable};
use crate::storage::OpenFile;
use crate::workers;

/// About this many bytes, once decoded, make a batch.
pub(super) const BATCH_BYTES: u64 = 8 << 20;
pub(crate) const MAX_BATCH_ROWS: usize = 16_384;

/// A data file whose footer has been read. A column index counts its top-level columns from 0.
pub(crate) trait FileReader: Send + Sync {
    fn file(&self) -> &OpenFile;

    /// The top-level columns, and how Hive matches them with the table's.
    fn columns(&self) -> (&[(String, StoredType)], Matching);

    /// The top-level columns as they are decoded, with their field ids. A table format can use only
    /// the file formats that give these.
    fn arrow_fields(&self) -> Option<&Fields> {
        None
    }

    /// A value that the writer put in the footer's key-value metadata.
    fn metadata_value(&self, _key: &str) -> Option<&str> {
        None
    }

    /// Returns `None` past the last row group.
    fn row_group(&self, index: usize) -> Option<RowGroup>;

    fn row_groups(&self) -> Box<dyn Iterator<Item = RowGroup> + '_> {
        Box::new((0..).map_while(|index| self.row_group(index)))
    }

    /// The statistics that can be trusted, for the values as they are stored. A timestamp's are in
    /// nanoseconds, and text's are `Binary`. `path` leads from a nested column down to a simple type:
    /// each step is a struct's member, 0 for a list's element or a map's key, or 1 for a map's value.
    fn bounds(&self, row_group: usize, column_index: usize, path: &[usize]) -> Bounds;

    /// Refuses what the footer shows cannot be decoded.
    fn check_decodable(
        &self,
        row_groups: &[RowGroup],
        column_indices: &[usize],
    ) -> Result<(), Error>;

    /// The writer's time zone for each row group, if the format records one and the columns need it.
    fn writer_zones(
        &self,
        _row_groups: &[RowGroup],
        _column_indices: &[usize],
    ) -> Result<Vec<Zone>, Error> {
        Ok(Vec::new())
    }

    /// What the page index or the row index says of each of these columns, for spans of a row group's
    /// rows. A column has no spans if the file has no such index, or its writer is not trusted.
    fn page_bounds(&self, _row_group: usize, leaves: &[Leaf]) -> Result<Vec<Spans<Bounds>>, Error> {
        Ok(vec![Vec::new(); leaves.len()])
    }

    /// Like [`FileReader::page_bounds`], for the bloom filters of a column of integers or text.
    fn bloom_filters(&self, _row_group: usize, _leaf: Leaf) -> Result<Spans<BloomFilter>, Error> {
        Ok(Vec::new())
    }

    /// Every value that a column has in a row group, if a dictionary tells that cheaply.
    fn dictionary(
        &self,
        _row_group: usize,
        _column_index: usize,
    ) -> Result<Option<ArrayRef>, Error> {
        Ok(None)
    }

    /// Whether a top-level column is stored as a small dictionary of text, or as decimals of at most
    /// 64 bits, and [`FileReader::decode`] can keep that form.
    fn is_compact(&self, _row_group: usize, _column_index: usize) -> bool {
        false
    }

    /// Decodes the selected rows of at least one column. There is at least one such row.
    fn decode(
        &self,
        row_group: usize,
        projection: &Projection,
        selection: Option<&BooleanBuffer>,
    ) -> Result<Batches<'_>, Error>;

    /// Reads the rows of a row group whose bits are set in `selection`, or else all of them.
    fn read(
        &self,
        row_group: RowGroup,
        projection: &Projection,
        selection: Option<&BooleanBuffer>,
    ) -> Result<Batches<'_>, Error> {
        let file = self.file();
        let rows = selection.map_or(row_group.rows as usize, BooleanBuffer::count_set_bits);
        if rows == 0 || projection.column_indices.is_empty() {
            // The answer then rests on the footer alone, which may have come from the cache.
            file.check_unchanged()?;
            let max_rows = projection.max_rows;
            let batch =
                move |start| Ok(Batch { arrays: Vec::new(), rows: max_rows.min(rows - start) });
            let batches = Box::new((0..rows).step_by(max_rows).map(batch));
            return Ok(Batches { batches, writer_zone: None });
        }
        let selection = selection.filter(|selection| rows < selection.len());
        let decoded = self.decode(row_group.index, projection, selection);
        let Batches { batches, writer_zone } = decoded.map_err(|error| file.root_cause(error))?;
        let batches = batches.map(|batch| batch.map_err(|error| file.root_cause(error)));
        Ok(Batches { batches: Box::new(batches), writer_zone })
    }
}

/// A column of a simple type: a top-level column's index, and a path as in [`FileReader::bounds`].
pub(crate) type Leaf<'a> = (usize, &'a [usize]);

/// Facts about runs of a row group's rows, each with the run's first row. The first run starts at 0.
pub(crate) type Spans<T> = Vec<(u64, T)>;

/// Returns `false` only for a value that no row has. Text is given as `Binary`.
pub(crate) type BloomFilter = Box<dyn Fn(&Value) -> bool>;

#[derive(Clone, Copy)]
pub(crate) struct Projection<'a> {
    /// The columns to read, in the file's order.
    pub(crate) column_indices: &'a [usize],
    /// The columns that any batch may give as `Utf8View`.
    pub(crate) string_columns: &'a [usize],
    /// The columns that any batch may give as a dictionary of `Utf8`, or as `Decimal64`.
    pub(crate) compact_columns: &'a [usize],
    /// Whether the part of a column at a path is needed. A struct's member that is not may be given
    /// as an array of the type `Null`.
    pub(crate) needs: &'a (dyn Fn(usize, &[usize]) -> bool + Sync),
    /// The most rows in a batch. A batch has fewer if its rows are large.
    pub(crate) max_rows: usize,
}

/// The selected rows of a row group. Each batch has one array for each projected column, and may
/// have no rows. A caller must stop at the first error.
pub(crate) struct Batches<'a> {
    pub(crate) batches: Box<dyn Iterator<Item = Result<Batch, Error>> + 'a>,
    pub(crate) writer_zone: Option<Zone>,
}

/// Some rows, which are counted even if there is no column.
pub(crate) struct Batch {
    pub(crate) arrays: Vec<ArrayRef>,
    pub(crate) rows: usize,
}

impl<'a> Projection<'a> {
    /// These columns with all their members, and with no views.
    pub(crate) fn whole(column_indices: &'a [usize]) -> Projection<'a> {
        let max_rows = MAX_BATCH_ROWS;
        Projection {
            column_indices,
            string_columns: &[],
            compact_columns: &[],
            needs: &|_, _| true,
            max_rows,
        }
    }
}

impl Batch {
    /// Gives a bit for each row, which is set if it passes `filter`. `schema` names the columns.
    pub(crate) fn passing_rows(
        &self,
        schema: &Schema,
        filter: &Filter,
    ) -> Result<BooleanBuffer, Error> {
        let as_decoded = |(field, array): (&FieldRef, &ArrayRef)| {
            Field::new(field.name(), array.data_type().clone(), true)
        };
        let fields: Fields = schema.fields().iter().zip(&self.arrays).map(as_decoded).collect();
        let batch = self.with_schema(Schema::new(fields).into())?;
        hive_arrow::passing_rows(&batch, filter).map_err(from_arrow)
    }

    pub(crate) fn with_schema(&self, schema: SchemaRef) -> Result<RecordBatch, Error> {
        let counted = RecordBatchOptions::new().with_row_count(Some(self.rows));
        RecordBatch::try_new_with_options(schema, self.arrays.clone(), &counted)
            .map_err(undecodable("its columns differ in length"))
    }

    /// Keeps the rows whose bits are set.
    pub(crate) fn filter(mut self, keep: BooleanBuffer) -> Result<Batch, Error> {
        let Some(filter) = RowFilter::unless_all(keep) else { return Ok(self) };
        let arrays = workers::map_columns(&mut self.arrays, &|array| filter.apply(array))?;
        Ok(Batch { arrays, rows: filter.count() })
    }
}

/// The rows to keep of a batch, prepared once for all its columns.
pub(super) struct RowFilter(FilterPredicate);

impl RowFilter {
    /// Returns `None` if every bit is set.
    pub(super) fn unless_all(keep: BooleanBuffer) -> Option<RowFilter> {
        let keep = Some(keep).filter(|keep| keep.count_set_bits() < keep.len())?;
        Some(RowFilter(FilterBuilder::new(&BooleanArray::new(keep, None)).optimize().build()))
    }

    pub(super) fn apply(&self, array: &ArrayRef) -> Result<ArrayRef, Error> {
        self.0.filter(array).map_err(undecodable("its columns differ in length"))
    }

    pub(super) fn count(&self) -> usize {
        self.0.count()
    }
}

/// How many rows of this decoded size make a batch.
pub(crate) fn batch_rows(row_bytes: u64) -> usize {
    ((BATCH_BYTES / row_bytes.max(1)) as usize).clamp(1, MAX_BATCH_ROWS)
}

/// Records a field's id where the `parquet` crate does, for [`FileReader::arrow_fields`].
pub(super) fn with_field_id(field: Field, id: Option<i64>) -> Field {
    let entry = id.map(|id| (PARQUET_FIELD_ID_META_KEY.into(), id.to_string()));
    field.with_metadata(entry.into_iter().collect())
}

/// The type in [`FileReader::arrow_fields`] of a column that is not decoded, such as a union.
pub(crate) fn unread_type() -> DataType {
    DataType::FixedSizeBinary(0)
}
