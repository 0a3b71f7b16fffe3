//! The values that a partition field can have in a file, as far as the table's metadata tells.

use hive_model::text::SECONDS_PER_DAY;
use iceberg::spec::{
    DataFile, Datum, FieldSummary, Literal, PrimitiveLiteral, PrimitiveType, Transform,
};
use iceberg::transform::create_transform_function;

const MICROS_PER_HOUR: i64 = 3_600_000_000;
const MICROS_PER_DAY: i64 = SECONDS_PER_DAY * 1_000_000;

/// A partition value in a form that stays the same when its column's type is promoted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Hash)]
pub(super) enum Key {
    Integer(i128),
    /// A double's bits, since -0.0 and 0.0 are different partitions. Their order means nothing.
    Float(u64),
    Bytes(Vec<u8>),
}

/// A set that holds every value of one partition field in some rows, and perhaps more.
#[derive(Debug, PartialEq)]
pub(super) enum Values {
    /// Every row has this value, where `None` is NULL.
    One(Option<Key>),
    /// The bounds are inclusive.
    Between {
        lower: Key,
        upper: Key,
        has_null: bool,
    },
    Any,
}

impl Key {
    fn of(literal: &PrimitiveLiteral) -> Option<Key> {
        let float = |it: f64| Key::Float(if it.is_nan() { f64::NAN } else { it }.to_bits());
        Some(match literal {
            PrimitiveLiteral::Boolean(flag) => Key::Integer((*flag).into()),
            PrimitiveLiteral::Int(number) => Key::Integer((*number).into()),
            PrimitiveLiteral::Long(number) => Key::Integer((*number).into()),
            PrimitiveLiteral::Int128(unscaled) => Key::Integer(*unscaled),
            PrimitiveLiteral::Float(number) => float(number.0.into()),
            PrimitiveLiteral::Double(number) => float(number.0),
            PrimitiveLiteral::String(text) => Key::Bytes(text.clone().into()),
            PrimitiveLiteral::Binary(bytes) => Key::Bytes(bytes.clone()),
            PrimitiveLiteral::UInt128(uuid) => Key::Bytes(uuid.to_be_bytes().into()),
            PrimitiveLiteral::AboveMax | PrimitiveLiteral::BelowMin => return None,
        })
    }

    /// The key of one value of a file's partition, or `None` for NULL.
    pub(super) fn of_partition(value: &Option<Literal>) -> Option<Key> {
        Key::of(&value.as_ref()?.as_primitive_literal()?)
    }

    /// Applies a transform. The crate's own puts some times before 1970 into the wrong day, and
    /// panics near the ends of a type's range, so it gets only the cases that it handles.
    fn transformed(transform: Transform, value: &Datum) -> Option<Key> {
        let by_crate = |value: &Datum| {
            let function = create_transform_function(&transform).ok()?;
            Key::of(function.transform_literal(value).ok()??.literal())
        };
        match (transform, Key::of(value.literal())?) {
            (Transform::Identity, key) => Some(key),
            (Transform::Truncate(width), Key::Integer(number)) => {
                Some(Key::Integer(number - number.checked_rem_euclid(width.into())?))
            }
            (Transform::Hour, _) => {
                Some(Key::Integer(micros(value)?.div_euclid(MICROS_PER_HOUR).into()))
            }
            (Transform::Day, _) => {
                Some(Key::Integer(micros(value)?.div_euclid(MICROS_PER_DAY).into()))
            }
            (Transform::Month | Transform::Year, _) => {
                by_crate(&Datum::timestamp_micros(micros(value)?))
            }
            _ => by_crate(value),
        }
    }
}

impl Values {
    /// The values in a manifest's files, from the manifest list's summary of a field of this type.
    pub(super) fn of_summary(summary: &FieldSummary, kind: &PrimitiveType) -> Values {
        let key =
            |bytes: &[u8]| Key::of(Datum::try_from_bytes(bytes, kind.clone()).ok()?.literal());
        match (&summary.lower_bound, &summary.upper_bound) {
            (Some(lower), Some(upper)) => {
                Values::between(key(lower), key(upper), summary.contains_null)
            }
            _ => Values::Any,
        }
    }

    /// The values that `transform` gives for a column of this type, from a data file's metrics.
    pub(super) fn of_metrics(
        file: &DataFile,
        column_id: i32,
        kind: &PrimitiveType,
        transform: Transform,
    ) -> Values {
        let nulls = file.null_value_counts().get(&column_id);
        if nulls == Some(&file.record_count()) {
            return Values::One(None);
        }
        let bounds = file.lower_bounds().get(&column_id).zip(file.upper_bounds().get(&column_id));
        let Some((lower, upper)) = bounds else { return Values::Any };
        // A date column may have been promoted to a timestamp, which counts in another unit.
        let was_date = *lower.data_type() == PrimitiveType::Date && *kind != PrimitiveType::Date;
        if was_date || !(transform.preserves_order() || lower == upper) {
            return Values::Any;
        }
        let [lower, upper] = [lower, upper].map(|bound| Key::transformed(transform, bound));
        Values::between(lower, upper, nulls != Some(&0))
    }

