//! Cuts a read into one read for each partition that its filter may match.

use std::collections::BTreeMap;

use hive_model::text::{NANOS_PER_SECOND, format_date};
use hive_model::{
    Column, DEFAULT_PARTITION, Field, Filter, HiveType, Partition, Predicate, Table, Value, col,
};

use crate::direct::partition_value;
use crate::error::Error;
use crate::filter::prune::{Bounds, may_match};
use crate::request::Request;
use crate::split::filter_as_json;
use crate::sql::literal;

/// The parts of a read, which together give each of its rows once.
#[derive(Debug)]
#[non_exhaustive]
pub struct PartitionParts {
    /// The selected columns, less the partition keys.
    pub columns: Vec<Column>,
    /// The partition keys.
    pub keys: Vec<Column>,
    /// Each part's values, and the filter that keeps only its rows. Partitions whose values are
    /// equal, such as `k=7` and `k=007`, are one part, since no filter tells them apart.
    pub parts: Vec<(Partition, Predicate)>,
    /// The filter as stable text, or `None` if it keeps or drops only whole parts.
    pub row_filter: Option<String>,
    /// For each part, the values of its partitions as the catalog spells them.
    stored: Vec<Vec<Vec<String>>>,
}

impl PartitionParts {
    /// Narrows a request to the part at this position. Its read can then ask the metastore for that
    /// part's partitions, where a filter alone might have it list them all.
    pub fn narrow(&self, index: usize, request: &mut Request) -> Option<()> {
        let (partition, test) = self.parts.get(index)?;
        if !partition.values.is_empty() {
            request.narrow(test.clone());
            request.known_partitions = self.stored.get(index)?.clone();
        }
        Some(())
    }
}

/// Cuts `request` by the table's partition keys. A table that has none is one part.
pub fn by_partition(
    table: &Table,
    partitions: &[Partition],
    request: &Request,
) -> Result<PartitionParts, Error> {
    let bound = request.bind(table)?;
    let keys: Vec<Column> =
        table.columns.iter().filter(|it| it.is_partition_key).cloned().collect();
    let is_key = |field: &Field| keys.iter().any(|key| key.name == field.name);
    let column = |field: &Field| table.columns.iter().find(|it| it.name == field.name).cloned();
    let columns = bound.wanted.iter().filter(|field| !is_key(field)).filter_map(column).collect();
    let filter = Filter::And(bound.conjuncts);
    let tests_rows = keys.is_empty() || !filter.fields().into_iter().all(is_key);
    let row_filter = request.predicate.as_ref().filter(|_| tests_rows).map(filter_as_json);
    if keys.is_empty() {
        let parts = vec![(Partition::new(Vec::new()), Predicate::And(Vec::new()))];
        return Ok(PartitionParts { columns, keys, parts, row_filter, stored: Vec::new() });
    }

    let names = Some(keys.iter().map(|key| key.name.clone()).collect());
    let fields = Request { columns: names, predicate: None, ..request.clone() }.bind(table)?.wanted;
    let mut parts = BTreeMap::new();
    for partition in partitions {
        let parse = |(key, (_, text)): (&Field, &(String, String))| value_of(key, text);
        let values: Vec<_> = fields.iter().zip(&partition.values).map(parse).collect();
        let bounds = |field: &Field| {
            let at = fields.iter().position(|key| key.name == field.name);
            match at.and_then(|at| values.get(at)) {
                Some(Ok(value)) => Bounds::constant(value.clone()),
                _ => Bounds::ANY,
            }
        };
        if may_match(&filter, &bounds) {
            let values = values.into_iter().collect::<Result<Vec<_>, _>>()?;
            let (texts, tests): (Vec<_>, _) = fields.iter().zip(values).map(selecting).unzip();
            let (_, stored) = parts.entry(texts).or_insert((Predicate::And(tests), Vec::new()));
            stored.push(partition.values.iter().map(|(_, text)| text.clone()).collect());
        }
    }
    let part = |(values, (test, stored))| ((Partition::new(values), test), stored);
    let (parts, stored) = parts.into_iter().map(part).unzip();
    Ok(PartitionParts { columns, keys, parts, row_filter, stored })
}

/// The value that Hive gives for a key, or `None` for NULL.
fn value_of(key: &Field, text: &str) -> Result<Option<Value>, Error> {
    partition_value::parse(key, text).map_err(|refusal| {
        Error::Unsupported(format!("{refusal}, so its rows cannot be read apart from the others"))
    })
}

