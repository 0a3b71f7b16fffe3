//! Hudi tables, through the `hudi` crate.

mod access;
mod features;
mod gateway;
mod integrity;
mod merge;
mod opener;
mod partition;
mod schema;
mod webdav;

use arrow_schema::Schema;
use hive_model::{Column, TableFormat};
use hive_planner::{
    Deletes, FileTask, Listing, PartitionLocation, Pointer, RowGroup, ScanSpec, TableSnapshot,
    Version,
};
use hudi::config::read_options::ReadOptions;
use hudi::error::CoreError;
use hudi::file_group::file_slice::FileSlice;
use hudi::table::Table;

use self::access::Access;
pub(super) use self::opener::task_opener;
use super::snapshot::list_snapshot;
use super::source::TableSource;
use crate::error::Error;
use crate::storage::{self, Storage};

pub(super) struct Hudi {
    root: String,
    table: Table,
    schema: Schema,
    is_read_optimized: bool,
    access: Access,
}

pub(super) fn open(pointer: &Pointer, version: Version, storage: &Storage) -> Result<Hudi, Error> {
    if version != Version::Latest {
        return Err(Error::refused("only the latest state of a Hudi table is read"));
    }
    let root = pointer.location.clone();
    let (table, access) = load(&root, storage).map_err(|error| error.at(&root))?;
    features::check(&table, &root, storage).map_err(|error| error.at(&root))?;
    let asked = table.clone();
    let schema = async move {
        // The crate panics on this type.
        let avro = asked.get_schema_in_avro_str().await.unwrap_or_default();
        if avro.contains("\"local-timestamp-") {
            return Err(CoreError::Unsupported("a column is a timestamp_ntz".into()));
        }
        asked.get_schema_with_meta_fields().await
    };
    let schema = access.wait("its Hudi schema", schema)?;
    Ok(Hudi { root, table, schema, is_read_optimized: pointer.is_read_optimized, access })
}

fn load(root: &str, storage: &Storage) -> Result<(Table, Access), Error> {
    // Reading this file through `Storage` first applies its rules for locations, such as
    // `local_files`.
    let properties = match storage.read_all(&format!("{root}/.hoodie/hoodie.properties")) {
        Err(error) if error.is_changed() => {
            Err(Error::refused("the location has no Hudi timeline"))
        }
        other => other,
    };
    integrity::check_properties(&String::from_utf8_lossy(&properties?))?;
    let (access, mut builder) = Access::new(root, storage)?;
    let open = async move {
        let mut table = builder.build().await?;
        // The crate takes the schema from the last commit, but the commit of an idle writer has
        // none.
        while let Some(last) = table.timeline.completed_commits.last()
            && is_idle(&table.timeline.get_instant_metadata_in_json(last).await?)
        {
            table.timeline.completed_commits.pop();
        }
        Ok(table)
    };
    Ok((access.wait("its Hudi timeline or properties", open)?, access))
}

fn is_idle(commit: &str) -> bool {
    let commit: serde_json::Value = serde_json::from_str(commit).unwrap_or_default();
    let has_none = |key: &str| commit[key].as_object().is_none_or(|all| all.is_empty());
    commit["extraMetadata"]["schema"] == ""
        && has_none("partitionToWriteStats")
        && has_none("partitionToReplaceFileIds")
}

impl Hudi {
    fn task(&self, slice: &FileSlice) -> Result<Option<FileTask>, Error> {
        let logs = slice.log_files.iter().filter(|_| !self.is_read_optimized);
        let logs = logs.map(|log| slice.log_file_relative_path(log)).collect::<Result<Vec<_>, _>>();
        let logs = logs.map_err(failed("a file's name"))?;
        let base = slice.base_file_relative_path().map_err(failed("a file's name"))?;
        let Some(name) = base.as_ref().or(logs.first()) else { return Ok(None) };
        let path = format!("{}/{name}", self.root);
        let listed = slice
            .base_file
            .as_ref()
            .map(|file| file.file_metadata.as_ref().map(|found| found.size));
        let size = match listed {
            _ if base.as_ref().is_some_and(|name| !name.ends_with(".parquet")) => {
                return Err(Error::refused("its base files are not Parquet"));
            }
            // A slice that has only logs goes under its first log's name, with a length of 0.
            None => 0,
            Some(Some(size @ 1..)) => size,
            Some(_) => {
                self.access.storage.size(&path)?.filter(|size| *size > 0).ok_or(Error::changed())?
            }
        };
        let whole = (!logs.is_empty()).then(|| RowGroup {
            offset: 0,
            index: 0,
            rows: 0,
            bytes: slice.total_size_bytes(),
        });
        let deletes = (!logs.is_empty()).then_some(Deletes::Logs(logs));
        let mut task = FileTask::in_snapshot(path, size, Vec::new(), deletes);
        task.row_groups.extend(whole);
        Ok(Some(task))
    }

