//! Where a table's files are, and so which kind of source must choose among them.

use std::fmt;
use std::sync::Arc;

use hive_model::{
    Column, Field, FileFormat, PartitionRecord, Properties, Storage, TableKind, TableRecord,
    TransactionSnapshot,
};

use super::partition::PartitionLocation;
use super::pointer::Pointer;
use super::profile::Serde;
use super::refusal::Refusal;
use super::spec::ScanSpec;
use super::version::Version;
use super::{eligibility, mixed};

/// How a table's files are found. `hive-direct` has a table source for each variant.
#[derive(Clone)]
pub enum TableLayout {
    /// The table's rows are those of the files in its directories.
    Directory {
        /// The table's own directory, as a Hadoop path.
        location: String,
        /// The partitions that the filter keeps. A table with no partition keys has one entry.
        partitions: Vec<PartitionLocation>,
    },
    /// The metastore's snapshot says which bases and deltas in the directories hold the table's rows.
    Transactional {
        /// The table's own directory, as a Hadoop path.
        location: String,
        /// The partitions that the filter keeps. A table with no partition keys has one entry.
        partitions: Vec<PartitionLocation>,
        /// The writes that the read sees.
        snapshot: TransactionSnapshot,
        /// Whether the files hold plain rows, and none is ever updated or deleted.
        is_insert_only: bool,
    },
    /// The metadata of an Iceberg, Delta or Hudi table says which files hold its rows.
    Snapshot {
        /// Where that metadata is.
        pointer: Pointer,
        /// The snapshot to read.
        version: Version,
    },
}

impl TableLayout {
    /// The directories of the table that `record` describes, or the reasons why Hive might read
    /// them otherwise. `partitions` is ignored if the table has no partition keys.
    pub fn directory(
        spec: &ScanSpec,
        record: &TableRecord,
        partitions: &[PartitionRecord],
    ) -> Result<TableLayout, Vec<Refusal>> {
        if TableKind::of(record).is_transactional() {
            return Err(vec![Refusal::new("a transactional table is read only at a snapshot")]);
        }
        let partitions = locate_all(spec, record, partitions)?;
        let location = record.storage.location.clone().unwrap_or_default();
        Ok(TableLayout::Directory { location, partitions })
    }

    /// Like [`TableLayout::directory`], for a transactional table. The caller must hold the locks
    /// under which `snapshot` was taken until the read ends.
    pub fn transactional(
        spec: &ScanSpec,
        record: &TableRecord,
        partitions: &[PartitionRecord],
        snapshot: TransactionSnapshot,
    ) -> Result<TableLayout, Vec<Refusal>> {
        let partitions = locate_all(spec, record, partitions)?;
        let is_insert_only = TableKind::of(record) == TableKind::InsertOnly;
        if !is_insert_only && partitions.iter().any(|each| each.format != FileFormat::Orc) {
            return Err(vec![Refusal::new(
                "a partition of a fully transactional table is not ORC",
            )]);
        }
        let location = record.storage.location.clone().unwrap_or_default();
        Ok(TableLayout::Transactional { location, partitions, snapshot, is_insert_only })
    }
}

fn locate_all(
    spec: &ScanSpec,
    record: &TableRecord,
    partitions: &[PartitionRecord],
) -> Result<Vec<PartitionLocation>, Vec<Refusal>> {
    if record.partition_keys.is_empty() {
        let only = locate(spec, record, &record.storage, &record.properties, Vec::new());
        return Ok(vec![only.map_err(|refusal| vec![refusal])?]);
    }
    let (mut located, mut refusals) = (Vec::new(), Vec::new());
    for PartitionRecord { partition, storage, properties, .. } in partitions {
        let values = partition.values.iter().map(|(_, value)| value.clone()).collect();
        match locate(spec, record, storage, properties, values) {
            Ok(location) => located.push(location),
            Err(refusal) => refusal.at(&partition.path()).add_to(&mut refusals),
        }
    }
    refusals.extend(shared_files(&located));
    if refusals.is_empty() { Ok(located) } else { Err(refusals) }
}

