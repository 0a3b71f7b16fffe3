//! Reads a task that is a text file: chooses its ranges, and makes batches of their lines.

use std::io::BufRead;
use std::iter;

use arrow_array::ArrayRef;
use hive_model::{Field, HiveType, Value};
use hive_planner::{FileTask, LineProfile, Profile, RowGroup, ScanSpec};

use super::codec::{self, Codec};
use super::lines::{LineReader, Skip, failure};
use super::ranges::{self, RangeBytes};
use super::{Column, ColumnBuilder, RowDecoder, row_decoder};
use crate::convert::{ConversionError, Converter};
use crate::error::Error;
use crate::format::{Batch, batch_rows};
use crate::mapping::slot_bytes;
use crate::storage::{FileVersion, OpenFile, Storage};
use crate::task::{Output, Pruned, TaskBatches, TaskReader};

/// A batch ends once its lines may have taken about this many bytes as arrays.
const BATCH_BYTES: u64 = 8 << 20;

pub(super) struct TextFile<'a> {
    spec: &'a ScanSpec,
    profile: &'a Profile,
    lines: &'a LineProfile,
    storage: &'a Storage,
    file: OpenFile,
    codec: Option<Codec>,
    /// The source of each fetched column.
    sources: Vec<Source>,
}

enum Source {
    /// A partition value, or NULL for a column that the partition lacks.
    Constant(Option<Value>),
    /// The table's column at this index.
    Line(usize),
}

/// A range that is being read.
struct Rows<'a> {
    lines: LineReader<'a>,
    decoder: Box<dyn RowDecoder + 'a>,
}

impl<'a> TextFile<'a> {
    pub(super) fn open(
        spec: &'a ScanSpec,
        task: &'a FileTask,
        profile: &'a Profile,
        storage: &'a Storage,
    ) -> Result<TextFile<'a>, Error> {
        let (Profile::Delimited(lines, _) | Profile::Csv(lines, _) | Profile::Json(lines, _)) =
            profile
        else {
            return Err(Error::damaged_split());
        };
        let partition = &task.partition;
        let source = |field: &Field| match spec.position(field) {
            Some(at) if partition.own_column_count.is_some_and(|count| at >= count) => {
                Ok(Source::Constant(None))
            }
            Some(at) => Ok(Source::Line(at)),
            None => (spec.constant(partition, field).map(Source::Constant))
                .map_err(|refusal| Error::refused_column(&field.name, refusal)),
        };
        let sources = spec.fetched().iter().map(source).collect::<Result<_, _>>()?;
        let codec = Codec::of(&task.path)?;
        let version = FileVersion { size: task.size, tag: task.version.clone() };
        let file = storage.open(&task.path, version)?;
        Ok(TextFile { spec, profile, lines, storage, file, codec, sources })
    }

    fn fetched(&self) -> impl Iterator<Item = (&Source, &'a Field)> {
        self.sources.iter().zip(self.spec.fetched())
    }

    /// Hive makes rows of any bytes. Those are matched only where there is a Hive to match.
    fn must_look_plain(&self) -> bool {
        self.codec.is_none() && !self.spec.rules().has_hive()
    }

    fn rows(&self, RowGroup { offset, bytes, .. }: RowGroup) -> Result<Rows<'_>, Error> {
        let is_whole = (offset, bytes) == (0, self.file.size());
        let is_valid = |end: &u64| {
            (offset + 1..=self.file.size()).contains(end) && (is_whole || self.codec.is_none())
        };
        let end = offset.checked_add(bytes).filter(|_| bytes > 0).filter(is_valid);
        let range = offset..end.ok_or_else(Error::damaged_split)?;
        let mut stored = RangeBytes::new(&self.file, range, self.storage);
        if is_whole && self.must_look_plain() {
            codec::check_is_plain(stored.fill_buf().map_err(failure)?)?;
        }
        let input = match self.codec {
            Some(codec) => codec.decoder(stored).map_err(failure)?,
            None => Box::new(stored),
        };
        let (first_lines, last_lines) = match is_whole {
            true => (self.lines.header_lines, self.lines.footer_lines),
            false => (usize::from(offset > 0), 0),
        };
        let skip = Skip { byte_order_mark: offset == 0, first_lines, last_lines };
        let decoder = row_decoder(self.spec, self.profile)?;
        Ok(Rows { lines: LineReader::new(input, skip, self.storage), decoder })
    }

    /// Decodes the next batch's lines. It returns their number, and the columns that they hold.
    fn decode_batch(&self, rows: &mut Rows) -> Result<(usize, Vec<Column<'a>>), Error> {
        let (max_rows, max_bytes) = self.batch_limits();
        let mut columns = Vec::new();
        for (source, field) in self.fetched() {
            let &Source::Line(position) = source else { continue };
            let builder = ColumnBuilder::new(&field.hive_type, max_rows);
            let builder = builder.map_err(|error| Error::conversion(&field.name, error))?;
            columns.push(Column { field, position, builder });
        }
        let (mut count, mut bytes) = (0, 0);
        while count < max_rows
            && bytes < max_bytes
            && let Some(lines) = rows.lines.next(max_rows - count)?
        {
            rows.decoder.decode(lines, &mut columns)?;
            if count == 0 {
                let blocks = (max_rows / lines.count).min(max_bytes / lines.bytes.len()) + 1;
                columns.iter_mut().for_each(|column| column.builder.expect_times(blocks));
            }
            (count, bytes) = (count + lines.count, bytes + lines.bytes.len());
        }
        Ok((count, columns))
    }

    /// The most rows in a batch, and about the most bytes in their lines.
    fn batch_limits(&self) -> (usize, usize) {
        let row_bytes = |(source, field): (&Source, &Field)| match source {
            Source::Constant(Some(Value::Text(text))) => {
                slot_bytes(&field.hive_type) + text.len() as u64
            }
            _ => slot_bytes(&field.hive_type),
        };
        let growth = self.fetched().map(|(_, field)| element_bytes(&field.hive_type)).max();
        let max_bytes = BATCH_BYTES / growth.unwrap_or(0).clamp(1, BATCH_BYTES);
        (batch_rows(self.fetched().map(row_bytes).sum()), max_bytes as usize)
    }

    /// Makes each fetched column's array.
    fn finish(
        &self,
        count: usize,
        columns: Vec<Column>,
        output: &Output,
    ) -> Vec<Result<ArrayRef, ConversionError>> {
        let converter = Converter { options: output.options, writer_zone: None };
        let mut columns = columns.into_iter();
        let targets = output.fetched_schema.fields().iter().map(|field| field.data_type());
        let finish = |((source, field), target): ((&Source, &Field), _)| match source {
            Source::Constant(None) => Ok(arrow_array::new_null_array(target, count)),
            Source::Constant(Some(value)) => {
                converter.repeat(value, &field.hive_type, target, count)
            }
            Source::Line(_) => {
                let column = columns.next().ok_or(ConversionError::TypeMismatch)?;
                column.builder.finish(&field.hive_type, target, &converter)
            }
        };
        self.fetched().zip(targets).map(finish).collect()
    }

    fn next_batch(&self, rows: &mut Rows, output: &Output) -> Result<Option<Batch>, Error> {
        let (count, columns) = self.decode_batch(rows)?;
        if count == 0 {
            return Ok(None);
        }
        let mut arrays = Vec::new();
        for (array, field) in iter::zip(self.finish(count, columns, output), self.spec.fetched()) {
            arrays.push(array.map_err(|error| Error::conversion(&field.name, error))?);
        }
        Ok(Some(Batch { arrays, rows: count }))
    }
}

