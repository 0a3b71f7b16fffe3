//! A plan for people and for programs. Unlike `Debug`, it shows literals and paths.

use std::fmt;

use hive_model::{Field, Filter};
use serde_json::{Value, json};

use crate::direct::keys;
use crate::{DirectScan, Hs2Scan, Planned, Refusal};

/// The route, why it is not the direct one, and what is done where. `Display` gives a fact a line.
#[derive(Debug)]
pub struct Explanation<'a> {
    planned: &'a Planned,
    refusals: &'a [Refusal],
}

/// A line's label, its key in JSON, and its value. A list takes a line for each member, unless it
/// is of names.
type Fact = (&'static str, &'static str, Value);

impl Planned {
    /// `refusals` are those that kept it from the direct route.
    pub fn explain<'a>(&'a self, refusals: &'a [Refusal]) -> Explanation<'a> {
        Explanation { planned: self, refusals }
    }
}

impl Explanation<'_> {
    /// The same facts as one JSON object.
    pub fn to_json(&self) -> String {
        let facts = self.facts().into_iter().map(|(_, key, value)| (key.to_string(), value));
        Value::Object(facts.collect()).to_string()
    }

    fn facts(&self) -> Vec<Fact> {
        let (route, table, own) = match self.planned {
            Planned::Hs2(scan) => ("hs2", &scan.table, of_query(scan)),
            Planned::Direct(scan) => ("direct", &scan.table, of_files(scan)),
        };
        let mut facts = vec![
            ("route", "route", route.into()),
            ("not direct", "refusals", self.refusals.iter().map(Refusal::reveal).collect()),
            ("table", "table", table.name.to_string().into()),
            ("columns", "columns", names(self.planned.columns())),
        ];
        facts.extend(own);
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

fn of_query(scan: &Hs2Scan) -> Vec<Fact> {
    vec![
        ("pushed filter", "pushed_filters", scan.pushed.reveal().clone().into()),
        local_filter(scan.residual.as_ref()),
        ("pushed limit", "pushed_limit", scan.limit.filter(|_| scan.limit_pushed).into()),
        ("local limit", "local_limit", scan.limit.filter(|_| !scan.limit_pushed).into()),
        ("sql", "sql", scan.sql.reveal().clone().into()),
    ]
}

fn of_files(scan: &DirectScan) -> Vec<Fact> {
    let count = |kept: usize, total: usize| json!({"kept": kept, "total": total});
    let mut pruned_by = scan.filter.fields();
    pruned_by.retain(|field| {
        keys(&scan.table).any(|key| key.name == field.name)
            || scan.pieces.iter().any(|piece| piece.folder.constant(field).is_some())
    });
    let groups = scan.pieces.iter().map(|piece| piece.groups.len()).sum();
    let partitions = scan.seen.partitions.map(|(kept, total)| count(kept, total));
    let pinned = scan.snapshot.iter().flat_map(|snapshot| {
        let changed = scan.pieces.iter().filter(|piece| piece.changes.is_some()).count();
        [
            ("table format", "table_format", snapshot.format.to_string().to_lowercase().into()),
            ("snapshot", "snapshot", snapshot.id.clone().into()),
            ("files with deletes or updates", "changed_files", changed.into()),
        ]
    });
    let facts = [
        ("partitions pruned on", "pruning_columns", names(pruned_by)),
        local_filter(scan.residual.as_ref()),
        ("local limit", "local_limit", scan.limit.into()),
        ("partitions", "partitions", partitions.into()),
        ("files", "files", count(scan.pieces.len(), scan.seen.files)),
        ("row groups or stripes", "groups", count(groups, scan.seen.groups)),
        ("bytes", "bytes", scan.bytes().into()),
    ];
    pinned.chain(facts).collect()
}

fn local_filter(residual: Option<&Filter>) -> Fact {
    (
        "local filter on",
        "local_filter_columns",
        names(residual.into_iter().flat_map(Filter::fields)),
    )
}

/// Each name once.
fn names<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Value {
    let mut names: Vec<&str> = Vec::new();
    for field in fields {
        if !names.contains(&field.name.as_str()) {
            names.push(&field.name);
        }
    }
    names.into()
}
