//! Serves one table's folder to the Hudi crate, which takes a URL and never a store of ours.
//!
//! The crate's own clients would find other credentials than [`Storage`] does, could not refresh
//! ours, and cannot reach HDFS. So it is given a read-only WebDAV server on loopback, which lasts as
//! long as the read and answers only to a random password.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};
use uuid::Uuid;

use super::webdav::{FOLDER, Folder, Request, path_in_folder};
use crate::error::Error;
use crate::storage::Storage;

const MAX_REQUEST_BYTES: usize = 64 << 10;
/// A connection that has not shown the password by then is closed.
const SIGN_IN_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Gateway {
    port: u16,
    password: String,
    folder: Arc<Folder>,
    server: JoinHandle<()>,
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
        let folder = Arc::new(Folder::new(root, storage));
        let server = runtime.spawn(serve(listener, folder.clone(), authorization(&password)));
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

fn authorization(password: &str) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(format!("hudi:{password}")))
}

async fn serve(listener: TcpListener, folder: Arc<Folder>, authorization: String) {
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                drop(connections.spawn(converse(stream, folder.clone(), authorization.clone())))
            }
            // The process may be out of descriptors for a moment.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

async fn converse(
    mut stream: TcpStream,
    folder: Arc<Folder>,
    authorization: String,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let first = tokio::time::timeout(SIGN_IN_TIMEOUT, receive(&mut stream, &authorization));
    let mut request = first.await??;
    loop {
        let served = folder.clone();
        let reply = tokio::task::spawn_blocking(move || served.answer(&request)).await?;
        let head = format!("HTTP/1.1 {} \r\n{}\r\n", reply.status, reply.headers);
        stream.write_all(head.as_bytes()).await?;
        stream.write_all(&reply.body).await?;
        request = receive(&mut stream, &authorization).await?;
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
    let right = &authorization(&gateway.password);
    assert!(ask("GET", "/a%25b", right).ends_with("bytes 2-4/10\r\n\r\n234"));
    assert_eq!(ask("GET", "/a%25b", "Basic aHVkaTo="), "");
    assert!(ask("GET", "/%2E%2E/beside", right).starts_with("HTTP/1.1 404"));
    assert!(ask("DELETE", "/a%25b", right).starts_with("HTTP/1.1 403"));
}
