//! Gives a predicate's values their columns' types, and pushes its negations into the tests.

use hive_model::text::{self, NANOS_PER_SECOND, SECONDS_PER_DAY, Scaled};
use hive_model::{
    Coercion, Comparison, Field, Filter, Function, HiveType, LikePattern, Literal, Operand,
    Predicate, Test, Value,
};

use crate::error::Error;

pub(crate) const MAX_DEPTH: usize = 200;
const NEVER: Filter = Filter::Or(Vec::new());

/// Finds a column by the name that a user gave it.
pub(crate) type FindColumn<'a> = &'a dyn Fn(&str) -> Result<Field, Error>;

pub(crate) fn bind(predicate: &Predicate, columns: FindColumn) -> Result<Filter, Error> {
    bind_at_depth(predicate, columns, &[], false, 0)
}

/// `functions` are applied to the column of each test.
fn bind_at_depth(
    predicate: &Predicate,
    columns: FindColumn,
    functions: &[Function],
    negated: bool,
    depth: usize,
) -> Result<Filter, Error> {
    if depth > MAX_DEPTH {
        return Err(Error::Request(format!("the filter nests deeper than {MAX_DEPTH} levels")));
    }
    let operand_of = |name: &str| operand(columns(name)?, functions);
    let signed = |comparison: &Comparison| if negated { comparison.negated() } else { *comparison };
    match predicate {
        Predicate::Not(inner) => bind_at_depth(inner, columns, functions, !negated, depth + 1),
        Predicate::Computed(more, inner) => {
            bind_at_depth(inner, columns, &[functions, more].concat(), negated, depth + 1)
        }
        Predicate::And(parts) | Predicate::Or(parts) => {
            let is_and = matches!(predicate, Predicate::And(_)) != negated;
            let mut bound = Vec::new();
            for part in parts {
                match (bind_at_depth(part, columns, functions, negated, depth + 1)?, is_and) {
                    (Filter::And(inner), true) | (Filter::Or(inner), false) => bound.extend(inner),
                    (other, _) => bound.push(other),
                }
            }
            Ok(match <[Filter; 1]>::try_from(bound) {
                Ok([only]) => only,
                Err(bound) if is_and => Filter::And(bound),
                Err(bound) => Filter::Or(bound),
            })
        }
        Predicate::IsNull(name) => {
            let mut operand = operand_of(name)?;
            // Only text can become NULL in a function, and a bare column is pushed down exactly.
            if !operand.field.hive_type.is_text() {
                operand.functions.clear();
            }
            Ok(tested(operand, if negated { Test::IsNotNull } else { Test::IsNull }))
        }
        Predicate::Compare(name, comparison, literal) => {
            let operand = as_time_of(std::slice::from_ref(literal), operand_of(name)?);
            let test = compare(signed(comparison), locate(&operand, literal)?);
            Ok(test.map_or(NEVER, |test| tested(operand, test)))
        }
        Predicate::In(name, literals) => {
            let operand = as_time_of(literals, operand_of(name)?);
            bind_list(operand, literals, negated)
        }
        Predicate::Like(name, pattern) => match (operand_of(name)?, pattern) {
            (_, Literal::Null) => Ok(NEVER),
            (operand, Literal::Text(pattern)) if operand.hive_type().is_text() => {
                let test = if negated { Test::NotLike } else { Test::Like };
                Ok(tested(operand, test(LikePattern::new(pattern))))
            }
            (Operand { field, .. }, _) => {
                Err(Error::Request(format!("LIKE on `{}` needs text on both sides", field.name)))
            }
        },
        Predicate::Columns(comparison, sides) => {
            let [left, right] = sides.each_ref().map(|(name, own)| operand(columns(name)?, own));
            bind_columns(left?, signed(comparison), right?)
        }
    }
}

fn operand(field: Field, functions: &[Function]) -> Result<Operand, Error> {
    let mut operand = Operand { field, functions: Vec::new() };
    for function in functions {
        if function.result_type(operand.hive_type()).is_none() {
            let rule = match function {
                Function::Lower | Function::Upper => "lower and upper take text",
                Function::ToTimestamp => "only text is cast to a timestamp",
                Function::AddDays(_) => {
                    "date_add, date_sub and to_date take a date, a timestamp or text"
                }
            };
            return Err(Error::Request(format!("{}; {rule}", describe(&operand))));
        }
        operand.functions.push(*function);
    }
    Ok(operand)
}

