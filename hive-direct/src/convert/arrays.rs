//! Runs a conversion on an array.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Int64Type};
use arrow_array::{
    ArrayRef, BinaryArray, Decimal128Array, Float64Array, Int64Array, StringArray, new_null_array,
};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{DataType, TimeUnit};
use hive_arrow::{Options, TimestampUnit};
use hive_model::text::NANOS_PER_SECOND;
use hive_model::{HiveType, Value};

use super::{Conversion, ConversionError, Zone, calendar, text};

/// Runs conversions under the options of one read, in the time zone of one row group's writer.
pub(crate) struct Converter {
    pub(crate) options: Options,
    pub(crate) writer_zone: Option<Zone>,
}

impl Converter {
    /// Text that is not nested may come back as views. [`text_as`](super::text_as) settles that.
    pub(crate) fn apply(
        &self,
        conversion: &Conversion,
        array: &ArrayRef,
        target: &DataType,
    ) -> Result<ArrayRef, ConversionError> {
        match conversion {
            // A decoder gives these types only for a column that needs no conversion.
            _ if conversion.keeps_compact_form()
                && matches!(
                    array.data_type(),
                    DataType::Dictionary(..) | DataType::Decimal64(..)
                ) =>
            {
                Ok(array.clone())
            }
            Conversion::Null => Ok(new_null_array(target, array.len())),
            Conversion::Keep | Conversion::Days => Ok(array.clone()),
            Conversion::Bytes => Ok(cast(array, target)?),
            Conversion::Uuid => text::uuids(array),
            &Conversion::EpochTimestamp(timestamp) => {
                self.epoch_timestamps(array, timestamp, target)
            }
            Conversion::Integer(_) | Conversion::Double => exactly(&signed(array)?, target),
            &Conversion::Decimal { digits, may_overflow } => {
                decimal(array, digits, may_overflow, target)
            }
            Conversion::Text { .. } if *array.data_type() == DataType::Utf8View => {
                Ok(array.clone())
            }
            &Conversion::Text { length, pads } => text::convert(array, length, pads),
            Conversion::Date(calendar) => calendar::dates(array, *calendar),
            Conversion::Timestamp(format) => self.timestamps(array, format, target),
            Conversion::List(element) => self.list(array, element, target),
            Conversion::Map(key, value) => self.map(array, key, value, target),
            Conversion::Struct(members) => self.structure(array, members, target),
        }
    }

    /// Each column can have its own unit, so a timestamp's is that of its `target`.
    pub(super) fn options_for(&self, target: &DataType) -> Options {
        let mut options = self.options;
        options.timestamp_unit = match target {
            DataType::Timestamp(TimeUnit::Nanosecond, _) => TimestampUnit::Nanosecond,
            _ => TimestampUnit::Microsecond,
        };
        options
    }

    /// An array that has a constant, such as a partition key's value, in every row.
    pub(crate) fn repeat(
        &self,
        value: &Value,
        hive_type: &HiveType,
        target: &DataType,
        rows: usize,
    ) -> Result<ArrayRef, ConversionError> {
        let integers = |value: i64| Int64Array::from_value(value, rows);
        Ok(match (value, hive_type) {
            (Value::Text(text), _) => {
                let width =
                    if let HiveType::Char(length) = hive_type { *length as usize } else { 0 };
                Arc::new(StringArray::new_repeated(format!("{text:width$}"), rows))
            }
            (Value::Float(value), _) => cast(&Float64Array::from_value(*value, rows), target)?,
            (Value::Int(value), HiveType::Decimal { .. }) => {
                Arc::new(Decimal128Array::from_value(*value, rows).with_data_type(target.clone()))
            }
            (Value::Int(nanos), HiveType::Timestamp | HiveType::TimestampWithLocalTimeZone) => {
                let second = i128::from(NANOS_PER_SECOND);
                let (seconds, nanos) = (nanos.div_euclid(second), nanos.rem_euclid(second));
                cast(
                    &integers(hive_arrow::in_unit(
                        seconds as i64,
                        nanos as u32,
                        self.options_for(target),
                    )?),
                    target,
                )?
            }
            (Value::Int(value), _) => cast(&integers(*value as i64), target)?,
            (Value::Binary(bytes), _) => Arc::new(BinaryArray::new_repeated(bytes, rows)),
        })
    }
}

impl Conversion {
    /// Whether this leaves text or decimals as they are, so that they can stay in a compact form.
    pub(crate) fn keeps_compact_form(&self) -> bool {
        matches!(
            self,
            Conversion::Text { length: None, .. }
                | Conversion::Decimal { digits: 0, may_overflow: false }
        )
    }
}

/// Hive makes NULL of an unsigned value whose top bit is set, however wide the column.
fn signed(array: &ArrayRef) -> Result<ArrayRef, ConversionError> {
    let target = match array.data_type() {
        DataType::UInt32 => DataType::Int32,
        DataType::UInt64 => DataType::Int64,
        _ => return Ok(array.clone()),
    };
    exactly(array, &target).map_err(|_| ConversionError::UnsignedOverflow)
}

fn exactly(array: &ArrayRef, target: &DataType) -> Result<ArrayRef, ConversionError> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    cast_with_options(array, target, &strict).map_err(|_| ConversionError::Overflow)
}

fn decimal(
    array: &ArrayRef,
    digits: u8,
    may_overflow: bool,
    target: &DataType,
) -> Result<ArrayRef, ConversionError> {
    let &DataType::Decimal128(precision, _) = target else {
        return Err(ConversionError::TypeMismatch);
    };
    let mut unscaled = match array.as_primitive_opt::<Decimal128Type>() {
        Some(decimals) => decimals.clone(),
        None => exactly(&signed(array)?, &DataType::Int64)?
            .as_primitive::<Int64Type>()
            .unary(i128::from),
    };
    if digits > 0 || may_overflow {
        let (factor, limit) = (10i128.pow(digits.into()), 10u128.pow(precision.into()));
        unscaled = unscaled.try_unary(|value| {
            value
                .checked_mul(factor)
                .filter(|value| value.unsigned_abs() < limit)
                .ok_or(ConversionError::Overflow)
        })?;
    }
    Ok(Arc::new(unscaled.with_data_type(target.clone())))
}
