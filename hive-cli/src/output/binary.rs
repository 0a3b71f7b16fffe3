//! Arrow's IPC stream, and Parquet.

use std::io::Write;

use arrow_ipc::writer::StreamWriter;
use arrow_schema::{DataType, Schema, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use super::Batches;
use super::destination::Writer;
use crate::failure::Failure;

/// A row group is held in memory until it is written.
const ROW_GROUP_BYTES: usize = 32 << 20;
/// The header of a message that never comes. Readers take a stream that just stops for a whole one.
const BROKEN_OFF: [u8; 8] = [0xff, 0xff, 0xff, 0xff, 8, 0, 0, 0];

pub(super) fn arrow(out: &mut Writer, schema: &Schema, batches: Batches) -> Result<(), Failure> {
    let mut writer = StreamWriter::try_new(out, schema)?;
    for batch in batches {
        if batch.is_err() {
            let _ = writer.get_mut().write_all(&BROKEN_OFF);
        }
        writer.write(&batch?)?;
        writer.flush()?;
    }
    Ok(writer.finish()?)
}

pub(super) fn parquet(
    out: &mut Writer,
    schema: SchemaRef,
    batches: Batches,
) -> Result<(), Failure> {
    if let Some(field) = schema.fields().iter().find(|field| !fits_parquet(field.data_type())) {
        return Err(Failure::unsupported(format!(
            "column `{}` holds a union or an interval, which Parquet cannot; leave it out, or use --format arrow",
            field.name()
        )));
    }
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut writer = ArrowWriter::try_new(out, schema, Some(properties))?;
    for batch in batches {
        writer.write(&batch?)?;
        if writer.memory_size() > ROW_GROUP_BYTES {
            writer.flush()?;
        }
    }
    Ok(writer.close().map(drop)?)
}

fn fits_parquet(data_type: &DataType) -> bool {
    match data_type {
        // Parquet's own interval is unsigned, and stops at milliseconds.
        DataType::Union(..) | DataType::Interval(_) => false,
        DataType::List(inner) | DataType::Map(inner, _) => fits_parquet(inner.data_type()),
        DataType::Struct(fields) => fields.iter().all(|field| fits_parquet(field.data_type())),
        _ => true,
    }
}
