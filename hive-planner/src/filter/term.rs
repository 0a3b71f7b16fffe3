//! One side of a condition in a filter's text, and the predicates that are made of such sides.

use std::cmp::Ordering;

use hive_model::{Comparison, Function, HiveType, Literal, Predicate, Shift, Value, text};
use sqlparser::ast::{
    self, DataType, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, UnaryOperator,
};

use super::bind::{is_date, parse_wall_time};
use super::constants::{Constants, constant};
use super::interval::parse_sum;
use super::refusal::{refuse, unsupported};
use crate::error::Error;

/// The days in 10,000 years, which take any of Hive's dates out of their range.
const MAX_DAYS: i32 = 3_652_425;
/// Two numbers are compared as decimals with this many places.
const CONSTANT_SCALE: u8 = 18;

#[derive(Clone)]
pub(super) enum Term {
    /// A column's name as it was typed, and its functions, innermost first.
    Column(String, Vec<Function>),
    Constant(Literal),
}

impl Term {
    pub(super) fn parse(expression: &Expr, constants: &Constants) -> Result<Term, Error> {
        let column = |name| Ok(Term::Column(name, Vec::new()));
        let literal = match expression {
            Expr::Nested(inner) => return Term::parse(inner, constants),
            Expr::Identifier(name) => return column(as_typed(name)),
            Expr::CompoundIdentifier(names) => {
                return column(names.iter().map(as_typed).collect::<Vec<_>>().join("."));
            }
            Expr::Function(call) => {
                return Term::call(call, constants)?.ok_or_else(|| refuse(expression));
            }
            Expr::Value(value) => constant(&value.value, constants)?,
            Expr::UnaryOp { op: op @ (UnaryOperator::Minus | UnaryOperator::Plus), expr } => {
                match Term::parse(expr, constants)? {
                    Term::Constant(Literal::Number(digits)) => {
                        Literal::Number(format!("{op}{digits}"))
                    }
                    _ => return Err(refuse(expression)),
                }
            }
            Expr::BinaryOp { .. } => parse_sum(expression, constants)?,
            Expr::TypedString(typed) => {
                match (&typed.data_type, constant(&typed.value.value, constants)?) {
                    (DataType::Date, Literal::Text(text)) if text.contains(':') => {
                        return Err(unsupported("a DATE with a time of day"));
                    }
                    (DataType::Date, Literal::Text(text)) => Literal::Time(text),
                    (DataType::Timestamp(..), Literal::Text(text)) => {
                        as_timestamp(Literal::Time(text))
                    }
                    _ => return Err(refuse(expression)),
                }
            }
            _ => return Err(refuse(expression)),
        };
        Ok(Term::Constant(literal))
    }

    pub(super) fn compare(self, comparison: Comparison, other: Term) -> Result<Predicate, Error> {
        Ok(match (self, other) {
            (Term::Column(name, functions), Term::Constant(value)) => {
                computed(functions, Predicate::Compare(name, comparison, value))
            }
            (value @ Term::Constant(_), column @ Term::Column(..)) => {
                column.compare(mirrored(comparison), value)?
            }
            (Term::Column(left, of_left), Term::Column(right, of_right)) => {
                Predicate::Columns(comparison, [(left, of_left), (right, of_right)])
            }
            (Term::Constant(left), Term::Constant(right)) => {
                let problem =
                    "a comparison of two constants, unless both are numbers, text or booleans";
                always(comparison.holds(order(&left, &right).ok_or_else(|| unsupported(problem))?))
            }
        })
    }

    /// SQL's `<=>`, which is never unknown: NULL equals NULL and nothing else.
    pub(super) fn same_as(self, other: Term) -> Result<Predicate, Error> {
        Ok(match (self, other) {
            (term, Term::Constant(Literal::Null)) | (Term::Constant(Literal::Null), term) => {
                term.null_test()
            }
            (term, Term::Constant(value)) | (Term::Constant(value), term) => {
                // Text that is compared with a date can be NULL as a date without being NULL itself.
                let is_wall_time = match &value {
                    Literal::Time(time) => parse_wall_time(time).is_some(),
                    other => matches!(other, Literal::FromToday(_)),
                };
                let as_date = is_wall_time.then(|| term.clone().apply(Function::AddDays(0)));
                let is_null = as_date.flatten().unwrap_or(term.clone()).null_test();
                term.compare(Comparison::Eq, Term::Constant(value))?.and(!is_null)
            }
            (left, right) => {
                let [no_left, no_right] = [left.clone().null_test(), right.clone().null_test()];
                let equal = left.compare(Comparison::Eq, right)?;
                equal.and(!no_left.clone()).and(!no_right.clone()).or(no_left.and(no_right))
            }
        })
    }

    pub(super) fn null_test(self) -> Predicate {
        match self {
            Term::Column(name, functions) => computed(functions, Predicate::IsNull(name)),
            Term::Constant(value) => always(value == Literal::Null),
        }
    }

    pub(super) fn among(self, list: Vec<Term>) -> Result<Predicate, Error> {
        let value =
            |term: &Term| if let Term::Constant(it) = term { Some(it.clone()) } else { None };
        match (self, list.iter().map(value).collect()) {
            (Term::Column(name, functions), Some(values)) => {
                Ok(computed(functions, Predicate::In(name, values)))
            }
            (term, _) => {
                let equalities =
                    list.into_iter().map(|it| term.clone().compare(Comparison::Eq, it));
                equalities.collect::<Result<_, _>>().map(Predicate::Or)
            }
        }
    }

