//! Goes through a table's manifests, one at a time, to find conflicts and to remove what an
//! overwrite replaces. It follows the Java library's `ReplacePartitions`, with the checks for
//! conflicting data and deletes turned on.

use std::collections::HashSet;

use hive_direct::Storage;
use hive_model::{TableName, WriteMode};
use iceberg::spec::{
    DataContentType, DataFile, Manifest, ManifestContentType, ManifestEntry, ManifestFile,
    ManifestMetadata, SnapshotRef, Struct,
};
use iceberg::table::Table;

use super::scope::{Overlap, Scope};
use super::writer::NewSnapshot;
use crate::Error;
use crate::blocking::block_on;
use crate::catalog::tables::{ancestors, check_partition_type};

/// One try at an overwrite, on one state of the table.
pub(crate) struct Overwrite<'a> {
    name: &'a TableName,
    table: &'a Table,
    storage: &'a Storage,
    scope: Scope<'a>,
    /// The data files that have been removed so far, and their spec ids and partitions.
    removed_paths: HashSet<String>,
    removed_from: HashSet<(i32, Struct)>,
}

/// What an overwrite does with one of the table's files.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Removed,
    /// A delete file that may apply to replaced rows. It stays, as it may apply to others too.
    Shared,
    /// A data file that may hold both replaced rows and others.
    Mixed,
    Untouched,
}

