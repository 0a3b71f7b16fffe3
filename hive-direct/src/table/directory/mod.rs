//! Plain Hive tables, whose rows are those of the files in their partitions' directories.

pub(super) mod files;

use std::ops::ControlFlow;
use std::sync::Arc;

use hive_model::{Column, FileFormat};
use hive_planner::{Deletes, FileTask, Listing, PartitionLocation, Refusal, Rules, ScanSpec};

use super::source::TableSource;
use crate::data_file::DataFile;
use crate::deletes::DeleteFilter;
use crate::error::Error;
use crate::listing::{ListingBuilder, collect_refusals};
use crate::mapping::map_as_hive;
use crate::storage::{Entry, FileVersion, Storage};
use crate::task::{TaskOpener, TaskReader};
use crate::{format, workers};

/// How many times directories are listed again because their files changed meanwhile.
const ATTEMPTS: usize = 3;

pub(super) struct DirectoryTable {
    location: String,
    partitions: Vec<Arc<PartitionLocation>>,
}

pub(super) struct DirectoryOpener<'a> {
    pub(super) spec: &'a ScanSpec,
    pub(super) storage: &'a Storage,
}

/// Gives the tasks of a partition from what is at its location, on at most that many threads.
type TasksIn<'a> =
    dyn Fn(&Arc<PartitionLocation>, Entry, usize) -> Result<Vec<FileTask>, Error> + Sync + 'a;

impl DirectoryTable {
    pub(super) fn new(location: String, partitions: Vec<PartitionLocation>) -> DirectoryTable {
        DirectoryTable { location, partitions: partitions.into_iter().map(Arc::new).collect() }
    }

    /// Lists the partitions in waves, and has `opener` prune the files that `tasks_in` chooses.
    pub(super) fn list_with(
        &self,
        spec: &ScanSpec,
        storage: &Storage,
        opener: &dyn TaskOpener,
        tasks_in: &TasksIn,
    ) -> Result<Listing, Error> {
        let is_unpartitioned =
            matches!(&self.partitions[..], [only] if only.location == self.location);
        let has_directory = !is_unpartitioned && self.directory_exists(storage)?;
        let inside = format!("{}/", self.location.trim_end_matches('/'));
        let mut builder = ListingBuilder::new(spec, opener, &self.location);
        let threads = builder.threads;
        let partitions = format::avro::with_schemas(&self.partitions, spec, storage)?;
        for wave in partitions.chunks(builder.wave_size) {
            let list_partition = |partition: &Arc<PartitionLocation>| {
                let location = &partition.location;
                let may_be_missing = has_directory && location.starts_with(&inside);
                match find_partition(location, may_be_missing, spec.rules(), storage)? {
                    Entry::Missing => Ok(Vec::new()),
                    found => tasks_in(partition, found, threads.div_ceil(wave.len()))
                        .map_err(|error| error.or_at(location)),
                }
            };
            let list = || {
                let mut refusals = Vec::new();
                let results = workers::map(wave.iter().collect(), threads, list_partition);
                Ok((collect_refusals(results, &mut refusals)?.concat(), refusals))
            };
            if self.add_stable_files(&mut builder, list)?.is_break() {
                break;
            }
        }
        Ok(builder.listing)
    }

    fn directory_exists(&self, storage: &Storage) -> Result<bool, Error> {
        match files::find(storage, &self.location)? {
            Entry::Missing => files::is_empty_directory(storage, &self.location),
            _ => Ok(true),
        }
    }

