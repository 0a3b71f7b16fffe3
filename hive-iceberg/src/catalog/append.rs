//! The two ends of a write: telling workers about the table, and publishing their files.

use std::collections::{BTreeSet, HashSet};
use std::thread::sleep;
use std::time::Duration;

use hive_model::{TableName, WriteMode};
use iceberg::spec::{
    DataFile, FormatVersion, MAIN_BRANCH, ManifestContentType, ManifestFile, Snapshot, SnapshotRef,
    SnapshotReference, SnapshotRetention, TableMetadata,
};
use iceberg::table::Table;
use iceberg::transaction::{ApplyTransactionAction, Transaction};
use iceberg::writer::file_writer::location_generator::{
    DefaultLocationGenerator, LocationGenerator,
};
use iceberg::{TableRequirement, TableUpdate};
use uuid::Uuid;

use super::tables::{HiveCatalog, ancestors, check_partition_type};
use crate::blocking::{block_on, discard};
use crate::handoff::{Base, DESTINATION_FORMAT, Layout};
use crate::snapshot::{NewSnapshot, Overwrite, mode_of};
use crate::{DataFiles, Destination, Error};

/// A writer that takes no lock can commit first, so a commit that conflicts is tried again.
const ATTEMPTS: u32 = 40;
/// The key in a snapshot's summary that tells which files it added, even once they are compacted.
const APPEND_ID: &str = "hive-reader.append-id";

/// What a commit added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Appended {
    /// The snapshot that added the files. With no rows, only the mode `Overwrite` makes one.
    pub snapshot_id: Option<i64>,
    /// The number of rows.
    pub rows: u64,
    /// The number of data files.
    pub files: usize,
}

/// What is to be committed.
#[derive(Clone, Copy)]
struct Pending<'a> {
    destination: &'a Destination,
    files: &'a [DataFile],
    /// No manifest with this sequence number or a lower one can list the files.
    since: i64,
    mode: WriteMode,
    overwrite_from: Option<&'a Base>,
}

/// The outcome of one try at a commit.
enum Attempt {
    /// The files are in the table, since this snapshot.
    Committed(Option<i64>),
    /// Another writer committed first, so a further try may succeed.
    Overtaken(Error),
}

impl HiveCatalog {
    /// What a [`Writer`](crate::Writer) needs to write files for this table.
    pub fn prepare(&self, name: &TableName) -> Result<Destination, Error> {
        let table = self.load(name)?;
        let metadata = table.metadata();
        self.check_refs(&table)?;
        check_partition_type(metadata.default_partition_type())?;
        let folders = DefaultLocationGenerator::new(metadata).map_err(Error::of_definition)?;
        let mut properties = metadata.properties().clone();
        properties.retain(|key, _| key.starts_with("write."));
        Ok(Destination {
            format: DESTINATION_FORMAT,
            table: name.or_in("default").quoted(),
            layout: Layout {
                table_uuid: metadata.uuid().to_string(),
                schema_id: metadata.current_schema_id(),
                spec_id: metadata.default_partition_spec_id(),
            },
            sequence_number: metadata.last_sequence_number(),
            data_folder: folders.generate_location(None, "").trim_end_matches('/').into(),
            properties: properties.into_iter().collect(),
            schema: (**metadata.current_schema()).clone(),
            spec: (**metadata.default_partition_spec()).clone(),
            base: Some(Base {
                snapshot_id: metadata.current_snapshot_id(),
                write_id: Uuid::new_v4().to_string(),
            }),
        })
    }

    /// Publishes all the files in one snapshot, or none of them. It deletes no data file.
    ///
    /// The lock is taken before the table is read, so writers that lock never conflict with it. Files
    /// that the table holds already are not added again, so after an unknown outcome it may be
    /// repeated, until its snapshot has expired and its files have been compacted.
    pub fn commit(
        &self,
        destination: &Destination,
        written: &[DataFiles],
    ) -> Result<Appended, Error> {
        self.commit_as(destination, written, WriteMode::Append)
    }

