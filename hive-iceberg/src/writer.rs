//! One worker's part of an append: batches in, Parquet files out.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use hive_direct::Storage;
use iceberg::spec::{DataFile, DataFileBuilder, DataFileFormat, Datum, PartitionKey, Struct};
use iceberg::writer::file_writer::ParquetWriterBuilder;
use iceberg::writer::file_writer::location_generator::{
    DefaultFileNameGenerator, LocationGenerator,
};
use iceberg::writer::file_writer::rolling_writer::{RollingFileWriter, RollingFileWriterBuilder};
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use uuid::Uuid;

use crate::catalog::{discard, finish};
use crate::conform::Conformer;
use crate::partition::{Splitter, folders};
use crate::{DataFiles, Destination, Error, Precision};

/// Each open file buffers a row group. Once this much has gone to several, they are all closed.
const BUFFERED_BYTES: usize = 512 << 20;
/// A longer bound is left out of the manifest.
const MAX_BOUND_BYTES: usize = 64;
const WRITING: &str = "write a Parquet file";

type Rolling = RollingFileWriter<ParquetWriterBuilder, Places, DefaultFileNameGenerator>;

/// Writes data files, which no reader sees until they are committed. Its calls block. If it fails,
/// or is dropped before [`finish`](Writer::finish), it deletes them.
pub struct Writer {
    storage: Storage,
    conformer: Conformer,
    /// `None` after a failure.
    files: Option<Files>,
    places: Places,
}

struct Files {
    destination: Destination,
    splitter: Option<Splitter>,
    builder: RollingFileWriterBuilder<ParquetWriterBuilder, Places, DefaultFileNameGenerator>,
    open: HashMap<Struct, Rolling>,
    buffered: usize,
    done: Vec<DataFile>,
}

/// Chooses each file's path, and remembers it.
#[derive(Clone)]
struct Places {
    folder: Arc<str>,
    taken: Arc<Mutex<Vec<String>>>,
}

impl Writer {
    /// Nothing is written before the first row.
    pub fn new(
        destination: &Destination,
        storage: &Storage,
        precision: Precision,
    ) -> Result<Writer, Error> {
        let (schema, spec) =
            (Arc::new(destination.schema.clone()), Arc::new(destination.spec.clone()));
        let splitter = (!spec.fields().is_empty()).then(|| Splitter::new(schema.clone(), spec));
        let places =
            Places { folder: destination.data_folder.as_str().into(), taken: Arc::default() };
        let builder = RollingFileWriterBuilder::new(
            ParquetWriterBuilder::new(parquet_properties(destination)?, schema.clone()),
            size(destination, "write.target-file-size-bytes", 512 << 20)?,
            hive_direct::file_io(storage),
            places.clone(),
            DefaultFileNameGenerator::new(
                Uuid::new_v4().to_string(),
                None,
                DataFileFormat::Parquet,
            ),
        );
        let files = Files {
            destination: destination.clone(),
            splitter: splitter.transpose().map_err(Error::of_definition)?,
            builder,
            open: HashMap::new(),
            buffered: 0,
            done: Vec::new(),
        };
        Ok(Writer {
            storage: storage.clone(),
            conformer: Conformer::new(&schema, precision)?,
            files: Some(files),
            places,
        })
    }

    /// Fails unless batches of this schema suit the table.
    pub fn check(&self, schema: &Schema) -> Result<(), Error> {
        self.conformer.apply(&RecordBatch::new_empty(Arc::new(schema.clone()))).map(drop)
    }

    /// Columns are found by name, in any letter case. An optional one that is missing is NULL.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        let mut files = self.files.take().ok_or_else(broken)?;
        let batch = self.conformer.apply(batch)?;
        let write = async move { files.write(batch).await.map(|()| files) };
        self.files = Some(finish(&self.storage, write)?.map_err(Error::during(WRITING))?);
        Ok(())
    }

    /// The files, for [`HiveCatalog::commit`](crate::HiveCatalog::commit).
    pub fn finish(mut self) -> Result<DataFiles, Error> {
        let mut files = self.files.take().ok_or_else(broken)?;
        let close = async move { files.close().await.map(|()| files) };
        let files = finish(&self.storage, close)?.map_err(Error::during(WRITING))?;
        DataFiles::new(&files.destination, files.done).inspect(|_| drop(self.places.take()))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        let unfinished = self.places.take();
        if !unfinished.is_empty() {
            discard(&self.storage, unfinished);
        }
    }
}

