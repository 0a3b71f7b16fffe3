//! Works around the Iceberg crate's reading of manifest lists in format version 1.

use hive_direct::Storage;
use iceberg::spec::{FormatVersion, ManifestFile, ManifestList, Snapshot};
use iceberg::table::Table;

use crate::Error;
use crate::blocking::block_on;

/// Restores the counts of files to a snapshot's manifests, as the crate has read them.
///
/// Iceberg 1.5 renamed those fields, and the crate knows the new names only from version 2 on. A
/// list that is copied without the counts breaks Spark's metadata tables and upgrades to version 2.
pub(crate) fn with_file_counts(
    manifests: ManifestList,
    snapshot: &Snapshot,
    table: &Table,
    storage: &Storage,
) -> Result<Vec<ManifestFile>, Error> {
    if manifests.entries().iter().all(|manifest| manifest.added_files_count.is_some()) {
        return Ok(manifests.entries().to_vec());
    }
    let file = table.file_io().new_input(snapshot.manifest_list());
    let bytes = block_on(storage, async move { file?.read().await })?;
    let bytes = bytes.map_err(Error::during("read the manifest list"))?;
    // This fails if the list really lacks a count, which version 1 allows.
    let counted = ManifestList::parse_with_version(&bytes, FormatVersion::V2);
    Ok(counted.unwrap_or(manifests).entries().to_vec())
}
