//! How much of a filter Hive can evaluate, and the SQL for that.

use std::ops::RangeInclusive;

use hive_model::text::{NANOS_PER_SECOND, SECONDS_PER_DAY};
use hive_model::{Comparison, Field, Filter, HiveType, LikePattern, Server, Table, Test, Value};

use crate::literal;
use crate::partition_value::DEFAULT_PARTITION;
use crate::prune::passes;

/// 1583 to 9999. Before that, file statistics may be in the Julian calendar.
const PUSHED_DAYS: RangeInclusive<i128> = -141_349..=2_932_896;
/// 1901 to 9998. Before that, zone rules differ between readers.
const PUSHED_SECONDS: RangeInclusive<i128> = -2_177_452_800..=253_370_764_800;

/// A condition that keeps at least the rows that a filter keeps.
#[derive(Clone)]
pub(crate) struct Pushed {
    pub(crate) sql: String,
    /// Whether it keeps no others.
    pub(crate) exact: bool,
}

pub(crate) struct Pushdown<'a> {
    pub(crate) table: &'a Table,
    pub(crate) server: Server,
}

impl Pushdown<'_> {
    /// `None` when Hive can rule out no row.
    pub(crate) fn push(&self, filter: &Filter) -> Option<Pushed> {
        self.push_within(filter, false)
    }

    fn push_within(&self, filter: &Filter, under_or: bool) -> Option<Pushed> {
        let (parts, operator, empty) = match filter {
            Filter::Test(field, test) => return self.test(field, test, under_or),
            Filter::And(parts) => (parts, " AND ", "1 = 1"),
            Filter::Or(parts) => (parts, " OR ", "1 = 0"),
        };
        let is_or = matches!(filter, Filter::Or(_));
        let pushed: Vec<_> =
            parts.iter().filter_map(|part| self.push_within(part, under_or || is_or)).collect();
        let whole = pushed.len() == parts.len();
        if !whole && (is_or || pushed.is_empty()) {
            return None;
        }
        let exact = whole && pushed.iter().all(|part| part.exact);
        let sql: Vec<_> = pushed.into_iter().map(|part| part.sql).collect();
        Some(Pushed {
            sql: if sql.is_empty() { empty.into() } else { format!("({})", sql.join(operator)) },
            exact,
        })
    }

    fn test(&self, field: &Field, test: &Test, under_or: bool) -> Option<Pushed> {
        let column = hive_model::quote_identifier(&field.name).ok()?;
        let int = |value: &Value| if let Value::Int(int) = value { Some(*int) } else { None };
        let is_null_test = matches!(test, Test::IsNull | Test::IsNotNull);
        match (&field.hive_type, self.server) {
            (HiveType::TinyInt | HiveType::SmallInt | HiveType::Int, _) => {
                exactly(&column, test, |value| Some(int(value)?.to_string()))
            }
            (HiveType::BigInt, Server::Spark | Server::Other) => {
                exactly(&column, test, |value| Some(int(value)?.to_string()))
            }
            // Other servers escape and compare in ways that no test here covers.
            (_, Server::Spark | Server::Other) => None,
            (HiveType::String | HiveType::Varchar(_) | HiveType::Char(_), _) => {
                self.text_test(field, &column, test, under_or)
            }
            // For us a union is NULL when its member is. For Hive it is not.
            (HiveType::Union(_), _) => None,
            (nested, server) if nested.is_nested() && server.assumes_nested_not_null() => None,
            (HiveType::Boolean, _) if !is_range(test) => {
                let pushed = exactly(&column, test, |value| Some((int(value)? == 1).to_string()))?;
                // A NULL boolean key reads as true.
                Some(self.keeping_default(field, &column, pushed, passes(test, &Value::Int(1))))
            }
            (HiveType::Date, _) => {
                // The metastore compares a bare key as text, and so misses a folder named `2026-1-1`.
                let operand =
                    if self.may_be_key(field) { format!("date_add({column}, 0)") } else { column };
                exactly(&operand, test, |value| {
                    int(value)
                        .filter(|days| PUSHED_DAYS.contains(days))
                        .map(|days| literal::date(days as i32))
                })
            }
            _ if is_null_test => exactly(&column, test, |_| None),
            (HiveType::BigInt, _) => {
                exactly(&column, test, |value| int(value).map(literal::bigint))
            }
            (&HiveType::Decimal { precision, scale }, _) => exactly(&column, test, |value| {
                Some(literal::decimal(int(value)?, precision, scale))
            }),
            (HiveType::Timestamp, Server::Hive { major }) => {
                // Statistics are kept in milliseconds, and before Hive 4 in the writer's zone.
                let slack = if major >= 4 { 2 } else { 2 * SECONDS_PER_DAY };
                let bound = |value: &Value, shift: i64| {
                    let seconds = int(value)?.div_euclid(NANOS_PER_SECOND.into());
                    PUSHED_SECONDS
                        .contains(&seconds)
                        .then(|| literal::timestamp(seconds as i64 + shift))
                };
                enclosing(&column, test, |low| bound(low, -slack), |high| bound(high, slack))
            }
            (HiveType::Float | HiveType::Double, _) => floats(&column, test),
            _ => None,
        }
    }

    /// A test under which Hive compares the text that it returns.
    fn text_test(
        &self,
        field: &Field,
        column: &str,
        test: &Test,
        under_or: bool,
    ) -> Option<Pushed> {
        let length = match field.hive_type {
            HiveType::Varchar(length) | HiveType::Char(length) => length as usize,
            _ => usize::MAX,
        };
        let (is_key, may_be_key) = (self.is_key(field), self.may_be_key(field));
        let marker = Value::Text(DEFAULT_PARTITION[..length.min(DEFAULT_PARTITION.len())].into());
        let keeps_default = may_be_key && passes(test, &marker);
        // A NULL key fails `IS NOT NULL`, which is also what the optimiser makes of `a < x OR a >= x`.
        let is_equality = matches!(test, Test::Compare(Comparison::Eq, _) | Test::In(_));
        let tests_null =
            matches!(test, Test::IsNull | Test::IsNotNull) || (under_or && !is_equality);
        let operand = match field.hive_type {
            HiveType::Char(_) => format!("rtrim({column})"),
            // A bare key is compared by the metastore's database, under that one's collation.
            HiveType::String if !(is_key || keeps_default || (may_be_key && tests_null)) => {
                column.into()
            }
            // This also keeps a literal from being cut to a varchar's length.
            _ => format!("concat({column}, '')"),
        };
        // The metastore fails on an equality between the marker and anything but a bare column.
        let pushed = text(&operand, test)
            .filter(|pushed| !may_be_key || !pushed.sql.contains(DEFAULT_PARTITION))?;
        Some(self.keeping_default(field, column, pushed, keeps_default))
    }

    /// Partitions are pruned with a NULL key as NULL, though its rows are filtered by the value that
    /// it reads as. If that value `passes`, this keeps the partition. Only a column that is not a
    /// key after all has further rows that it lets through.
    fn keeping_default(&self, field: &Field, column: &str, pushed: Pushed, passes: bool) -> Pushed {
        if !(passes && self.may_be_key(field)) {
            return pushed;
        }
        Pushed {
            sql: format!("({} OR {column} IS NULL)", pushed.sql),
            exact: pushed.exact && self.is_key(field),
        }
    }

    fn is_key(&self, field: &Field) -> bool {
        self.table.columns.iter().any(|key| key.is_partition_key && key.name == field.name)
    }

    /// A view hides which of its columns are partition keys.
    fn may_be_key(&self, field: &Field) -> bool {
        self.is_key(field) || !self.table.is_base_table
    }
}

