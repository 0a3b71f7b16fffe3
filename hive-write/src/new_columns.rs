//! Chooses the Hive types that hold Arrow's, for a new table.

use arrow_schema::{DataType, Schema};
use hive_model::{Field, HiveType};

use crate::Error;

/// The columns of a new table for data of this schema. Each has the narrowest Hive type that holds
/// every value of its Arrow type, and its name is in lower case.
pub fn columns_for(schema: &Schema) -> Result<Vec<Field>, Error> {
    let column = |field: &arrow_schema::FieldRef| {
        let name = field.name().to_lowercase();
        // Hive's SerDes keep the names in one list, which they split at these characters.
        if name.contains([',', '.', ':']) || hive_model::quote_identifier(&name).is_err() {
            return Err(Error::invalid(format!(
                "`{}` cannot be the name of a Hive column, which is not empty and has no `,`, `.`, `:` or `${{`",
                name.escape_debug()
            )));
        }
        let hive_type = hive_type_for(field.data_type())
            .map_err(|problem| Error::unsupported(format!("column `{name}` {problem}")))?;
        Ok(Field::new(name, hive_type))
    };
    schema.fields().iter().map(column).collect()
}

pub(crate) fn hive_type_for(data_type: &DataType) -> Result<HiveType, String> {
    use DataType::*;
    let boxed = |field: &arrow_schema::Field| hive_type_for(field.data_type()).map(Box::new);
    Ok(match data_type {
        Boolean => HiveType::Boolean,
        Int8 => HiveType::TinyInt,
        Int16 | UInt8 => HiveType::SmallInt,
        Int32 | UInt16 => HiveType::Int,
        Int64 | UInt32 => HiveType::BigInt,
        UInt64 => HiveType::Decimal { precision: 20, scale: 0 },
        Float16 | Float32 => HiveType::Float,
        Float64 => HiveType::Double,
        Decimal32(digits, scale)
        | Decimal64(digits, scale)
        | Decimal128(digits, scale)
        | Decimal256(digits, scale) => {
            let zeros = scale.min(&0).unsigned_abs();
            let scale = (*scale.max(&0)).unsigned_abs().min(38);
            HiveType::Decimal { precision: digits.saturating_add(zeros).clamp(scale, 38), scale }
        }
        // A column of nothing but NULLs has no type of its own, and Hive cannot store `void`.
        Utf8 | LargeUtf8 | Utf8View | Null => HiveType::String,
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => HiveType::Binary,
        Date32 | Date64 => HiveType::Date,
        Timestamp(_, None) => HiveType::Timestamp,
        Timestamp(_, Some(_)) => HiveType::TimestampWithLocalTimeZone,
        Dictionary(_, values) => hive_type_for(values)?,
        RunEndEncoded(_, values) => *boxed(values)?,
        List(element)
        | LargeList(element)
        | FixedSizeList(element, _)
        | ListView(element)
        | LargeListView(element) => HiveType::Array(boxed(element)?),
        Map(entries, _) if let Struct(pair) = entries.data_type() => {
            HiveType::Map(boxed(&pair[0])?, boxed(&pair[1])?)
        }
        Struct(members) if !members.is_empty() => {
            let member = |field: &arrow_schema::FieldRef| {
                let name = field.name().to_lowercase();
                if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                    return Err(
                        "has a member whose name is not only letters, digits and `_`".into()
                    );
                }
                Ok::<_, String>(Field::new(name, *boxed(field)?))
            };
            HiveType::Struct(members.iter().map(member).collect::<Result<_, _>>()?)
        }
        other => {
            return Err(format!(
                "is {}, which no Hive column holds; cast it first",
                type_name(other)
            ));
        }
    })
}

/// Names an Arrow type without the names of its members, which may come from the rows.
pub(crate) fn type_name(data_type: &DataType) -> String {
    let full = data_type.to_string();
    if data_type.is_nested() { full.split('(').next().unwrap_or_default().into() } else { full }
}
