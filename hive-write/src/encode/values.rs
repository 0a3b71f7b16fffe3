//! Converts scalars from Arrow's types to Hive's. No value is wrapped, rounded or cut.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, Int8Array};
use arrow_schema::{DataType, TimeUnit};
use bytes::Bytes;
use hive_arrow::{CastError, cast_exactly};
use hive_model::HiveType;
use hive_model::text::{SECONDS_PER_DAY, format_date};
use hive_planner::literal;

use super::parse;
use crate::first_failing_row;
use crate::new_columns::hive_type_for;

pub(crate) const NANOS_PER_SECOND: i128 = 1_000_000_000;
pub(crate) const NANOS_PER_DAY: i128 = NANOS_PER_SECOND * SECONDS_PER_DAY as i128;
/// The days from 0001-01-01 to 9999-12-31.
const DAYS: std::ops::Range<i128> = -719_162..2_932_897;

/// The values of one scalar type, none of which is NULL.
pub(crate) enum Values {
    Boolean(Vec<bool>),
    /// Integers of up to 32 bits, or dates as days since 1970.
    Int(Vec<i32>),
    Long(Vec<i64>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    /// Unscaled decimals, or timestamps as nanoseconds since 1970.
    Wide(Vec<i128>),
    Bytes(ByteStrings),
}

/// Strings or binary values in one buffer.
#[derive(Default)]
pub(crate) struct ByteStrings {
    data: Bytes,
    ends: Vec<usize>,
}

/// Why an array cannot be converted.
pub(crate) enum Unfit {
    /// The value at this index does not fit, for this reason.
    Value(usize, String),
    Types,
}

impl Values {
    /// Converts an array that has no NULLs.
    pub(crate) fn convert(array: &ArrayRef, wanted: &HiveType) -> Result<Values, Unfit> {
        let values = match Values::convert_directly(array, wanted) {
            Err(Unfit::Types) => Values::convert_through_text(array, wanted),
            other => other,
        }?;
        values.check_range(wanted).map(|()| values)
    }

    fn convert_directly(array: &ArrayRef, wanted: &HiveType) -> Result<Values, Unfit> {
        fn native<T: ArrowPrimitiveType>(array: ArrayRef) -> Vec<T::Native> {
            array.as_primitive::<T>().values().to_vec()
        }
        let cast = |to: DataType| {
            cast_exactly(array, &to).map_err(|error| {
                let fails =
                    |offset, length| cast_exactly(&array.slice(offset, length), &to).is_err();
                match error {
                    CastError::Types => Unfit::Types,
                    CastError::Value => inexact(first_failing_row(array.len(), fails), wanted),
                }
            })
        };
        let is_zoned = matches!(array.data_type(), DataType::Timestamp(_, Some(_)));
        let is_integer = matches!(
            wanted,
            HiveType::TinyInt | HiveType::SmallInt | HiveType::Int | HiveType::BigInt
        );
        Ok(match wanted {
            _ if is_integer && let Some(flags) = array.as_boolean_opt() => {
                let bits = Int8Array::from_iter_values(flags.values().iter().map(i8::from));
                Values::convert_directly(&(Arc::new(bits) as ArrayRef), wanted)?
            }
            HiveType::Boolean if array.data_type().is_integer() => {
                let bits = native::<Int64Type>(cast(DataType::Int64)?);
                if let Some(index) = bits.iter().position(|bit| !(0..=1).contains(bit)) {
                    return Err(inexact(index, wanted));
                }
                Values::Boolean(bits.iter().map(|bit| *bit == 1).collect())
            }
            HiveType::Boolean => {
                Values::Boolean(cast(DataType::Boolean)?.as_boolean().values().iter().collect())
            }
            HiveType::TinyInt | HiveType::SmallInt | HiveType::Int => {
                Values::Int(native::<Int32Type>(cast(DataType::Int32)?))
            }
            HiveType::BigInt => Values::Long(native::<Int64Type>(cast(DataType::Int64)?)),
            HiveType::Float => Values::Float(native::<Float32Type>(cast(DataType::Float32)?)),
            HiveType::Double => Values::Double(native::<Float64Type>(cast(DataType::Float64)?)),
            HiveType::Decimal { precision, scale } => {
                let decimals = cast(DataType::Decimal128(*precision, *scale as i8))?;
                Values::Wide(native::<Decimal128Type>(decimals))
            }
            HiveType::String | HiveType::Varchar(_) | HiveType::Char(_) => {
                Values::Bytes(ByteStrings::of_text(array).ok_or(Unfit::Types)?)
            }
            HiveType::Binary => Values::Bytes(match ByteStrings::of_text(array) {
                Some(texts) => texts,
                None => cast(DataType::LargeBinary)?.as_binary::<i64>().iter().flatten().collect(),
            }),
            HiveType::Date if let Some(days) = array.as_primitive_opt::<Date32Type>() => {
                Values::Int(days.values().to_vec())
            }
            HiveType::Date if !is_zoned => {
                let day = |(index, nanos): (usize, i128)| {
                    let day = i32::try_from(nanos / NANOS_PER_DAY).ok();
                    day.filter(|_| nanos % NANOS_PER_DAY == 0).ok_or_else(|| inexact(index, wanted))
                };
                Values::Int(
                    nanoseconds(array)?
                        .into_iter()
                        .enumerate()
                        .map(day)
                        .collect::<Result<_, _>>()?,
                )
            }
            HiveType::Timestamp if !is_zoned => Values::Wide(nanoseconds(array)?),
            HiveType::TimestampWithLocalTimeZone if is_zoned => Values::Wide(nanoseconds(array)?),
            _ => return Err(Unfit::Types),
        })
    }

