//! What a split holds of a snapshot, as JSON. Users keep splits, so these types are part of their
//! format: they gain only fields that have a default.

use std::collections::BTreeMap;

use hive_model::Value;
use hive_planner::{Folder, Piece};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Problem;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct State {
    /// The fetched columns, by name.
    pub(super) columns: BTreeMap<String, Identity>,
    /// The columns that equality deletes compare, by field id, each with its name and type.
    pub(super) keys: BTreeMap<i32, (String, String, Identity)>,
    /// A Delta or Hudi table's folder.
    pub(super) root: String,
    /// The commits on Hudi's active timeline, in order.
    pub(super) instants: Vec<String>,
}

/// How a column, or a part of one, is found in a file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Identity {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<i32>,
    /// For where no id decides. `None` if such a file cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) names: Option<Vec<String>>,
    /// A struct's members, a list's element, or a map's key and value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) parts: Vec<Identity>,
    /// Its value in a file that lacks it, as [`Value::store`] writes it. Empty for a nested one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) default: Option<String>,
    /// Whether the table says that this timestamp counts milliseconds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_millis: bool,
}

/// The field ids that some files of deletes compare, and each one's path and length.
pub(super) type Equalities = (Vec<i32>, Vec<(String, u64)>);

/// What has been deleted from one file, or updated in it.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Changes {
    /// Iceberg's position deletes, or its deletion vector.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) positions: Vec<Positions>,
    /// Iceberg's equality deletes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) equalities: Vec<Equalities>,
    /// Delta's deletion vector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) vector: Option<Vector>,
    /// Hudi's log files, from the table's folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) logs: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Positions {
    pub(super) path: String,
    pub(super) size: u64,
    pub(super) rows: Option<u64>,
    /// The offset and length of a deletion vector.
    pub(super) blob: Option<(i64, i64)>,
}

/// As Delta's protocol describes one.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Vector {
    pub(super) storage_type: String,
    pub(super) path_or_inline: String,
    pub(super) offset: Option<i32>,
    pub(super) size: i32,
    pub(super) cardinality: i64,
}

impl Changes {
    pub(crate) fn of(piece: &Piece) -> Result<Changes, Problem> {
        piece.changes.as_deref().map_or(Ok(Changes::default()), parse)
    }

    /// The file that has them, with no groups yet.
    pub(super) fn in_file(
        self,
        path: String,
        size: u64,
        constants: Vec<(String, Option<Value>)>,
    ) -> Piece {
        let changes = (self != Changes::default()).then(|| text(&self));
        let folder = Folder::of_snapshot(constants).into();
        Piece { folder, path, size, version: String::new(), groups: Vec::new(), changes }
    }
}

pub(super) fn text(value: &impl Serialize) -> String {
    // These types have no way to fail, and empty text would not parse.
    serde_json::to_string(value).unwrap_or_default()
}

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|_| damaged())
}

pub(super) fn damaged() -> Problem {
    Problem::Refused("the split is damaged, or is from a later release".into())
}

#[test]
fn what_splits_of_format_1_hold_still_reads_and_is_written_alike() {
    let state = r#"{"columns":{"a":{"id":1,"names":["b"],"parts":[{}],"default":"i7","is_millis":true}},"keys":{"1":["a","int",{"id":1}]},"root":"s3://b/t","instants":["20260131093000000"]}"#;
    assert_eq!(text(&parse::<State>(state).unwrap()), state);
    let changes = r#"{"positions":[{"path":"p","size":9,"rows":2,"blob":[4,5]}],"equalities":[[[1],[["e",8]]]],"vector":{"storage_type":"u","path_or_inline":"x","offset":1,"size":34,"cardinality":1},"logs":["k/.log.1"]}"#;
    assert_eq!(text(&parse::<Changes>(changes).unwrap()), changes);
    assert!(parse::<Changes>(r#"{"of_a_later_kind":1}"#).is_err());
}
