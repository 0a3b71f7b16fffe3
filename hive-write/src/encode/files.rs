//! Writes leaves as Parquet files in the forms that every release of Hive reads.
//!
//! Arrow's own writer cannot be used. Before Hive 4, timestamps must be INT96 and decimals must be
//! byte arrays, and Hive has no way to cast a value that is inside an array or a map.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use bytes::Bytes;
use hive_model::text::format_date;
use hive_model::{Field, HiveType};
use parquet::basic::{Compression, ConvertedType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{Type, TypePtr};

use super::shred::Leaf;
use super::values::{NANOS_PER_DAY, Values};
use crate::Error;

/// 1582-10-15, from which all calendars agree.
const GREGORIAN_START: i32 = -141_427;
const EPOCH_JULIAN_DAY: i32 = 2_440_588;
/// These keep Hive from moving a timestamp to its own zone, or a date to another calendar.
const FOOTER: [(&str, &str); 3] = [
    ("writer.time.zone", "UTC"),
    ("writer.zone.conversion.legacy", "false"),
    ("writer.date.proleptic", "true"),
];

type File = SerializedFileWriter<Vec<u8>>;

/// The sizes at which a row group and a file are closed.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// Measured before encoding.
    pub(crate) row_group: usize,
    pub(crate) file: usize,
}

/// Gathers slices of rows into files, each of which is complete in memory.
pub(crate) struct ParquetFiles {
    schema: TypePtr,
    sizes: Sizes,
    hive_major: u32,
    /// The thread that adds the latest row group to the open file, while the next is gathered.
    encoding: Option<JoinHandle<Result<File, ParquetError>>>,
    /// The slices of the row group that is being gathered, each with all its leaves.
    slices: Vec<Vec<Leaf>>,
    gathered_bytes: usize,
}

impl ParquetFiles {
    pub(crate) fn new(
        columns: &[Field],
        sizes: Sizes,
        hive_major: u32,
    ) -> Result<ParquetFiles, Error> {
        let fields = columns.iter().map(|it| field(&it.name, &it.hive_type, Repetition::OPTIONAL));
        let root =
            Type::group_type_builder("hive_schema").with_fields(fields.collect::<Result<_, _>>()?);
        Ok(ParquetFiles {
            schema: root.build()?.into(),
            sizes,
            hive_major,
            encoding: None,
            slices: Vec::new(),
            gathered_bytes: 0,
        })
    }

    /// Adds a slice, and returns a file if that has filled one.
    pub(crate) fn push(&mut self, leaves: Vec<Leaf>) -> Result<Option<Bytes>, Error> {
        let size = |leaf: &Leaf| leaf.values.size() + leaf.definition_levels.len();
        self.gathered_bytes += leaves.iter().map(size).sum::<usize>();
        self.slices.push(leaves);
        if self.gathered_bytes < self.sizes.row_group {
            return Ok(None);
        }
        let mut open = self.take_file()?;
        let full = open.take_if(|file| file.bytes_written() >= self.sizes.file);
        self.start_row_group(open)?;
        Ok(full.map(File::into_inner).transpose()?.map(Bytes::from))
    }

    /// Returns the last file, if any rows are waiting.
    pub(crate) fn close(&mut self) -> Result<Option<Bytes>, Error> {
        if !self.slices.is_empty() {
            let open = self.take_file()?;
            self.start_row_group(open)?;
        }
        Ok(self.take_file()?.map(File::into_inner).transpose()?.map(Bytes::from))
    }

    fn take_file(&mut self) -> Result<Option<File>, Error> {
        let joined = self.encoding.take().map(JoinHandle::join).transpose();
        Ok(joined.map_err(|_| Error::internal("the Parquet encoder panicked"))?.transpose()?)
    }

    fn start_row_group(&mut self, open: Option<File>) -> Result<(), Error> {
        let mut file = match open {
            Some(file) => file,
            None => File::new(Vec::new(), self.schema.clone(), properties())?,
        };
        let (slices, hive_major) = (std::mem::take(&mut self.slices), self.hive_major);
        let encode = move || write_row_group(&mut file, &slices, hive_major).map(|()| file);
        let started = thread::Builder::new().name("hive-reader".into()).spawn(encode);
        (self.encoding, self.gathered_bytes) = (Some(started.map_err(Error::internal)?), 0);
        Ok(())
    }
}

