//! Reads a constant to which intervals are added, as in `current_date - interval 7 days`.

use hive_model::text::SECONDS_PER_DAY;
use hive_model::{Literal, Shift};
use sqlparser::ast::{BinaryOperator, DateTimeField, Expr, Interval};

use super::constants::Constants;
use super::refusal::{refuse, unsupported};
use super::term::Term;
use crate::error::Error;

/// Parses a chain of `+` and `-`, without recursing along it.
pub(super) fn parse_sum(mut expression: &Expr, constants: &Constants) -> Result<Literal, Error> {
    use BinaryOperator::{Minus, Plus};
    let mut shifts = Vec::new();
    while let Expr::BinaryOp { left, op, right } = expression {
        let (rest, interval, sign) = match (as_interval(left), op, as_interval(right)) {
            (_, Plus, Some(interval)) => (left, interval, 1),
            (_, Minus, Some(interval)) => (left, interval, -1),
            (Some(interval), Plus, _) => (right, interval, 1),
            _ => return Err(refuse(expression)),
        };
        shifts.push(shift(interval, sign, constants)?);
        expression = rest;
    }
    shifts.reverse();
    let problem = match Term::parse(expression, constants)? {
        Term::Constant(Literal::Null) => return Ok(Literal::Null),
        Term::Constant(Literal::FromToday(earlier)) => {
            return Ok(Literal::FromToday([earlier, shifts].concat()));
        }
        Term::Constant(Literal::Time(time)) => {
            match shifts.iter().try_fold(time, |time, shift| shift.apply(&time)) {
                Some(time) => return Ok(Literal::Time(time)),
                None => {
                    "needs a DATE '2026-01-31' or a TIMESTAMP '2026-01-31 09:30:00' that exists, and a result in the years 0 to 9999"
                }
            }
        }
        Term::Constant(_) => "can be added only to current_date, a DATE or a TIMESTAMP",
        Term::Column(..) => "cannot be added to a column; add it to the constant, or use date_add",
    };
    Err(Error::Request(format!("in a filter, an INTERVAL {problem}")))
}

fn as_interval(expression: &Expr) -> Option<&Interval> {
    match expression {
        Expr::Nested(inner) => as_interval(inner),
        Expr::Interval(interval) => Some(interval),
        _ => None,
    }
}

fn shift(interval: &Interval, sign: i32, constants: &Constants) -> Result<Shift, Error> {
    use DateTimeField::*;
    let malformed = || {
        unsupported(
            "an INTERVAL other than a whole number of years, months, days, hours, minutes or seconds",
        )
    };
    let unit = interval
        .leading_field
        .as_ref()
        .filter(|_| interval.last_field.is_none())
        .ok_or_else(malformed)?;
    let count = match Term::parse(&interval.value, constants)? {
        Term::Constant(Literal::Number(digits) | Literal::Text(digits)) => digits.parse().ok(),
        _ => None,
    };
    let count = count.and_then(|count| sign.checked_mul(count)).ok_or_else(malformed)?;
    let seconds = |length: i64| Shift::Seconds(i64::from(count) * length);
    Ok(match unit {
        Year | Years => Shift::Months(count.saturating_mul(12)),
        Month | Months => Shift::Months(count),
        Day | Days => seconds(SECONDS_PER_DAY),
        Hour | Hours => seconds(3600),
        Minute | Minutes => seconds(60),
        Second | Seconds => seconds(1),
        _ => return Err(malformed()),
    })
}