/// Hive reads a file that two partitions share twice in a fetch task, but once in a job.
fn shared_files(partitions: &[PartitionLocation]) -> Option<Refusal> {
    let with_slash = |each: &PartitionLocation| format!("{}/", each.location.trim_end_matches('/'));
    let mut directories: Vec<_> = partitions.iter().map(with_slash).collect();
    directories.sort();
    let pair = directories.windows(2).find(|pair| pair[1].starts_with(&pair[0]))?;
    Some(Refusal::new("two partitions share files").at(&pair[1]))
}

/// Checks one storage descriptor, which is a partition's or the table's own.
fn locate(
    spec: &ScanSpec,
    record: &TableRecord,
    storage: &Storage,
    properties: &Properties,
    values: Vec<String>,
) -> Result<PartitionLocation, Refusal> {
    let format = FileFormat::of(storage);
    let format = format.ok_or_else(|| Refusal::new(eligibility::other_format(storage)))?;
    let location = storage.location.clone().ok_or(Refusal::new("there is no location"))?;
    if let Some(reason) = eligibility::credentials_in(&location) {
        return Err(Refusal::new(reason));
    }
    if let Some(refusal) = spec.rules().partition_conflict(storage) {
        return Err(refusal);
    }
    mixed::check(spec, record, format, storage)?;
    // Hive reads ORC by the table's columns, Avro by its schema, and others by the partition's.
    let own_columns = match format {
        FileFormat::Orc if spec.rules().evolves_orc() => None,
        FileFormat::Avro => None,
        _ => Some(&storage.columns),
    };
    let own_column_count =
        own_columns.map(Vec::len).filter(|count| *count < record.storage.columns.len());
    let serde = Serde::of(format, spec, record, storage, properties)?.map(Arc::new);
    let partition = PartitionLocation {
        location,
        format,
        serde,
        own_column_count,
        constants: Vec::new(),
        values,
    };

    // What else the filter tests is fetched, or is a member of a struct that is.
    let is_key = |field: &&Field| spec.keys().any(|key| key.name == field.name);
    for field in spec.fetched().iter().chain(spec.filter().fields().into_iter().filter(is_key)) {
        let Some(position) = spec.position(field) else {
            spec.constant(&partition, field)?;
            continue;
        };
        let column = own_columns.and_then(|columns| columns.get(position));
        if let Some(own) = column.filter(|own| !is_read_as(format, own, field, spec)) {
            // Hive cascades nothing if the same statement is repeated, so that is no remedy.
            let advice = match spec.rules().has_hive() {
                true => {
                    ", as after ALTER TABLE without CASCADE; use route hs2, or ALTER TABLE ... \
                         PARTITION (...) CHANGE COLUMN"
                }
                false => "; leave that column out, or make the two agree in the catalog",
            };
            return Err(Refusal::new(format!(
                "column `{}` is {} in the table but `{}` {} in a partition{advice}",
                field.name, field.hive_type, own.name, own.type_name
            )));
        }
    }
    Ok(partition)
}

/// Whether Hive reads a partition's `own` column, in files of this `format`, as the table's `field`.
fn is_read_as(format: FileFormat, own: &Column, field: &Field, spec: &ScanSpec) -> bool {
    let parse =
        |type_name: &str| Column::new(&own.name, type_name).field(spec.request().max_nesting);
    match format {
        // Lines of text are cut by position, and `OpenCSVSerde` ignores the types too.
        FileFormat::Csv => true,
        FileFormat::Delimited => {
            parse(&own.type_name).is_ok_and(|own| own.hive_type == field.hive_type)
        }
        // These SerDes put a struct's members in lower case, and the metastore does not.
        FileFormat::Json | FileFormat::HcatalogJson => {
            parse(&own.type_name.to_lowercase()).as_ref() == Ok(field)
        }
        _ => parse(&own.type_name).as_ref() == Ok(field),
    }
}

/// Omits the path, which must stay out of logs.
impl fmt::Debug for TableLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            TableLayout::Directory { partitions, .. } => {
                f.debug_struct("Directory").field("partitions", partitions).finish_non_exhaustive()
            }
            TableLayout::Transactional { partitions, snapshot, .. } => f
                .debug_struct("Transactional")
                .field("partitions", partitions)
                .field("snapshot", snapshot)
                .finish_non_exhaustive(),
            TableLayout::Snapshot { pointer, version } => f
                .debug_struct("Snapshot")
                .field("pointer", pointer)
                .field("version", version)
                .finish(),
        }
    }
}
