//! Reads local Parquet and Arrow files as batches. A file's first bytes identify its format.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{RecordBatchIterator, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, DataType, FieldRef, Schema};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Type;

use crate::failure::Failure;

pub(crate) type Batches = Box<dyn RecordBatchReader>;

/// The marker that ends an Arrow stream. It is checked here because Arrow's reader treats a stream
/// that was cut between two batches as complete.
const END_OF_STREAM: [u8; 8] = [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0];
const BATCH_ROWS: i64 = 8192;
const BATCH_BYTES: i64 = 16 << 20;

pub(crate) fn open(path: &Path) -> Result<Batches, Failure> {
    read(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &dyn std::fmt::Display) -> Failure {
    Failure::usage(format!("cannot read {}: {error}", path.display()))
}

fn read(path: &Path) -> Result<Batches, Box<dyn std::error::Error>> {
    let (mut file, mut start, mut end) = (File::open(path)?, Vec::new(), [0; 8]);
    file.by_ref().take(8).read_to_end(&mut start)?;
    if start.len() == end.len() {
        file.seek(io::SeekFrom::End(-8))?;
        file.read_exact(&mut end)?;
    }
    file.rewind()?;
    Ok(match &start[..] {
        [b'P', b'A', b'R', b'1', ..] => read_parquet(file)?,
        [b'A', b'R', b'R', b'O', b'W', b'1', ..] => {
            Box::new(FileReader::try_new_buffered(file, None)?)
        }
        [0xff, 0xff, 0xff, 0xff, ..] if end != END_OF_STREAM => {
            return Err("the Arrow stream is cut short".into());
        }
        [0xff, 0xff, 0xff, 0xff, ..] => {
            Box::new(StreamReader::try_new(BufReader::new(file), None)?)
        }
        _ => return Err("it is neither Parquet nor Arrow".into()),
    })
}

fn read_parquet(file: File) -> Result<Batches, Box<dyn std::error::Error>> {
    let stored = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new())?;
    let leaves = stored.parquet_schema().columns();
    if let Some(leaf) = leaves.iter().find(|leaf| leaf.physical_type() == Type::INT96) {
        return Err(format!(
            "column `{}` is INT96, whose time zone and calendar only its table knows; \
             read that table with -o first",
            leaf.path().string()
        )
        .into());
    }
    let fields: Vec<_> = stored.schema().fields().iter().map(with_views).collect();
    let schema = Arc::new(Schema::new_with_metadata(fields, stored.schema().metadata().clone()));
    let options = ArrowReaderOptions::new().with_schema(schema.clone());
    let metadata = ArrowReaderMetadata::try_new(stored.metadata().clone(), options)?;

    let groups = 0..metadata.metadata().num_row_groups();
    let read_group = move |index: usize| {
        let group = metadata.metadata().row_group(index);
        let row_bytes = group.total_byte_size() / group.num_rows().max(1);
        let rows = (BATCH_BYTES / row_bytes.max(1)).clamp(1, BATCH_ROWS);
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(file.try_clone()?, metadata.clone());
        Ok::<_, ArrowError>(
            builder.with_row_groups(vec![index]).with_batch_size(rows as usize).build()?,
        )
    };
    let batches = groups.map(read_group).flat_map(|group| {
        let (reader, error) = group.map_or_else(|error| (None, Some(error)), |it| (Some(it), None));
        reader.into_iter().flatten().chain(error.map(Err))
    });
    Ok(Box::new(RecordBatchIterator::new(batches, schema)))
}

/// Changes string and binary types to view types. Views point into a page or its dictionary, so a
/// long value that repeats is held in memory only once.
fn with_views(field: &FieldRef) -> FieldRef {
    use DataType::*;
    let viewed = match field.data_type() {
        Utf8 | LargeUtf8 => Utf8View,
        Binary | LargeBinary => BinaryView,
        List(element) => List(with_views(element)),
        LargeList(element) => LargeList(with_views(element)),
        Map(entry, is_sorted) => Map(with_views(entry), *is_sorted),
        Struct(members) => Struct(members.iter().map(with_views).collect()),
        _ => return field.clone(),
    };
    Arc::new(field.as_ref().clone().with_data_type(viewed))
}