fn is_range(test: &Test) -> bool {
    matches!(test, Test::Compare(comparison, _) if !matches!(comparison, Comparison::Eq | Comparison::Ne))
}

/// The test itself, if `write` can write all of its values.
fn exactly(operand: &str, test: &Test, write: impl Fn(&Value) -> Option<String>) -> Option<Pushed> {
    let list =
        |values: &[Value]| Some(values.iter().map(&write).collect::<Option<Vec<_>>>()?.join(", "));
    let sql = match test {
        Test::IsNull => format!("{operand} IS NULL"),
        Test::IsNotNull => format!("{operand} IS NOT NULL"),
        Test::Compare(comparison, value) => {
            format!("{operand} {} {}", comparison.symbol(), write(value)?)
        }
        Test::In(values) => format!("{operand} IN ({})", list(values)?),
        Test::NotIn(values) => format!("{operand} NOT IN ({})", list(values)?),
        Test::Like(_) | Test::NotLike(_) => return None,
    };
    Some(Pushed { sql, exact: true })
}

fn text(operand: &str, test: &Test) -> Option<Pushed> {
    if let Test::Like(pattern) = test {
        return like(operand, pattern);
    }
    exactly(operand, test, |value| match value {
        // Hive orders by UTF-8 or by UTF-16, depending on the path. They agree against ASCII.
        Value::Text(text) if is_range(test) && !text.is_ascii() => None,
        // Stored bytes that are not UTF-8 read as U+FFFD, but do not equal it.
        Value::Text(text) if !text.contains('\u{fffd}') => Some(literal::string(text)),
        _ => None,
    })
}

