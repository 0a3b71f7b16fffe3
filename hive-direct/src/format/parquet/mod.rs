//! Parquet files. The `parquet` crate reads the footer and the pages, and decodes what `flat` does not.

mod flat;
mod indexes;
mod library;
mod pages;
mod rewrite;
mod row_group;
mod schema;
mod sizing;
mod snappy;
mod statistics;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use arrow_schema::{DataType, FieldRef, Fields};
use hive_planner::{Bounds, Matching, RowGroup, Rules};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Compression;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};

use self::pages::Source;
use crate::convert::StoredType;
use crate::error::{Error, undecodable};
use crate::format::reader::{Batches, BloomFilter, FileReader, Leaf, Projection, Spans};
use crate::storage::OpenFile;

/// A file ends in its footer's length and the magic number.
const END_BYTES: usize = 8;
const MISCOUNTED: Error = Error::undecodable("its footer miscounts its rows");

pub(crate) struct ParquetFile {
    file: Arc<OpenFile>,
    metadata: ArrowReaderMetadata,
    /// Each row group's page index, once it has been needed.
    page_indexes: Vec<OnceLock<Result<Option<Source>, Error>>>,
    columns: Vec<(String, StoredType)>,
    matching: Matching,
    /// For each top-level column, the indices of its leaves among a row group's column chunks.
    leaves: Vec<Range<usize>>,
}

impl ParquetFile {
    pub(crate) fn open(file: OpenFile, rules: &Rules) -> Result<ParquetFile, Error> {
        let tail = file.footer(|end| match end.last_chunk::<END_BYTES>() {
            Some(&[a, b, c, d, b'P', b'A', b'R', b'1']) => {
                Ok(u64::from(u32::from_le_bytes([a, b, c, d])) + END_BYTES as u64)
            }
            Some([.., b'P', b'A', b'R', b'E']) => Err(Error::refused("a file is encrypted")),
            _ => Err(Error::refused("a file is not Parquet, or is not finished")),
        })?;
        let footer = tail.slice(..tail.len() - END_BYTES);
        let decode = || {
            let declared = ParquetMetaDataReader::decode_schema(&footer)?;
            let metadata = rewrite::metadata(&footer, &declared)?;
            let columns = schema::columns(&declared, metadata.file_metadata(), rules);
            // Hive does not know of the Arrow schema that some writers add.
            let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
            ArrowReaderMetadata::try_new(Arc::new(metadata), options).map(|both| (both, columns))
        };
        let (metadata, columns) =
            decode().map_err(undecodable("its footer, or a codec or type in it"))?;
        check_row_count(metadata.metadata())?;
        let mut end = 0;
        let range = |field: &FieldRef| {
            let start = end;
            end += count_leaves(field.data_type());
            start..end
        };
        let leaves = metadata.schema().fields().iter().map(range).collect();
        let page_indexes = vec![OnceLock::new(); metadata.metadata().num_row_groups()];
        let (file, matching) = (file.into(), rules.parquet_columns());
        Ok(ParquetFile { file, metadata, page_indexes, columns, matching, leaves })
    }

    fn writer(&self) -> &str {
        self.metadata.metadata().file_metadata().created_by().unwrap_or_default()
    }

    /// The index of a leaf among a row group's column chunks.
    fn leaf_index(&self, (column_index, path): Leaf) -> usize {
        let (mut leaf, mut column) =
            (self.leaves[column_index].start, self.fields()[column_index].data_type());
        for step in path {
            let (before, rest) = children(column).split_at(*step);
            leaf += before.iter().map(|field| count_leaves(field.data_type())).sum::<usize>();
            column = rest[0].data_type();
        }
        leaf
    }

    /// The top-level columns with their field ids, and with text and INT96 as bytes.
    fn fields(&self) -> &Fields {
        self.metadata.schema().fields()
    }