    pub(super) fn like(self, pattern: Term) -> Result<Predicate, Error> {
        match (self, pattern) {
            (Term::Column(name, functions), Term::Constant(pattern)) => {
                Ok(computed(functions, Predicate::Like(name, pattern)))
            }
            _ => Err(unsupported("LIKE with anything but a column before it and a constant after")),
        }
    }

    /// Returns `None` for a function that filters do not know.
    fn call(call: &ast::Function, constants: &Constants) -> Result<Option<Term>, Error> {
        let name = call.name.to_string().to_lowercase();
        let takes = match &*name {
            "current_date" => "no argument",
            "lower" | "lcase" | "upper" | "ucase" | "to_date" => "one argument",
            "date_add" | "date_sub" => "a date and a constant whole number of days",
            _ => return Ok(None),
        };
        let misused = || Error::Request(format!("in a filter, `{name}` takes {takes}"));
        let arguments = plain_arguments(call).ok_or_else(misused)?.into_iter();
        let arguments = arguments.map(|argument| Term::parse(argument, constants));
        let (function, argument) = match (&*name, &arguments.collect::<Result<Vec<_>, _>>()?[..]) {
            ("current_date", []) => {
                return Ok(Some(Term::Constant(Literal::FromToday(Vec::new()))));
            }
            ("lower" | "lcase", [text]) => (Function::Lower, text.clone()),
            ("upper" | "ucase", [text]) => (Function::Upper, text.clone()),
            ("to_date", [date]) => (Function::AddDays(0), date.clone()),
            ("date_add" | "date_sub", [date, Term::Constant(Literal::Number(days))]) => {
                let days = days.parse::<i128>().map_err(|_| misused())?;
                let Some(days) =
                    i32::try_from(days).ok().filter(|it| (-MAX_DAYS..=MAX_DAYS).contains(it))
                else {
                    return Err(Error::Request(format!("`{name}` takes at most {MAX_DAYS} days")));
                };
                (Function::AddDays(if name == "date_sub" { -days } else { days }), date.clone())
            }
            _ => return Err(misused()),
        };
        let kind = match function {
            Function::Lower | Function::Upper => "text",
            Function::AddDays(_) | Function::ToTimestamp => {
                "a date that exists, such as '2026-01-31'"
            }
        };
        let wrong = || Error::Request(format!("a constant in `{name}` must be {kind}"));
        argument.apply(function).map(Some).ok_or_else(wrong)
    }

    /// Returns `None` for a constant that the function does not take.
    fn apply(self, function: Function) -> Option<Term> {
        let apply = |text| function.apply(&HiveType::String, &Value::Text(text));
        Some(Term::Constant(match (self, function) {
            (Term::Column(name, functions), _) => {
                return Some(Term::Column(name, [functions, vec![function]].concat()));
            }
            (Term::Constant(Literal::Null), _) => Literal::Null,
            (Term::Constant(Literal::FromToday(earlier)), Function::AddDays(days)) => {
                Literal::FromToday([earlier, vec![Shift::Days(days)]].concat())
            }
            (Term::Constant(Literal::Text(text)), _)
            | (Term::Constant(Literal::Time(text)), Function::AddDays(_)) => match apply(text)? {
                Value::Text(text) => Literal::Text(text),
                Value::Int(day) => Literal::Time(text::format_date(day.try_into().ok()?)),
                _ => return None,
            },
            _ => return None,
        }))
    }
}

/// The arguments of a call, unless it has a clause such as `DISTINCT` or `OVER`.
fn plain_arguments(call: &ast::Function) -> Option<Vec<&Expr>> {
    let is_plain = call.parameters == FunctionArguments::None
        && call.within_group.is_empty()
        && call.filter.is_none()
        && call.null_treatment.is_none()
        && call.over.is_none();
    let arguments = match &call.args {
        FunctionArguments::None => &[][..],
        FunctionArguments::List(list)
            if list.duplicate_treatment.is_none() && list.clauses.is_empty() =>
        {
            &list.args
        }
        _ => return None,
    };
    let unnamed = arguments.iter().map(|argument| match argument {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(expression)) => Some(expression),
        _ => None,
    });
    unnamed.collect::<Option<_>>().filter(|_| is_plain)
}

fn as_typed(Ident { value, quote_style, .. }: &Ident) -> String {
    if quote_style.is_some() { format!("`{value}`") } else { value.clone() }
}

fn as_timestamp(literal: Literal) -> Literal {
    match &literal {
        Literal::Time(day) if is_date(&literal) => Literal::Time(format!("{day} 00:00:00")),
        _ => literal,
    }
}

fn computed(functions: Vec<Function>, test: Predicate) -> Predicate {
    if functions.is_empty() { test } else { Predicate::Computed(functions, test.into()) }
}

fn always(holds: bool) -> Predicate {
    if holds { Predicate::And(Vec::new()) } else { Predicate::Or(Vec::new()) }
}

/// The comparison that means the same with its sides swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Lt => Comparison::Gt,
        Comparison::Le => Comparison::Ge,
        Comparison::Gt => Comparison::Lt,
        Comparison::Ge => Comparison::Le,
        same => same,
    }
}

fn order(left: &Literal, right: &Literal) -> Option<Ordering> {
    let number = |digits: &str| {
        let scaled = text::decimal(digits.as_bytes(), CONSTANT_SCALE)?;
        (scaled.exact && scaled.floor.unsigned_abs() < 10u128.pow(38)).then_some(scaled.floor)
    };
    match (left, right) {
        (Literal::Number(left), Literal::Number(right)) => Some(number(left)?.cmp(&number(right)?)),
        (Literal::Text(left), Literal::Text(right)) => Some(left.cmp(right)),
        (Literal::Bool(left), Literal::Bool(right)) => Some(left.cmp(right)),
        _ => None,
    }
}
