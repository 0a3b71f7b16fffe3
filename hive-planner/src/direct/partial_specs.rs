//! The partition values that a filter asks for, where a metastore matches them exactly.
//!
//! Only equality on a `string` key qualifies. The metastore compares the text of a name, so `1` would
//! miss the integer that is stored as `01`, and it orders text by its database's collation.

use hive_model::{Comparison, Filter, HiveType, Test, Value};

use super::spec::ScanSpec;

/// Each specification takes a round trip.
const MAX_SPECS: usize = 8;

/// See [`PartitionScope::Matching`](hive_model::PartitionScope::Matching). There are none if any
/// partition may be wanted.
pub(crate) fn partial_specs(spec: &ScanSpec) -> Vec<Vec<String>> {
    let Filter::And(conjuncts) = spec.filter() else { return Vec::new() };
    let mut specs = vec![Vec::new()];
    for key in spec.keys() {
        let values = conjuncts.iter().find_map(|conjunct| plain_values(conjunct, &key.name));
        let values = values.filter(|values| values.len() * specs.len() <= MAX_SPECS);
        let values = values.unwrap_or(vec![String::new()]);
        let extend = |start: &Vec<String>| {
            let longer = |value: &String| [&start[..], std::slice::from_ref(value)].concat();
            values.iter().map(longer).collect::<Vec<_>>()
        };
        specs = specs.iter().flat_map(extend).collect();
    }
    specs.retain(|values| values.iter().any(|value| !value.is_empty()));
    specs
}

fn plain_values(conjunct: &Filter, key: &str) -> Option<Vec<String>> {
    let Filter::Test(field, test) = conjunct else { return None };
    let values = match test {
        _ if field.name != key || field.hive_type != HiveType::String => return None,
        Test::Compare(Comparison::Eq, value) => std::slice::from_ref(value),
        Test::In(values) => values,
        _ => return None,
    };
    let plain = |value: &Value| match value {
        Value::Text(text) if is_plain(text) => Some(text.clone()),
        _ => None,
    };
    values.iter().map(plain).collect()
}

/// The metastore makes a regular expression of the values, so they must hold none of its signs.
fn is_plain(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
}
