//! Checks the values of partition keys, and collects the partitions that the rows are in.

use std::collections::BTreeSet;

use hive_model::{ErrorKind, HiveType};

use super::shred::Leaf;
use crate::Error;

/// Hive's default for the files that one statement may make is the same.
pub(crate) const MAX_PARTITIONS: usize = 100_000;
/// The longest name of a folder, in HDFS and on disk.
const MAX_FOLDER_BYTES: usize = 255;
/// Hive writes these, and control characters, as `%XX` in a folder's name.
const ESCAPED: &str = "\"#%'*/:=?\\{[]^";

/// The values of one partition, as text. `None` is NULL.
pub(crate) type PartitionValues = Vec<Option<String>>;

/// Adds the partitions of a slice of `rows` rows, given the name and the leaf of each key.
pub(super) fn collect(
    partitions: &mut BTreeSet<PartitionValues>,
    keys: &[(&str, &Leaf)],
    rows: usize,
    first_row: u64,
) -> Result<(), Error> {
    let mut taken = vec![0; keys.len()];
    for row in 0..rows {
        let value = |((_, leaf), taken): (&(&str, &Leaf), &mut usize)| {
            (leaf.definition_levels[row] > 0).then(|| {
                *taken += 1;
                leaf.values.text(*taken - 1, &leaf.hive_type)
            })
        };
        let values: PartitionValues = keys.iter().zip(&mut taken).map(value).collect();
        if partitions.contains(&values) {
            continue;
        }
        for ((name, leaf), value) in keys.iter().zip(&values) {
            let null = "the partition key is NULL, which Hive reads back as true";
            let problem = match value {
                Some(value) => refusal(name, value, &leaf.hive_type),
                None => (leaf.hive_type == HiveType::Boolean).then_some(null),
            };
            if let Some(problem) = problem {
                return Err(Error::value(name, first_row + row as u64, problem));
            }
        }
        partitions.insert(values);
        check_count(partitions)?;
    }
    Ok(())
}

pub(crate) fn check_count(partitions: &BTreeSet<PartitionValues>) -> Result<(), Error> {
    if partitions.len() > MAX_PARTITIONS {
        let problem = format!("the rows are in more than {MAX_PARTITIONS} partitions");
        return Err(Error::new(ErrorKind::Unsupported, problem));
    }
    Ok(())
}

fn refusal(name: &str, value: &str, kind: &HiveType) -> Option<&'static str> {
    let escaped = value.matches(|c: char| c.is_ascii_control() || ESCAPED.contains(c)).count();
    let padding = match kind {
        HiveType::Char(length) => (*length as usize).saturating_sub(value.chars().count()),
        _ => 0,
    };
    if value.is_empty() {
        Some("the partition key is empty, which Hive turns into NULL")
    } else if value.ends_with(' ') {
        Some("the partition key ends in a space, which a metastore's database may ignore")
    } else if value.contains('\0') {
        Some("the partition key has a NUL character, which a folder's name cannot")
    } else if name.len() + 1 + value.len() + 2 * escaped + padding > MAX_FOLDER_BYTES {
        Some("the partition key is too long for the name of a folder")
    } else {
        None
    }
}
