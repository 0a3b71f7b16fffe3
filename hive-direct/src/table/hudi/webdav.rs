//! Answers the gateway's WebDAV requests from one folder of [`Storage`].

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytes::Bytes;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::error::Error;
use crate::storage::{Entry, FileVersion, OpenFile, Storage};

/// The path of the table's folder in the gateway's URLs.
pub(super) const FOLDER: &str = "/table";
/// The crate reads a file in many ranges, and each opening costs a round trip or more.
const MAX_OPEN_FILES: usize = 256;
/// The crate never looks at a file's time, but its client needs one.
const ANY_TIME: &str = "Thu, 01 Jan 1970 00:00:00 GMT";

pub(super) struct Folder {
    root: String,
    storage: Storage,
    open_files: Mutex<HashMap<String, Arc<OpenFile>>>,
    pub(super) failure: OnceLock<Error>,
}

pub(super) struct Request {
    pub(super) method: String,
    /// The decoded path within the folder, which is empty or starts with a slash.
    pub(super) path: Option<String>,
    pub(super) range: Option<String>,
}

pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) headers: String,
    pub(super) body: Bytes,
}

pub(super) fn path_in_folder(url: &str) -> Option<String> {
    let after_host = url.strip_prefix("http://")?.trim_start_matches(|it| it != '/');
    let path = percent_decode_str(after_host.strip_prefix(FOLDER)?).decode_utf8().ok()?;
    let is_inside = path.starts_with('/') && path.split('/').all(|name| name != "..");
    (path.is_empty() || is_inside).then(|| path.trim_end_matches('/').into())
}

impl Folder {
    pub(super) fn new(root: &str, storage: &Storage) -> Folder {
        let (root, storage) = (root.trim_end_matches('/').into(), storage.clone());
        Folder { root, storage, open_files: Mutex::default(), failure: OnceLock::new() }
    }

    pub(super) fn answer(&self, request: &Request) -> Reply {
        let Some(path) = &request.path else { return Reply::empty(404) };
        let location = format!("{}{path}", self.root);
        let reply = match request.method.as_str() {
            "PROPFIND" => self.list(path, &location),
            "GET" | "HEAD" => self.read(request, &location),
            _ => Ok(Reply::empty(403)),
        };
        reply.unwrap_or_else(|error| {
            self.failure.get_or_init(|| error.at(&location));
            // The crate's client does not retry after this status.
            Reply::empty(403)
        })
    }

    fn list(&self, path: &str, location: &str) -> Result<Reply, Error> {
        let Entry::Directory(listing) = self.storage.find(location)? else {
            return Ok(Reply::empty(404));
        };
        let encode = |name: &str| format!("/{}", utf8_percent_encode(name, NON_ALPHANUMERIC));
        let parent: String = path.split('/').skip(1).map(encode).collect();
        let folder = || "<resourcetype><collection/></resourcetype>".to_string();
        let file = |size| format!("<resourcetype/><getcontentlength>{size}</getcontentlength>");
        let entries = listing
            .files
            .iter()
            .map(|(name, version)| (encode(name), file(version.size)))
            .chain(listing.directories.iter().map(|name| (encode(name), folder())))
            .chain([(String::new(), folder())]);
        let mut xml = String::from("<multistatus>");
        for (name, properties) in entries {
            let _ = write!(
                xml,
                "<response><href>{FOLDER}{parent}{name}</href><propstat><prop>{properties}\
                 <getlastmodified>{ANY_TIME}</getlastmodified></prop>\
                 <status>HTTP/1.1 200 OK</status></propstat></response>"
            );
        }
        Ok(Reply::new(207, (xml + "</multistatus>").into()))
    }

    fn read(&self, request: &Request, location: &str) -> Result<Reply, Error> {
        let Some(file) = self.open(location)? else { return Ok(Reply::empty(404)) };
        let size = file.size();
        if request.method == "HEAD" {
            return Ok(Reply {
                headers: format!("Content-Length: {size}\r\n"),
                ..Reply::empty(200)
            });
        }
        let Some(range) = &request.range else { return Ok(Reply::new(200, file.range(0..size)?)) };
        let bounds = range.strip_prefix("bytes=").and_then(|range| range.split_once('-'));
        let range = match bounds.map(|(first, last)| (first.parse::<u64>(), last.parse::<u64>())) {
            Some((Ok(first), Ok(last))) => first..size.min(last.saturating_add(1)),
            Some((Ok(first), Err(_))) => first..size,
            Some((Err(_), Ok(length))) => size.saturating_sub(length)..size,
            _ => 0..0,
        };
        if range.is_empty() {
            return Ok(Reply::empty(416));
        }
        let mut reply = Reply::new(206, file.range(range.clone())?);
        reply.headers +=
            &format!("Content-Range: bytes {}-{}/{size}\r\n", range.start, range.end - 1);
        Ok(reply)
    }

    fn open(&self, location: &str) -> Result<Option<Arc<OpenFile>>, Error> {
        let open_files = || self.open_files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = open_files().get(location) {
            return Ok(Some(file.clone()));
        }
        let Some(size) = self.storage.size(location)? else { return Ok(None) };
        let file = Arc::new(self.storage.open(location, FileVersion::of_size(size))?);
        let mut open_files = open_files();
        if open_files.len() >= MAX_OPEN_FILES {
            open_files.clear();
        }
        open_files.insert(location.into(), file.clone());
        Ok(Some(file))
    }
}

impl Reply {
    fn new(status: u16, body: Bytes) -> Reply {
        Reply { status, headers: format!("Content-Length: {}\r\n", body.len()), body }
    }

    fn empty(status: u16) -> Reply {
        Reply::new(status, Bytes::new())
    }
}
