//! Serves one table's folder to the Hudi crate, which takes a URL and never a store of ours.
//!
//! The crate's own clients would find other credentials than [`Storage`] does, could not refresh
//! ours, and cannot reach HDFS. So it is given a read-only WebDAV server on loopback, which lasts as
//! long as the read and answers only to a random password.

use std::collections::HashMap;
use std::fmt::Write;
use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use uuid::Uuid;

use crate::error::Error;
use crate::storage::{Entry, FileVersion, OpenFile, Storage};

/// The path of the table's folder in the gateway's URLs.
const FOLDER: &str = "/table";
const MAX_REQUEST_BYTES: usize = 64 << 10;
/// The crate reads a file in many ranges, and each opening costs a round trip or more.
const MAX_OPEN_FILES: usize = 256;
/// A connection that has not shown the password by then is closed.
const SIGN_IN_TIMEOUT: Duration = Duration::from_secs(30);
/// The crate never looks at a file's time, but its client needs one.
const ANY_TIME: &str = "Thu, 01 Jan 1970 00:00:00 GMT";

pub(super) struct Gateway {
    port: u16,
    password: String,
    folder: Arc<Folder>,
    server: JoinHandle<()>,
}

struct Folder {
    root: String,
    storage: Storage,
    authorization: String,
    open_files: Mutex<HashMap<String, Arc<OpenFile>>>,
    failure: OnceLock<Error>,
}

struct Request {
    method: String,
    /// The decoded path within the folder, which is empty or starts with a slash.
    path: Option<String>,
    range: Option<String>,
}

struct Reply {
    status: u16,
    headers: String,
    body: Bytes,
}

impl Gateway {
    pub(super) fn start(root: &str, storage: &Storage) -> Result<Gateway, Error> {
        let runtime = storage.runtime()?;
        let listen = || {
            let (_entered, listener) =
                (runtime.enter(), std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?);
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?.port(), TcpListener::from_std(listener)?))
        };
        let (port, listener) = listen().map_err(|error: io::Error| {
            Error::storage(format!("a Hudi table needs a port on 127.0.0.1: {error}"))
        })?;
        let password = Uuid::new_v4().simple().to_string();
        let folder = Arc::new(Folder {
            root: root.trim_end_matches('/').into(),
            storage: storage.clone(),
            authorization: format!("Basic {}", BASE64_STANDARD.encode(format!("hudi:{password}"))),
            open_files: Mutex::default(),
            failure: OnceLock::new(),
        });
        let server = runtime.spawn(serve(listener, folder.clone()));
        Ok(Gateway { port, password, folder, server })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}{FOLDER}", self.port)
    }

    /// The crate's storage options. The gateway is named as its own proxy, which keeps the password
    /// out of URLs and keeps the requests away from any proxy in `HTTP_PROXY`.
    pub(super) fn options(&self) -> [(&'static str, String); 3] {
        [
            ("proxy_url", format!("http://hudi:{}@127.0.0.1:{}", self.password, self.port)),
            ("allow_http", "true".into()),
            // `Storage` has timeouts of its own.
            ("timeout", "30 days".into()),
        ]
    }

    /// The first failure of the storage, of which the crate sees only a status.
    pub(super) fn failure(&self) -> Option<Error> {
        self.folder.failure.get().cloned()
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.server.abort();
    }
}

async fn serve(listener: TcpListener, folder: Arc<Folder>) {
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((stream, _)) => drop(connections.spawn(converse(stream, folder.clone()))),
            // The process may be out of descriptors for a moment.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

async fn converse(mut stream: TcpStream, folder: Arc<Folder>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let first = tokio::time::timeout(SIGN_IN_TIMEOUT, receive(&mut stream, &folder.authorization));
    let mut request = first.await??;
    loop {
        let served = folder.clone();
        let reply = tokio::task::spawn_blocking(move || served.answer(&request)).await?;
        let head = format!("HTTP/1.1 {} \r\n{}\r\n", reply.status, reply.headers);
        stream.write_all(head.as_bytes()).await?;
        stream.write_all(&reply.body).await?;
        request = receive(&mut stream, &folder.authorization).await?;
    }
}

/// Reads one request, and fails if it lacks the password. The crate's requests have no body.
async fn receive(stream: &mut TcpStream, authorization: &str) -> io::Result<Request> {
    let mut bytes = Vec::with_capacity(1024);
    while bytes.len() < MAX_REQUEST_BYTES && stream.read_buf(&mut bytes).await? > 0 {
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut parsed = httparse::Request::new(&mut headers);
        if parsed.parse(&bytes).map_err(io::Error::other)?.is_partial() {
            continue;
        }
        let header = |name: &str| {
            let found = parsed.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            found.map(|header| String::from_utf8_lossy(header.value).into_owned())
        };
        if !is_same(&header("proxy-authorization").unwrap_or_default(), authorization) {
            break;
        }
        let (method, path) =
            (parsed.method.unwrap_or_default(), parsed.path.and_then(path_in_folder));
        return Ok(Request { method: method.into(), path, range: header("range") });
    }
    Err(io::ErrorKind::InvalidData.into())
}

/// Compares in a time that does not depend on where the two differ.
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
}

fn path_in_folder(url: &str) -> Option<String> {
    let after_host = url.strip_prefix("http://")?.trim_start_matches(|it| it != '/');
    let path = percent_decode_str(after_host.strip_prefix(FOLDER)?).decode_utf8().ok()?;
    let is_inside = path.starts_with('/') && path.split('/').all(|name| name != "..");
    (path.is_empty() || is_inside).then(|| path.trim_end_matches('/').into())
}

impl Folder {
    fn answer(&self, request: &Request) -> Reply {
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

#[test]
fn only_the_folder_is_served_and_only_with_the_password() {
    use std::io::{Read, Write};

    let parent = tempfile::tempdir().unwrap();
    std::fs::create_dir(parent.path().join("t")).unwrap();
    for name in ["t/a%b", "beside"] {
        std::fs::write(parent.path().join(name), "0123456789").unwrap();
    }
    let options = crate::StorageOptions { local_files: true, ..Default::default() };
    let root = format!("file:{}/t", parent.path().display());
    let gateway = Gateway::start(&root, &Storage::new(options, || false)).unwrap();
    let ask = |method: &str, path: &str, authorization: &str| {
        let mut stream = std::net::TcpStream::connect((Ipv4Addr::LOCALHOST, gateway.port)).unwrap();
        let headers = format!("Range: bytes=2-4\r\nProxy-Authorization: {authorization}");
        let request = format!("{method} {}{path} HTTP/1.1\r\n{headers}\r\n\r\n", gateway.url());
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(std::net::Shutdown::Write).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).map(|_| reply).unwrap()
    };
    let right = &gateway.folder.authorization;
    assert!(ask("GET", "/a%25b", right).ends_with("bytes 2-4/10\r\n\r\n234"));
    assert_eq!(ask("GET", "/a%25b", "Basic aHVkaTo="), "");
    assert!(ask("GET", "/%2E%2E/beside", right).starts_with("HTTP/1.1 404"));
    assert!(ask("DELETE", "/a%25b", right).starts_with("HTTP/1.1 403"));
}
