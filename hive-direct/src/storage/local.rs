//! This machine's disk. `object_store` is not used for it, because that skips some names and calls
//! a missing directory empty.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::ops::Range;

use bytes::Bytes;

use super::{Directory, Entry, FileVersion};
use crate::error::Error;

pub(super) fn find(path: &str) -> Result<Entry, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Entry::Missing),
        Ok(found) if found.is_file() => return Ok(Entry::File(version_of(&found))),
        _ => {}
    }
    let mut listing = Directory::default();
    for entry in fs::read_dir(path).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let name = entry.file_name().into_string();
        let name = name.map_err(|_| Error::refused("a file's name is not UTF-8"))?;
        match fs::metadata(entry.path()) {
            Ok(found) if found.is_dir() => listing.directories.push(name),
            Ok(found) => listing.files.push((name, version_of(&found))),
            // Writers' scratch files come and go.
            Err(_) if name.starts_with(['.', '_']) => {}
            Err(error) => return Err(failed(error)),
        }
    }
    Ok(Entry::Directory(listing))
}

pub(super) fn size(path: &str) -> Result<Option<u64>, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => Ok(Some(other.map_err(failed)?).filter(Metadata::is_file).map(|file| file.len())),
    }
}

pub(super) fn open(path: &str) -> Result<File, Error> {
    File::open(path).map_err(failed)
}

/// Reads byte ranges. The version is checked afterwards too, in case the file was rewritten during
/// the read.
pub(super) fn read(
    file: &File,
    planned: &FileVersion,
    ranges: Vec<Range<u64>>,
) -> Result<Vec<Bytes>, Error> {
    let check = || {
        let now = file.metadata().map_err(failed)?;
        if planned.matches(&version_of(&now)) { Ok(()) } else { Err(Error::changed()) }
    };
    let one = |range| read_range(file, range).map_err(failed);
    check()?;
    let found = ranges.into_iter().map(one).collect();
    check().and(found)
}

/// The standard library would first fill the buffer with zeros.
#[cfg(unix)]
fn read_range(file: &File, range: Range<u64>) -> io::Result<Bytes> {
    use rustix::buffer::spare_capacity;
    use rustix::io::{pread, retry_on_intr};

    let length = (range.end - range.start) as usize;
    let mut bytes = Vec::with_capacity(length);
    while bytes.len() < length {
        let offset = range.start + bytes.len() as u64;
        if retry_on_intr(|| pread(file, spare_capacity(&mut bytes), offset))? == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
    }
    bytes.truncate(length);
    Ok(bytes.into())
}

#[cfg(windows)]
fn read_range(file: &File, range: Range<u64>) -> io::Result<Bytes> {
    use std::os::windows::fs::FileExt;

    let (mut bytes, mut filled) = (vec![0; (range.end - range.start) as usize], 0);
    while filled < bytes.len() {
        match file.seek_read(&mut bytes[filled..], range.start + filled as u64)? {
            0 => return Err(ErrorKind::UnexpectedEof.into()),
            count => filled += count,
        }
    }
    Ok(bytes.into())
}

#[cfg(unix)]
fn version_of(found: &Metadata) -> FileVersion {
    use std::os::unix::fs::MetadataExt;

    FileVersion { size: found.len(), tag: format!("{}.{:09}", found.mtime(), found.mtime_nsec()) }
}

#[cfg(windows)]
fn version_of(found: &Metadata) -> FileVersion {
    use std::os::windows::fs::MetadataExt;

    FileVersion { size: found.len(), tag: found.last_write_time().to_string() }
}

fn failed(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => Error::changed(),
        _ => Error::storage(error.to_string()),
    }
}
