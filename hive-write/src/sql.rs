//! Writes the parts of statements that several steps share.

use hive_model::{Field, HiveType, quote_identifier};
use hive_planner::literal;

use crate::Error;
use crate::encode::FormatRecord;

pub(crate) fn name(name: &str) -> Result<String, Error> {
    quote_identifier(name).map_err(|error| {
        Error::unsupported(format!(
            "`{}` cannot be written, as it has an {error}",
            name.escape_debug()
        ))
    })
}

pub(crate) fn names<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<String, Error> {
    Ok(names.into_iter().map(|each| name(each)).collect::<Result<Vec<_>, _>>()?.join(", "))
}

/// Columns as DDL declares them. Every member is quoted, since its name may be a keyword.
pub(crate) fn columns(fields: &[Field]) -> Result<String, Error> {
    declarations(fields, " ")
}

fn declarations(fields: &[Field], between: &str) -> Result<String, Error> {
    let one = |field: &Field| {
        Ok(format!("{}{between}{}", name(&field.name)?, type_name(&field.hive_type)?))
    };
    Ok(fields.iter().map(one).collect::<Result<Vec<_>, Error>>()?.join(", "))
}

fn type_name(kind: &HiveType) -> Result<String, Error> {
    Ok(match kind {
        HiveType::Array(element) => format!("array<{}>", type_name(element)?),
        HiveType::Map(key, value) => format!("map<{}, {}>", type_name(key)?, type_name(value)?),
        HiveType::Struct(members) => format!("struct<{}>", declarations(members, ":")?),
        scalar => scalar.to_string(),
    })
}

/// The clauses that give a new table this format, with default properties.
pub(crate) fn stored_as(format: &FormatRecord) -> String {
    let [serde, input, output] = [&format.serde, &format.input_format, &format.output_format]
        .map(|class| literal::string(class));
    format!("ROW FORMAT SERDE {serde} STORED AS INPUTFORMAT {input} OUTPUTFORMAT {output}")
}