/// Hive's own `LIKE` varies by version over line breaks, so only the plain text is looked for.
fn like(operand: &str, pattern: &LikePattern) -> Option<Pushed> {
    let runs = pattern.plain_runs().into_iter().enumerate();
    let usable = runs.filter(|(_, run)| !run.is_empty() && !run.contains('\u{fffd}'));
    let position = |index| if index == 0 { "= 1" } else { "> 0" };
    wider(usable.map(|(index, run)| {
        format!("instr({operand}, {}) {}", literal::string(&run), position(index))
    }))
}

/// Hive compares NaN and -0.0 in three ways, and a NaN spoils a file's statistics. So the range is
/// loosened by more than a float's rounding, and every NaN is let through.
fn floats(column: &str, test: &Test) -> Option<Pushed> {
    let bound = |value: &Value, direction: f64| match value {
        Value::Float(float) => {
            let loosened = float + direction * (float.abs() * 1e-6 + 1e-37);
            loosened.is_finite().then(|| literal::double(loosened))
        }
        _ => None,
    };
    let range = enclosing(column, test, |low| bound(low, -1.0), |high| bound(high, 1.0))?;
    Some(Pushed {
        sql: format!("({} OR CAST({column} AS STRING) = 'NaN')", range.sql),
        exact: false,
    })
}

/// A closed range around every value that passes the test.
fn enclosing(
    column: &str,
    test: &Test,
    below: impl Fn(&Value) -> Option<String>,
    above: impl Fn(&Value) -> Option<String>,
) -> Option<Pushed> {
    let (low, high) = match test {
        Test::Compare(Comparison::Eq, value) => (Some(value), Some(value)),
        Test::Compare(Comparison::Gt | Comparison::Ge, value) => (Some(value), None),
        Test::Compare(Comparison::Lt | Comparison::Le, value) => (None, Some(value)),
        Test::In(values) => (values.first(), values.last()),
        _ => (None, None),
    };
    let low = low.and_then(below).map(|low| format!("{column} >= {low}"));
    wider(low.into_iter().chain(high.and_then(above).map(|high| format!("{column} <= {high}"))))
}

fn wider(conditions: impl Iterator<Item = String>) -> Option<Pushed> {
    let sql = match &conditions.collect::<Vec<_>>()[..] {
        [] => return None,
        [only] => only.clone(),
        all => format!("({})", all.join(" AND ")),
    };
    Some(Pushed { sql, exact: false })
}
