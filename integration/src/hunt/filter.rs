//! The hunt's filters, and their conversion to the product's two forms: SQL text and `Predicate`.

use hive_reader::{Predicate, col};

use super::joined;
use super::names::{quoted, string_literal};
use super::table::Column;
use super::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Filter {
    Constant(bool),
    /// A comparison of two constants, such as `1=1`.
    Numbers(u8, Operator, u8),
    Test(Operand, Test),
    Columns(Operand, Operator, Operand),
    Not(Box<Filter>),
    And(Box<Filter>, Box<Filter>),
    Or(Box<Filter>, Box<Filter>),
}

/// The column with this id, or its text in one letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Operand {
    pub(super) id: usize,
    pub(super) case: Option<LetterCase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LetterCase {
    Lower,
    Upper,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Test {
    IsNull,
    Compare(Operator, Value),
    /// The null-safe equality `<=>`, which is never unknown.
    Same(Value),
    Between(Value, Value),
    In(Vec<Value>),
    Like(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Filter {
    pub(super) fn negated(self) -> Filter {
        Filter::Not(self.into())
    }

    pub(super) fn and(self, other: Filter) -> Filter {
        match (self, other) {
            (Filter::Constant(false), _) | (_, Filter::Constant(false)) => Filter::Constant(false),
            (Filter::Constant(true), only) | (only, Filter::Constant(true)) => only,
            (left, right) => Filter::And(left.into(), right.into()),
        }
    }

    pub(super) fn or(self, other: Filter) -> Filter {
        match (self, other) {
            (Filter::Constant(true), _) | (_, Filter::Constant(true)) => Filter::Constant(true),
            (Filter::Constant(false), only) | (only, Filter::Constant(false)) => only,
            (left, right) => Filter::Or(left.into(), right.into()),
        }
    }

    /// Returns a filter that keeps exactly the rows for which this one is unknown. It is built from
    /// other tests, because the product's filters have no `IS UNKNOWN`.
    pub(super) fn unknown(&self) -> Filter {
        // A conjunction is unknown when one side is unknown and neither is false.
        let of_conjunction = |left: Filter, right: Filter| {
            let (left_unknown, right_unknown) = (left.unknown(), right.unknown());
            let either = left_unknown.clone().or(right_unknown.clone());
            either.and(left.or(left_unknown)).and(right.or(right_unknown))
        };
        match self {
            Filter::Constant(_) | Filter::Numbers(..) => Filter::Constant(false),
            Filter::Columns(left, _, right) => {
                Filter::Test(*left, Test::IsNull).or(Filter::Test(*right, Test::IsNull))
            }
            Filter::Not(inner) => inner.unknown(),
            Filter::And(left, right) => of_conjunction(*left.clone(), *right.clone()),
            Filter::Or(left, right) => {
                of_conjunction(left.clone().negated(), right.clone().negated())
            }
            Filter::Test(operand, test) => {
                let on_column = |test| Filter::Test(*operand, test);
                match test {
                    Test::IsNull | Test::Same(_) => Filter::Constant(false),
                    Test::Compare(_, Value::Null) => Filter::Constant(true),
                    Test::Between(low, high) if [low, high].contains(&&Value::Null) => {
                        of_conjunction(
                            on_column(Test::Compare(Operator::Ge, low.clone())),
                            on_column(Test::Compare(Operator::Le, high.clone())),
                        )
                    }
                    Test::In(values) if values.contains(&Value::Null) => {
                        let known: Vec<_> =
                            values.iter().filter(|value| **value != Value::Null).cloned().collect();
                        if known.is_empty() {
                            return Filter::Constant(true);
                        }
                        on_column(Test::IsNull).or(on_column(Test::In(known)).negated())
                    }
                    _ => on_column(Test::IsNull),
                }
            }
        }
    }

    /// Returns the ids of the columns that the filter names.
    pub(super) fn column_ids(&self) -> Vec<usize> {
        let ids = |test: &Filter| match test {
            Filter::Test(operand, _) => vec![operand.id],
            Filter::Columns(left, _, right) => vec![left.id, right.id],
            _ => Vec::new(),
        };
        self.tests().into_iter().flat_map(ids).collect()
    }

    /// Returns every part of the filter that tests a column or compares two.
    pub(super) fn tests(&self) -> Vec<&Filter> {
        match self {
            Filter::Constant(_) | Filter::Numbers(..) => Vec::new(),
            Filter::Test(..) | Filter::Columns(..) => vec![self],
            Filter::Not(inner) => inner.tests(),
            Filter::And(left, right) | Filter::Or(left, right) => {
                [left.tests(), right.tests()].concat()
            }
        }
    }

    /// Renders the filter as text for `Scan::filter_sql`.
    pub(super) fn sql(&self, schema: &[Column]) -> String {
        match self {
            Filter::Constant(value) => value.to_string(),
            Filter::Numbers(left, operator, right) => format!("{left}{}{right}", operator.symbol()),
            Filter::Test(operand, test) => format!("{} {}", operand.sql(schema), test.sql("")),
            Filter::Columns(left, operator, right) => {
                format!("{} {} {}", left.sql(schema), operator.symbol(), right.sql(schema))
            }
            Filter::Not(inner) => match &**inner {
                Filter::Test(operand, test)
                    if !matches!(test, Test::Compare(..) | Test::Same(_)) =>
                {
                    format!("{} {}", operand.sql(schema), test.sql("NOT "))
                }
                other => format!("NOT ({})", other.sql(schema)),
            },
            Filter::And(left, right) => format!("({} AND {})", left.sql(schema), right.sql(schema)),
            Filter::Or(left, right) => format!("({} OR {})", left.sql(schema), right.sql(schema)),
        }
    }

    /// Builds the filter as a predicate for `Scan::filter`, unless only text can say it.
    pub(super) fn predicate(&self, schema: &[Column]) -> Option<Predicate> {
        Some(match self {
            Filter::Constant(true) => Predicate::And(Vec::new()),
            Filter::Constant(false) => Predicate::Or(Vec::new()),
            Filter::Test(Operand { id, case: None }, test) => test.predicate(&name(schema, *id)),
            Filter::Numbers(..) | Filter::Test(..) | Filter::Columns(..) => return None,
            Filter::Not(inner) => !inner.predicate(schema)?,
            Filter::And(left, right) => left.predicate(schema)?.and(right.predicate(schema)?),
            Filter::Or(left, right) => left.predicate(schema)?.or(right.predicate(schema)?),
        })
    }
}

impl Operand {
    fn sql(self, schema: &[Column]) -> String {
        let name = name(schema, self.id);
        match self.case {
            None => name,
            Some(LetterCase::Lower) => format!("lower({name})"),
            Some(LetterCase::Upper) => format!("upper({name})"),
        }
    }
}

impl Operator {
    fn symbol(self) -> &'static str {
        match self {
            Operator::Eq => "=",
            Operator::Ne => "<>",
            Operator::Lt => "<",
            Operator::Le => "<=",
            Operator::Gt => ">",
            Operator::Ge => ">=",
        }
    }
}

/// Returns the quoted name of the column with this id.
pub(super) fn name(schema: &[Column], id: usize) -> String {
    schema.iter().filter(|column| column.id == id).map(|column| quoted(&column.name)).collect()
}

impl Test {
    pub(super) fn constants(&self) -> Vec<&Value> {
        match self {
            Test::IsNull | Test::Like(_) => Vec::new(),
            Test::Compare(_, value) | Test::Same(value) => vec![value],
            Test::Between(low, high) => vec![low, high],
            Test::In(values) => values.iter().collect(),
        }
    }

    /// Renders the SQL that follows the column's name. `not` is inserted if the test has a negated
    /// form.
    fn sql(&self, not: &str) -> String {
        match self {
            Test::IsNull => format!("IS {not}NULL"),
            Test::Compare(operator, value) => format!("{} {value}", operator.symbol()),
            Test::Same(value) => format!("<=> {value}"),
            Test::Between(low, high) => format!("{not}BETWEEN {low} AND {high}"),
            Test::In(values) => format!("{not}IN ({})", joined(values, ", ")),
            Test::Like(pattern) => format!("{not}LIKE {}", string_literal(pattern)),
        }
    }

    fn predicate(&self, name: &str) -> Predicate {
        let compare = |operator, value: &Value| {
            macro_rules! with {
                ($constant:expr) => {
                    match operator {
                        Operator::Eq => col(name).eq($constant),
                        Operator::Ne => col(name).ne($constant),
                        Operator::Lt => col(name).lt($constant),
                        Operator::Le => col(name).le($constant),
                        Operator::Gt => col(name).gt($constant),
                        Operator::Ge => col(name).ge($constant),
                    }
                };
            }
            match value {
                Value::Null => with!(None::<bool>),
                Value::Boolean(value) => with!(*value),
                Value::Number(digits, 0) => with!(*digits),
                Value::Float(bits) => with!(f64::from_bits(*bits)),
                Value::Bytes(bytes) => with!(bytes.clone()),
                other => with!(other.text()),
            }
        };
        match self {
            Test::IsNull | Test::Same(Value::Null) => col(name).is_null(),
            Test::Compare(operator, value) => compare(*operator, value),
            Test::Same(value) => compare(Operator::Eq, value).and(col(name).is_not_null()),
            Test::Between(low, high) => compare(Operator::Ge, low).and(compare(Operator::Le, high)),
            Test::In(values)
                if values.iter().any(|v| matches!(v, Value::Boolean(_) | Value::Bytes(_))) =>
            {
                Predicate::Or(values.iter().map(|value| compare(Operator::Eq, value)).collect())
            }
            Test::In(values) => {
                col(name).is_in(values.iter().map(|v| (*v != Value::Null).then(|| v.text())))
            }
            Test::Like(pattern) => col(name).like(pattern),
        }
    }
}