fn write_row_group(
    file: &mut File,
    slices: &[Vec<Leaf>],
    hive_major: u32,
) -> Result<(), ParquetError> {
    let (mut group, mut index) = (file.next_row_group()?, 0);
    while let Some(mut column) = group.next_column()? {
        for slice in slices {
            write_leaf(column.untyped(), &slice[index], hive_major)?;
        }
        column.close()?;
        index += 1;
    }
    group.close().map(drop)
}

fn properties() -> Arc<WriterProperties> {
    let footer = FOOTER.map(|(key, value)| KeyValue::new(key.into(), value.to_string()));
    WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        // Every row is read, and Hive's old readers misuse statistics.
        .set_statistics_enabled(EnabledStatistics::None)
        // A column with more distinct values than this is quicker to write plainly.
        .set_dictionary_page_size_limit(64 << 10)
        .set_key_value_metadata(Some(footer.into()))
        .build()
        .into()
}

fn field(name: &str, kind: &HiveType, repetition: Repetition) -> Result<TypePtr, ParquetError> {
    use ConvertedType as Meaning;
    let group = |name, meaning, repetition, fields| {
        let group = Type::group_type_builder(name).with_converted_type(meaning);
        group.with_repetition(repetition).with_fields(fields).build().map(Arc::new)
    };
    let scalar = |physical, meaning| {
        Type::primitive_type_builder(name, physical)
            .with_converted_type(meaning)
            .with_repetition(repetition)
    };
    let scalar = match kind {
        HiveType::Array(element) => {
            let element = field("array_element", element, Repetition::OPTIONAL)?;
            let bag = group("bag", Meaning::NONE, Repetition::REPEATED, vec![element])?;
            return group(name, Meaning::LIST, repetition, vec![bag]);
        }
        HiveType::Map(key, value) => {
            let pair = vec![
                field("key", key, Repetition::REQUIRED)?,
                field("value", value, Repetition::OPTIONAL)?,
            ];
            let entries = group("map", Meaning::MAP_KEY_VALUE, Repetition::REPEATED, pair)?;
            return group(name, Meaning::MAP, repetition, vec![entries]);
        }
        HiveType::Struct(members) => {
            let member =
                |it: &Field| field(&it.name.to_lowercase(), &it.hive_type, Repetition::OPTIONAL);
            let members = members.iter().map(member).collect::<Result<_, _>>()?;
            return group(name, Meaning::NONE, repetition, members);
        }
        HiveType::Boolean => scalar(Physical::BOOLEAN, Meaning::NONE),
        HiveType::TinyInt => scalar(Physical::INT32, Meaning::INT_8),
        HiveType::SmallInt => scalar(Physical::INT32, Meaning::INT_16),
        HiveType::Int => scalar(Physical::INT32, Meaning::NONE),
        HiveType::BigInt => scalar(Physical::INT64, Meaning::NONE),
        HiveType::Float => scalar(Physical::FLOAT, Meaning::NONE),
        HiveType::Double => scalar(Physical::DOUBLE, Meaning::NONE),
        HiveType::Decimal { precision, scale } => {
            scalar(Physical::FIXED_LEN_BYTE_ARRAY, Meaning::DECIMAL)
                .with_length(decimal_width(*precision) as i32)
                .with_precision((*precision).into())
                .with_scale((*scale).into())
        }
        HiveType::Date => scalar(Physical::INT32, Meaning::DATE),
        HiveType::Timestamp => scalar(Physical::INT96, Meaning::NONE),
        HiveType::Binary => scalar(Physical::BYTE_ARRAY, Meaning::NONE),
        _ => scalar(Physical::BYTE_ARRAY, Meaning::UTF8),
    };
    scalar.build().map(Arc::new)
}

