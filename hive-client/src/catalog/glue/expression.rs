//! The filter on partitions that Glue is given. It only shortens the list, which is filtered again.

use std::collections::BTreeSet;

use hive_model::Column;

/// The longest expression that Glue accepts.
const MAX_LENGTH: usize = 2048;
/// A key of such a name would parse as a value, and the expression would silently match nothing.
const VALUE_WORDS: [&str; 8] = [
    "null",
    "true",
    "false",
    "current_date",
    "current_time",
    "current_timestamp",
    "current_timezone",
    "current",
];

/// An expression that is true of every partition that matches one of the `specs`, which are as in
/// [`PartitionScope`](hive_model::PartitionScope). Glue documents no quoting, so a name or a
/// value that would need any is left out.
pub(super) fn of(keys: &[Column], specs: &[Vec<String>]) -> Option<String> {
    let is_made_of = |text: &str, signs: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
    };
    let condition = |(position, key): (usize, &Column)| {
        let name = key.name.as_str();
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && is_made_of(name, "_")
            && !VALUE_WORDS.contains(&name);
        let literal = |spec: &Vec<String>| {
            spec.get(position).filter(|it| is_made_of(it, "-_")).map(|it| format!("'{it}'"))
        };
        let values: BTreeSet<_> = specs.iter().map(literal).collect::<Option<_>>()?;
        match &Vec::from_iter(values)[..] {
            _ if !is_name || !key.type_name.eq_ignore_ascii_case("string") => None,
            [] => None,
            // Only `=` can use a partition index.
            [value] => Some(format!("{name} = {value}")),
            values => Some(format!("{name} IN ({})", values.join(", "))),
        }
    };
    let conditions: Vec<_> = keys.iter().enumerate().filter_map(condition).collect();
    Some(conditions.join(" AND ")).filter(|text| (1..=MAX_LENGTH).contains(&text.len()))
}

#[test]
fn only_plain_values_of_string_keys_are_sent() {
    let check = |keys: &[(&str, &str)], specs: &[&[&str]]| {
        let keys: Vec<_> = keys.iter().map(|(name, kind)| Column::new(*name, *kind)).collect();
        let owned = |spec: &&[&str]| spec.iter().map(ToString::to_string).collect();
        of(&keys, &specs.iter().map(owned).collect::<Vec<_>>())
    };
    let keys = [("day", "string"), ("land", "STRING")];
    let both = check(&keys, &[&["2026-01-31", "fr"], &["2026-01-31", "de"]]);
    assert_eq!(both.unwrap(), "day = '2026-01-31' AND land IN ('de', 'fr')");
    assert_eq!(check(&keys, &[&["a", "fr"], &["", "fr"]]).unwrap(), "land = 'fr'");
    assert_eq!(check(&keys, &[]), None);
    assert_eq!(check(&keys, &[&["a' OR '1", &"x".repeat(MAX_LENGTH)]]), None);
    let odd = [("null", "string"), ("a-b", "string"), ("1e1", "string"), ("n", "int")];
    assert_eq!(check(&odd, &[&["1", "1", "1", "1"]]), None);
}
