//! An independent evaluator of filters, written from `docs/filters.md`. It calls none of the
//! product's code.

use std::cmp::Ordering;

use super::filter::{Filter, LetterCase, Operand, Operator, Test};
use super::table::Column;
use super::types::Type;
use super::value::{NANOS_PER_DAY, Value};

/// SQL's three truth values, ordered so that `AND` is the minimum and `OR` is the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    False,
    Unknown,
    True,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Truth {
        if holds { Truth::True } else { Truth::False }
    }
}

pub(super) fn truth(filter: &Filter, schema: &[Column], row: &[Value]) -> Truth {
    let value = |operand: &Operand| {
        let (column, cell) = schema.iter().zip(row).find(|(column, _)| column.id == operand.id)?;
        Some((&column.kind, in_case(operand.case, &column.kind, cell)))
    };
    match filter {
        Filter::Constant(value) => Truth::from(*value),
        Filter::Numbers(left, operator, right) => holds(*operator, Some(left.cmp(right))),
        Filter::Test(operand, test) => {
            value(operand).map_or(Truth::Unknown, |(kind, cell)| passes(test, kind, &cell))
        }
        Filter::Columns(left, operator, right) => {
            let cells = value(left).zip(value(right));
            holds(*operator, cells.and_then(|(left, right)| order_cells(left, right)))
        }
        Filter::Not(inner) => match truth(inner, schema, row) {
            Truth::Unknown => Truth::Unknown,
            known => Truth::from(known == Truth::False),
        },
        Filter::And(left, right) => truth(left, schema, row).min(truth(right, schema, row)),
        Filter::Or(left, right) => truth(left, schema, row).max(truth(right, schema, row)),
    }
}

/// Returns true if the manual defines a comparison between this type of column and the constant.
pub(super) fn is_comparable(kind: &Type, constant: &Value) -> bool {
    let years_1_to_9999 = -719_162 * NANOS_PER_DAY..2_932_897 * NANOS_PER_DAY;
    match (kind, constant) {
        (_, Value::Null) => !kind.is_nested(),
        (Type::Boolean, Value::Boolean(_))
        | (Type::Integer(_) | Type::Unsigned(_) | Type::Decimal { .. }, Value::Number(..))
        | (Type::Double, Value::Float(_))
        | (Type::Binary, Value::Bytes(_)) => true,
        // The constant must not overflow or underflow when it is rounded to a float.
        (Type::Float, &Value::Float(bits)) => {
            let (wide, narrow) = (f64::from_bits(bits), f64::from_bits(bits) as f32);
            wide.is_finite() == narrow.is_finite() && (wide == 0.0) == (narrow == 0.0)
        }
        (Type::Date | Type::Timestamp, time) => {
            nanoseconds(time).is_some_and(|nanos| years_1_to_9999.contains(&nanos))
        }
        (_, Value::Text(_)) => kind.is_text(),
        _ => false,
    }
}

/// Returns true if the manual defines a comparison between columns of these types.
pub(super) fn are_comparable(left: &Type, right: &Type) -> bool {
    let one_way = |left: &Type, right: &Type| match (left, right) {
        (Type::Double, other) => *other == Type::Float || digits(other).is_some(),
        (Type::Float, Type::Integer(8 | 16) | Type::Unsigned(8))
        | (Type::Date, Type::Timestamp) => true,
        _ => left.is_text() && right.is_text(),
    };
    match (digits(left), digits(right)) {
        (Some(left), Some(right)) => left.0.max(right.0) + left.1.max(right.1) <= 38,
        _ => one_way(left, right) || one_way(right, left) || (left == right && !left.is_nested()),
    }
}

/// The most digits of an exact number before its point and after it.
fn digits(kind: &Type) -> Option<(u32, u32)> {
    match *kind {
        Type::Integer(bits) => Some(((1u64 << (bits - 1)).ilog10() + 1, 0)),
        Type::Unsigned(bits) => digits(&Type::Integer(2 * bits)),
        Type::Decimal { precision, scale } => Some(((precision - scale).into(), scale.into())),
        _ => None,
    }
}

/// Changes a cell's letter case, and cuts the result to its type's length. The generated text has
/// no letter that Java maps otherwise than Rust does.
pub(super) fn in_case(case: Option<LetterCase>, kind: &Type, cell: &Value) -> Value {
    let text = match (case, cell) {
        (Some(LetterCase::Lower), Value::Text(text)) => text.to_lowercase(),
        (Some(LetterCase::Upper), Value::Text(text)) => text.to_uppercase(),
        _ => return cell.clone(),
    };
    match *kind {
        Type::Char(length) | Type::Varchar(length) => {
            Value::Text(text.chars().take(length).collect())
        }
        _ => Value::Text(text),
    }
}