    /// Text is parsed, a scalar is printed into a text column, and a float and a decimal stand for
    /// each other if they print as the same number.
    fn convert_through_text(array: &ArrayRef, wanted: &HiveType) -> Result<Values, Unfit> {
        let own = hive_type_for(array.data_type()).map_err(|_| Unfit::Types)?;
        let is_fraction = |kind: &HiveType| {
            matches!(kind, HiveType::Float | HiveType::Double | HiveType::Decimal { .. })
        };
        let is_printable = !own.is_nested() && own != HiveType::Binary;
        let texts = match ByteStrings::of_text(array) {
            Some(texts) => texts,
            None if own != *wanted
                && ((is_printable && wanted.is_text())
                    || (is_fraction(&own) && is_fraction(wanted))) =>
            {
                let values = Values::convert(array, &own)?;
                (0..values.len()).map(|index| values.text(index, &own)).collect()
            }
            None => return Err(Unfit::Types),
        };
        if wanted.is_text() { Ok(Values::Bytes(texts)) } else { parse::values(&texts, wanted) }
    }

    /// Checks what the Arrow type that was cast to does not limit.
    fn check_range(&self, kind: &HiveType) -> Result<(), Unfit> {
        fn first<T>(values: &[T], fits: impl Fn(&T) -> bool) -> Option<usize> {
            values.iter().position(|value| !fits(value))
        }
        let years = |found: Option<usize>| {
            found
                .map(|index| Unfit::Value(index, "the value is outside the years 1 to 9999".into()))
        };
        let exact = |found: Option<usize>| found.map(|index| inexact(index, kind));
        let unfit = match (self, kind) {
            (Values::Int(all), HiveType::TinyInt) => {
                exact(first(all, |n| i8::try_from(*n).is_ok()))
            }
            (Values::Int(all), HiveType::SmallInt) => {
                exact(first(all, |n| i16::try_from(*n).is_ok()))
            }
            (Values::Int(all), HiveType::Date) => {
                years(first(all, |day| DAYS.contains(&i128::from(*day))))
            }
            (Values::Wide(all), HiveType::Decimal { precision, .. }) => {
                let limit = 10u128.pow((*precision).into());
                exact(first(all, |unscaled| unscaled.unsigned_abs() < limit))
            }
            (Values::Wide(all), _) => {
                let range = DAYS.start * NANOS_PER_DAY..DAYS.end * NANOS_PER_DAY;
                years(first(all, |nanos| range.contains(nanos)))
            }
            (Values::Bytes(all), _) if kind.is_text() => all.check_text(kind),
            _ => None,
        };
        unfit.map_or(Ok(()), Err)
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Values::Boolean(all) => all.len(),
            Values::Int(all) => all.len(),
            Values::Long(all) => all.len(),
            Values::Float(all) => all.len(),
            Values::Double(all) => all.len(),
            Values::Wide(all) => all.len(),
            Values::Bytes(all) => all.ends.len(),
        }
    }

    /// About as many bytes as Arrow takes for the values.
    pub(crate) fn size(&self) -> usize {
        match self {
            Values::Boolean(all) => all.len(),
            Values::Int(_) | Values::Float(_) => 4 * self.len(),
            Values::Long(_) | Values::Double(_) => 8 * self.len(),
            Values::Wide(all) => 16 * all.len(),
            Values::Bytes(all) => all.data.len() + 4 * all.ends.len(),
        }
    }