fn describe(operand: &Operand) -> String {
    let prefix = if operand.functions.is_empty() { "" } else { "the function of " };
    format!("{prefix}column `{}` is {}", operand.field.name, operand.hive_type())
}

fn tested(operand: Operand, test: Test) -> Filter {
    match operand.functions.is_empty() {
        true => Filter::Test(operand.field, test),
        false => Filter::Computed(operand, test),
    }
}

pub(super) fn is_date(literal: &Literal) -> bool {
    matches!(literal, Literal::Time(text) if !text.contains(':'))
}

/// Hive compares text with a date or a timestamp by reading the text as that type.
fn as_time_of(literals: &[Literal], mut operand: Operand) -> Operand {
    let mut times = literals.iter().filter(|it| matches!(it, Literal::Time(_))).peekable();
    if times.peek().is_some() && operand.hive_type().is_text() {
        let are_dates = times.all(is_date);
        operand.functions.push(if are_dates {
            Function::AddDays(0)
        } else {
            Function::ToTimestamp
        });
    }
    operand
}

fn bind_columns(left: Operand, comparison: Comparison, right: Operand) -> Result<Filter, Error> {
    let types = [left.hive_type(), right.hive_type()];
    let Some([of_left, of_right]) = Coercion::between(types[0], types[1]) else {
        let way_out = match types.contains(&&HiveType::Date) && types.iter().any(|it| it.is_text())
        {
            true => "put the text in to_date(...)",
            false => "a filter cannot compare these types exactly, so write a query",
        };
        return Err(Error::Request(format!(
            "{} and {}; {way_out}",
            describe(&left),
            describe(&right)
        )));
    };
    Ok(Filter::Columns(comparison, [(left, of_left), (right, of_right)]))
}

/// Where a literal lies among the values that a column can hold.
enum Position {
    Null,
    At(Value),
    /// The literal lies between this value and the next.
    After(Value),
    BelowAll,
    AboveAll,
}

/// Returns `None` if no row can pass.
fn compare(comparison: Comparison, position: Position) -> Option<Test> {
    use Comparison::*;
    match (position, comparison) {
        (Position::Null, _) => None,
        (Position::At(value), _) => Some(Test::Compare(comparison, value)),
        (Position::After(value), Lt | Le) => Some(Test::Compare(Le, value)),
        (Position::After(value), Gt | Ge) => Some(Test::Compare(Gt, value)),
        (_, Ne) | (Position::BelowAll, Gt | Ge) | (Position::AboveAll, Lt | Le) => {
            Some(Test::IsNotNull)
        }
        _ => None,
    }
}

fn bind_list(operand: Operand, literals: &[Literal], negated: bool) -> Result<Filter, Error> {
    let (mut values, mut has_null) = (Vec::new(), false);
    for literal in literals {
        match locate(&operand, literal)? {
            Position::At(value) => values.push(value),
            Position::Null => has_null = true,
            _ => {}
        }
    }
    values.sort_by(Value::order);
    values.dedup_by(|a, b| a.order(b).is_eq());
    Ok(match (negated, values.is_empty()) {
        (false, true) => NEVER,
        (false, false) => tested(operand, Test::In(values)),
        // `x <> NULL` is never true.
        (true, _) if has_null => NEVER,
        // Nothing is in an empty list, not even NULL.
        (true, _) if literals.is_empty() => Filter::And(Vec::new()),
        (true, true) => tested(operand, Test::IsNotNull),
        (true, false) => tested(operand, Test::NotIn(values)),
    })
}

