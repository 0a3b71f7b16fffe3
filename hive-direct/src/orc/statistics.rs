//! The statistics of a stripe's column that can be trusted. A float's cannot, since a NaN spoils them.

use hive_model::{Value, text};
use hive_planner::Bounds;
use orc_rust::proto::{ColumnStatistics, Footer};
use orc_rust::schema::DataType;

/// The first writer version whose maxima are right (HIVE-8732).
const SOUND_MAXIMA: u32 = 1;
/// The first whose short decimals' are (ORC-517).
const SOUND_DECIMALS: u32 = 7;
/// The footer's code for the C++ library, which pyarrow uses.
const CPP_WRITER: u32 = 1;

/// Why the library would give wrong values for the column with this id, where that shows.
pub(super) fn misread(footer: &Footer, id: usize) -> Option<&'static str> {
    let (found, declared) = (footer.statistics.get(id)?, footer.types.get(id)?);
    if let Some(times) = &found.timestamp_statistics {
        let is_early = found.number_of_values() > 0 && times.minimum_utc() <= 0;
        return (footer.writer() == CPP_WRITER && is_early)
            .then_some("a file from ORC's C++ library has times up to 1970, whose fractions it may have written as negative");
    }
    let decimals = found.decimal_statistics.as_ref()?;
    let scaled =
        |end: &Option<String>| text::decimal(end.as_ref()?.as_bytes(), declared.scale() as u8);
    let (ends, limit) = (
        [&decimals.minimum, &decimals.maximum].map(scaled),
        10u128.checked_pow(declared.precision())?,
    );
    let is_finer = ends.iter().chain([&scaled(&decimals.sum)]).flatten().any(|end| !end.exact);
    (is_finer || ends.iter().flatten().any(|end| end.floor.unsigned_abs() >= limit))
        .then_some("a file has decimals with more digits than it declares")
}

pub(super) fn bounds(found: &ColumnStatistics, column: &DataType, writer_version: u32) -> Bounds {
    if writer_version < SOUND_MAXIMA {
        return Bounds::ANY;
    }
    let (min, max) =
        ends(found, column, writer_version).filter(|(min, max)| min.order(max).is_le()).unzip();
    Bounds {
        min,
        max,
        has_nulls: found.has_null != Some(false),
        has_values: found.number_of_values != Some(0),
    }
}

fn ends(
    found: &ColumnStatistics,
    column: &DataType,
    writer_version: u32,
) -> Option<(Value, Value)> {
    let integers = |min: i128, max: i128| Some((Value::Int(min), Value::Int(max)));
    match column {
        DataType::Byte { .. }
        | DataType::Short { .. }
        | DataType::Int { .. }
        | DataType::Long { .. } => {
            let found = found.int_statistics.as_ref()?;
            integers(found.minimum?.into(), found.maximum?.into())
        }
        DataType::Date { .. } => {
            let found = found.date_statistics.as_ref()?;
            integers(found.minimum?.into(), found.maximum?.into())
        }
        DataType::Timestamp { .. } => {
            let found = found.timestamp_statistics.as_ref()?;
            let nanos = |millis: i64| i128::from(millis) * 1_000_000;
            integers(nanos(found.minimum_utc?), nanos(found.maximum_utc?))
        }
        &DataType::Decimal { scale, .. } if writer_version >= SOUND_DECIMALS => {
            let found = found.decimal_statistics.as_ref()?;
            let unscaled = |end: &Option<String>| {
                text::decimal(end.as_ref()?.as_bytes(), scale as u8)
                    .filter(|end| end.exact)
                    .map(|end| end.floor)
            };
            integers(unscaled(&found.minimum)?, unscaled(&found.maximum)?)
        }
        DataType::String { .. } | DataType::Varchar { .. } => {
            let found = found.string_statistics.as_ref()?;
            Some((
                Value::Binary(found.minimum.clone()?.into()),
                Value::Binary(found.maximum.clone()?.into()),
            ))
        }
        _ => None,
    }
}
