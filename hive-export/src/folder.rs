//! The folder that an export fills. A partition is finished exactly when its file is in place.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use hive_reader::ErrorKind;
use parquet::schema::types::TypePtr;

use crate::error::Error;
use crate::manifest::Manifest;
use crate::parquet_file;

/// This empty file marks the folder as an export's. Hive and pyarrow skip names that start with `_`,
/// and Polars skips empty files.
const MARKER: &str = "_export";
const STAGING: &str = "_staging";
const DATA_FILE: &str = "data.parquet";

/// What to do if the folder holds rows already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    Resume,
}

pub(crate) struct Folder {
    root: PathBuf,
    /// The lock on it keeps a second export out, and ends with the process.
    _marker: File,
    /// The partitions that were finished when the folder was opened, by their relative paths.
    pub(crate) finished: BTreeSet<PathBuf>,
    /// The partitions whose files have been cut short since, as by an interrupted copy.
    damaged: BTreeSet<PathBuf>,
    /// The columns of the finished files, if there are any.
    pub(crate) columns: Option<Vec<TypePtr>>,
}

impl Folder {
    /// Creates or checks the folder, locks it, and clears what a killed export left in staging.
    pub(crate) fn open(
        root: &Path,
        wanted: &Manifest,
        existing: Existing,
    ) -> Result<Folder, Error> {
        let conflict = |problem: &str| Error::stopped(ErrorKind::Conflict, problem);
        let holds_other_than = |names: &[&str]| -> io::Result<bool> {
            let entries = fs::read_dir(root)?.collect::<Result<Vec<_>, _>>()?;
            Ok(entries.iter().any(|entry| !names.iter().any(|name| entry.file_name() == *name)))
        };
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", root.display()));
        if root.is_file() {
            return Err(named(io::ErrorKind::NotADirectory.into()).into());
        }
        fs::create_dir_all(root).map_err(named)?;
        let path = root.join(MARKER);
        if !path.try_exists()? && holds_other_than(&["lost+found"])? {
            return Err(conflict(
                "the folder holds files that are not an export; name an empty one",
            ));
        }
        // Windows cannot lock a file that is open only for appending.
        let marker = File::options().read(true).append(true).create(true).open(path);
        let marker = marker.map_err(named)?;
        marker.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => conflict("another export is writing to the folder"),
            TryLockError::Error(error) => error.into(),
        })?;

        let (mut found, mut finished, mut columns) = (BTreeSet::new(), BTreeSet::new(), None);
        find_partitions(root, Path::new(""), &mut found)?;
        for partition in &found {
            let file = File::open(root.join(partition).join(DATA_FILE))?;
            if let Some((manifest, its_columns)) = parquet_file::read_footer(&file) {
                wanted.check_continues(&manifest)?;
                finished.insert(partition.clone());
                columns = Some(its_columns);
            }
        }
        if !found.is_empty() && existing == Existing::Refuse {
            let problem = "the folder holds an earlier export; resume it, or name an empty folder";
            return Err(conflict(problem));
        }
        let damaged = &found - &finished;
        let folder = Folder { root: root.into(), _marker: marker, finished, damaged, columns };
        folder.clear_staging()?;
        fs::create_dir(root.join(STAGING))?;
        Ok(folder)
    }

    /// Starts the file that the job with this number writes, in place of that job's last.
    pub(crate) fn stage(&self, job: usize) -> io::Result<File> {
        File::create(self.staged(job))
    }

    /// Moves the job's complete file into its partition's folder, which appears in one step.
    pub(crate) fn publish(&self, job: usize, partition: &Path) -> io::Result<()> {
        let target = self.root.join(partition);
        let is_new = partition.file_name().is_some() && !self.damaged.contains(partition);
        let Some(parent) = target.parent().filter(|_| is_new) else {
            return fs::rename(self.staged(job), target.join(DATA_FILE));
        };
        // The staged folder has its keys too, so a glob that meets it after a kill is still right.
        let staged = self.root.join(STAGING).join(partition);
        fs::create_dir_all(&staged)?;
        fs::rename(self.staged(job), staged.join(DATA_FILE))?;
        // Windows cannot open a folder as a file, and NTFS journals its entries.
        if cfg!(unix) {
            File::open(&staged)?.sync_all()?;
        }
        fs::create_dir_all(parent)?;
        if cfg!(not(target_os = "linux")) {
            self.check_letter_case(partition)?;
        }
        // Unix replaces an empty folder, as is left when a file is deleted, and Windows does not.
        if cfg!(windows) && target.exists() {
            fs::remove_dir(&target)?;
        }
        fs::rename(staged, &target)
    }

    /// The usual file systems of macOS and Windows take `k=A` for `k=a`, so one partition's rows
    /// would appear under the other's value.
    fn check_letter_case(&self, partition: &Path) -> io::Result<()> {
        let existing = partition.ancestors().find(|part| self.root.join(part).exists());
        match existing {
            Some(part) if !self.root.join(part).canonicalize()?.ends_with(part) => {
                Err(io::Error::other(
                    "two partitions differ only in letter case, which this file system ignores; \
                     export them to separate folders with a filter",
                ))
            }
            _ => Ok(()),
        }
    }

    fn staged(&self, job: usize) -> PathBuf {
        self.root.join(STAGING).join(format!("{job}.partial"))
    }

    fn clear_staging(&self) -> io::Result<()> {
        match fs::remove_dir_all(self.root.join(STAGING)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            other => other,
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // If this fails, readers skip what is left and the next run clears it.
        let _ = self.clear_staging();
    }
}

/// Names come from the listing, so `k=A` is not taken for `k=a` where a file system ignores case.
fn find_partitions(root: &Path, folder: &Path, found: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let name = entry.file_name();
        if name == DATA_FILE {
            found.insert(folder.into());
        } else if name.as_encoded_bytes().contains(&b'=') && entry.file_type()?.is_dir() {
            find_partitions(root, &folder.join(name), found)?;
        }
    }
    Ok(())
}
