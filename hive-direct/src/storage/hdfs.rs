//! HDFS, through `hdfs-native`. It reads `HADOOP_CONF_DIR`, and signs in with GSSAPI's own ticket.

use std::collections::HashMap;
use std::net::ToSocketAddrs;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use hdfs_native::client::FileStatus;
use hdfs_native::file::FileReader;
use hdfs_native::{Client, ClientBuilder, HdfsError};
use hive_planner::masked_path;
use tokio::runtime::Handle;

use super::entry::{Directory, Entry, FileVersion};
use super::hadoop_site::HadoopSite;
use super::location::split_location;
use super::options::StorageOptions;
use crate::error::Error;

const READS_AT_ONCE: usize = 4;
const DEFAULT_PORT: u16 = 8020;
const ADVICE: &str = "set HADOOP_CONF_DIR to the cluster's configuration";
const ACTIVE_ONLY: &str =
    "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider";

pub(super) fn connect(
    authority: &str,
    options: &StorageOptions,
    site: &HadoopSite,
    runtime: Handle,
) -> Result<Client, Error> {
    // The crate reads `HADOOP_CONF_DIR` too, but it follows no `xi:include` and expands no variable.
    let is_for_client = |key: &&str| ["dfs.", "hadoop."].iter().any(|start| key.starts_with(start));
    let setting = |key: &str| Some((key.to_string(), site.get(key).ok()??));
    let mut settings: HashMap<_, _> =
        site.keys().filter(is_for_client).filter_map(setting).collect();
    let given = options.settings.iter().filter(|(key, _)| key.contains('.'));
    settings.extend(given.map(|(key, value)| (key.clone(), value.reveal().clone())));
    let default_fs = match authority {
        "" => site.get("fs.defaultFS")?.unwrap_or_default(),
        _ => String::new(),
    };
    let default_fs = split_location(&default_fs).filter(|(scheme, ..)| *scheme == "hdfs");
    let service = default_fs.map_or(authority, |(_, service, _)| service);
    // The crate would read from an observer NameNode without first waiting for it to catch up.
    settings.insert(format!("dfs.client.failover.proxy.provider.{service}"), ACTIVE_ONLY.into());
    let build = |authority: &str| {
        let builder = ClientBuilder::new().with_url(format!("hdfs://{authority}/"));
        builder.with_io_runtime(runtime.clone()).with_config(settings.clone()).build()
    };
    let client = match build(service) {
        // As in Hadoop, a name with no port is a host unless it is a name service.
        Err(HdfsError::InvalidArgument(reason)) if reason.contains("No NameNode hosts") => {
            let address = format!("{service}:{DEFAULT_PORT}");
            address.to_socket_addrs().map_err(|_| {
                Error::storage(format!(
                    "`{service}` is neither a name service nor a host; {ADVICE}"
                ))
            })?;
            build(&address)
        }
        other => other,
    };
    client.map_err(|error| Error::storage(format!("{error}; {ADVICE}")))
}

/// Succeeds if the NameNode answers at all, even with an error.
pub(super) async fn probe(client: Client) -> Result<(), Error> {
    match client.get_file_info("/").await {
        Ok(_) | Err(HdfsError::RPCError(..) | HdfsError::FileNotFound(_)) => Ok(()),
        Err(error) => Err(failed(error)),
    }
}

pub(super) async fn find(client: Client, path: String) -> Result<Entry, Error> {
    match client.get_file_info(&path).await {
        Err(HdfsError::FileNotFound(_)) => return Ok(Entry::Missing),
        Ok(status) if !status.isdir => return Ok(Entry::File(version_of(&status))),
        other => other.map_err(failed)?,
    };
    let mut listing = Directory::default();
    for status in client.list_status(&path, false).await.map_err(failed)? {
        let name = status.path.rsplit('/').next().unwrap_or_default().to_string();
        match status.isdir {
            true => listing.directories.push(name),
            false => listing.files.push((name, version_of(&status))),
        }
    }
    Ok(Entry::Directory(listing))
}

pub(super) async fn size(client: Client, path: String) -> Result<Option<u64>, Error> {
    match client.get_file_info(&path).await {
        Err(HdfsError::FileNotFound(_)) => Ok(None),
        other => Ok(Some(other.map_err(failed)?).filter(|it| !it.isdir).map(|it| it.length as u64)),
    }
}

/// Opens a file, and also gives its exact version. The reader holds the file's blocks, so a later
/// file of that name cannot take its place.
pub(super) async fn open(
    client: Client,
    path: String,
    planned: FileVersion,
) -> Result<(FileReader, FileVersion), Error> {
    let reader = client.read(&path).await.map_err(failed)?;
    let now = version_of(&client.get_file_info(&path).await.map_err(failed)?);
    let is_same = planned.matches(&now) && reader.file_length() as u64 == planned.size;
    is_same.then_some((reader, now)).ok_or(Error::changed())
}

pub(super) async fn read(
    reader: Arc<FileReader>,
    ranges: Vec<Range<u64>>,
) -> Result<Vec<Bytes>, Error> {
    let one = |range: Range<u64>| {
        reader.read_range(range.start as usize, (range.end - range.start) as usize)
    };
    stream::iter(ranges).map(one).buffered(READS_AT_ONCE).try_collect().await.map_err(failed)
}

fn version_of(status: &FileStatus) -> FileVersion {
    FileVersion { size: status.length as u64, tag: status.modification_time.to_string() }
}

pub(super) fn failed(error: HdfsError) -> Error {
    match error {
        HdfsError::FileNotFound(_) => Error::changed(),
        HdfsError::UnsupportedFeature(name) if name.contains("encryption") => {
            Error::refused("the files are in an HDFS encryption zone")
        }
        HdfsError::RPCError(class, _) if class.ends_with(".FileNotFoundException") => {
            Error::changed()
        }
        HdfsError::RPCError(class, _) | HdfsError::FatalRPCError(class, _) => {
            Error::storage(format!("the NameNode answered with {class}"))
        }
        HdfsError::NoSASLMechanism | HdfsError::GSSAPIError(..) => Error::storage(format!(
            "HDFS needs a Kerberos ticket, from kinit or KRB5_CLIENT_KTNAME; it does not use the \
             `keytab` option ({error})"
        )),
        other => Error::storage(masked_path(&other.to_string())),
    }
}
