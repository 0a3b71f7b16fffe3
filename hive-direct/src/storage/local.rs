//! This machine's disk. `object_store`'s own would pass over some names, and call a missing folder
//! empty.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::os::unix::fs::{FileExt, MetadataExt};

use bytes::Bytes;

use super::{Found, Listing, Pin};
use crate::Problem;

pub(super) fn find(path: &str) -> Result<Found, Problem> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
        Ok(found) if found.is_file() => return Ok(Found::File(pin(&found))),
        _ => {}
    }
    let mut listing = Listing::default();
    for entry in fs::read_dir(path).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        let name = entry.file_name().into_string();
        let name = name.map_err(|_| Problem::Refused("a file's name is not UTF-8".into()))?;
        match fs::metadata(entry.path()) {
            Ok(found) if found.is_dir() => listing.folders.push(name),
            Ok(found) => listing.files.push((name, pin(&found))),
            // Writers' scratch files come and go.
            Err(_) if name.starts_with(['.', '_']) => {}
            Err(error) => return Err(failed(error)),
        }
    }
    Ok(Found::Folder(listing))
}

pub(super) fn size(path: &str) -> Result<Option<u64>, Problem> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => Ok(Some(other.map_err(failed)?).filter(Metadata::is_file).map(|file| file.len())),
    }
}

pub(super) fn open(path: &str) -> Result<File, Problem> {
    File::open(path).map_err(failed)
}

/// The check comes last, so that it covers a file that was rewritten during the read.
pub(super) fn read(
    file: &File,
    planned: &Pin,
    ranges: Vec<Range<u64>>,
) -> Result<Vec<Bytes>, Problem> {
    let check = || {
        let now = file.metadata().map_err(failed)?;
        if planned.admits(&pin(&now)) { Ok(()) } else { Err(Problem::Changed) }
    };
    let one = |range: Range<u64>| {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        file.read_exact_at(&mut bytes, range.start).map(|()| bytes.into()).map_err(failed)
    };
    check()?;
    let found = ranges.into_iter().map(one).collect();
    check().and(found)
}

fn pin(found: &Metadata) -> Pin {
    Pin { size: found.len(), version: format!("{}.{:09}", found.mtime(), found.mtime_nsec()) }
}

fn failed(error: io::Error) -> Problem {
    match error.kind() {
        ErrorKind::NotFound => Problem::Changed,
        _ => Problem::Storage(error.to_string()),
    }
}
