//! The filter, projection and limit of one read, and a generator of random ones for a table.

use fastrand::Rng;

use super::edges::{self, Times};
use super::evaluate::{are_comparable, in_case, is_comparable};
use super::filter::{self, Filter, LetterCase, Operand, Operator, Test};
use super::table::Column;
use super::types::Type;
use super::value::{NANOS_PER_DAY, Row, Value};
use super::{joined, pick};

const OPERATORS: &[Operator] = {
    use Operator::*;
    &[Eq, Eq, Eq, Ne, Lt, Le, Gt, Ge]
};
const PATTERNS: &[&str] = &["%", "_", "", "a%", "%b", "a_b", "%\\%%", "%\\_%", "__%", "%\\"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Request {
    pub(super) filter: Option<Filter>,
    /// The ids of the selected columns, or `None` for all.
    pub(super) select: Option<Vec<usize>>,
    pub(super) limit: Option<usize>,
    /// Whether the filter is passed as SQL text instead of as a `Predicate`.
    pub(super) is_text: bool,
}

impl Request {
    pub(super) const FULL_READ: Request =
        Request { filter: None, select: None, limit: None, is_text: true };

    /// Returns three requests: for the rows where a random filter is true, false and unknown.
    pub(super) fn random_three(rng: &mut Rng, schema: &[Column], rows: &[Row]) -> [Request; 3] {
        // Choosing from only two columns makes it likely that one column is tested more than once.
        let tested = [rng.usize(..schema.len()), rng.usize(..schema.len())];
        let tests = *pick(rng, &[1, 1, 1, 2, 2, 3, 4]);
        let filter = combine(rng, tests, &|rng| {
            let at = *pick(rng, &tested);
            let (kind, operand) = (&schema[at].kind, random_operand(rng, &schema[at]));
            let others: Vec<_> =
                schema.iter().filter(|other| are_comparable(kind, &other.kind)).collect();
            // The column is always among these unless it is nested, and is seldom compared with itself.
            if !others.is_empty() && rng.u8(..if others.len() > 1 { 4 } else { 30 }) == 0 {
                let other = *pick(rng, &others);
                return Filter::Columns(operand, *pick(rng, OPERATORS), random_operand(rng, other));
            }
            let cells: Vec<_> =
                rows.iter().map(|row| in_case(operand.case, kind, &row[at])).collect();
            Filter::Test(operand, random_test(rng, kind, &cells))
        });
        let unknown = match filter.unknown() {
            // This also keeps no row, but still gives the product and Hive something to evaluate.
            Filter::Constant(false) => filter.clone().and(filter.clone().negated()),
            unknown => unknown,
        };
        let mut ids: Vec<_> = schema.iter().map(|column| column.id).collect();
        rng.shuffle(&mut ids);
        ids.truncate(rng.usize(1..=ids.len()));
        let shared = Request {
            filter: None,
            select: (rng.u8(..3) > 0).then_some(ids),
            limit: (rng.u8(..12) == 0).then(|| rng.usize(1..=5)),
            is_text: rng.u8(..3) > 0 || filter.predicate(schema).is_none(),
        };
        [filter.clone(), filter.negated(), unknown]
            .map(|filter| Request { filter: Some(filter), ..shared.clone() })
    }

    /// Returns true if the table has every column that the request names, with a type that suits
    /// its tests.
    pub(super) fn suits(&self, schema: &[Column]) -> bool {
        let kind = |id: usize| schema.iter().find(|column| column.id == id).map(|c| &c.kind);
        let kind_of = |it: &Operand| kind(it.id).filter(|kind| it.case.is_none() || kind.is_text());
        let suits = |test: &Filter| match test {
            Filter::Test(operand, test) => kind_of(operand).is_some_and(|kind| {
                test.constants().iter().all(|constant| is_comparable(kind, constant))
                    && (kind.is_text() || !matches!(test, Test::Like(_)))
            }),
            Filter::Columns(left, _, right) => kind_of(left)
                .zip(kind_of(right))
                .is_some_and(|(left, right)| are_comparable(left, right)),
            _ => true,
        };
        self.select.iter().flatten().all(|id| kind(*id).is_some())
            && self.filter.iter().flat_map(Filter::tests).all(suits)
    }

    /// Returns the positions in `schema` of the selected columns.
    pub(super) fn positions(&self, schema: &[Column]) -> Vec<usize> {
        let position = |id: &usize| schema.iter().position(|column| column.id == *id);
        match &self.select {
            Some(ids) => ids.iter().filter_map(position).collect(),
            None => (0..schema.len()).collect(),
        }
    }

    pub(super) fn describe(&self, schema: &[Column]) -> String {
        let mut text = match &self.select {
            Some(ids) => {
                format!("select {}", joined(ids.iter().map(|id| filter::name(schema, *id)), ", "))
            }
            None => "all columns".into(),
        };
        if let Some(filter) = &self.filter {
            let method = if self.is_text { "where" } else { "where (built with col)" };
            text += &format!(" {method} {:.1500}", filter.sql(schema));
        }
        text.extend(self.limit.map(|limit| format!(" limit {limit}")));
        text
    }
}

fn combine(rng: &mut Rng, tests: usize, test: &dyn Fn(&mut Rng) -> Filter) -> Filter {
    let filter = if tests == 1 {
        test(rng)
    } else {
        let on_left = rng.usize(1..tests);
        let (left, right) = (combine(rng, on_left, test), combine(rng, tests - on_left, test));
        if rng.bool() { left.and(right) } else { left.or(right) }
    };
    let filter = match rng.u8(..30) {
        0 => Filter::Numbers(1, Operator::Eq, 1).and(filter),
        1 => Filter::Numbers(rng.u8(..2), *pick(rng, OPERATORS), 1).and(filter),
        2 => filter.or(Filter::Numbers(1, *pick(rng, OPERATORS), rng.u8(..2))),
        _ => filter,
    };
    if rng.u8(..5) == 0 { filter.negated() } else { filter }
}

fn random_operand(rng: &mut Rng, column: &Column) -> Operand {
    let case = *pick(rng, &[None, None, None, Some(LetterCase::Lower), Some(LetterCase::Upper)]);
    Operand { id: column.id, case: case.filter(|_| column.kind.is_text()) }
}

fn random_test(rng: &mut Rng, kind: &Type, cells: &[Value]) -> Test {
    let constant = |rng: &mut Rng| random_constant(rng, kind, cells);
    match rng.u8(..if kind.is_text() { 17 } else { 14 }) {
        _ if kind.is_nested() => Test::IsNull,
        0 => Test::IsNull,
        1 => Test::Same(constant(rng)),
        2 | 3 => Test::Between(constant(rng), constant(rng)),
        4 | 5 => Test::In((0..*pick(rng, &[1, 2, 2, 3, 12])).map(|_| constant(rng)).collect()),
        6..=13 => Test::Compare(*pick(rng, OPERATORS), constant(rng)),
        _ => match constant(rng) {
            Value::Text(text) if rng.u8(..4) > 0 => Test::Like(random_pattern(rng, &text)),
            _ => Test::Like(pick(rng, PATTERNS).to_string()),
        },
    }
}

/// Picks a constant, which is usually a value that the column holds or one close to it.
fn random_constant(rng: &mut Rng, kind: &Type, cells: &[Value]) -> Value {
    loop {
        let constant = match rng.u8(..30) {
            0 => return Value::Null,
            1..=18 if !cells.is_empty() => pick(rng, cells).clone(),
            19..=25 if !cells.is_empty() => {
                let cell = pick(rng, cells);
                neighbour(rng, cell)
            }
            _ => edges::value(rng, kind, Times::FarYears),
        };
        if constant != Value::Null && is_comparable(kind, &constant) {
            return constant;
        }
    }
}

/// Returns a value close to `cell`. It may lie between two values of the column's type, or outside
/// its range.
fn neighbour(rng: &mut Rng, cell: &Value) -> Value {
    let step: i128 = *pick(rng, &[-1, 1]);
    match cell {
        &Value::Number(digits, scale)
            if scale < 38 && digits.abs() < 10i128.pow(36) && rng.bool() =>
        {
            Value::Number(digits * 10 + 5 * step, scale + 1)
        }
        &Value::Number(digits, scale) => Value::Number(digits + step, scale),
        &Value::Float(bits) if step > 0 => Value::float(f64::from_bits(bits).next_up()),
        &Value::Float(bits) => Value::float(-f64::from_bits(bits)),
        Value::Text(text) if step > 0 => Value::Text(text.clone() + *pick(rng, &[" ", "a", "\0"])),
        Value::Text(text) => Value::Text(text.chars().take(rng.usize(..3)).collect()),
        Value::Bytes(bytes) => Value::Bytes([bytes, &[0][..]].concat()),
        &Value::Date(days) if rng.bool() => Value::Date(days + step as i32),
        &Value::Date(days) => Value::Timestamp(i128::from(days) * NANOS_PER_DAY + step * 1000),
        &Value::Timestamp(nanos) => {
            Value::Timestamp(nanos + step * pick(rng, &[1, 1000, 1_000_000]))
        }
        other => other.clone(),
    }
}

/// Builds a `LIKE` pattern from the start of `text`, turning some characters into wildcards.
fn random_pattern(rng: &mut Rng, text: &str) -> String {
    let piece = |c: char| match rng.u8(..6) {
        0 => "_".into(),
        1 => "%".into(),
        2..=4 if "%_".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    // A longer pattern could have enough wildcards to make the evaluator's backtracking slow.
    let start: String = text.chars().take(3).map(piece).collect();
    let start = start.replace("%%", "%");
    if rng.bool() || start.ends_with('%') { start } else { start + "%" }
}