fn holds(operator: Operator, order: Option<Ordering>) -> Truth {
    order.map_or(Truth::Unknown, |order| {
        Truth::from(match operator {
            Operator::Eq => order.is_eq(),
            Operator::Ne => order.is_ne(),
            Operator::Lt => order.is_lt(),
            Operator::Le => order.is_le(),
            Operator::Gt => order.is_gt(),
            Operator::Ge => order.is_ge(),
        })
    })
}

/// Compares the cells of two columns, and returns `None` if either is NULL.
fn order_cells(left: (&Type, Value), right: (&Type, Value)) -> Option<Ordering> {
    let has_float = [&left.1, &right.1].iter().any(|cell| matches!(cell, Value::Float(_)));
    let [left, right] = [left, right].map(|(kind, cell)| match cell {
        Value::Text(text) => Some(Value::Text(unpadded(kind, &text).into())),
        Value::Number(..) if has_float => cell.text().parse().ok().map(Value::float),
        other => Some(other),
    });
    // This type has `order` neither round a number nor trim text.
    order(&Type::Double, &left?, &right?)
}

fn passes(test: &Test, kind: &Type, cell: &Value) -> Truth {
    let compare = |operator, constant| holds(operator, order(kind, cell, constant));
    match (test, cell) {
        (Test::IsNull | Test::Same(Value::Null), _) => Truth::from(*cell == Value::Null),
        (Test::Same(constant), _) => Truth::from(compare(Operator::Eq, constant) == Truth::True),
        (Test::Compare(operator, constant), _) => compare(*operator, constant),
        (Test::Between(low, high), _) => {
            compare(Operator::Ge, low).min(compare(Operator::Le, high))
        }
        (Test::In(all), _) => {
            all.iter().map(|one| compare(Operator::Eq, one)).max().unwrap_or(Truth::False)
        }
        (Test::Like(pattern), Value::Text(text)) => {
            Truth::from(like(unpadded(kind, text), pattern))
        }
        (Test::Like(_), _) => Truth::Unknown,
    }
}

/// Compares a cell with a constant, and returns `None` if either is NULL.
fn order(kind: &Type, cell: &Value, constant: &Value) -> Option<Ordering> {
    Some(match (cell, constant) {
        (Value::Boolean(a), Value::Boolean(b)) => a.cmp(b),
        (&Value::Number(a, a_scale), &Value::Number(b, b_scale)) => {
            // Integer parts and fractions are compared separately, because rescaling 38 digits
            // would overflow.
            let parts = |digits: i128, scale: u8| {
                let unit = 10i128.pow(scale.into());
                let fraction = digits.rem_euclid(unit) * 10i128.pow((38 - scale).into());
                (digits.div_euclid(unit), fraction)
            };
            parts(a, a_scale).cmp(&parts(b, b_scale))
        }
        (&Value::Float(a), &Value::Float(b)) => {
            let (a, b) = (f64::from_bits(a), f64::from_bits(b));
            // The constant is rounded from its decimal text, because the double may lie exactly
            // between two floats.
            let b =
                if *kind == Type::Float { constant.text().parse::<f32>().ok()?.into() } else { b };
            a.partial_cmp(&b).unwrap_or(a.is_nan().cmp(&b.is_nan()))
        }
        (Value::Text(a), Value::Text(b)) => {
            unpadded(kind, a).chars().cmp(unpadded(kind, b).chars())
        }
        (Value::Bytes(a), Value::Bytes(b)) => a.cmp(b),
        _ => nanoseconds(cell)?.cmp(&nanoseconds(constant)?),
    })
}

fn nanoseconds(value: &Value) -> Option<i128> {
    match *value {
        Value::Date(days) => Some(i128::from(days) * NANOS_PER_DAY),
        Value::Timestamp(nanos) => Some(nanos),
        _ => None,
    }
}

fn unpadded<'a>(kind: &Type, text: &'a str) -> &'a str {
    if let Type::Char(_) = kind { text.trim_end_matches(' ') } else { text }
}

/// Evaluates `LIKE`. A backslash escapes a following `%` or `_`, and is otherwise a literal.
fn like(text: &str, pattern: &str) -> bool {
    let mut rest = pattern.chars();
    let plain =
        |expected: char, rest: &str| text.strip_prefix(expected).is_some_and(|t| like(t, rest));
    match rest.next() {
        None => text.is_empty(),
        Some('%') if rest.as_str().is_empty() => true,
        Some('%') => {
            (0..=text.len()).any(|at| text.get(at..).is_some_and(|t| like(t, rest.as_str())))
        }
        Some('_') => text.chars().next().is_some_and(|any| plain(any, rest.as_str())),
        Some('\\') if rest.as_str().starts_with(['%', '_']) => {
            rest.next().is_some_and(|wildcard| plain(wildcard, rest.as_str()))
        }
        Some(expected) => plain(expected, rest.as_str()),
    }
}