/// A key with its value's one spelling, and the test that finds that value.
fn selecting((key, value): (&Field, Option<Value>)) -> ((String, String), Predicate) {
    let (name, column) = (key.name.clone(), col(&key.name));
    let text = match (value, &key.hive_type) {
        (None | Some(Value::Binary(_)), _) => {
            return ((name, DEFAULT_PARTITION.into()), column.is_null());
        }
        (Some(Value::Int(flag)), HiveType::Boolean) => {
            return ((name, (flag == 1).to_string()), column.eq(flag == 1));
        }
        (Some(Value::Int(unscaled)), &HiveType::Decimal { scale, .. }) => {
            literal::decimal_digits(unscaled, scale)
        }
        (Some(Value::Int(days)), HiveType::Date) => format_date(days as i32),
        (Some(Value::Int(nanos)), HiveType::Timestamp) => {
            let second = i128::from(NANOS_PER_SECOND);
            let fraction = format!(".{:09}", nanos.rem_euclid(second));
            literal::wall_time(nanos.div_euclid(second) as i64)
                + fraction.trim_end_matches('0').trim_end_matches('.')
        }
        (Some(Value::Int(integer)), _) => integer.to_string(),
        // Adding zero turns -0.0 into 0.0, which a filter takes it for.
        (Some(Value::Float(number)), HiveType::Float) => format!("{:?}", number as f32 + 0.0),
        (Some(Value::Float(number)), _) => format!("{:?}", number + 0.0),
        (Some(Value::Text(text)), _) => text,
    };
    ((name, text.clone()), column.eq(text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse_predicate;

    fn cut(key_type: &str, values: &[&str], filter: &str) -> Result<PartitionParts, Error> {
        let mut key = Column::new("k", key_type);
        key.is_partition_key = true;
        let table = Table::new("t".parse().unwrap(), vec![Column::new("id", "int"), key]);
        let partition = |value: &&str| Partition::new(vec![("k".into(), value.to_string())]);
        let request = Request { predicate: parse_predicate(filter).ok(), ..Request::default() };
        by_partition(&table, &values.iter().map(partition).collect::<Vec<_>>(), &request)
    }

    fn names(key_type: &str, values: &[&str], filter: &str) -> Vec<String> {
        let parts = cut(key_type, values, filter).unwrap().parts;
        parts.into_iter().map(|(mut partition, _)| partition.values.remove(0).1).collect()
    }

    #[test]
    fn equal_values_are_one_part_with_one_spelling() {
        let nulls = ["007", "7", "latest", DEFAULT_PARTITION];
        assert_eq!(names("int", &nulls, ""), ["7", DEFAULT_PARTITION]);
        assert_eq!(names("string", &["007", "7"], ""), ["007", "7"]);
        assert_eq!(names("date", &["2026-1-1", "2026-01-01"], ""), ["2026-01-01"]);
        assert_eq!(names("decimal(5,2)", &["-0.5", "-0.50"], ""), ["-0.50"]);
        assert_eq!(names("float", &["0.1", "-0.0", "0"], ""), ["0.0", "0.1"]);
        assert_eq!(names("boolean", &["TRUE", DEFAULT_PARTITION], ""), ["true"]);
        let times = ["1969-12-31 23:59:50.0", "1969-12-31 23:59:50", "1969-12-31 23:59:50.250"];
        let expected = ["1969-12-31 23:59:50", "1969-12-31 23:59:50.25"];
        assert_eq!(names("timestamp", &times, ""), expected);
    }

    #[test]
    fn a_part_asks_the_metastore_for_each_of_its_spellings() {
        let specs = |key_type, values: &[&str]| {
            let (parts, mut request) = (cut(key_type, values, "").unwrap(), Request::default());
            parts.narrow(0, &mut request).unwrap();
            request.known_partitions
        };
        assert_eq!(specs("int", &["007", "8", "7"]), [["007"], ["7"]]);
        assert_eq!(specs("date", &["2026-1-1", "2026-01-02"]), [["2026-1-1"]]);
        assert_eq!(specs("decimal(3,1)", &["7", "7.0"]), [["7"], ["7.0"]]);
    }

    #[test]
    fn only_a_filter_on_rows_is_reported() {
        assert_eq!(names("int", &["1", "2", "3"], "k > 1 AND id = 5"), ["2", "3"]);
        assert_eq!(names("int", &["1", "2"], "k > 1 OR id = 5"), ["1", "2"]);
        let row_filter = |filter| cut("int", &["1"], filter).unwrap().row_filter;
        assert_eq!(row_filter("k > 1"), None);
        assert_ne!(row_filter("id = 5"), row_filter("id = 6"));
    }

    #[test]
    fn a_value_that_releases_read_differently_is_refused() {
        let error = cut("int", &["1", "1.5"], "").unwrap_err().to_string();
        assert!(error.starts_with("a value of partition key `k` is not a plain int"), "{error}");
    }
}