    /// One value as Hive prints it in a text file, but for a float's exponent and a char's padding.
    pub(crate) fn text(&self, index: usize, kind: &HiveType) -> String {
        let float = |text: String| text.replace("inf", "Infinity");
        match (self, kind) {
            (Values::Boolean(all), _) => all[index].to_string(),
            (Values::Int(all), HiveType::Date) => format_date(all[index]),
            (Values::Int(all), _) => all[index].to_string(),
            (Values::Long(all), _) => all[index].to_string(),
            (Values::Float(all), _) => float(format!("{:?}", all[index])),
            (Values::Double(all), _) => float(format!("{:?}", all[index])),
            (Values::Wide(all), HiveType::Decimal { scale, .. }) => {
                literal::decimal_digits(all[index], *scale)
            }
            (Values::Wide(all), HiveType::Timestamp) => timestamp_text(all[index]),
            (Values::Wide(all), _) => timestamp_text(all[index]) + " UTC",
            (Values::Bytes(all), HiveType::Binary) => {
                base64::Engine::encode(&base64::prelude::BASE64_STANDARD, all.get(index))
            }
            (Values::Bytes(all), HiveType::Char(_)) => {
                String::from_utf8_lossy(all.get(index)).trim_end_matches(' ').into()
            }
            (Values::Bytes(all), _) => String::from_utf8_lossy(all.get(index)).into(),
        }
    }
}

impl ByteStrings {
    fn of_text(array: &ArrayRef) -> Option<ByteStrings> {
        Some(match array.data_type() {
            DataType::Utf8 => array.as_string::<i32>().iter().flatten().collect(),
            DataType::LargeUtf8 => array.as_string::<i64>().iter().flatten().collect(),
            DataType::Utf8View => array.as_string_view().iter().flatten().collect(),
            _ => return None,
        })
    }

    pub(crate) fn get(&self, index: usize) -> &[u8] {
        &self.data[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.ends.len()).map(|index| self.get(index))
    }

    /// Each value as a slice that shares the buffer.
    pub(crate) fn shared(&self) -> impl Iterator<Item = Bytes> {
        self.iter().map(|value| self.data.slice_ref(value))
    }

    /// Arrow's C interface does not check that text is UTF-8, and Hive would replace what is not.
    fn check_text(&self, kind: &HiveType) -> Option<Unfit> {
        if *kind == HiveType::String && self.data.is_ascii() {
            return None;
        }
        self.iter().enumerate().find_map(|(index, bytes)| match (str::from_utf8(bytes), kind) {
            (Err(_), _) => Some(Unfit::Value(index, "the text is not UTF-8".into())),
            (Ok(text), HiveType::Varchar(most) | HiveType::Char(most)) => {
                let is_padded = matches!(kind, HiveType::Char(_));
                let text = if is_padded { text.trim_end_matches(' ') } else { text };
                let is_long = text.len() > *most as usize && text.chars().count() > *most as usize;
                is_long
                    .then(|| Unfit::Value(index, format!("the text is longer than {kind} holds")))
            }
            _ => None,
        })
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for ByteStrings {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> ByteStrings {
        let (mut data, mut ends) = (Vec::new(), Vec::new());
        for value in values {
            data.extend_from_slice(value.as_ref());
            ends.push(data.len());
        }
        ByteStrings { data: data.into(), ends }
    }
}

pub(super) fn inexact(index: usize, wanted: &HiveType) -> Unfit {
    Unfit::Value(index, format!("the value does not fit {wanted} exactly"))
}

pub(crate) fn timestamp_text(nanos: i128) -> String {
    let whole = literal::wall_time(nanos.div_euclid(NANOS_PER_SECOND) as i64);
    let fraction = format!(".{:09}", nanos.rem_euclid(NANOS_PER_SECOND));
    whole + fraction.trim_end_matches('0').trim_end_matches('.')
}

fn nanoseconds(array: &ArrayRef) -> Result<Vec<i128>, Unfit> {
    fn scaled<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &ArrayRef, by: i128) -> Vec<i128> {
        array.as_primitive::<T>().values().iter().map(|ticks| (*ticks).into() * by).collect()
    }
    Ok(match array.data_type() {
        DataType::Date32 => scaled::<Date32Type>(array, NANOS_PER_DAY),
        DataType::Date64 => scaled::<Date64Type>(array, 1_000_000),
        DataType::Timestamp(unit, _) => match unit {
            TimeUnit::Second => scaled::<TimestampSecondType>(array, NANOS_PER_SECOND),
            TimeUnit::Millisecond => scaled::<TimestampMillisecondType>(array, 1_000_000),
            TimeUnit::Microsecond => scaled::<TimestampMicrosecondType>(array, 1_000),
            TimeUnit::Nanosecond => scaled::<TimestampNanosecondType>(array, 1),
        },
        _ => return Err(Unfit::Types),
    })
}

/// Replaces each double that prints as a `float` does by that float's exact value.
pub(super) fn narrowed(doubles: &ArrayRef) -> ArrayRef {
    let narrow = |double: f64| {
        let float = double as f32;
        if float.to_string() == double.to_string() { float.into() } else { double }
    };
    Arc::new(doubles.as_primitive::<Float64Type>().unary::<_, Float64Type>(narrow))
}
