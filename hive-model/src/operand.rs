//! The values that a filter computes from a column, and how two of them are compared.

use crate::text::{NANOS_PER_SECOND, SECONDS_PER_DAY};
use crate::{Field, HiveType, Value, lenient_time, letter_case};

const NANOS_PER_DAY: i128 = NANOS_PER_SECOND as i128 * SECONDS_PER_DAY as i128;
const MAX_DECIMAL_DIGITS: u8 = 38;

/// One of Hive's functions that a filter may apply to a column. `Debug` hides its argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    /// `lower`.
    Lower,
    /// `upper`.
    Upper,
    /// `date_add`, which gives a date from a date, a timestamp or text. It also stands for
    /// `date_sub` and `to_date`.
    AddDays(i32),
    /// The cast that Hive applies to text which is compared with a timestamp.
    ToTimestamp,
}

/// A column or a struct's member, and the functions that are applied to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    /// The column or member.
    pub field: Field,
    /// The functions, innermost first.
    pub functions: Vec<Function>,
}

/// Brings one side of a comparison to the type in which Hive compares the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coercion {
    /// The value is compared as it is.
    None,
    /// A [`Value::Int`] is multiplied, to give it the other side's scale or unit.
    Multiply(i128),
    /// A [`Value::Int`] with this many decimal places becomes the nearest double.
    ToDouble(u8),
}

impl Function {
    /// The type of the result, or `None` if the function does not take this type.
    pub fn result_type(self, argument: &HiveType) -> Option<HiveType> {
        match self {
            Function::Lower | Function::Upper => argument.is_text().then(|| argument.clone()),
            Function::AddDays(_) => (argument.is_text()
                || matches!(argument, HiveType::Date | HiveType::Timestamp))
            .then_some(HiveType::Date),
            Function::ToTimestamp => argument.is_text().then_some(HiveType::Timestamp),
        }
    }

    /// Applies the function to a value of type `argument`. `None` is NULL.
    pub fn apply(self, argument: &HiveType, value: &Value) -> Option<Value> {
        match (self, value) {
            (Function::Lower, Value::Text(text)) => Some(fit(letter_case::lower(text), argument)),
            (Function::Upper, Value::Text(text)) => Some(fit(letter_case::upper(text), argument)),
            (Function::ToTimestamp, Value::Text(text)) => {
                lenient_time::timestamp(text).map(Value::Int)
            }
            (Function::AddDays(days), _) => {
                let day = match (value, argument) {
                    (Value::Text(text), _) => lenient_time::date(text)?.0.into(),
                    (Value::Int(nanos), HiveType::Timestamp) => nanos.div_euclid(NANOS_PER_DAY),
                    (Value::Int(day), _) => *day,
                    _ => return None,
                };
                Some(Value::Int(day + i128::from(days)))
            }
            _ => None,
        }
    }

    /// The type of the result, unless that is the argument's.
    fn fixed_type(self) -> Option<&'static HiveType> {
        match self {
            Function::Lower | Function::Upper => None,
            Function::AddDays(_) => Some(&HiveType::Date),
            Function::ToTimestamp => Some(&HiveType::Timestamp),
        }
    }
}

impl std::fmt::Debug for Function {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Function::Lower => "Lower",
            Function::Upper => "Upper",
            Function::AddDays(_) => "AddDays(<redacted>)",
            Function::ToTimestamp => "ToTimestamp",
        })
    }
}

impl Operand {
    /// The type of the operand's values.
    pub fn hive_type(&self) -> &HiveType {
        self.functions.last().and_then(|last| last.fixed_type()).unwrap_or(&self.field.hive_type)
    }

    /// The operand's value in a row where the column has `value`. `None` is NULL.
    pub fn evaluate(&self, mut value: Value) -> Option<Value> {
        let mut argument = &self.field.hive_type;
        for function in &self.functions {
            value = function.apply(argument, &value)?;
            argument = function.fixed_type().unwrap_or(argument);
        }
        Some(value)
    }
}

impl Coercion {
    /// The coercions for a comparison between two types. It returns `None` where Hive would round a
    /// side or parse it as a number, since its releases and engines do that in different ways.
    pub fn between(left: &HiveType, right: &HiveType) -> Option<[Coercion; 2]> {
        Some([Coercion::of(left, right)?, Coercion::of(right, left)?])
    }

    /// Converts a value.
    pub fn apply(self, value: Value) -> Value {
        match (self, value) {
            (Coercion::Multiply(factor), Value::Int(int)) => Value::Int(int.saturating_mul(factor)),
            (Coercion::ToDouble(0), Value::Int(int)) => Value::Float(int as f64),
            // Dividing by a power of ten would round twice.
            (Coercion::ToDouble(scale), Value::Int(int)) => {
                Value::Float(format!("{int}e-{scale}").parse().unwrap_or(f64::NAN))
            }
            (_, value) => value,
        }
    }

    fn of(own: &HiveType, other: &HiveType) -> Option<Coercion> {
        use HiveType::*;
        if let (Some((whole, scale)), Some((other_whole, other_scale))) =
            (digits(own), digits(other))
        {
            let common_scale = scale.max(other_scale);
            return (whole.max(other_whole) + common_scale <= MAX_DECIMAL_DIGITS)
                .then(|| Coercion::Multiply(10i128.pow((common_scale - scale).into())));
        }
        match (own, other) {
            (_, Double) if let Some((_, scale)) = digits(own) => Some(Coercion::ToDouble(scale)),
            (TinyInt | SmallInt, Float) => Some(Coercion::ToDouble(0)),
            (Date, Timestamp) => Some(Coercion::Multiply(NANOS_PER_DAY)),
            (Float | Double, Float | Double | TinyInt | SmallInt)
            | (Double, Int | BigInt | Decimal { .. })
            | (Timestamp, Date) => Some(Coercion::None),
            (Boolean | Binary | Date | Timestamp | TimestampWithLocalTimeZone, _) => {
                (own == other).then_some(Coercion::None)
            }
            _ => (own.is_text() && other.is_text()).then_some(Coercion::None),
        }
    }
}

/// The digits of an exact number before its point and after it.
fn digits(hive_type: &HiveType) -> Option<(u8, u8)> {
    match *hive_type {
        HiveType::TinyInt => Some((3, 0)),
        HiveType::SmallInt => Some((5, 0)),
        HiveType::Int => Some((10, 0)),
        HiveType::BigInt => Some((19, 0)),
        HiveType::Decimal { precision, scale } => Some((precision - scale, scale)),
        _ => None,
    }
}

/// A change of case can lengthen text, and Hive cuts the result to its argument's type.
fn fit(mut text: String, hive_type: &HiveType) -> Value {
    if let HiveType::Char(length) | HiveType::Varchar(length) = *hive_type
        && let Some((end, _)) = text.char_indices().nth(length as usize)
    {
        text.truncate(end);
    }
    if let HiveType::Char(_) = hive_type {
        text.truncate(text.trim_end_matches(' ').len());
    }
    Value::Text(text)
}