fn locate(operand: &Operand, literal: &Literal) -> Result<Position, Error> {
    let (number, time) = match literal {
        Literal::Null => return Ok(Position::Null),
        Literal::Number(text) => (Some(text.as_str()), None),
        Literal::Time(text) => (None, Some(text.as_str())),
        Literal::Text(text) => (Some(text.as_str()), Some(text.as_str())),
        Literal::Bool(_) | Literal::Binary(_) => (None, None),
        Literal::FromToday(_) => {
            return Err(Error::Request("the filter's current_date has not been settled".into()));
        }
    };
    let on_grid = |scale, max: i128, min| {
        Some(locate_in_range(text::decimal(number?.as_bytes(), scale)?, min, max))
    };
    let integer = |max: i64| (on_grid(0, max.into(), (-max - 1).into()), "a number");
    let (position, expected) = match (operand.hive_type(), literal) {
        (HiveType::Boolean, Literal::Bool(value)) => {
            return Ok(Position::At(Value::Int((*value).into())));
        }
        (HiveType::Boolean, _) => (None, "true or false"),
        (HiveType::TinyInt, _) => integer(i8::MAX.into()),
        (HiveType::SmallInt, _) => integer(i16::MAX.into()),
        (HiveType::Int, _) => integer(i32::MAX.into()),
        (HiveType::BigInt, _) => integer(i64::MAX),
        (&HiveType::Decimal { precision, scale }, _) => {
            let max = 10i128.pow(precision.into()) - 1;
            (on_grid(scale, max, -max), "a number")
        }
        (HiveType::Float, _) => {
            (number.and_then(float).map(Value::Float).map(Position::At), "a number")
        }
        (HiveType::Double, _) => (
            number.and_then(|text| text.parse().ok()).map(Value::Float).map(Position::At),
            "a number",
        ),
        (HiveType::Date, _) => {
            (time.and_then(parse_wall_time).map(day), "a date that exists, such as '2026-01-31'")
        }
        (HiveType::Timestamp, _) => (
            time.and_then(parse_wall_time).map(Value::Int).map(Position::At),
            "a time such as '2026-01-31 09:30:00'",
        ),
        (HiveType::TimestampWithLocalTimeZone, _) => (
            time.and_then(parse_instant).map(Value::Int).map(Position::At),
            "a time with its offset, such as '2026-01-31 09:30:00Z' or '2026-01-31 09:30:00+01:00'",
        ),
        (HiveType::Char(_), Literal::Text(text)) => {
            return Ok(Position::At(Value::Text(text.trim_end_matches(' ').into())));
        }
        (HiveType::String | HiveType::Varchar(_), Literal::Text(text)) => {
            return Ok(Position::At(Value::Text(text.clone())));
        }
        (HiveType::String | HiveType::Varchar(_) | HiveType::Char(_), _) => {
            (None, "text in quotes")
        }
        (HiveType::Binary, Literal::Binary(bytes)) => {
            return Ok(Position::At(Value::Binary(bytes.clone())));
        }
        (HiveType::Binary, Literal::Text(text)) => {
            return Ok(Position::At(Value::Binary(text.clone().into())));
        }
        (HiveType::Binary, _) => (None, "text in quotes, or bytes such as X'00ff'"),
        _ => {
            let problem =
                format!("{}; only IS NULL and IS NOT NULL apply to it", describe(operand));
            return Err(Error::Request(problem));
        }
    };
    position
        .ok_or_else(|| Error::Request(format!("{}; compare it with {expected}", describe(operand))))
}

fn locate_in_range(number: Scaled, min: i128, max: i128) -> Position {
    match number {
        Scaled { floor, .. } if floor < min => Position::BelowAll,
        Scaled { floor, .. } if floor > max => Position::AboveAll,
        Scaled { floor, exact: true } => Position::At(Value::Int(floor)),
        Scaled { floor, exact: false } => Position::After(Value::Int(floor)),
    }
}

/// The nearest float, so that `= 0.1` finds the float that prints as 0.1. A number beyond a float's
/// range stays what it is, and does not become zero or infinity.
fn float(text: &str) -> Option<f64> {
    let (narrow, wide): (f32, f64) = (text.parse().ok()?, text.parse().ok()?);
    Some(if narrow == 0.0 || narrow.is_infinite() { wide } else { narrow.into() })
}

fn day(nanos: i128) -> Position {
    let length = i128::from(SECONDS_PER_DAY * NANOS_PER_SECOND);
    let day = Scaled { floor: nanos.div_euclid(length), exact: nanos % length == 0 };
    locate_in_range(day, i32::MIN.into(), i32::MAX.into())
}

/// Parses a date, or a date and a time with or without seconds.
pub(super) fn parse_wall_time(text: &str) -> Option<i128> {
    let text = text.replacen('T', " ", 1);
    let read = |rest: &&str| text::timestamp(format!("{text}{rest}").as_bytes());
    let (seconds, nanos) = ["", ":00", " 00:00:00"].iter().find_map(read)?;
    Some(i128::from(seconds) * i128::from(NANOS_PER_SECOND) + i128::from(nanos))
}

/// Parses a time with its offset, to nanoseconds since the Unix epoch.
pub(crate) fn parse_instant(text: &str) -> Option<i128> {
    let text = text.replace("UTC", "Z");
    let (local, offset) = text.split_at(text.rfind(['Z', '+', '-'])?);
    let offset = i128::from(text::utc_offset(offset.as_bytes())?) * i128::from(NANOS_PER_SECOND);
    Some(parse_wall_time(local.trim_end())? - offset)
}
