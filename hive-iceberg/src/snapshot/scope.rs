//! Which of a table's files an overwrite replaces.
//!
//! The Java library replaces only files of the current partition spec, so it doubles the rows that
//! a partition has in older files. Here those files are placed by their partition and metrics.

use std::collections::HashSet;

use iceberg::spec::{
    DataContentType, DataFile, ManifestEntry, ManifestFile, ManifestMetadata, PartitionField,
    PartitionSpec, TableMetadata, Transform,
};

use super::values::{Key, Values};

const NAME_MAPPING: &str = "schema.name-mapping.default";

/// The rows that an overwrite replaces.
pub(super) struct Scope<'a> {
    table: &'a TableMetadata,
    /// The fields of the current spec that are not void, and their places in it.
    fields: Vec<(usize, &'a PartitionField)>,
    /// The replaced partitions, as values of `fields`. `None` stands for the whole table.
    partitions: Option<HashSet<Vec<Option<Key>>>>,
}

/// How many of a file's rows are replaced.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overlap {
    All,
    None,
    /// The metadata does not tell. Only a file of an earlier partition spec can be so.
    Unknown,
}

impl<'a> Scope<'a> {
    pub(super) fn whole(table: &'a TableMetadata) -> Scope<'a> {
        Scope { table, fields: Vec::new(), partitions: None }
    }

    /// The partitions that `files`, which have the current spec, are in.
    pub(super) fn partitions_of(table: &'a TableMetadata, files: &[DataFile]) -> Scope<'a> {
        let fields = table.default_partition_spec().fields().iter().enumerate();
        let fields: Vec<_> = fields.filter(|(_, it)| it.transform != Transform::Void).collect();
        let partition = |file: &DataFile| {
            let values = file.partition().fields();
            fields.iter().map(|(at, _)| values.get(*at).and_then(Key::of_partition)).collect()
        };
        let partitions = Some(files.iter().map(partition).collect());
        Scope { table, fields, partitions }
    }

    /// Whether the manifest list leaves it possible that this manifest has a file in the scope.
    pub(super) fn may_reach(&self, manifest: &ManifestFile) -> bool {
        let spec = self.table.partition_spec_by_id(manifest.partition_spec_id);
        let types = self.table.default_partition_type().fields();
        let values = |at: usize, field| {
            let summary = manifest.partitions.as_ref()?.get(place_in(spec?, field)?)?;
            Some(Values::of_summary(summary, types.get(at)?.field_type.as_primitive_type()?))
        };
        self.overlap(values) != Overlap::None
    }

    /// For a delete file, the answer is about the data files of its partition.
    pub(super) fn overlap_of(&self, entry: &ManifestEntry, manifest: &ManifestMetadata) -> Overlap {
        let file = entry.data_file();
        self.overlap(|_, field| match place_in(&manifest.partition_spec, field) {
            Some(at) => Some(Values::One(Key::of_partition(file.partition().fields().get(at)?))),
            None if file.content_type() == DataContentType::Data => {
                self.column_values(entry, manifest, field)
            }
            None => None,
        })
    }

    /// The values of a partition field that a data file's own spec lacks.
    fn column_values(
        &self,
        entry: &ManifestEntry,
        manifest: &ManifestMetadata,
        field: &PartitionField,
    ) -> Option<Values> {
        let column = self.table.current_schema().field_by_id(field.source_id)?;
        let file = entry.data_file();
        // The manifest may be a later copy, and the snapshot that added the file may have expired.
        let added_in = entry.snapshot_id().and_then(|id| self.table.snapshot_by_id(id));
        let added_under = added_in.and_then(|it| self.table.schema_by_id(it.schema_id()?));
        let mut schemas = added_under.into_iter().chain([&manifest.schema]);
        let is_newer_than_file = schemas.any(|schema| schema.field_by_id(column.id).is_none())
            && !file.value_counts().contains_key(&column.id)
            // A migrated file can have a column before the table does.
            && !self.table.properties().contains_key(NAME_MAPPING);
        if is_newer_than_file && column.initial_default.is_none() {
            return Some(Values::One(None));
        }
        let kind = column.field_type.as_primitive_type()?;
        Some(Values::of_metrics(file, column.id, kind, field.transform))
    }

    /// `values` gives what is known of each field of the current spec in some rows.
    fn overlap(&self, values: impl Fn(usize, &'a PartitionField) -> Option<Values>) -> Overlap {
        let Some(partitions) = &self.partitions else { return Overlap::All };
        let values = |&(at, field): &(usize, _)| values(at, field).unwrap_or(Values::Any);
        let values: Vec<_> = self.fields.iter().map(values).collect();
        let only = |it: &Values| if let Values::One(key) = it { Some(key.clone()) } else { None };
        let replaced = match values.iter().map(only).collect::<Option<Vec<_>>>() {
            Some(partition) => usize::from(partitions.contains(&partition)),
            None => partitions
                .iter()
                .filter(|keys| values.iter().zip(*keys).all(|(values, key)| values.contains(key)))
                .count(),
        };
        let possible = values.iter().try_fold(1_usize, |all, it| all.checked_mul(it.count()?));
        match replaced {
            0 => Overlap::None,
            _ if Some(replaced) == possible => Overlap::All,
            _ => Overlap::Unknown,
        }
    }
}

/// Where `spec` has the same transform of the same column. Its name and id there may differ.
fn place_in(spec: &PartitionSpec, field: &PartitionField) -> Option<usize> {
    let mut fields = spec.fields().iter();
    fields.position(|it| it.source_id == field.source_id && it.transform == field.transform)
}
