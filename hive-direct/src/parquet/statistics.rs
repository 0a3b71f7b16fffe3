//! The statistics of a column chunk that can be trusted. A float's cannot, since a NaN spoils them.

use hive_model::Value;
use hive_model::text::NANOS_PER_SECOND;
use hive_planner::Bounds;
use parquet::basic::ConvertedType::{DECIMAL, NONE, UINT_8, UINT_16, UINT_32, UINT_64};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;

use super::schema::{annotation, timestamp_form};

pub(super) fn bounds(chunk: &ColumnChunkMetaData, rows: u64) -> Bounds {
    let Some(statistics) = chunk.statistics() else { return Bounds::ANY };
    let field = chunk.column_descr().self_type();
    let factor = timestamp_form(field).map_or(1, |(per_second, _)| NANOS_PER_SECOND / per_second);
    let value = |bytes: Option<&[u8]>| match (statistics, annotation(field)) {
        (_, UINT_8 | UINT_16 | UINT_32 | UINT_64) => None,
        (Statistics::Int32(_), _) => {
            Some(Value::Int(i32::from_le_bytes(bytes?.try_into().ok()?).into()))
        }
        (Statistics::Int64(_), _) => Some(Value::Int(
            i128::from(i64::from_le_bytes(bytes?.try_into().ok()?)) * i128::from(factor),
        )),
        // The old fields order bytes as signed.
        _ if statistics.is_min_max_deprecated() => None,
        (Statistics::ByteArray(_), NONE) => Some(Value::Binary(bytes?.to_vec())),
        // Writers have ordered decimals in bytes wrongly where they were negative.
        (Statistics::FixedLenByteArray(_), DECIMAL) => {
            let bytes =
                bytes.filter(|bytes| bytes.len() == chunk.column_descr().type_length() as usize)?;
            let is_positive = *bytes.first()? < 0x80 && bytes.len() <= 16;
            is_positive
                .then(|| Value::Int(bytes.iter().fold(0, |sum, byte| sum << 8 | i128::from(*byte))))
        }
        _ => None,
    };
    let ends = value(statistics.min_bytes_opt()).zip(value(statistics.max_bytes_opt()));
    let (min, max) = ends.filter(|(min, max)| min.order(max).is_le()).unzip();
    let nulls = statistics.null_count_opt();
    Bounds { min, max, has_nulls: nulls != Some(0), has_values: nulls != Some(rows) }
}
