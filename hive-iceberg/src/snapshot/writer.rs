//! Writes a new snapshot's manifests and manifest list.

use std::time::{SystemTime, UNIX_EPOCH};

use hive_direct::Storage;
use hive_model::WriteMode;
use iceberg::spec::{
    DataFile, FormatVersion, Manifest, ManifestContentType, ManifestFile, ManifestListWriter,
    ManifestWriter, ManifestWriterBuilder, PartitionSpec, SchemaRef, Snapshot,
    UNASSIGNED_SEQUENCE_NUMBER,
};
use iceberg::table::Table;
use uuid::Uuid;

use super::summary::Changes;
use crate::Error;
use crate::blocking::{block_on, discard};

const WRITING: &str = "write a manifest";

/// A snapshot in the making. When it is dropped it deletes the files that it still owns.
pub(crate) struct NewSnapshot<'a> {
    table: &'a Table,
    storage: &'a Storage,
    id: i64,
    manifests: Vec<ManifestFile>,
    changes: Changes,
    /// A random id that is in the name of each of its files.
    commit_id: Uuid,
    paths: Vec<String>,
}

impl<'a> NewSnapshot<'a> {
    pub(crate) fn new(table: &'a Table, storage: &'a Storage) -> NewSnapshot<'a> {
        let commit_id = Uuid::new_v4();
        let (high, low) = commit_id.as_u64_pair();
        let id = ((high ^ low) >> 1) as i64;
        let (manifests, changes, paths) = Default::default();
        NewSnapshot { table, storage, id, manifests, changes, commit_id, paths }
    }

    /// Lists one of the parent's manifests as it is.
    pub(crate) fn keep(&mut self, manifest: &ManifestFile) {
        self.manifests.push(manifest.clone());
    }

    /// Adds data files. They inherit the snapshot's sequence number, which is above that of every
    /// delete file, so none applies to them.
    pub(crate) fn add(&mut self, files: &[DataFile]) -> Result<(), Error> {
        if files.is_empty() {
            return Ok(());
        }
        let table = self.table.metadata();
        let (schema, spec) = (table.current_schema(), (**table.default_partition_spec()).clone());
        let mut writer = self.writer(schema, spec, ManifestContentType::Data)?;
        for file in files {
            self.changes.add(file, table.default_partition_spec_id());
            let added = writer.add_file(file.clone(), UNASSIGNED_SEQUENCE_NUMBER);
            added.map_err(Error::during(WRITING))?;
        }
        self.write(writer)
    }

    /// Lists a copy of a manifest in which some files are marked as deleted. Other writers look for
    /// those marks in their own checks for conflicts, and when they expire snapshots.
    pub(super) fn keep_without(
        &mut self,
        listed: &ManifestFile,
        manifest: &Manifest,
        is_removed: &[bool],
    ) -> Result<(), Error> {
        // The manifest's own schema has the types that its values were read as.
        let own = manifest.metadata();
        let spec = own.partition_spec.clone().with_spec_id(listed.partition_spec_id);
        let mut writer = self.writer(&own.schema, spec, listed.content)?;
        for (entry, is_removed) in manifest.entries().iter().zip(is_removed) {
            if !entry.is_alive() {
                continue;
            }
            let (Some(snapshot_id), Some(sequence)) = (entry.snapshot_id, entry.sequence_number)
            else {
                let fault = "a manifest's entry has no sequence number, so it cannot be copied";
                return Err(Error::Unsupported(fault.into()));
            };
            // Early writers of version 2 left this number out, and the crate requires it.
            let file_sequence = entry.file_sequence_number.or(Some(sequence));
            let file = entry.data_file.clone();
            if *is_removed {
                self.changes.remove(&file, listed.partition_spec_id);
            }
            let copied = match is_removed {
                true => writer.add_delete_file(file, sequence, file_sequence),
                false => writer.add_existing_file(file, snapshot_id, sequence, file_sequence),
            };
            copied.map_err(Error::during(WRITING))?;
        }
        self.write(writer)
    }

    /// Writes the manifest list, and adds `property` to the summary. The caller then owns the new
    /// files, whose paths are returned too.
    pub(crate) fn finish(
        mut self,
        mode: WriteMode,
        property: (String, String),
    ) -> Result<(Snapshot, Vec<String>), Error> {
        let (table, id) = (self.table.metadata(), self.id);
        let (version, parent) = (table.format_version(), table.current_snapshot_id());
        let (sequence, first_row) = (table.next_sequence_number(), table.next_row_id());
        let path = self.new_path(format!("snap-{id}-0-{}", self.commit_id))?;
        let output = self.table.file_io().new_output(&path);
        let manifests = std::mem::take(&mut self.manifests);
        let write = async move {
            let file = output?.writer().await?;
            let mut list = match version {
                FormatVersion::V1 => ManifestListWriter::v1(file, id, parent),
                FormatVersion::V2 => ManifestListWriter::v2(file, id, parent, sequence),
                FormatVersion::V3 => {
                    ManifestListWriter::v3(file, id, parent, sequence, Some(first_row))
                }
            };
            list.add_manifests(manifests.into_iter())?;
            let next_row = list.next_row_id();
            list.close().await.map(|_| next_row)
        };
        let next_row = block_on(self.storage, write)?;
        let next_row = next_row.map_err(Error::during("write the manifest list"))?;

        let mut summary =
            self.changes.summary(mode, table.current_snapshot().map(|it| it.summary()));
        summary.additional_properties.extend([property]);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let snapshot = Snapshot::builder()
            .with_snapshot_id(id)
            .with_parent_snapshot_id(parent)
            .with_sequence_number(sequence)
            .with_timestamp_ms(now.as_millis() as i64)
            .with_manifest_list(path)
            .with_summary(summary)
            .with_schema_id(table.current_schema_id());
        let snapshot = match next_row {
            Some(next_row) => snapshot.with_row_range(first_row, next_row - first_row).build(),
            None => snapshot.build(),
        };
        Ok((snapshot, std::mem::take(&mut self.paths)))
    }

    fn writer(
        &mut self,
        schema: &SchemaRef,
        spec: PartitionSpec,
        content: ManifestContentType,
    ) -> Result<ManifestWriter, Error> {
        let path = self.new_path(format!("{}-m{}", self.commit_id, self.paths.len()))?;
        let output = self.table.file_io().new_output(path).map_err(Error::during(WRITING))?;
        let builder = ManifestWriterBuilder::new(output, Some(self.id), schema.clone(), spec);
        Ok(match (self.table.metadata().format_version(), content) {
            (FormatVersion::V1, _) => builder.build_v1(),
            (FormatVersion::V2, ManifestContentType::Data) => builder.build_v2_data(),
            (FormatVersion::V2, ManifestContentType::Deletes) => builder.build_v2_deletes(),
            (FormatVersion::V3, ManifestContentType::Data) => builder.build_v3_data(),
            (FormatVersion::V3, ManifestContentType::Deletes) => builder.build_v3_deletes(),
        })
    }

    fn write(&mut self, writer: ManifestWriter) -> Result<(), Error> {
        let written = block_on(self.storage, writer.write_manifest_file())?;
        self.manifests.push(written.map_err(Error::during(WRITING))?);
        Ok(())
    }

    fn new_path(&mut self, name: String) -> Result<String, Error> {
        let folder = self.table.metadata().metadata_location().map_err(Error::of_definition)?;
        let path = format!("{folder}/{name}.avro");
        self.paths.push(path.clone());
        Ok(path)
    }
}

impl Drop for NewSnapshot<'_> {
    fn drop(&mut self) {
        if !self.paths.is_empty() {
            discard(self.storage, std::mem::take(&mut self.paths));
        }
    }
}
