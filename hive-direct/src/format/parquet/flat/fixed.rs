//! Collects values of a fixed width. Each is converted as it is copied, straight from its page.

use std::mem;
use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{ArrayRef, PrimitiveArray};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, TimeUnit};
use bytes::{Buf, Bytes};
use parquet::basic::Type as Physical;
use parquet::schema::types::ColumnDescriptor;

use super::{Values, are_below, spread};

/// A collector that gives `data_type`, which is the library's type for the column.
pub(super) fn values(column: &ColumnDescriptor, data_type: &DataType) -> Option<Box<dyn Values>> {
    macro_rules! decimal_of_width {
        ($($width:literal)*) => {
            match column.type_length() {
                $($width => of::<Decimal128Type, $width>(data_type, big_endian),)*
                _ => None,
            }
        };
    }
    let (int32, int64) = (i32::from_le_bytes, i64::from_le_bytes);
    match (column.physical_type(), data_type) {
        (Physical::INT32, DataType::Int32) => of::<Int32Type, 4>(data_type, int32),
        (Physical::INT32, DataType::Date32) => of::<Date32Type, 4>(data_type, int32),
        (Physical::INT64, DataType::Int64) => of::<Int64Type, 8>(data_type, int64),
        (Physical::INT64, DataType::Timestamp(unit, _)) => match unit {
            TimeUnit::Second => None,
            TimeUnit::Millisecond => of::<TimestampMillisecondType, 8>(data_type, int64),
            TimeUnit::Microsecond => of::<TimestampMicrosecondType, 8>(data_type, int64),
            TimeUnit::Nanosecond => of::<TimestampNanosecondType, 8>(data_type, int64),
        },
        (Physical::FLOAT, DataType::Float32) => of::<Float32Type, 4>(data_type, f32::from_le_bytes),
        (Physical::DOUBLE, DataType::Float64) => {
            of::<Float64Type, 8>(data_type, f64::from_le_bytes)
        }
        (Physical::INT32, DataType::Decimal128(..)) => {
            of::<Decimal128Type, 4>(data_type, move |bytes| int32(bytes).into())
        }
        (Physical::INT64, DataType::Decimal128(..)) => {
            of::<Decimal128Type, 8>(data_type, move |bytes| int64(bytes).into())
        }
        (Physical::FIXED_LEN_BYTE_ARRAY, DataType::Decimal128(..)) => {
            decimal_of_width!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
        }
        _ => None,
    }
}

/// A collector that gives `Decimal64`, for a column of decimals that are stored in at most 64 bits.
pub(super) fn narrow_decimals(
    column: &ColumnDescriptor,
    data_type: &DataType,
) -> Option<Box<dyn Values>> {
    let &DataType::Decimal128(precision, scale) = data_type else { return None };
    let narrow = &DataType::Decimal64(precision, scale);
    macro_rules! of_width {
        ($($width:literal)*) => {
            match column.type_length() {
                $($width => of::<Decimal64Type, $width>(narrow, |bytes| big_endian(bytes) as i64),)*
                _ => None,
            }
        };
    }
    match column.physical_type() {
        Physical::INT32 => of::<Decimal64Type, 4>(narrow, |bytes| i32::from_le_bytes(bytes).into()),
        Physical::INT64 => of::<Decimal64Type, 8>(narrow, i64::from_le_bytes),
        Physical::FIXED_LEN_BYTE_ARRAY => of_width!(1 2 3 4 5 6 7 8),
        _ => None,
    }
}

fn of<T: ArrowPrimitiveType, const WIDTH: usize>(
    data_type: &DataType,
    convert: impl Fn([u8; WIDTH]) -> T::Native + Send + 'static,
) -> Option<Box<dyn Values>> {
    let (data_type, dictionary, values) = (data_type.clone(), Bytes::new(), Vec::new());
    Some(Box::new(Fixed::<T, _, WIDTH> { data_type, convert, dictionary, values }))
}

struct Fixed<T: ArrowPrimitiveType, F, const WIDTH: usize> {
    data_type: DataType,
    convert: F,
    /// The dictionary's page, which is never decoded as a whole.
    dictionary: Bytes,
    values: Vec<T::Native>,
}

impl<T, F, const WIDTH: usize> Values for Fixed<T, F, WIDTH>
where
    T: ArrowPrimitiveType,
    F: Fn([u8; WIDTH]) -> T::Native + Send,
{
    fn set_dictionary(&mut self, page: Bytes, count: usize) -> Option<()> {
        let length = count.checked_mul(WIDTH).filter(|length| *length <= page.len())?;
        self.dictionary = page.slice(..length);
        Some(())
    }

    fn reserve(&mut self, rows: usize) {
        self.values.reserve_exact(rows);
    }

    fn push_entries(&mut self, indices: &[u32]) -> Option<()> {
        gather(&mut self.values, self.dictionary.as_chunks().0, indices, &self.convert)
    }

    fn push_plain(&mut self, data: &mut Bytes, count: usize, picks: Option<&[u32]>) -> Option<()> {
        let cells = data.as_chunks().0.get(..count)?;
        match picks {
            Some(picks) => gather(&mut self.values, cells, picks, &self.convert)?,
            None => self.values.extend(cells.iter().map(|cell| (self.convert)(*cell))),
        }
        data.advance(count * WIDTH);
        Some(())
    }

    fn finish(&mut self, nulls: Option<NullBuffer>) -> Option<ArrayRef> {
        let values = spread(mem::take(&mut self.values), nulls.as_ref());
        let array = PrimitiveArray::<T>::try_new(values.into(), nulls).ok()?;
        Some(Arc::new(array.with_data_type(self.data_type.clone())))
    }
}

fn gather<Cell: Copy, Value>(
    values: &mut Vec<Value>,
    cells: &[Cell],
    indices: &[u32],
    convert: &impl Fn(Cell) -> Value,
) -> Option<()> {
    are_below(indices, cells.len()).then_some(())?;
    // The `min` changes no index. It shows the compiler that the loop needs no branch.
    if let Some(last) = cells.len().checked_sub(1) {
        values.extend(indices.iter().map(|index| convert(cells[last.min(*index as usize)])));
    }
    Some(())
}

fn big_endian<const WIDTH: usize>(bytes: [u8; WIDTH]) -> i128 {
    let mut wide = [0; 16];
    wide[..WIDTH].copy_from_slice(&bytes);
    i128::from_be_bytes(wide) >> (128 - 8 * WIDTH)
}
