//! Parquet files, through the `parquet` crate.

mod schema;
mod statistics;
mod views;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Fields};
use bytes::{Buf, Bytes};
use hive_planner::{Bounds, Group, Matching, Rules};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
    ParquetRecordBatchReaderBuilder,
};
use parquet::basic::{Compression, Encoding, Type as Physical};
use parquet::column::page::PageReader;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaDataOptions, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length, SerializedPageReader};

use crate::Problem;
use crate::convert::Stored;
use crate::error::undecodable;
use crate::file::{Batches, DataFile, batch_rows};
use crate::storage::{Blob, Chunks};

/// The footer's length, and the magic number.
const END_BYTES: usize = 8;

pub(crate) struct ParquetFile {
    blob: Blob,
    footer: Bytes,
    metadata: ArrowReaderMetadata,
    /// The same with text as views, if it has been asked for and the library allows it.
    viewed: OnceLock<Option<ArrowReaderMetadata>>,
    columns: Vec<(String, Stored)>,
    matching: Matching,
}

impl ParquetFile {
    pub(crate) fn open(blob: Blob, rules: &Rules) -> Result<ParquetFile, Problem> {
        let (_, tail) = Chunks::tail(&blob, |end| match end.last_chunk::<END_BYTES>() {
            Some(&[a, b, c, d, b'P', b'A', b'R', b'1']) => {
                Ok(u64::from(u32::from_le_bytes([a, b, c, d])) + END_BYTES as u64)
            }
            Some([.., b'P', b'A', b'R', b'E']) => {
                Err(Problem::Refused("a file is encrypted".into()))
            }
            _ => Err(Problem::Refused("a file is not Parquet, or is not finished".into())),
        })?;
        let footer = tail.slice(..tail.len() - END_BYTES);
        let decode = || {
            let declared = ParquetMetaDataReader::decode_schema(&footer)?;
            let options =
                ParquetMetaDataOptions::new().with_schema(schema::as_bytes(&declared, &[])?);
            let metadata =
                ParquetMetaDataReader::decode_metadata_with_options(&footer, Some(&options))?;
            let columns = schema::columns(&declared, metadata.file_metadata(), rules);
            // Hive does not know of the Arrow schema that some writers add.
            let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
            ArrowReaderMetadata::try_new(Arc::new(metadata), options).map(|both| (both, columns))
        };
        let (metadata, columns) =
            decode().map_err(undecodable("its footer, or a codec or type in it"))?;
        let (viewed, matching) = (OnceLock::new(), rules.parquet_columns());
        Ok(ParquetFile { blob, footer, metadata, viewed, columns, matching })
    }

    /// The top-level columns with their field ids, and with text and INT96 as bytes.
    pub(crate) fn fields(&self) -> &Fields {
        self.metadata.schema().fields()
    }

    /// A value that the writer put in the footer.
    pub(crate) fn note(&self, key: &str) -> Option<&str> {
        let notes = self.metadata.metadata().file_metadata().key_value_metadata()?;
        Some(notes.iter().find(|pair| pair.key == key)?.value.as_deref().unwrap_or_default())
    }

    fn chunks<'a>(
        &'a self,
        group: usize,
        roots: &'a [usize],
    ) -> impl Iterator<Item = &'a ColumnChunkMetaData> {
        let schema = self.metadata.parquet_schema();
        let leaves = self.metadata.metadata().row_group(group).columns().iter().enumerate();
        let is_wanted =
            move |leaf: usize| roots.binary_search(&schema.get_column_root_idx(leaf)).is_ok();
        leaves.filter(move |(leaf, _)| is_wanted(*leaf)).map(|(_, chunk)| chunk)
    }
}

impl DataFile for ParquetFile {
    fn columns(&self) -> (&[(String, Stored)], Matching) {
        (&self.columns, self.matching)
    }

    fn group(&self, index: usize) -> Option<Group> {
        let group = self.metadata.metadata().row_groups().get(index)?;
        Some(Group { index, rows: group.num_rows() as u64, bytes: group.compressed_size() as u64 })
    }

