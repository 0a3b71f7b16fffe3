//! Partitions whose columns are not their table's.
//!
//! A crawler gives each partition the columns that it found in that partition's files, and the table
//! all of them. Hive pairs the two lists by position, which would put values under the wrong names.

use hive_model::{Column, FileFormat, PartitionRecord, TableRecord};

/// Gives a partition its table's columns where the names leave no doubt. It fails if the fields of a
/// text file would get other names than the partition has for them.
pub(super) fn align(partition: &mut PartitionRecord, table: &TableRecord) -> Result<(), String> {
    let (format, wanted) = (FileFormat::of(&partition.storage), &table.storage.columns);
    let own = &mut partition.storage.columns;
    if own == wanted || format != FileFormat::of(&table.storage) {
        return Ok(());
    }
    let has = |all: &[Column], column: &Column| all.iter().any(|it| it.name == column.name);
    let differing: Vec<_> = own.iter().zip(wanted).filter(|(a, b)| a.name != b.name).collect();
    // After a rename the files have the old name, so the planner is left to refuse.
    let is_renamed = differing.iter().any(|(old, new)| !has(wanted, old) && !has(own, new));
    match format {
        Some(FileFormat::Parquet | FileFormat::Json | FileFormat::HcatalogJson) if !is_renamed => {
            *own = wanted.clone();
        }
        Some(FileFormat::Delimited | FileFormat::Csv) => {
            let is_in_both = |column: &&Column| has(wanted, column) && has(own, column);
            if let Some(column) = differing.iter().flat_map(|(a, b)| [*a, *b]).find(is_in_both) {
                return Err(format!(
                    "column `{}` has another position in a partition than in the table, and text \
                     is read by position; filter that partition out, or correct its columns in Glue",
                    column.name
                ));
            }
            for (own, wanted) in own.iter_mut().zip(wanted) {
                own.type_name = wanted.type_name.clone();
            }
        }
        _ => {}
    }
    Ok(())
}