fn write_leaf(
    column: &mut ColumnWriter,
    leaf: &Leaf,
    hive_major: u32,
) -> Result<usize, ParquetError> {
    use ColumnWriter::*;
    let (defined, repeated) =
        (Some(&leaf.definition_levels[..]), Some(&leaf.repetition_levels[..]));
    macro_rules! write {
        ($column:ident, $variant:ident, $convert:expr) => {
            match &leaf.values {
                Values::$variant(values) => {
                    $column.write_batch(&$convert(values), defined, repeated)
                }
                // A leaf of nothing but NULLs has no values of any type.
                _ => $column.write_batch(&[], defined, repeated),
            }
        };
    }
    match (column, &leaf.hive_type) {
        (BoolColumnWriter(column), _) => write!(column, Boolean, Vec::as_slice),
        (Int32ColumnWriter(column), HiveType::Date) if hive_major < 3 => {
            write!(column, Int, |days: &[i32]| days
                .iter()
                .map(|day| hybrid_day(*day))
                .collect::<Vec<_>>())
        }
        (Int32ColumnWriter(column), _) => write!(column, Int, Vec::as_slice),
        (Int64ColumnWriter(column), _) => write!(column, Long, Vec::as_slice),
        (FloatColumnWriter(column), _) => write!(column, Float, Vec::as_slice),
        (DoubleColumnWriter(column), _) => write!(column, Double, Vec::as_slice),
        (Int96ColumnWriter(column), _) => {
            let int96 = |nanos: &i128| int96(*nanos, hive_major);
            write!(column, Wide, |times: &[i128]| times.iter().map(int96).collect::<Vec<_>>())
        }
        (FixedLenByteArrayColumnWriter(column), _) => {
            let width = column.get_descriptor().type_length() as usize;
            write!(column, Wide, |unscaled| big_endian(unscaled, width))
        }
        (ByteArrayColumnWriter(column), kind) => {
            let values: Vec<ByteArray> = match &leaf.values {
                Values::Bytes(values) => values.shared().map(ByteArray::from).collect(),
                other => {
                    (0..other.len()).map(|at| other.text(at, kind).into_bytes().into()).collect()
                }
            };
            column.write_batch(&values, defined, repeated)
        }
    }
}

/// The fewest bytes that hold a signed number of this many digits.
fn decimal_width(precision: u8) -> usize {
    (1..16).find(|bytes| 10u128.pow(precision.into()) <= 1 << (8 * bytes - 1)).unwrap_or(16)
}

fn big_endian(unscaled: &[i128], width: usize) -> Vec<FixedLenByteArray> {
    let mut bytes = Vec::with_capacity(unscaled.len() * width);
    unscaled.iter().for_each(|value| bytes.extend_from_slice(&value.to_be_bytes()[16 - width..]));
    let bytes = Bytes::from(bytes);
    let value = |index| ByteArray::from(bytes.slice(index * width..(index + 1) * width)).into();
    (0..unscaled.len()).map(value).collect()
}

/// Only Hive 3 reads the day of an INT96 by the Gregorian calendar throughout.
fn int96(nanos: i128, hive_major: u32) -> Int96 {
    let day = nanos.div_euclid(NANOS_PER_DAY) as i32;
    let day = EPOCH_JULIAN_DAY + if hive_major == 3 { day } else { hybrid_day(day) };
    let (time, mut value) = (nanos.rem_euclid(NANOS_PER_DAY) as u64, Int96::new());
    value.set_data(time as u32, (time >> 32) as u32, day as u32);
    value
}

/// The day, counted from 1970, that has the same year, month and day in Java's old calendar, which
/// is Julian before 1582.
fn hybrid_day(day: i32) -> i32 {
    if day >= GREGORIAN_START {
        return day;
    }
    // The calendars differ by the leap days of three centuries in four, from the year 200 on.
    let date = format_date(day);
    let number = |at: std::ops::Range<usize>| date[at].parse::<i32>().unwrap_or_default();
    let centuries = (number(0..4) - i32::from(number(5..7) < 3)) / 100;
    day + centuries - centuries / 4 - 2
}

#[test]
fn old_days_keep_their_names_in_the_julian_calendar() {
    let day = |date: &str| hive_model::text::date(date.as_bytes()).unwrap();
    assert_eq!(hybrid_day(day("1582-10-15")), GREGORIAN_START);
    assert_eq!(hybrid_day(day("1582-10-04")), GREGORIAN_START - 1);
    assert_eq!(hybrid_day(day("0001-01-01")) + EPOCH_JULIAN_DAY, 1_721_424);
    assert_eq!(hybrid_day(day("1500-03-01")) - hybrid_day(day("1500-02-28")), 2);
}