impl TaskReader for TextFile<'_> {
    fn prune(&self) -> Result<Pruned, Error> {
        let bytes = self.file.size();
        row_decoder(self.spec, self.profile)?;
        let kept = match self.codec {
            _ if bytes == 0 => Vec::new(),
            None if ranges::is_cut(bytes, self.storage) => {
                if self.must_look_plain() {
                    let start = self.file.range(0..bytes.min(codec::LONGEST_SIGNATURE))?;
                    codec::check_is_plain(&start)?;
                }
                ranges::cut(&self.file, self.lines, self.storage)?
            }
            _ => vec![RowGroup { index: 0, offset: 0, rows: 0, bytes }],
        };
        Ok(Pruned { total: kept.len(), kept })
    }

    fn too_precise_columns(&self, range: RowGroup, output: &Output) -> Result<Vec<usize>, Error> {
        let (count, columns) = self.decode_batch(&mut self.rows(range)?)?;
        let too_precise = ConversionError::Arrow(hive_arrow::Problem::TimestampDigits);
        let arrays = self.finish(count, columns, output);
        // Any other error is left for the read itself to report.
        Ok((0..arrays.len())
            .filter(|at| arrays[*at].as_ref().err() == Some(&too_precise))
            .collect())
    }

    fn read<'a>(&'a self, range: RowGroup, output: &'a Output) -> Result<TaskBatches<'a>, Error> {
        let mut rows = self.rows(range)?;
        Ok(TaskBatches::fetched(iter::from_fn(move || {
            self.next_batch(&mut rows, output).transpose()
        })))
    }
}

/// About the most that one more separator in a value of this type adds in Arrow.
fn element_bytes(hive_type: &HiveType) -> u64 {
    let inner = hive_type.children().into_iter().map(element_bytes).max().unwrap_or(0);
    match hive_type {
        HiveType::Array(_) | HiveType::Map(..) => {
            inner.max(hive_type.children().into_iter().map(slot_bytes).sum())
        }
        _ => inner,
    }
}
