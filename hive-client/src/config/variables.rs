//! Expands the user's variables in a filter.

use std::collections::BTreeMap;

use hive_model::sql::Statement;
use hive_model::{Redacted, expand_variables};

use crate::Error;

/// Replaces the user's own variables in `filter`. The server's variables, such as `${env:HOME}`,
/// are left as text.
pub(super) fn expand_filter(
    filter: &str,
    hivevar: &BTreeMap<String, Redacted>,
    hiveconf: &BTreeMap<String, Redacted>,
    init: &[Statement],
) -> Result<String, Error> {
    let switch = hiveconf.get("hive.variable.substitute");
    if switch.is_some_and(|value| value.reveal().eq_ignore_ascii_case("false")) {
        return Ok(filter.into());
    }
    let mut set_on_server = None;
    let expanded = expand_variables(filter, |name| {
        let (values, key) = match name.strip_prefix("hiveconf:") {
            Some(key) => (hiveconf, key),
            None => (hivevar, name.strip_prefix("hivevar:").unwrap_or(name)),
        };
        let sets_it = |statement: &Statement| {
            let target = statement.sql.reveal().split('=').next().unwrap_or_default().trim_end();
            let last_word = target.rsplit(|c: char| c == ':' || c.is_whitespace()).next();
            statement.verb() == "set" && last_word == Some(key)
        };
        if init.iter().any(sets_it) {
            set_on_server = Some(name.to_string());
        }
        values.get(key).map(|value| value.reveal().clone())
    });
    match set_on_server {
        Some(name) => Err(Error::invalid(format!(
            "the filter uses `${{{name}}}`, which the init file sets on the server, where a filter \
             is not parsed; define it with hivevar or hiveconf instead"
        ))),
        None => expanded.map_err(|problem| Error::invalid(format!("in the filter, {problem}"))),
    }
}

#[test]
fn only_the_users_variables_are_replaced() {
    let map = |pairs: &[(&str, &str)]| -> BTreeMap<_, _> {
        pairs
            .iter()
            .map(|(key, value)| (key.to_string(), Redacted::new(value.to_string())))
            .collect()
    };
    let hivevar = map(&[
        ("d", "2026-${m}"),
        ("m", "12"),
        ("n12", "7"),
        ("loop", "${loop}"),
        ("wide", "${wide}${wide}"),
    ]);
    let init = Statement::parse_init_file(b"SET hivevar:day = 1").unwrap();
    let expanded = |filter| expand_filter(filter, &hivevar, &map(&[("c", "1")]), &init);
    assert_eq!(
        expanded("${d} ${hivevar:m} ${n${m}} ${hiveconf:c} ${c} ${env:HOME} ${").unwrap(),
        "2026-12 12 7 1 ${c} ${env:HOME} ${"
    );
    for (filter, words) in [("${loop}", "itself"), ("${wide}", "16 MiB"), ("${day}", "init file")] {
        assert!(expanded(filter).unwrap_err().to_string().contains(words), "{filter}");
    }
}