    fn between(lower: Option<Key>, upper: Option<Key>, has_null: bool) -> Values {
        match lower.zip(upper) {
            // Bounds leave out NaN.
            Some((Key::Float(_), _)) => Values::Any,
            Some((lower, upper)) if lower == upper && !has_null => Values::One(Some(lower)),
            Some((lower, upper)) if lower <= upper => Values::Between { lower, upper, has_null },
            _ => Values::Any,
        }
    }

    pub(super) fn contains(&self, value: &Option<Key>) -> bool {
        match (self, value) {
            (Values::One(only), _) => only == value,
            (Values::Between { lower, upper, .. }, Some(key)) => lower <= key && key <= upper,
            (Values::Between { has_null, .. }, None) => *has_null,
            (Values::Any, _) => true,
        }
    }

    /// How many values it holds, if they can be counted.
    pub(super) fn count(&self) -> Option<usize> {
        let Values::Between { lower, upper, has_null } = self else {
            return matches!(self, Values::One(_)).then_some(1);
        };
        let steps = match (lower, upper) {
            (Key::Integer(lower), Key::Integer(upper)) => upper.abs_diff(*lower).try_into().ok(),
            _ => (lower == upper).then_some(0_usize),
        };
        steps?.checked_add(1 + usize::from(*has_null))
    }
}

/// A date or a timestamp as microseconds since 1970.
fn micros(value: &Datum) -> Option<i64> {
    use PrimitiveType::{Date, Timestamp, TimestampNs, Timestamptz, TimestamptzNs};
    match (value.data_type(), value.literal()) {
        (Date, PrimitiveLiteral::Int(days)) => i64::from(*days).checked_mul(MICROS_PER_DAY),
        (Timestamp | Timestamptz, PrimitiveLiteral::Long(micros)) => Some(*micros),
        (TimestampNs | TimestamptzNs, PrimitiveLiteral::Long(nanos)) => {
            Some(nanos.div_euclid(1000))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use iceberg::spec::{DataContentType, DataFileBuilder, DataFileFormat};

    use super::*;

    fn values(transform: Transform, lower: Datum, upper: Datum, nulls: u64) -> Values {
        let kind = lower.data_type().clone();
        let mut file = DataFileBuilder::default();
        file.content(DataContentType::Data)
            .file_path(String::new())
            .file_format(DataFileFormat::Parquet)
            .record_count(9)
            .file_size_in_bytes(1)
            .null_value_counts([(1, nulls)].into())
            .lower_bounds([(1, lower)].into())
            .upper_bounds([(1, upper)].into());
        Values::of_metrics(&file.build().unwrap(), 1, &kind, transform)
    }

    #[test]
    fn a_columns_bounds_give_the_partitions_that_a_file_may_have_rows_in() {
        use Transform::*;
        let (time, one) = (Datum::timestamp_micros, |it| Values::One(Some(Key::Integer(it))));
        let last_second = -MICROS_PER_DAY - 500_000;
        assert_eq!(values(Day, time(-2 * MICROS_PER_DAY), time(last_second), 0), one(-2));
        assert_eq!(values(Hour, time(-MICROS_PER_HOUR), time(-1), 0), one(-1));
        assert_eq!(values(Month, Datum::date(0), Datum::date(30), 0), one(0));
        assert_eq!(values(Year, Datum::date(-365), Datum::date(-1), 0), one(-1));
        assert_eq!(values(Truncate(10), Datum::int(-10), Datum::int(-1), 0), one(-10));
        // Iceberg's specification gives 2017239379 as the hash of 34.
        assert_eq!(values(Bucket(100), Datum::int(34), Datum::int(34), 0), one(79));
        assert_eq!(values(Identity, Datum::int(0), Datum::int(0), 9), Values::One(None));

        let days = values(Day, time(0), time(2 * MICROS_PER_DAY), 1);
        assert_eq!(days.count(), Some(4));
        assert!(days.contains(&None) && !days.contains(&Some(Key::Integer(3))));
        assert_eq!(values(Identity, Datum::string("a"), Datum::string("b"), 0).count(), None);

        assert_eq!(values(Bucket(1), Datum::int(1), Datum::int(2), 0), Values::Any);
        assert_eq!(values(Identity, Datum::double(1), Datum::double(1), 0), Values::Any);
        assert_eq!(values(Year, Datum::date(0), Datum::date(i32::MAX), 0), Values::Any);
    }
}
