//! Parses the text of a partition's value as Hive would.

use hive_model::text::{self, NANOS_PER_SECOND, Scaled};
use hive_model::{DEFAULT_PARTITION, Field, HiveType, Value};

use super::refusal::Refusal;

/// The value in every row of the partition, or `None` for NULL. A char has no padding. Text that is
/// not a plain value of the key's type is refused, because Hive's versions differ on it.
pub(crate) fn parse(key: &Field, text: &str) -> Result<Option<Value>, Refusal> {
    let cut = |length: u32| text.chars().take(length as usize).collect::<String>();
    let exact = |scale, limit: i128| match text::decimal(text.as_bytes(), scale)? {
        Scaled { floor, exact: true } if (-limit..limit).contains(&floor) => {
            Some(Value::Int(floor))
        }
        _ => None,
    };
    let integer = |bits: u32| exact(0, 1 << (bits - 1)).filter(|_| !text.contains(['.', 'e', 'E']));
    let is_numeral = text::decimal(text.as_bytes(), 0).is_some();
    let is_float = matches!(key.hive_type, HiveType::Float | HiveType::Double);
    let value = match key.hive_type {
        HiveType::String => Some(Value::Text(text.into())),
        HiveType::Varchar(length) => Some(Value::Text(cut(length))),
        HiveType::Char(length) => Some(Value::Text(cut(length).trim_end_matches(' ').into())),
        HiveType::Boolean => match &*text.to_lowercase() {
            "false" => Some(Value::Int(0)),
            // Hive reads the default partition's name as true, as it does any unknown word.
            lower => (lower == "true" || text == DEFAULT_PARTITION).then_some(Value::Int(1)),
        },
        HiveType::Binary => None,
        _ if text == DEFAULT_PARTITION => return Ok(None),
        // No release finds a number or a day in a word, such as the `nan` that pandas leaves.
        _ if !is_float && !text.contains(char::is_numeric) => return Ok(None),
        HiveType::TinyInt => integer(8),
        HiveType::SmallInt => integer(16),
        HiveType::Int => integer(32),
        HiveType::BigInt => integer(64),
        HiveType::Decimal { precision, scale } => {
            let limit = 10i128.pow(precision.into());
            exact(scale, limit).filter(|value| *value != Value::Int(-limit))
        }
        HiveType::Float if is_numeral => text.parse::<f32>().ok().map(f64::from).map(Value::Float),
        HiveType::Double if is_numeral => text.parse().ok().map(Value::Float),
        HiveType::Date => date(text).map(|days| Value::Int(days.into())),
        HiveType::Timestamp => timestamp(text).map(Value::Int),
        _ => None,
    };
    let Field { name, hive_type } = key;
    value.map(Some).ok_or_else(|| {
        Refusal::new(format!("a value of partition key `{name}` is not a plain {hive_type}"))
    })
}

/// The month and the day may have one digit.
fn date(text: &str) -> Option<i32> {
    match text.split('-').collect::<Vec<_>>()[..] {
        [year, month, day] if year != "0000" => {
            text::date(format!("{year}-{month:0>2}-{day:0>2}").as_bytes())
        }
        _ => None,
    }
}

/// Digits below a microsecond are refused. The timestamp unit may drop them, and then pruning and
/// filtering would disagree.
fn timestamp(text: &str) -> Option<i128> {
    let (seconds, nanos) =
        text::timestamp(text.as_bytes()).filter(|_| text.get(..10).and_then(date).is_some())?;
    (nanos % 1000 == 0)
        .then(|| i128::from(seconds) * i128::from(NANOS_PER_SECOND) + i128::from(nanos))
}