    fn find_files(&self, spec: &ScanSpec) -> Result<(Vec<FileTask>, TableSnapshot), Error> {
        let mut snapshot = TableSnapshot::new(TableFormat::Hudi, instants(&self.table).pop());
        snapshot.root = self.root.clone();
        for field in spec.fetched() {
            if let Some((_, column)) = self.schema.fields().find(&field.name) {
                snapshot.columns.insert(field.name.clone(), schema::column_mapping(column));
            }
        }
        let Some(instant) = snapshot.id.clone() else { return Ok((Vec::new(), snapshot)) };
        let merges = self.table.is_mor() && !self.is_read_optimized;
        if merges {
            features::check_timeline(&self.table, &self.root, &self.access.storage)?;
        }
        let (table, options) =
            (self.table.clone(), ReadOptions::new().with_as_of_timestamp(instant));
        let slices = async move { table.get_file_slices(&options).await };

        let (paths, anywhere) =
            (partition::Paths::of(&self.table), PartitionLocation::of_snapshot(Vec::new()));
        let mut slices = self.access.wait("its list of files", slices)?;
        slices.retain(|slice| {
            spec.may_match(&anywhere, &|field| paths.bounds(&slice.partition_path, field))
        });
        integrity::check_slices(self, &slices).map_err(|error| error.at(&self.root))?;
        let mut tasks = Vec::new();
        for slice in &slices {
            tasks.extend(self.task(slice)?);
        }
        if tasks.iter().any(|task| task.deletes.is_some()) {
            features::check_merging(&self.table, &self.schema)?;
            snapshot.instants = instants(&self.table);
        }
        Ok((tasks, snapshot))
    }
}

impl TableSource for Hudi {
    fn columns(&self) -> Option<Vec<Column>> {
        let keys = partition::keys(&self.table);
        let column = |field: &arrow_schema::FieldRef| {
            let mut column =
                Column::new(field.name(), schema::hive_type(field.data_type()).to_string());
            column.is_partition_key = keys.contains(field.name());
            column
        };
        Some(self.schema.fields().iter().map(column).collect())
    }

    fn list_tasks(&self, spec: &ScanSpec, storage: &Storage) -> Result<Listing, Error> {
        list_snapshot(&self.root, spec, storage, || self.find_files(spec), task_opener)
    }
}

fn instants(table: &Table) -> Vec<String> {
    let mut all: Vec<_> =
        table.timeline.completed_commits.iter().map(|it| it.timestamp.clone()).collect();
    all.sort();
    all
}

/// Makes a closure for `map_err`. Most of the crate's messages can quote values, so they become the
/// error's detail.
fn failed(part: &'static str) -> impl Fn(CoreError) -> Error {
    use hudi::storage::error::StorageError::ObjectStoreError;
    move |error| match error {
        CoreError::Unsupported(reason) => {
            // The crate's advice is cut off, because it recommends a reader that loses deletes.
            let reason = reason.split(" Set hoodie.").next().unwrap_or_default();
            Error::refused(format!("the Hudi crate cannot read the table: {reason}"))
        }
        CoreError::MemoryLimitExceeded(_) => {
            Error::refused("a file's logs are too large to merge in memory; compact the table")
        }
        CoreError::Storage(ObjectStoreError(object_store::Error::NotFound { .. })) => {
            Error::changed()
        }
        CoreError::Storage(ObjectStoreError(error)) => storage::object_failure(error),
        other => Error::from_library(part, other),
    }
}