impl<'a> Overwrite<'a> {
    pub(crate) fn new(
        name: &'a TableName,
        table: &'a Table,
        storage: &'a Storage,
        files: &[DataFile],
        mode: WriteMode,
    ) -> Overwrite<'a> {
        let scope = match mode {
            WriteMode::OverwritePartitions => Scope::partitions_of(table.metadata(), files),
            _ => Scope::whole(table.metadata()),
        };
        let (removed_paths, removed_from) = Default::default();
        Overwrite { name, table, storage, scope, removed_paths, removed_from }
    }

    /// Puts into `snapshot` what is left of the `current` manifests. It fails if what is replaced
    /// has changed since the snapshot `base_id`, where `None` is the table before its first one.
    pub(crate) fn apply(
        mut self,
        current: &[ManifestFile],
        base_id: Option<i64>,
        snapshot: &mut NewSnapshot<'_>,
    ) -> Result<(), Error> {
        let base = self.base_manifests(base_id)?;
        // Data files come first, because a delete file's fate depends on theirs.
        for content in [ManifestContentType::Data, ManifestContentType::Deletes] {
            let (base, current) = (live(&base, content), live(current, content));
            if self.affected_files(&base, &current)? != self.affected_files(&current, &base)? {
                return Err(self.conflict("another writer changed the rows to be replaced"));
            }
            current.iter().try_for_each(|listed| self.carry_over(listed, snapshot))?;
        }
        Ok(())
    }

    /// The history since the base must be whole. An earlier try of this very commit could otherwise
    /// be among the snapshots that are gone.
    fn base_manifests(&self, base_id: Option<i64>) -> Result<Vec<ManifestFile>, Error> {
        let table = self.table.metadata();
        let follows_base = |snapshot: &SnapshotRef| snapshot.parent_snapshot_id() == base_id;
        let is_whole = table.current_snapshot_id() == base_id || ancestors(table).any(follows_base);
        match base_id.map(|id| table.snapshot_by_id(id)) {
            None if is_whole => Ok(Vec::new()),
            Some(Some(base)) if is_whole => {
                Ok(self.storage.iceberg_manifests(self.table, base)?.entries().to_vec())
            }
            _ => Err(self.conflict("snapshots were expired or rolled back")),
        }
    }

    /// The files that bear on the replaced rows, in those of `manifests` that `others` lacks.
    /// Comparing files, and not manifests, lets another writer merge or split the manifests.
    fn affected_files(
        &self,
        manifests: &[&ManifestFile],
        others: &[&ManifestFile],
    ) -> Result<HashSet<(String, Option<i64>)>, Error> {
        let shared: HashSet<_> = others.iter().map(|it| &it.manifest_path).collect();
        let mut files = HashSet::new();
        for listed in manifests.iter().filter(|it| !shared.contains(&it.manifest_path)) {
            let Some((manifest, fates)) = self.judge(listed)? else { continue };
            for (entry, fate) in manifest.entries().iter().zip(fates) {
                if fate != Fate::Untouched {
                    // One Puffin file holds several deletion vectors.
                    files.insert((entry.file_path().into(), entry.data_file.content_offset()));
                }
            }
        }
        Ok(files)
    }

    /// Puts what is left of one of the current manifests into the new snapshot.
    fn carry_over(&mut self, listed: &ManifestFile, to: &mut NewSnapshot<'_>) -> Result<(), Error> {
        let judged = self.judge(listed)?;
        if judged.as_ref().is_some_and(|(_, fates)| fates.contains(&Fate::Mixed)) {
            return Err(Error::Unsupported(format!(
                "table `{}` has a file of an earlier partitioning (spec {}) that may hold rows both \
                 of the partitions to be replaced and of others; rewrite such files with Iceberg's \
                 rewrite_data_files, or use the mode `overwrite`",
                self.name, listed.partition_spec_id
            )));
        }
        let Some((manifest, fates)) = judged.filter(|(_, fates)| fates.contains(&Fate::Removed))
        else {
            to.keep(listed);
            return Ok(());
        };
        let is_removed: Vec<_> = fates.iter().map(|fate| *fate == Fate::Removed).collect();
        for (entry, _) in manifest.entries().iter().zip(&is_removed).filter(|(_, it)| **it) {
            let (file, spec_id) = (entry.data_file(), listed.partition_spec_id);
            if file.content_type() == DataContentType::Data {
                self.removed_paths.insert(file.file_path().into());
                self.removed_from.insert((spec_id, file.partition().clone()));
            }
        }
        to.keep_without(listed, &manifest, &is_removed)
    }

    /// Reads a manifest and gives the fate of each entry, unless it is clearly out of the scope.
    fn judge(&self, listed: &ManifestFile) -> Result<Option<(Manifest, Vec<Fate>)>, Error> {
        if !self.scope.may_reach(listed) {
            return Ok(None);
        }
        let manifest = self.read(listed)?;
        let fates = manifest.entries().iter().map(|entry| match entry.is_alive() {
            true => self.fate(entry, listed.partition_spec_id, manifest.metadata()),
            false => Fate::Untouched,
        });
        let fates = fates.collect();
        Ok(Some((manifest, fates)))
    }

    fn fate(&self, entry: &ManifestEntry, spec_id: i32, manifest: &ManifestMetadata) -> Fate {
        let file = entry.data_file();
        let is_global = file.content_type() == DataContentType::EqualityDeletes
            && manifest.partition_spec.is_unpartitioned();
        match (self.scope.overlap_of(entry, manifest), file.referenced_data_file()) {
            (Overlap::All, _) => Fate::Removed,
            (Overlap::None, _) => Fate::Untouched,
            _ if file.content_type() == DataContentType::Data => Fate::Mixed,
            (_, Some(path)) if self.removed_paths.contains(&path) => Fate::Removed,
            (_, Some(_)) => Fate::Untouched,
            _ if is_global && !self.removed_paths.is_empty() => Fate::Shared,
            _ if self.removed_from.contains(&(spec_id, file.partition().clone())) => Fate::Shared,
            _ => Fate::Untouched,
        }
    }

    fn read(&self, listed: &ManifestFile) -> Result<Manifest, Error> {
        let table = self.table.metadata();
        let spec = table.partition_spec_by_id(listed.partition_spec_id);
        let kinds = spec.and_then(|spec| {
            table.schemas_iter().find_map(|schema| spec.partition_type(schema).ok())
        });
        kinds.iter().try_for_each(check_partition_type)?;

        let (table, listed) = (self.table.clone(), listed.clone());
        let read = async move {
            let stored = table.file_io().new_input(&listed.manifest_path)?.metadata().await?;
            // A manifest that is cut between two blocks would read as a shorter one, and its copy
            // would lose the other files for good.
            if stored.size != listed.manifest_length as u64 {
                return Ok(None);
            }
            table.manifest_reader().read(&listed).await.map(Some)
        };
        let manifest =
            block_on(self.storage, read)?.map_err(Error::during("read the manifests"))?;
        let damaged = "an Iceberg manifest does not have the length that the manifest list gives";
        Ok(manifest.ok_or_else(|| hive_direct::Error::storage(damaged))?)
    }

    fn conflict(&self, event: &str) -> Error {
        Error::Conflict(format!(
            "{event} since this overwrite of table `{}` began; it changed nothing, so run it again",
            self.name
        ))
    }
}

/// The manifests of this content that list a file which is still in the table.
fn live(manifests: &[ManifestFile], content: ManifestContentType) -> Vec<&ManifestFile> {
    let has_files = |it: &&ManifestFile| it.has_added_files() || it.has_existing_files();
    manifests.iter().filter(|it| it.content == content).filter(has_files).collect()
}
