//! Where output goes: standard output, or a file that appears only once it is complete.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::pending::PendingFile;

pub(super) type Writer = BufWriter<Box<dyn Write + Send>>;

pub(super) struct Destination {
    pub(super) writer: Writer,
    pub(super) is_terminal: bool,
    pub(super) pending: Option<PendingFile>,
}

impl Destination {
    pub(super) fn open(path: Option<&Path>) -> io::Result<Destination> {
        let Some(path) = path else {
            return Ok(Destination::new(io::stdout(), None));
        };
        Destination::file(path).map_err(|error| {
            // The error's own text is dropped because it names the temporary file.
            let problem = match error.kind() {
                io::ErrorKind::NotFound => "its folder does not exist".into(),
                kind => kind.to_string(),
            };
            io::Error::new(error.kind(), format!("{}: {problem}", path.display()))
        })
    }

    pub(super) fn commit(mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.pending.map_or(Ok(()), PendingFile::commit)
    }

    fn new(
        sink: impl Write + IsTerminal + Send + 'static,
        pending: Option<PendingFile>,
    ) -> Destination {
        let is_terminal = sink.is_terminal();
        Destination {
            writer: BufWriter::with_capacity(64 << 10, Box::new(sink)),
            is_terminal,
            pending,
        }
    }

    fn file(path: &Path) -> io::Result<Destination> {
        let existing = fs::metadata(path).ok();
        // Pipes and devices are written in place instead of being replaced.
        if names_device(path) || existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Destination::new(File::options().append(true).open(path)?, None));
        }
        // A symbolic link is resolved, so that its target is replaced and the link survives.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let pending = PendingFile::create(path, 0o666)?;
        if let Some(existing) = existing {
            pending.file.set_permissions(existing.permissions())?;
        }
        Ok(Destination::new(pending.file.try_clone()?, Some(pending)))
    }
}

/// Whether the path names a stream that its metadata does not show. /dev/stdout may be redirected to
/// a regular file, and Windows has no metadata for `NUL`.
fn names_device(path: &Path) -> bool {
    if cfg!(windows) {
        let is_device = |path: PathBuf| path.to_string_lossy().starts_with(r"\\.\");
        return std::path::absolute(path).is_ok_and(is_device);
    }
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
}
