//! Conditions on functions of columns, and between two columns.
//!
//! None of them is exact. Hive's releases and Java's differ on the case of some letters and on odd
//! dates in text, so a condition lets every such value through, to be tested by the reader.

use hive_model::text::{NANOS_PER_SECOND, SECONDS_PER_DAY};
use hive_model::{Comparison, Filter, Function, HiveType, Operand, Test, Value, quote_column};

use super::conditions::{Pushed, exactly, text};
use super::{Pushdown, is_null_test, keys, spend};
use crate::filter::prune::{Bounds, may_match};

const NANOS_PER_DAY: i128 = SECONDS_PER_DAY as i128 * NANOS_PER_SECOND as i128;

/// An operand in SQL.
struct Written {
    sql: String,
    /// The conditions under which Hive's value of it may differ from ours.
    doubts: Vec<String>,
}

impl Pushdown<'_> {
    pub(super) fn computed(
        &self,
        operand: &Operand,
        test: &Test,
        under_or: bool,
    ) -> Option<Pushed> {
        if !operand.field.hive_type.is_text() {
            return self.push_within(&on_column(operand, test)?, under_or).map(Pushed::inexact);
        }
        if *operand.hive_type() == HiveType::Timestamp {
            let mut day = operand.clone();
            day.functions.push(Function::AddDays(0));
            return self.computed(&day, &on_day(test)?, under_or);
        }
        if let Test::In(values) | Test::NotIn(values) = test
            && !spend(self.values_left(&operand.field), values.len())
        {
            return None;
        }
        let Written { sql, mut doubts } =
            self.write_text(operand).filter(|_| !is_null_test(test))?;
        let is_key = self.may_be_key(&operand.field);
        let pushed = match operand.hive_type() {
            // Dates of four-digit years are ordered as their text is.
            HiveType::Date => {
                let shift = total_days(operand);
                exactly(&sql, test, |value| match value {
                    Value::Int(day) => keys::date_text(day - shift),
                    _ => None,
                })?
            }
            // The metastore fails on an equality with the default partition's name.
            _ => text(&sql, test)
                .filter(|pushed| !pushed.sql.contains(&self.traits.default_partition))
                .or_else(|| keys::text_test(&sql, test).filter(|_| is_key))?,
        };
        let default = Bounds::constant(Some(Value::Text(self.default_key(&operand.field))));
        if is_key
            && may_match(&Filter::Computed(operand.clone(), test.clone()), &|_| default.clone())
        {
            doubts.push(format!("{} IS NULL", quote_column(&operand.field.name)));
        }
        Some(unless_doubtful(pushed.sql, doubts))
    }

    pub(super) fn columns(&self, comparison: Comparison, sides: [&Operand; 2]) -> Option<Pushed> {
        let [left, right] = sides.map(|side| self.write_side(side));
        let (left, right) = (left?, right?);
        let sql = format!("{} {} {}", left.sql, comparison.symbol(), right.sql);
        Some(unless_doubtful(sql, [left.doubts, right.doubts].concat()))
    }

    fn write_side(&self, operand: &Operand) -> Option<Written> {
        use HiveType::*;
        let Operand { field, functions } = operand;
        let column = quote_column(&field.name);
        if operand.hive_type().is_text() {
            let mut written = self.write_text(operand)?;
            written.doubts.extend(self.may_be_key(field).then(|| format!("{column} IS NULL")));
            return Some(written);
        }
        let is_sure = matches!(
            field.hive_type,
            TinyInt | SmallInt | Int | BigInt | Decimal { .. } | Date | Timestamp
        );
        // From `key = a AND a = 7` Hive would infer a test on a bare key, which can miss partitions.
        let sql =
            if self.may_be_key(field) { format!("greatest({column}, {column})") } else { column };
        (is_sure && functions.is_empty() && self.can_name(operand))
            .then_some(Written { sql, doubts: Vec::new() })
    }

    /// Writes an operand whose column is text. If it is a date, this writes the text of the date
    /// before any days are added.
    fn write_text(&self, operand: &Operand) -> Option<Written> {
        let column = quote_column(&operand.field.name);
        let plain = match operand.field.hive_type {
            _ if !self.can_name(operand) => return None,
            HiveType::Char(_) => format!("rtrim({column})"),
            _ => format!("concat({column}, '')"),
        };
        if *operand.hive_type() == HiveType::Date {
            let doubt = format!("NOT ({plain} RLIKE '^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}')");
            return Some(Written { sql: format!("substr({plain}, 1, 10)"), doubts: vec![doubt] });
        }
        // For ASCII text only the outermost change of case matters.
        let sql = match operand.functions.last() {
            Some(Function::Lower) => format!("lower({plain})"),
            Some(_) => format!("upper({plain})"),
            None => plain.clone(),
        };
        Some(Written { sql, doubts: vec![format!("{plain} RLIKE '[^ -~]'")] })
    }

    fn can_name(&self, operand: &Operand) -> bool {
        self.server.is_hive() && self.is_column(&operand.field)
    }
}

fn unless_doubtful(sql: String, doubts: Vec<String>) -> Pushed {
    Pushed { sql: format!("({})", [vec![sql], doubts].concat().join(" OR ")), exact: false }
}

fn total_days(operand: &Operand) -> i128 {
    let days = |function: &Function| if let Function::AddDays(days) = function { *days } else { 0 };
    operand.functions.iter().map(days).map(i128::from).sum()
}

/// Rewrites a test on a timestamp as one on its day, which keeps at least the same rows.
fn on_day(test: &Test) -> Option<Test> {
    use Comparison::*;
    let day = |time: &Value, later: i128| {
        let Value::Int(nanos) = time else { return None };
        Some(Value::Int((nanos + later).div_euclid(NANOS_PER_DAY)))
    };
    Some(match test {
        Test::Compare(comparison @ (Eq | Le | Ge), time) => {
            Test::Compare(*comparison, day(time, 0)?)
        }
        Test::Compare(Lt, time) => Test::Compare(Le, day(time, -1)?),
        Test::Compare(Gt, time) => Test::Compare(Ge, day(time, 0)?),
        Test::In(times) => {
            let mut days: Vec<_> = times.iter().map(|time| day(time, 0)).collect::<Option<_>>()?;
            days.dedup();
            Test::In(days)
        }
        _ => return None,
    })
}

/// Rewrites a test on the shifted day of a date or a timestamp as one on the column itself, which
/// keeps at least the same rows.
fn on_column(operand: &Operand, test: &Test) -> Option<Filter> {
    use Comparison::*;
    let day_length = match operand.field.hive_type {
        HiveType::Timestamp => NANOS_PER_DAY,
        _ => 1,
    };
    let on = |test| Filter::Test(operand.field.clone(), test);
    let bound = |comparison, day: &Value, later: i128| {
        let Value::Int(day) = day else { return None };
        let start = (day - total_days(operand) + later) * day_length;
        Some(on(Test::Compare(comparison, Value::Int(start))))
    };
    let range = |first, last| Some(Filter::And(vec![bound(Ge, first, 0)?, bound(Lt, last, 1)?]));
    match test {
        Test::Compare(Eq, day) => range(day, day),
        Test::Compare(comparison @ (Lt | Ge), day) => bound(*comparison, day, 0),
        Test::Compare(Le, day) => bound(Lt, day, 1),
        Test::Compare(Gt, day) => bound(Ge, day, 1),
        Test::In(days) => range(days.first()?, days.last()?),
        Test::IsNull => Some(on(Test::IsNull)),
        _ => Some(on(Test::IsNotNull)),
    }
}