    fn chunks<'a>(
        &'a self,
        group: usize,
        column_indices: &'a [usize],
    ) -> impl Iterator<Item = &'a ColumnChunkMetaData> {
        let chunks = self.metadata.metadata().row_group(group).columns();
        column_indices.iter().flat_map(|column_index| &chunks[self.leaves[*column_index].clone()])
    }

    fn check_chunk(&self, chunk: &ColumnChunkMetaData, rows: u64) -> Result<(), Error> {
        let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
        let end = u64::try_from(start).ok().zip(u64::try_from(chunk.compressed_size()).ok());
        let (values, is_nested) = (chunk.num_values(), chunk.column_descr().max_rep_level() > 0);
        match chunk.compression() {
            Compression::LZO => Err(Error::refused("a file uses the codec LZO")),
            _ if chunk.file_path().is_some() => Err(Error::refused("a file refers to others")),
            _ if end.is_none_or(|(start, length)| start + length > self.file.size()) => {
                Err(Error::undecodable("it points beyond its own end"))
            }
            _ if values < rows as i64 || (values > rows as i64 && !is_nested) => Err(MISCOUNTED),
            _ => Ok(()),
        }
    }
}

impl FileReader for ParquetFile {
    fn file(&self) -> &OpenFile {
        &self.file
    }

    fn arrow_fields(&self) -> Option<&Fields> {
        Some(self.fields())
    }

    fn metadata_value(&self, key: &str) -> Option<&str> {
        let pairs = self.metadata.metadata().file_metadata().key_value_metadata()?;
        Some(pairs.iter().find(|pair| pair.key == key)?.value.as_deref().unwrap_or_default())
    }

    fn columns(&self) -> (&[(String, StoredType)], Matching) {
        (&self.columns, self.matching)
    }

    fn row_group(&self, index: usize) -> Option<RowGroup> {
        let group = self.metadata.metadata().row_groups().get(index)?;
        Some(RowGroup {
            offset: 0,
            index,
            rows: group.num_rows() as u64,
            bytes: group.compressed_size() as u64,
        })
    }

    fn bounds(&self, group: usize, column_index: usize, path: &[usize]) -> Bounds {
        let group = self.metadata.metadata().row_group(group);
        let chunk = group.column(self.leaf_index((column_index, path)));
        statistics::bounds(chunk, group.num_rows() as u64, self.writer())
    }

    fn page_bounds(&self, group: usize, leaves: &[Leaf]) -> Result<Vec<Spans<Bounds>>, Error> {
        self.read_page_bounds(group, leaves)
    }

    fn bloom_filters(&self, group: usize, leaf: Leaf) -> Result<Spans<BloomFilter>, Error> {
        self.read_bloom_filter(group, leaf)
    }

    fn dictionary(&self, group: usize, column_index: usize) -> Result<Option<ArrayRef>, Error> {
        self.read_dictionary(group, column_index)
    }

    fn is_compact(&self, group: usize, column_index: usize) -> bool {
        let columns = [column_index];
        let data_type = self.fields()[column_index].data_type();
        self.chunks(group, &columns).next().is_some_and(|it| flat::is_compact(it, data_type))
    }

    fn check_decodable(&self, groups: &[RowGroup], column_indices: &[usize]) -> Result<(), Error> {
        groups.iter().try_for_each(|group| {
            self.chunks(group.index, column_indices)
                .try_for_each(|chunk| self.check_chunk(chunk, group.rows))
        })
    }

    fn decode(
        &self,
        group: usize,
        projection: &Projection,
        selection: Option<&BooleanBuffer>,
    ) -> Result<Batches<'_>, Error> {
        row_group::read(self, group, projection, selection)
    }
}

/// The footer has no checksum, so its own figures are compared with each other.
fn check_row_count(metadata: &ParquetMetaData) -> Result<(), Error> {
    let mut counts = metadata.row_groups().iter().map(|group| group.num_rows());
    let total = counts.try_fold(0i64, |total, rows| total.checked_add(rows).filter(|_| rows >= 0));
    if total == Some(metadata.file_metadata().num_rows()) { Ok(()) } else { Err(MISCOUNTED) }
}

/// A list's element, a map's key and value, or a struct's members.
fn children(column: &DataType) -> &[FieldRef] {
    match column {
        DataType::List(element) => std::slice::from_ref(element),
        DataType::Map(entry, _) => children(entry.data_type()),
        DataType::Struct(members) => members,
        _ => &[],
    }
}

fn count_leaves(column: &DataType) -> usize {
    children(column).iter().map(|child| count_leaves(child.data_type())).sum::<usize>().max(1)
}