    /// Adds the files that `list` gives both before and after their footers are read. Hive overwrites
    /// a table by deleting its files and then moving the new ones in, so a single listing can show a
    /// part of either set.
    fn add_stable_files(
        &self,
        builder: &mut ListingBuilder,
        list: impl Fn() -> Result<(Vec<FileTask>, Vec<Refusal>), Error>,
    ) -> Result<ControlFlow<()>, Error> {
        let checkpoint = builder.checkpoint();
        let (mut files, mut refusals) = list()?;
        for _ in 0..ATTEMPTS {
            let was_listed = refusals.is_empty();
            builder.listing.refusals = refusals;
            let flow = builder.add_files(&files)?;
            if !was_listed {
                return Ok(ControlFlow::Break(()));
            }
            let earlier = files;
            (files, refusals) = list()?;
            if refusals.is_empty() && files.iter().map(version).eq(earlier.iter().map(version)) {
                return Ok(flow);
            }
            builder.roll_back(checkpoint);
        }
        let reason = "the table's files keep changing, as they do while it is overwritten";
        builder.listing.refusals = vec![Refusal::new(reason).at(&self.location)];
        Ok(ControlFlow::Break(()))
    }
}

impl TableSource for DirectoryTable {
    fn columns(&self) -> Option<Vec<Column>> {
        None
    }

    fn list_tasks(&self, spec: &ScanSpec, storage: &Storage) -> Result<Listing, Error> {
        let tasks_in = |partition: &Arc<PartitionLocation>, found: Entry, _: usize| {
            let location = partition.location.trim_end_matches('/');
            let files = match found {
                Entry::Directory(listing) => {
                    files::collect(storage, location, listing, spec.rules().into())?
                }
                Entry::File(version) if version.size > 0 => vec![(location.to_string(), version)],
                _ => Vec::new(),
            };
            Ok(files.into_iter().map(|(path, found)| plain_task(partition, path, found)).collect())
        };
        self.list_with(spec, storage, &DirectoryOpener { spec, storage }, &tasks_in)
    }
}

impl TaskOpener for DirectoryOpener<'_> {
    fn open<'a>(&'a self, task: &'a FileTask) -> Result<Box<dyn TaskReader + 'a>, Error> {
        if task.deletes.is_some() {
            return Err(Error::refused("a plain table's file cannot have deletes").at(&task.path));
        }
        match task.format() {
            FileFormat::Avro => return format::avro::open(self.spec, task, self.storage),
            other if other.is_text() => return format::text::open(self.spec, task, self.storage),
            _ => {}
        }
        let file = format::open_task(task, self.spec.rules(), self.storage)?;
        let sources = map_as_hive(self.spec, &*file, &task.partition)?;
        Ok(Box::new(DataFile::new(self.spec, task, file, sources, DeleteFilter::default())))
    }
}

/// Hive reads a missing directory as empty. Here it may as well mean the wrong disk or cluster, so it
/// counts as empty only inside a table's directory that does exist.
fn find_partition(
    location: &str,
    may_be_missing: bool,
    rules: &Rules,
    storage: &Storage,
) -> Result<Entry, Error> {
    let found = files::find_location(storage, location, rules)?;
    if matches!(found, Entry::Missing) && files::exists_under_other_escapes(storage, location) {
        let reason = "the location and its folder's name differ in what is percent-encoded";
        return Err(Error::refused(reason).at(location));
    }
    if matches!(found, Entry::Missing)
        && !may_be_missing
        && !files::is_empty_directory(storage, location)?
    {
        return Err(Error::refused("the location does not exist here").at(location));
    }
    Ok(found)
}

/// A task with no deletes, and no row groups yet.
pub(super) fn plain_task(
    partition: &Arc<PartitionLocation>,
    path: String,
    FileVersion { size, tag }: FileVersion,
) -> FileTask {
    let partition = partition.clone();
    FileTask { partition, path, size, version: tag, row_groups: Vec::new(), deletes: None }
}

/// What must be equal in two listings. Under one snapshot only a compaction changes a bucket's
/// delete files, and that changes their number or the first of them.
fn version(file: &FileTask) -> (&str, u64, &str, usize, Option<&str>) {
    let deletes = match &file.deletes {
        Some(Deletes::Deltas(acid_file)) => &acid_file.delete_files[..],
        _ => &[],
    };
    (&file.path, file.size, &file.version, deletes.len(), deletes.first().map(|it| &*it.path))
}
