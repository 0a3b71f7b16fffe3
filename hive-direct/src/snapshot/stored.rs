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

/// What has been deleted from one file, or updated in it.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Changes {
    /// Iceberg's position deletes, or its deletion vector.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) positions: Vec<Positions>,
    /// Iceberg's equality deletes, by the field ids that they compare: each file's path and length.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) equalities: Vec<(Vec<i32>, Vec<(String, u64)>)>,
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
