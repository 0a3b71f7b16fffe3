//! Lists the directories of one partition that a snapshot reads.

use hive_model::TransactionSnapshot;
use hive_planner::Rules;

use super::choice::{Choice, choose};
use super::names::{Kind, WriteDirectory};
use crate::error::Error;
use crate::storage::{Directory, Entry, FileVersion, Storage};
use crate::table::directory::files::{self, is_hidden};
use crate::workers;

/// Hive 3's compactor leaves this file in its bases.
const METADATA_FILE: &str = "_metadata_acid";
/// Hive's own is under 100 bytes.
const MAX_METADATA_BYTES: u64 = 1 << 20;

/// Lists partitions at one snapshot.
#[derive(Clone, Copy)]
pub(super) struct Lister<'a> {
    pub(super) snapshot: &'a TransactionSnapshot,
    pub(super) rules: &'a Rules,
    pub(super) storage: &'a Storage,
    /// The threads that one partition may use.
    pub(super) threads: usize,
}

/// What a snapshot reads of one partition.
#[derive(Default)]
pub(super) struct PartitionState {
    /// What the partition held before the table became transactional, unless a base hides it.
    pub(super) originals: Directory,
    /// The base, the deltas and the delete deltas.
    pub(super) directories: Vec<Listed>,
}

pub(super) struct Listed {
    pub(super) directory: WriteDirectory,
    pub(super) path: String,
    pub(super) contents: Directory,
}

impl Lister<'_> {
    /// `root` is what is directly inside `location`, which has no final slash.
    pub(super) fn state(
        &self,
        location: &str,
        mut root: Directory,
    ) -> Result<PartitionState, Error> {
        // Hive 4 lists HDFS a directory at a time, and any other store in one recursive pass that
        // has faults of its own.
        let is_hive_4 = self.rules.version().is_none_or(|version| version[0] >= 4);
        let is_listed_recursively = is_hive_4 && !location.starts_with("hdfs:");
        if is_listed_recursively && (location.contains("/.") || location.contains("/_")) {
            let reason = "the location is under a hidden folder, so Hive reads the table as empty";
            return Err(Error::refused(reason));
        }
        // On EMR an empty base is only such an object, and it hides every row before it.
        let mut marked = root.files.iter().filter_map(|(name, _)| name.strip_suffix("_$folder$"));
        if marked
            .any(|name| name.starts_with("base_") && !root.directories.iter().any(|it| it == name))
        {
            return Err(Error::refused("a base is an empty folder, which only EMR's marker shows"));
        }
        let (mut written, mut others) = (Vec::new(), Vec::new());
        for name in root.directories {
            match WriteDirectory::parse(&name)? {
                Some(directory) => written.push(directory),
                None => others.push(name),
            }
        }
        root.directories = others;
        if is_hive_4 {
            self.check_no_open_overwrite(location, &written)?;
        }
        let earliest = written.iter().map(|directory| directory.max_write_id).min();
        let is_compacted = |base: &WriteDirectory| self.is_compacted(location, base);
        let Choice { base, deltas, uncovered } = choose(written, self.snapshot, &is_compacted)?;
        let has_data = |listed: &Listed| files::has_data(&listed.contents);
        if self.list_all(location, uncovered)?.iter().any(has_data) {
            return Err(Error::refused("a compaction is moving its files into place; try again"));
        }
        let directories = self.list_all(location, base.into_iter().chain(deltas).collect())?;
        let Some(base) = directories.first().filter(|it| it.directory.kind == Kind::Base) else {
            return Ok(PartitionState { originals: root, directories });
        };
        let hides_rows = files::has_data(&root) || earliest < Some(base.directory.max_write_id);
        if is_listed_recursively && hides_rows && is_invisible(&base.contents) {
            let reason = "a base has no file, so Hive 4 reads the rows that it replaced";
            return Err(Error::refused(reason).at(&base.path));
        }
        Ok(PartitionState { originals: Directory::default(), directories })
    }

    /// Hive 4 reads the base of the oldest open write as if it had committed.
    fn check_no_open_overwrite(&self, location: &str, all: &[WriteDirectory]) -> Result<(), Error> {
        let is_open = |it: &&WriteDirectory| {
            it.kind == Kind::Base && Some(it.max_write_id) == self.snapshot.min_open_write_id
        };
        let open = self.list_all(location, all.iter().filter(is_open).cloned().collect())?;
        if open.iter().all(|base| is_invisible(&base.contents)) {
            return Ok(());
        }
        Err(Error::refused(
            "an INSERT OVERWRITE has not committed, and Hive 4 may already show its rows; try again",
        ))
    }

    fn is_compacted(&self, location: &str, base: &WriteDirectory) -> Result<bool, Error> {
        let path = format!("{location}/{}/{METADATA_FILE}", base.name);
        let Some(size) = self.storage.size(&path)? else { return Ok(false) };
        let file = self.storage.open(&path, FileVersion::of_size(size))?;
        let json = serde_json::from_slice(&file.range(0..size.min(MAX_METADATA_BYTES))?);
        let json: serde_json::Value = json.unwrap_or_default();
        match json["dataFormat"].as_str().map(str::to_lowercase).as_deref() {
            Some("compacted") => Ok(true),
            Some("truncated" | "dropped") => Ok(false),
            _ => Err(Error::undecodable("a base's _metadata_acid")),
        }
    }

    fn list_all(&self, location: &str, all: Vec<WriteDirectory>) -> Result<Vec<Listed>, Error> {
        let list = |directory: WriteDirectory| {
            let path = format!("{location}/{}", directory.name);
            let contents = match files::find(self.storage, &path)? {
                Entry::Directory(contents) => contents,
                Entry::Missing if files::is_empty_directory(self.storage, &path)? => {
                    Directory::default()
                }
                _ => return Err(Error::changed().at(&path)),
            };
            Ok(Listed { directory, path, contents })
        };
        workers::map(all, self.threads, list).into_iter().collect()
    }
}

/// Whether a recursive listing, which gives only files, would show nothing of this directory.
fn is_invisible(contents: &Directory) -> bool {
    let is_listed =
        |name: &String| !is_hidden(name) || name == METADATA_FILE || name == "_orc_acid_version";
    !contents.files.iter().map(|(name, _)| name).chain(&contents.directories).any(is_listed)
}
