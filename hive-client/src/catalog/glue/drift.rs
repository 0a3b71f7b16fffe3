//! Partitions whose records are not their table's.
//!
//! A crawler gives each partition the columns that it found in that partition's files, and the table
//! all of them. Hive pairs the two lists by position, which would put values under the wrong names.

use hive_model::{Column, FileFormat, HiveType, PartitionRecord, Properties, Storage, TableRecord};

use super::refusals::HEADER_LINES;

const ADVICE: &str = "filter that partition out, or make the two agree in Glue";

/// Gives a partition its table's columns where that loses nothing. The planner refuses a column that
/// still differs, if it is read. This fails if no column of the partition can be trusted.
pub(super) fn align(
    partition: &mut PartitionRecord,
    table: &TableRecord,
    max_nesting: usize,
) -> Result<(), String> {
    use FileFormat::*;
    let Some(format) = FileFormat::of(&partition.storage) else { return Ok(()) };
    if format.is_text() && has_another_header(partition, table) {
        return Err(format!("a partition and the table differ on {HEADER_LINES}; {ADVICE}"));
    }
    let (own, wanted) = (&partition.storage.columns, &table.storage.columns);
    if own == wanted || Some(format) != FileFormat::of(&table.storage) {
        return Ok(());
    }
    let differing: Vec<_> = own.iter().zip(wanted).filter(|(a, b)| a.name != b.name).collect();
    let is_in_both = |it: &&Column| named(wanted, it).and(named(own, it)).is_some();
    let retyped = |own: &Column, wanted: &Column| {
        let types =
            [own, wanted].map(|it| HiveType::parse(&it.type_name.to_lowercase(), max_nesting));
        let fits = matches!(types, [Ok(own), Ok(wanted)] if fits(&own, &wanted, format));
        Column::new(&own.name, if fits { &wanted.type_name } else { &own.type_name })
    };
    partition.storage.columns = match format {
        Delimited | Csv | Orc => {
            if let Some(column) = differing.iter().flat_map(|(a, b)| [*a, *b]).find(is_in_both) {
                return Err(format!(
                    "column `{}` has another position in a partition than in the table, and \
                     {format} may be read by position; {ADVICE}",
                    column.name
                ));
            }
            own.iter().zip(wanted).map(|(own, wanted)| retyped(own, wanted)).collect()
        }
        // After a rename, the files have the old name.
        _ if differing.iter().any(|(old, new)| !is_in_both(old) && !is_in_both(new)) => {
            return Ok(());
        }
        // Each Parquet file has types of its own, which are checked when it is opened.
        Parquet => wanted.clone(),
        Json | HcatalogJson => {
            wanted.iter().map(|it| retyped(named(own, it).unwrap_or(it), it)).collect()
        }
        _ => return Ok(()),
    };
    Ok(())
}

fn named<'a>(all: &'a [Column], column: &Column) -> Option<&'a Column> {
    all.iter().find(|it| it.name == column.name)
}

/// Only the table's count applies. Where a crawler found no header, it names the columns `col0` and
/// so on, and leaves no count.
fn has_another_header(partition: &PartitionRecord, table: &TableRecord) -> bool {
    let count = |properties: &Properties, storage: &Storage| {
        let text = properties.get(HEADER_LINES).or(storage.serde_properties.get(HEADER_LINES));
        text.and_then(|text| text.trim().parse::<u32>().ok())
    };
    let is_unnamed =
        |storage: &Storage| storage.columns.first().is_some_and(|it| it.name == "col0");
    let found_none = is_unnamed(&partition.storage) && !is_unnamed(&table.storage);
    let own = count(&partition.properties, &partition.storage).or(found_none.then_some(0));
    own.is_some_and(|own| own != count(&table.properties, &table.storage).unwrap_or(0))
}

/// Whether text that was written for the partition's `own` type keeps its meaning as the `wanted` one.
fn fits(own: &HiveType, wanted: &HiveType, format: FileFormat) -> bool {
    use HiveType::*;
    let rank = |kind| [TinyInt, SmallInt, Int, BigInt, Double].iter().position(|it| it == kind);
    match (own, wanted) {
        (Float, Double) => true,
        (_, String) => !own.is_nested() && *own != Binary,
        (Array(own), Array(wanted)) => fits(own, wanted, format),
        (Struct(own), Struct(wanted)) if format != FileFormat::Delimited => own.iter().all(|own| {
            let mut same = wanted.iter().filter(|it| it.name == own.name);
            same.all(|it| fits(&own.hive_type, &it.hive_type, format))
        }),
        _ => own == wanted || rank(own).zip(rank(wanted)).is_some_and(|(own, wanted)| own < wanted),
    }
}