    /// Like [`commit`](HiveCatalog::commit), but the same snapshot removes the rows that `mode`
    /// replaces. With no files, `Overwrite` empties the table and the other modes change nothing.
    ///
    /// An overwrite fails with [`Error::Conflict`] if another writer has added or removed data or
    /// deletes in what it replaces since [`prepare`](HiveCatalog::prepare).
    pub fn commit_as(
        &self,
        destination: &Destination,
        written: &[DataFiles],
        mode: WriteMode,
    ) -> Result<Appended, Error> {
        let overwrite_from = overwrite_base(destination, mode)?;
        let (mut files, mut paths) = (Vec::new(), HashSet::new());
        for each in written {
            files.extend(
                each.open(destination)?
                    .into_iter()
                    .filter(|file| paths.insert(file.file_path().to_string())),
            );
        }
        let rows = files.iter().map(DataFile::record_count).sum();
        let appended = Appended { snapshot_id: None, rows, files: files.len() };
        if files.is_empty() && mode != WriteMode::Overwrite {
            return Ok(appended);
        }
        // Without files there is nothing to look for in the manifests.
        let since = written.iter().map(DataFiles::sequence_number).min().unwrap_or(i64::MAX);
        let pending = Pending { destination, files: &files, since, mode, overwrite_from };

        let mut attempts = 0;
        loop {
            attempts += 1;
            match self.attempt(pending)? {
                Attempt::Committed(snapshot_id) => return Ok(Appended { snapshot_id, ..appended }),
                Attempt::Overtaken(error) if attempts == ATTEMPTS => return Err(error),
                Attempt::Overtaken(error) => {
                    log::debug!("committing again: {error}");
                    // The pause is random, so that competing writers do not retry in step.
                    sleep(
                        Duration::from_millis(Uuid::new_v4().as_bytes()[0].into())
                            * attempts.min(4),
                    );
                }
            }
        }
    }

    /// Looks for the files in the table, and commits them if they are not there.
    fn attempt(&self, pending: Pending<'_>) -> Result<Attempt, Error> {
        let Pending { destination, files, since, mode, overwrite_from } = pending;
        let paths = files.iter().map(|file| file.file_path().into()).collect();
        let id = match overwrite_from {
            Some(base) if files.is_empty() => base.write_id.clone(),
            _ => append_id(&paths),
        };
        let name: TableName = destination.table.parse()?;
        let table_uuid = destination.layout.table_uuid.parse();
        let table_uuid =
            table_uuid.map_err(|_| Error::Invalid("the destination is damaged".into()))?;
        let mut held = self.clone();
        held.appending = Some((table_uuid, self.lock(&mut self.metastore(), &name)?.into()));
        let table = held.load(&name)?;
        let metadata = table.metadata();
        let is_ours = |snapshot: &&SnapshotRef| {
            snapshot.summary().additional_properties.get(APPEND_ID) == Some(&id)
        };
        if let Some(snapshot) = ancestors(metadata).find(is_ours) {
            return match mode_of(snapshot.summary()) {
                earlier if mode.overwrites() && earlier != mode => Err(Error::Conflict(format!(
                    "table `{name}` has these files already, from a commit in the mode `{earlier}`"
                ))),
                _ => Ok(Attempt::Committed(Some(snapshot.snapshot_id()))),
            };
        }
        // The new snapshot copies this list, so what a damaged one lacks would be lost for good.
        let list = metadata
            .current_snapshot()
            .map(|current| self.storage().iceberg_manifests(&table, current));
        let manifests = list.transpose()?.map(|list| list.entries().to_vec()).unwrap_or_default();
        let (earlier, listed, count) = (table.clone(), manifests.clone(), files.len());
        let found = async move { added_since(&earlier, listed, since, &paths).await };
        let found = block_on(self.storage(), found)?;
        match &found.map_err(Error::during("read the manifests"))?[..] {
            [] => {}
            all if all.len() == count => return Ok(Attempt::Committed(all[0])),
            _ => {
                return Err(Error::Conflict(format!(
                    "table `{name}` has some of these files already"
                )));
            }
        }
        check_layout(destination, &table, &name)?;

        let property = (APPEND_ID.to_string(), id);
        // In version 1 the crate's own append would read the list again, and lose its counts.
        let committed =
            if mode.overwrites() || metadata.format_version() == FormatVersion::V1 {
                let mut snapshot = NewSnapshot::new(&table, self.storage());
                match overwrite_from {
                    Some(base) => Overwrite::new(&name, &table, self.storage(), files, mode)
                        .apply(&manifests, base.snapshot_id, &mut snapshot)?,
                    None => manifests.iter().for_each(|manifest| snapshot.keep(manifest)),
                }
                snapshot.add(files)?;
                let (snapshot, paths) = snapshot.finish(mode, property)?;
                held.commit_snapshot(&name, metadata, snapshot, paths)
            } else {
                held.fast_append(table, files.to_vec(), property)
            };
        match committed {
            Ok(table) => Ok(Attempt::Committed(table.metadata().current_snapshot_id())),
            Err(error) if error.is_conflict() => Ok(Attempt::Overtaken(error)),
            Err(error) => Err(error),
        }
    }