    fn bounds(&self, group: usize, root: usize) -> Bounds {
        let rows = self.metadata.metadata().row_group(group).num_rows() as u64;
        self.chunks(group, &[root])
            .next()
            .map_or(Bounds::ANY, |chunk| statistics::bounds(chunk, rows))
    }

    fn check(&self, groups: &[Group], roots: &[usize]) -> Result<(), Problem> {
        let mut chunks = groups.iter().flat_map(|group| self.chunks(group.index, roots));
        chunks.try_for_each(|chunk| match chunk.compression() {
            Compression::LZO => Err(Problem::Refused("a file uses the codec LZO".into())),
            _ if chunk.file_path().is_some() => {
                Err(Problem::Refused("a file refers to others".into()))
            }
            _ => Ok(()),
        })
    }

    fn read(&self, group: usize, roots: &[usize]) -> Result<Batches, Problem> {
        Ok(batches(Fetched::new(self, group, roots)?.reader(&self.metadata, 0)?))
    }

    fn read_views(
        &self,
        group: usize,
        roots: &[usize],
        texts: &[usize],
    ) -> Result<Batches, Problem> {
        views::read(self, group, roots, texts)
    }
}

/// Some columns of a row group, in memory and still compressed.
struct Fetched {
    chunks: Chunks,
    group: usize,
    roots: Vec<usize>,
    batch_rows: usize,
}

impl Fetched {
    fn new(file: &ParquetFile, group: usize, roots: &[usize]) -> Result<Fetched, Problem> {
        let range = |chunk: &ColumnChunkMetaData| -> Range<u64> {
            let (start, length) = chunk.byte_range();
            start..start.saturating_add(length)
        };
        let chunks = Chunks::fetch(&file.blob, file.chunks(group, roots).map(range).collect())?;
        let bytes = file
            .chunks(group, roots)
            .map(|chunk| decoded_size(chunk, &chunks))
            .fold(0, u64::saturating_add);
        let rows = file.metadata.metadata().row_group(group).num_rows() as u64;
        Ok(Fetched { chunks, group, roots: roots.into(), batch_rows: batch_rows(rows, bytes) })
    }

    /// It starts after the first `skipped` rows.
    fn reader(
        &self,
        metadata: &ArrowReaderMetadata,
        skipped: usize,
    ) -> Result<ParquetRecordBatchReader, Problem> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.chunks.clone(),
            metadata.clone(),
        )
        .with_projection(ProjectionMask::roots(metadata.parquet_schema(), self.roots.clone()))
        .with_row_groups(vec![self.group])
        .with_batch_size(self.batch_rows);
        let builder = if skipped > 0 { builder.with_offset(skipped) } else { builder };
        builder.build().map_err(undecodable("a row group"))
    }
}

fn batches(reader: impl Iterator<Item = Result<RecordBatch, ArrowError>> + 'static) -> Batches {
    let arrays = reader.map(|batch| Ok(batch.map_err(undecodable("a page"))?.into_parts().1));
    Batches { arrays: Box::new(arrays), zone: None }
}

/// An estimate. A dictionary can make long text very small, so its entries are measured.
fn decoded_size(chunk: &ColumnChunkMetaData, chunks: &Chunks) -> u64 {
    let from_dictionary = || {
        let pages = SerializedPageReader::new(Arc::new(chunks.clone()), chunk, 0, None);
        let page = pages.ok()?.get_next_page().ok()?.filter(|page| page.is_dictionary_page())?;
        let entry = (page.buffer().len() as u64).checked_div(page.num_values().into())?;
        Some(entry.saturating_mul(chunk.num_values() as u64))
    };
    let has_dictionary = chunk
        .encodings()
        .any(|used| matches!(used, Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY));
    let expanded =
        (chunk.column_type() == Physical::BYTE_ARRAY && has_dictionary).then(from_dictionary);
    expanded.flatten().unwrap_or_default().max(chunk.uncompressed_size() as u64)
}

impl Length for Chunks {
    fn len(&self) -> u64 {
        self.size()
    }
}

impl ChunkReader for Chunks {
    type T = bytes::buf::Reader<Bytes>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(self.from(start).reader())
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<Bytes> {
        Ok(self.get(start, length as u64)?)
    }
}
