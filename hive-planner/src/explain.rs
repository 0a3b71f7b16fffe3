//! Shows a plan as text or JSON. Unlike `Debug`, both forms show literals and paths.

use std::fmt;

use hive_model::{Field, Filter};
use serde_json::{Value, json};

use crate::direct::refusal::Refusal;
use crate::direct::scan::DirectScan;
use crate::hs2::scan::Hs2Scan;
use crate::split::Planned;

/// The route, why it is not the direct one, and what is done where. `Display` prints one fact on
/// each line.
#[derive(Debug)]
pub struct Explanation<'a> {
    planned: &'a Planned,
    refusals: &'a [Refusal],
    identities: &'a [String],
}

/// A fact's label in text, its key in JSON, and its value. In text, each member of a list takes a
/// line, except that column names share one.
type Fact = (&'static str, &'static str, Value);

impl Planned {
    /// Explains the plan. `refusals` are the reasons why it does not take the direct route.
    pub fn explain<'a>(&'a self, refusals: &'a [Refusal]) -> Explanation<'a> {
        Explanation { planned: self, refusals, identities: &[] }
    }
}

impl<'a> Explanation<'a> {
    /// Adds whom each object store is read as.
    pub fn with_identities(self, identities: &'a [String]) -> Explanation<'a> {
        Explanation { identities, ..self }
    }

    /// The facts as one JSON object.
    pub fn to_json(&self) -> String {
        let facts = self.facts().into_iter().map(|(_, key, value)| (key.to_string(), value));
        Value::Object(facts.collect()).to_string()
    }

    fn facts(&self) -> Vec<Fact> {
        let (route, table, own) = match self.planned {
            Planned::Hs2(scan) => ("hs2", &scan.table, query_facts(scan)),
            Planned::Direct(scan) => ("direct", scan.spec().table(), direct_facts(scan)),
        };
        let mut facts = vec![
            ("route", "route", route.into()),
            ("not direct", "refusals", self.refusals.iter().map(Refusal::reveal).collect()),
            ("table", "table", table.name.to_string().into()),
            ("columns", "columns", distinct_names(self.planned.columns())),
        ];
        facts.extend(own);
        if !self.identities.is_empty() {
            facts.push(("identity", "identities", self.identities.into()));
        }
        facts
    }
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let mut lines = Vec::new();
        for (label, key, value) in self.facts() {
            let values = match &value {
                Value::Null => Vec::new(),
                Value::Array(all) if key.ends_with("columns") && !all.is_empty() => {
                    vec![all.iter().map(plain).collect::<Vec<_>>().join(", ")]
                }
                Value::Array(all) => all.iter().map(plain).collect(),
                Value::Object(count) => vec![format!("{} of {}", count["kept"], count["total"])],
                other => vec![plain(other)],
            };
            lines.extend(values.iter().map(|value| format!("{label}: {value}")));
        }
        f.write_str(&lines.join("\n"))
    }
}

fn query_facts(scan: &Hs2Scan) -> Vec<Fact> {
    vec![
        ("pushed filter", "pushed_filters", scan.pushed.reveal().clone().into()),
        local_filter(scan.residual.as_ref()),
        ("pushed limit", "pushed_limit", scan.limit.filter(|_| scan.limit_pushed).into()),
        ("local limit", "local_limit", scan.limit.filter(|_| !scan.limit_pushed).into()),
        ("sql", "sql", scan.sql.reveal().clone().into()),
    ]
}

fn direct_facts(scan: &DirectScan) -> Vec<Fact> {
    let count = |kept: usize, total: usize| json!({"kept": kept, "total": total});
    let (spec, tasks, metrics) = (scan.spec(), scan.tasks(), scan.metrics());
    let mut pruned_by = spec.filter().fields();
    pruned_by.retain(|field| {
        spec.keys().any(|key| key.name == field.name)
            || tasks.iter().any(|task| task.partition.constant(field).is_some())
    });
    let row_groups = tasks.iter().map(|task| task.row_groups.len()).sum();
    let partitions = metrics.partitions.map(|counts| count(counts.kept, counts.total));
    let changed = tasks.iter().filter(|task| task.may_lose_rows()).count();
    let transaction_facts = scan.write_ids().into_iter().flat_map(|ids| {
        [
            ("highest write id", "write_id", ids.high_water_mark().into()),
            ("open or aborted writes", "invalid_writes", ids.invalid().len().into()),
            ("files with deletes or updates", "changed_files", changed.into()),
        ]
    });
    let snapshot_facts = scan.snapshot().into_iter().flat_map(|snapshot| {
        [
            ("table format", "table_format", snapshot.format.to_string().to_lowercase().into()),
            ("snapshot", "snapshot", snapshot.id.clone().into()),
            ("files with deletes or updates", "changed_files", changed.into()),
        ]
    });
    let facts = [
        ("partitions pruned on", "pruning_columns", distinct_names(pruned_by)),
        local_filter(spec.residual()),
        ("local limit", "local_limit", spec.limit().into()),
        ("partitions", "partitions", partitions.into()),
        ("files", "files", count(tasks.len(), metrics.files)),
        ("row groups or stripes", "groups", count(row_groups, metrics.row_groups)),
        ("bytes", "bytes", scan.bytes().into()),
    ];
    snapshot_facts.chain(transaction_facts).chain(facts).collect()
}

fn local_filter(residual: Option<&Filter>) -> Fact {
    (
        "local filter on",
        "local_filter_columns",
        distinct_names(residual.into_iter().flat_map(Filter::fields)),
    )
}

fn distinct_names<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Value {
    let mut names: Vec<&str> = Vec::new();
    for field in fields {
        if !names.contains(&field.name.as_str()) {
            names.push(&field.name);
        }
    }
    names.into()
}
