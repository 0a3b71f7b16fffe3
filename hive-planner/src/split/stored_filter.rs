//! A split's filter. It is stored in postfix order, so that a deep filter does not make deep JSON.

use hive_model::{Comparison, Function, Literal, Predicate, Shift, Table};
use serde::{Deserialize, Serialize};

use crate::filter::bind::MAX_DEPTH;
use crate::request::Request;

const COMPARISONS: [Comparison; 6] = {
    use Comparison::*;
    [Eq, Ne, Lt, Le, Gt, Ge]
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Compare(String, String, Constant),
    In(String, Vec<Constant>),
    Like(String, Constant),
    IsNull(String),
    And(usize),
    Or(usize),
    Not,
    /// Format 2 only.
    Computed(Vec<Call>),
    /// Format 2 only.
    Columns(String, [(String, Vec<Call>); 2]),
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Call(#[serde(with = "FunctionForm")] Function);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Function", rename_all = "snake_case")]
enum FunctionForm {
    Lower,
    Upper,
    AddDays(i32),
    ToTimestamp,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Constant(#[serde(with = "LiteralForm")] Literal);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Literal", rename_all = "snake_case")]
enum LiteralForm {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    Time(String),
    /// A plan has settled it, so no split holds one.
    #[serde(skip)]
    FromToday(Vec<Shift>),
    Binary(Vec<u8>),
}

pub(super) fn flatten(predicate: &Predicate, steps: &mut Vec<Step>) {
    let constant = |literal: &Literal| Constant(literal.clone());
    let calls = |functions: &[Function]| functions.iter().copied().map(Call).collect();
    let step = match predicate {
        Predicate::Computed(functions, inner) => {
            flatten(inner, steps);
            Step::Computed(calls(functions))
        }
        Predicate::Columns(comparison, sides) => {
            let sides = sides.each_ref().map(|(name, functions)| (name.clone(), calls(functions)));
            Step::Columns(comparison.symbol().into(), sides)
        }
        Predicate::Compare(name, comparison, literal) => {
            Step::Compare(name.clone(), comparison.symbol().into(), constant(literal))
        }
        Predicate::In(name, all) => Step::In(name.clone(), all.iter().map(constant).collect()),
        Predicate::Like(name, pattern) => Step::Like(name.clone(), constant(pattern)),
        Predicate::IsNull(name) => Step::IsNull(name.clone()),
        Predicate::And(parts) | Predicate::Or(parts) => {
            parts.iter().for_each(|part| flatten(part, steps));
            let join = if let Predicate::And(_) = predicate { Step::And } else { Step::Or };
            join(parts.len())
        }
        Predicate::Not(inner) => {
            flatten(inner, steps);
            Step::Not
        }
    };
    steps.push(step);
}

/// Whether a release that reads only format 1 can read this step, and bind it to `table`.
pub(super) fn is_known_to_format_1(step: &Step, table: &Table) -> bool {
    let (name, constants) = match step {
        Step::Computed(_) | Step::Columns(..) => return false,
        Step::Compare(name, _, constant) => (name, std::slice::from_ref(constant)),
        Step::In(name, constants) => (name, &constants[..]),
        _ => return true,
    };
    // Such a release does not compare text with a date or a timestamp.
    let is_on_text = || {
        let null_test = Request {
            predicate: Some(Predicate::IsNull(name.clone())),
            columns: Some(Vec::new()),
            ..Request::default()
        };
        let tests = null_test.bind(table).map(|bound| bound.conjuncts).unwrap_or_default();
        tests.iter().flat_map(|test| test.fields()).any(|field| field.hive_type.is_text())
    };
    !(constants.iter().any(|constant| matches!(constant.0, Literal::Time(_))) && is_on_text())
}

/// Returns `None` for a filter that is malformed, or too deep to have been planned.
pub(super) fn unflatten(steps: Vec<Step>) -> Option<Option<Predicate>> {
    let comparison = |symbol: String| COMPARISONS.into_iter().find(|each| each.symbol() == symbol);
    let functions = |calls: Vec<Call>| calls.into_iter().map(|call| call.0).collect();
    let mut stack: Vec<(Predicate, usize)> = Vec::new();
    for step in steps {
        let operands = match step {
            Step::And(count) | Step::Or(count) => count,
            Step::Not | Step::Computed(_) => 1,
            _ => 0,
        };
        let (mut parts, depths): (Vec<_>, Vec<_>) =
            stack.drain(stack.len().checked_sub(operands)?..).unzip();
        let depth = depths.into_iter().max().map_or(0, |deepest| deepest + 1);
        let predicate = match step {
            _ if depth > MAX_DEPTH => return None,
            Step::Compare(name, symbol, Constant(literal)) => {
                Predicate::Compare(name, comparison(symbol)?, literal)
            }
            Step::Computed(calls) => Predicate::Computed(functions(calls), Box::new(parts.pop()?)),
            Step::Columns(symbol, sides) => Predicate::Columns(
                comparison(symbol)?,
                sides.map(|(name, calls)| (name, functions(calls))),
            ),
            Step::In(name, all) => {
                Predicate::In(name, all.into_iter().map(|each| each.0).collect())
            }
            Step::Like(name, Constant(pattern)) => Predicate::Like(name, pattern),
            Step::IsNull(name) => Predicate::IsNull(name),
            Step::And(_) => Predicate::And(parts),
            Step::Or(_) => Predicate::Or(parts),
            Step::Not => Predicate::Not(Box::new(parts.pop()?)),
        };
        stack.push((predicate, depth));
    }
    let whole = stack.pop().map(|(predicate, _)| predicate);
    stack.is_empty().then_some(whole)
}