impl Files {
    async fn write(&mut self, batch: RecordBatch) -> iceberg::Result<()> {
        let parts = match &self.splitter {
            _ if batch.num_rows() == 0 => return Ok(()),
            Some(splitter) => {
                splitter.split(&batch)?.into_iter().map(|(key, rows)| (Some(key), rows)).collect()
            }
            None => vec![(None, batch)],
        };
        for (key, rows) in parts {
            let values = key.as_ref().map_or_else(Struct::empty, |key| key.data().clone());
            let file = match self.open.entry(values) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.builder.build()),
            };
            file.write(&key, &rows).await?;
            self.buffered += rows.get_array_memory_size();
        }
        if self.open.len() > 1 && self.buffered > BUFFERED_BYTES {
            self.close().await
        } else {
            Ok(())
        }
    }

    async fn close(&mut self) -> iceberg::Result<()> {
        for (values, file) in std::mem::take(&mut self.open) {
            for mut builder in file.close().await? {
                builder
                    .partition(values.clone())
                    .partition_spec_id(self.destination.layout.spec_id);
                self.done.push(with_sound_metrics(builder, &self.destination)?);
            }
        }
        self.buffered = 0;
        Ok(())
    }
}

/// Readers take a column's metrics to be of its rows, which is untrue inside a list or a map. A
/// table that limits its metrics gets no bounds, since those are values.
fn with_sound_metrics(
    mut builder: DataFileBuilder,
    destination: &Destination,
) -> iceberg::Result<DataFile> {
    let build = |builder: &DataFileBuilder| {
        builder.build().map_err(|_| {
            iceberg::Error::new(iceberg::ErrorKind::Unexpected, "a file lacks a field")
        })
    };
    let (file, is_flat) =
        (build(&builder)?, |id: &i32| destination.schema.accessor_by_field_id(*id).is_some());
    let is_limited = destination.properties.iter().any(|(key, mode)| {
        key.starts_with("write.metadata.metrics.")
            && ["none", "counts"].contains(&&*mode.to_lowercase())
    });
    let is_short = |bound: Option<&Datum>| {
        bound
            .and_then(|bound| bound.to_bytes().ok())
            .is_some_and(|bytes| bytes.len() <= MAX_BOUND_BYTES)
    };
    let is_kept = |id: &i32| {
        !is_limited
            && is_flat(id)
            && is_short(file.lower_bounds().get(id))
            && is_short(file.upper_bounds().get(id))
    };
    let bounds =
        |all: &HashMap<i32, Datum>| all.clone().into_iter().filter(|(id, _)| is_kept(id)).collect();
    let counts =
        |all: &HashMap<i32, u64>| all.clone().into_iter().filter(|(id, _)| is_flat(id)).collect();
    builder.lower_bounds(bounds(file.lower_bounds())).upper_bounds(bounds(file.upper_bounds()));
    builder
        .value_counts(counts(file.value_counts()))
        .null_value_counts(counts(file.null_value_counts()));
    build(builder.nan_value_counts(counts(file.nan_value_counts())))
}

fn parquet_properties(destination: &Destination) -> Result<WriterProperties, Error> {
    let codec = destination
        .properties
        .get("write.parquet.compression-codec")
        .map(|name| name.to_lowercase());
    let compression = match codec.as_deref().unwrap_or("zstd") {
        "zstd" => Compression::ZSTD(Default::default()),
        "gzip" => Compression::GZIP(Default::default()),
        "brotli" => Compression::BROTLI(Default::default()),
        "snappy" => Compression::SNAPPY,
        "lz4" => Compression::LZ4,
        "lz4_raw" => Compression::LZ4_RAW,
        "uncompressed" | "none" => Compression::UNCOMPRESSED,
        other => {
            return Err(Error::Unsupported(format!("the table's codec, {other}, is not written")));
        }
    };
    Ok(WriterProperties::builder()
        .set_compression(compression)
        .set_max_row_group_bytes(Some(size(
            destination,
            "write.parquet.row-group-size-bytes",
            128 << 20,
        )?))
        // The crate passes over a row group's bound that was cut short, and reports the others' as
        // the file's. Readers would then skip a file that has the row.
        .set_statistics_truncate_length(None)
        .build())
}

fn size(destination: &Destination, key: &str, default: usize) -> Result<usize, Error> {
    let size =
        destination.properties.get(key).map_or(Some(default), |text| text.trim().parse().ok());
    size.filter(|size| *size > 0)
        .ok_or_else(|| Error::Invalid(format!("the table's {key} is not a number of bytes")))
}

fn broken() -> Error {
    Error::Invalid("an earlier write failed, so this writer's files are incomplete".into())
}

impl Places {
    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.taken.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl LocationGenerator for Places {
    fn generate_location(&self, key: Option<&PartitionKey>, name: &str) -> String {
        let path = format!("{}/{}{name}", self.folder, key.map(folders).unwrap_or_default());
        self.taken.lock().unwrap_or_else(PoisonError::into_inner).push(path.clone());
        path
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
