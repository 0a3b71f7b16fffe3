//! The summary of a new snapshot. The Iceberg crate's collector counts a Puffin file's
//! size once for each of its deletion vectors, and panics on some partition values.

use std::collections::{HashMap, HashSet};

use hive_model::WriteMode;
use iceberg::spec::{DataContentType, DataFile, DataFileFormat, Operation, Struct, Summary};

const REPLACE_PARTITIONS: &str = "replace-partitions";
/// Each total, and the counts that raise and lower it.
const TOTALS: [(&str, &str, &str); 6] = [
    ("total-data-files", "added-data-files", "deleted-data-files"),
    ("total-records", "added-records", "deleted-records"),
    ("total-files-size", "added-files-size", "removed-files-size"),
    ("total-delete-files", "added-delete-files", "removed-delete-files"),
    ("total-position-deletes", "added-position-deletes", "removed-position-deletes"),
    ("total-equality-deletes", "added-equality-deletes", "removed-equality-deletes"),
];

/// What a snapshot adds and removes.
#[derive(Default)]
pub(super) struct Changes {
    counts: HashMap<&'static str, u64>,
    partitions: HashSet<(i32, Struct)>,
}

impl Changes {
    pub(super) fn add(&mut self, file: &DataFile, spec_id: i32) {
        self.partitions.insert((spec_id, file.partition().clone()));
        self.count("added-data-files", 1);
        self.count("added-records", file.record_count());
        self.count("added-files-size", file.file_size_in_bytes());
    }

    pub(super) fn remove(&mut self, file: &DataFile, spec_id: i32) {
        self.partitions.insert((spec_id, file.partition().clone()));
        let (files, rows) = match (file.content_type(), file.file_format()) {
            (DataContentType::Data, _) => ("deleted-data-files", "deleted-records"),
            (DataContentType::PositionDeletes, DataFileFormat::Puffin) => {
                ("removed-dvs", "removed-position-deletes")
            }
            (DataContentType::PositionDeletes, _) => {
                ("removed-position-delete-files", "removed-position-deletes")
            }
            (DataContentType::EqualityDeletes, _) => {
                ("removed-equality-delete-files", "removed-equality-deletes")
            }
        };
        self.count(files, 1);
        self.count(rows, file.record_count());
        if file.content_type() != DataContentType::Data {
            self.count("removed-delete-files", 1);
        }
        let vector_size = file.content_size_in_bytes().map(i64::unsigned_abs);
        self.count("removed-files-size", vector_size.unwrap_or(file.file_size_in_bytes()));
    }

    fn count(&mut self, key: &'static str, more: u64) {
        *self.counts.entry(key).or_default() += more;
    }

    /// A total that the parent's summary lacks is left out, unless the whole table is replaced.
    pub(super) fn summary(&self, mode: WriteMode, parent: Option<&Summary>) -> Summary {
        let count = |key: &str| self.counts.get(key).copied().unwrap_or(0);
        let total = |(total, added, removed): (&'static str, _, _)| {
            let kept = match parent.filter(|_| mode != WriteMode::Overwrite) {
                Some(parent) => {
                    let before: u64 = parent.additional_properties.get(total)?.parse().ok()?;
                    before.checked_sub(count(removed))?
                }
                None => 0,
            };
            Some((total, kept + count(added)))
        };
        let numbers = self.counts.clone().into_iter().chain(TOTALS.into_iter().filter_map(total));
        let mut properties: HashMap<_, _> = numbers
            .chain([("changed-partition-count", self.partitions.len() as u64)])
            .map(|(key, number)| (key.to_string(), number.to_string()))
            .collect();
        if mode == WriteMode::OverwritePartitions {
            properties.insert(REPLACE_PARTITIONS.into(), "true".into());
        }
        let operation = match count("added-data-files") {
            _ if !mode.overwrites() => Operation::Append,
            0 => Operation::Delete,
            _ => Operation::Overwrite,
        };
        Summary { operation, additional_properties: properties }
    }
}

/// The mode in which we committed the snapshot that has this summary.
pub(crate) fn mode_of(summary: &Summary) -> WriteMode {
    match summary.operation {
        Operation::Append => WriteMode::Append,
        _ if summary.additional_properties.contains_key(REPLACE_PARTITIONS) => {
            WriteMode::OverwritePartitions
        }
        _ => WriteMode::Overwrite,
    }
}
