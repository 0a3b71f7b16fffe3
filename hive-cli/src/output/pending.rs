//! A file that appears under its name only once it is complete.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// A file that is still being written. Dropping it leaves nothing behind. On systems with unnamed
/// files (`O_TMPFILE`), killing the process leaves nothing either.
pub(crate) struct PendingFile {
    pub(crate) file: File,
    /// The temporary path, or `None` if the file is unnamed.
    temporary: Option<TempPath>,
    target: PathBuf,
}

impl PendingFile {
    /// Creates the file. `target` must be absolute, and the umask is applied to `mode`.
    #[cfg_attr(not(unix), expect(unused_variables, reason = "Windows has no modes"))]
    pub(crate) fn create(target: PathBuf, mode: u32) -> io::Result<PendingFile> {
        let mut options = OpenOptions::new();
        options.write(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        if let Some(file) = unnamed::create(folder(&target), options.clone()) {
            return Ok(PendingFile { file, temporary: None, target });
        }
        options.create_new(true);
        let (file, temporary) = temporary_beside(&target, |name| options.open(name))?.into_parts();
        Ok(PendingFile { file, temporary: Some(temporary), target })
    }

    /// Gives the file its name, atomically replacing any existing file.
    pub(crate) fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        let temporary = match self.temporary {
            Some(temporary) => temporary,
            None => match unnamed::link(&self.file, &self.target) {
                // A link cannot replace a file, so the file gets a temporary name and is renamed.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    temporary_beside(&self.target, |name| unnamed::link(&self.file, name))?
                        .into_temp_path()
                }
                linked => return linked,
            },
        };
        Ok(temporary.persist(&self.target)?)
    }
}

fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

fn temporary_beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".hive-reader-").make_in(folder(target), make)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    use rustix::fs::{AtFlags, CWD, OFlags, linkat};

    use super::{File, OpenOptions, Path, io};

    /// Returns `None` if the file system lacks `O_TMPFILE`, as NFS does, or if there is no `/proc`
    /// to link the file from.
    pub(super) fn create(folder: &Path, mut options: OpenOptions) -> Option<File> {
        let file = options.custom_flags(OFlags::TMPFILE.bits() as i32).open(folder).ok()?;
        Path::new(&descriptor(&file)).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, descriptor(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, OpenOptions, Path, io};

    pub(super) fn create(_: &Path, _: OpenOptions) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
