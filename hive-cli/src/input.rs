//! Parquet and Arrow files as batches. The format is told by a file's first bytes.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::Type;

use crate::failure::Failure;

pub(crate) type Batches = Box<dyn RecordBatchReader>;

/// An Arrow stream's last bytes. The library takes one that is cut between two batches for whole.
const END_OF_STREAM: [u8; 8] = [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0];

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
        [b'P', b'A', b'R', b'1', ..] => {
            let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
            let leaves = builder.parquet_schema().columns();
            if let Some(leaf) = leaves.iter().find(|leaf| leaf.physical_type() == Type::INT96) {
                return Err(format!(
                    "column `{}` is INT96, whose time zone and calendar only its table knows; \
                     read that table with -o first",
                    leaf.path().string()
                )
                .into());
            }
            Box::new(builder.with_batch_size(8192).build()?)
        }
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
