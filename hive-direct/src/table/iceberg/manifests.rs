//! A snapshot's manifest list, checked against the snapshot's own totals.

use iceberg::spec::{FormatVersion, ManifestContentType, ManifestFile, ManifestList, SnapshotRef};
use iceberg::table::Table;

use super::failed;
use crate::error::Error;
use crate::storage::Storage;

const TOTALS: [(ManifestContentType, &str); 2] = [
    (ManifestContentType::Data, "total-data-files"),
    (ManifestContentType::Deletes, "total-delete-files"),
];

impl Storage {
    /// The manifests of an Iceberg snapshot. It blocks.
    ///
    /// An Avro file that is cut between two blocks reads as a shorter one, so this fails if the list
    /// has fewer files than the snapshot's summary counts. Some writers count too few, which is
    /// harmless.
    pub fn iceberg_manifests(
        &self,
        table: &Table,
        snapshot: &SnapshotRef,
    ) -> Result<ManifestList, Error> {
        let reader = table.manifest_list_reader(snapshot);
        let list =
            self.wait(async move { reader.load().await })?.map_err(failed("its manifest list"))?;
        let list = self.with_file_counts(list, table, snapshot)?;
        let live_files = |manifest: &ManifestFile| {
            Some(u64::from(manifest.added_files_count?) + u64::from(manifest.existing_files_count?))
        };
        for (content, total) in TOTALS {
            let manifests = list.entries().iter().filter(|manifest| manifest.content == content);
            let stated = snapshot.summary().additional_properties.get(total);
            if let Some(listed) = manifests.map(live_files).sum::<Option<u64>>()
                && stated
                    .and_then(|count| count.parse().ok())
                    .is_some_and(|count: u64| listed < count)
            {
                let fault = "the manifest list has fewer files than its snapshot counts";
                return Err(Error::undecodable(fault).at(snapshot.manifest_list()));
            }
        }
        Ok(list)
    }

    /// Iceberg 1.5 renamed the counts of files, and the crate knows the new names only from format
    /// version 2 on. Without them a cut list goes unnoticed, and a copy of it breaks Spark.
    fn with_file_counts(
        &self,
        list: ManifestList,
        table: &Table,
        snapshot: &SnapshotRef,
    ) -> Result<ManifestList, Error> {
        if list.entries().iter().all(|manifest| manifest.added_files_count.is_some()) {
            return Ok(list);
        }
        let file = table.file_io().new_input(snapshot.manifest_list());
        let bytes = self.wait(async move { file?.read().await })?;
        let bytes = bytes.map_err(failed("its manifest list"))?;
        // This fails if the list really lacks a count, which version 1 allows.
        Ok(ManifestList::parse_with_version(&bytes, FormatVersion::V2).unwrap_or(list))
    }
}
