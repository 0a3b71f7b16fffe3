//! What an ORC schema means to Hive, after ORC's `SchemaEvolution`.

use std::sync::Arc;

use arrow_schema::{DataType as Arrow, Field};
use hive_planner::{Calendar, Matching, Rules};
use orc_rust::schema::{DataType, NamedColumn};

use crate::Problem;
use crate::convert::{Clock, Encoding, Stored};

/// The columns in which a transactional table wraps each row.
const EVENT: [&str; 6] =
    ["operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"];

pub(super) fn members(
    columns: &[NamedColumn],
    rules: &Rules,
    calendar: Calendar,
) -> Vec<(String, Stored)> {
    columns
        .iter()
        .map(|column| (column.name().into(), stored(column.data_type(), rules, calendar)))
        .collect()
}

pub(super) fn matching(columns: &[(String, Stored)], rules: &Rules) -> Result<Matching, Problem> {
    let names = || columns.iter().map(|(name, _)| name.to_lowercase());
    if names().eq(EVENT.map(str::to_lowercase)) {
        return Err(Problem::Refused("a file was written for a transactional table".into()));
    }
    // Hive 1 wrote no names.
    let is_unnamed = |(name, _): &(String, Stored)| {
        name.strip_prefix("_col")
            .is_some_and(|n| !n.is_empty() && n.bytes().all(|b| b.is_ascii_digit()))
    };
    Ok(if columns.iter().all(is_unnamed) { Matching::ByPosition } else { rules.orc_columns() })
}

/// The type to decode into. As a decimal, a timestamp keeps both every year and every digit.
pub(super) fn decoded_type(column: &DataType) -> Arrow {
    let field = |name: &str, column: &DataType| Field::new(name, decoded_type(column), true);
    match column {
        DataType::Timestamp { .. } => Arrow::Decimal128(38, 9),
        DataType::List { child, .. } => Arrow::List(Arc::new(field("item", child))),
        DataType::Map { key, value, .. } => {
            let entry = vec![field("key", key).with_nullable(false), field("value", value)];
            Arrow::Map(Arc::new(Field::new_struct("entries", entry, false)), false)
        }
        DataType::Struct { children, .. } => Arrow::Struct(
            children.iter().map(|child| field(child.name(), child.data_type())).collect(),
        ),
        other => other.to_arrow_data_type(),
    }
}

fn stored(column: &DataType, rules: &Rules, calendar: Calendar) -> Stored {
    let inner = |column| Box::new(stored(column, rules, calendar));
    match column {
        DataType::Boolean { .. } => Stored::Boolean,
        DataType::Byte { .. }
        | DataType::Short { .. }
        | DataType::Int { .. }
        | DataType::Long { .. } => Stored::Integer { as_double: true },
        DataType::Float { .. } => Stored::Float { as_double: false },
        DataType::Double { .. } => Stored::Double,
        DataType::String { .. } | DataType::Varchar { .. } => Stored::Text,
        DataType::Char { .. } => Stored::Char,
        DataType::Binary { .. } => Stored::Binary,
        &DataType::Decimal { precision: precision @ 1..=38, scale, .. } if scale <= precision => {
            Stored::Decimal { precision: precision as u8, scale: scale as u8, keeps_scale: true }
        }
        DataType::Decimal { .. } => Stored::Other("a decimal with no precision"),
        DataType::Timestamp { .. } => {
            Stored::Timestamp(Ok(Clock { encoding: Encoding::Orc, calendar }))
        }
        DataType::TimestampWithLocalTimezone { .. } => {
            Stored::Other("a timestamp with local time zone")
        }
        DataType::Date { .. } => Stored::Date(calendar),
        DataType::Struct { children, .. } => {
            Stored::Struct(members(children, rules, calendar), rules.orc_members())
        }
        DataType::List { child, .. } => Stored::List(inner(child)),
        DataType::Map { key, value, .. } => Stored::Map(inner(key), inner(value)),
        DataType::Union { .. } => Stored::Other("a union"),
    }
}