    fn fast_append(
        mut self,
        table: Table,
        files: Vec<DataFile>,
        property: (String, String),
    ) -> Result<Table, Error> {
        let storage = self.storage().clone();
        self.checked = Some(table.clone());
        // The future returns the catalog, so that the lock is released on this thread and not on
        // the runtime.
        let commit = async move {
            let transaction = Transaction::new(&table);
            let append =
                transaction.fast_append().with_check_duplicate(false).add_data_files(files);
            let append = append.set_snapshot_properties([property].into());
            (async { append.apply(transaction)?.commit(&self).await }.await, self)
        };
        let (committed, _held) = block_on(&storage, commit)?;
        committed.map_err(Error::during("commit the files"))
    }

    /// Makes `snapshot` the current one, if the table is still as `before`. `paths` are the
    /// snapshot's new files, which are deleted only if it is certain that no table refers to them.
    fn commit_snapshot(
        &self,
        name: &TableName,
        before: &TableMetadata,
        snapshot: Snapshot,
        paths: Vec<String>,
    ) -> Result<Table, Error> {
        let requirements = vec![
            TableRequirement::RefSnapshotIdMatch {
                r#ref: MAIN_BRANCH.into(),
                snapshot_id: before.current_snapshot_id(),
            },
            TableRequirement::CurrentSchemaIdMatch {
                current_schema_id: before.current_schema_id(),
            },
            TableRequirement::DefaultSpecIdMatch {
                default_spec_id: before.default_partition_spec_id(),
            },
        ];
        let retention = SnapshotRetention::branch(None, None, None);
        let reference = SnapshotReference::new(snapshot.snapshot_id(), retention);
        let updates = vec![
            TableUpdate::AddSnapshot { snapshot },
            TableUpdate::SetSnapshotRef { ref_name: MAIN_BRANCH.into(), reference },
        ];
        let outcome = self.update(name, requirements, updates);
        if let Err(Error::Conflict(_)) = outcome {
            discard(self.storage(), paths);
        }
        outcome
    }
}

/// Where an overwrite began, or `None` if `mode` appends. It fails if the destination does not suit
/// the mode.
fn overwrite_base(destination: &Destination, mode: WriteMode) -> Result<Option<&Base>, Error> {
    if mode == WriteMode::OverwritePartitions && destination.spec.is_unpartitioned() {
        return Err(Error::Invalid(format!(
            "table `{}` is not partitioned, so `overwrite_partitions` has no partition to replace; \
             the mode `overwrite` replaces all of its rows",
            destination.table.parse::<TableName>()?
        )));
    }
    match &destination.base {
        _ if !mode.overwrites() => Ok(None),
        Some(base) => Ok(Some(base)),
        None => Err(Error::Invalid(
            "a destination of format 1 lacks the snapshot that an overwrite is checked against; \
             prepare it again"
                .into(),
        )),
    }
}

/// Fails if the partitioning has changed or a column has become required. Other changes of schema
/// leave the files valid.
fn check_layout(destination: &Destination, table: &Table, name: &TableName) -> Result<(), Error> {
    let (metadata, then) = (table.metadata(), &destination.schema);
    let is_repartitioned = metadata.default_partition_spec_id() != destination.layout.spec_id
        || destination.spec.partition_type(then).ok().as_ref()
            != Some(metadata.default_partition_type());
    let is_stricter = metadata.current_schema().as_struct().fields().iter().any(|now| {
        now.required
            && then.field_by_id(now.id).map_or(now.initial_default.is_none(), |then| !then.required)
    });
    let change = match (is_repartitioned, is_stricter) {
        (true, _) => "partitioning changed",
        (_, true) => "schema gained a required column",
        _ => return Ok(()),
    };
    Err(Error::Conflict(format!(
        "table `{name}`'s {change} after the files were written; write them again"
    )))
}

/// The first file's name, which holds a writer's random id, and a checksum of all the paths.
fn append_id(paths: &BTreeSet<String>) -> String {
    let mut checksum = crc32fast::Hasher::new();
    paths.iter().for_each(|path| checksum.update(path.as_bytes()));
    let name = paths.first().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    format!("{}-{:08x}", name.trim_end_matches(".parquet"), checksum.finalize())
}

/// For each of `paths` that a manifest newer than `since` lists, the snapshot that put it there.
async fn added_since(
    table: &Table,
    manifests: Vec<ManifestFile>,
    since: i64,
    paths: &BTreeSet<String>,
) -> iceberg::Result<Vec<Option<i64>>> {
    // Version 1 has no sequence numbers.
    let is_unnumbered = table.metadata().format_version() == FormatVersion::V1;
    let mut found = Vec::new();
    for file in &manifests {
        if file.content == ManifestContentType::Data
            && (is_unnumbered || file.sequence_number > since)
        {
            let manifest = table.manifest_reader().read(file).await?;
            let ours = manifest.entries().iter().filter(|entry| paths.contains(entry.file_path()));
            found.extend(ours.map(|entry| entry.snapshot_id()));
        }
    }
    Ok(found)
}
