//! Writes new files, and deletes those that were never committed to a table.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use hdfs_native::WriteOptions;
use hdfs_native::file::FileWriter;
use object_store::ObjectStoreExt;
use object_store::buffered::BufWriter;
use tokio::io::AsyncWriteExt;

use super::handle::{Storage, Store};
use super::{hdfs, object, umask};
use crate::error::Error;

/// A file that is being written. It is durable once it is finished.
pub(crate) struct Upload {
    sink: Sink,
    storage: Storage,
}

enum Sink {
    /// The file is opened for each write, since a table may have more partitions than a process may
    /// have open files.
    Local(PathBuf),
    Object(Box<BufWriter>),
    Hdfs(Box<FileWriter>),
}

impl Storage {
    pub(crate) fn create(&self, location: &str) -> Result<Upload, Error> {
        self.check_interrupt()?;
        let sink = match self.store(location)? {
            (Store::Local, path) => {
                let path = PathBuf::from(path);
                path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
                File::create_new(&path).map_err(failed)?;
                Sink::Local(path)
            }
            (Store::Object(bucket), path) => {
                Sink::Object(BufWriter::new(bucket, object::key(&path)?).into())
            }
            (Store::Hdfs(client), path) => {
                let umask = self.umask()?;
                Sink::Hdfs(self.wait_for_hdfs(async move {
                    // The NameNode gives a new directory its parent's permissions, as with any client.
                    let permission = umask::for_new_file(&client, &path, umask).await?;
                    let options =
                        WriteOptions::default().create_parent(true).permission(permission);
                    client.create(&path, options).await.map(Box::new).map_err(hdfs::failed)
                })?)
            }
        };
        Ok(Upload { sink, storage: self.clone() })
    }

    pub(crate) fn delete(&self, location: &str) -> Result<(), Error> {
        let storage = self.for_cleanup();
        match storage.store(location)? {
            (Store::Local, path) if !Path::new(&path).exists() => Ok(()),
            (Store::Local, path) => fs::remove_file(path).map_err(failed),
            (Store::Object(bucket), path) => storage.wait_for_bucket(async move {
                match bucket.delete(&object::key(&path)?).await {
                    Err(object_store::Error::NotFound { .. }) => Ok(()),
                    other => other.map_err(object::failed),
                }
            }),
            (Store::Hdfs(client), path) => storage.wait_for_hdfs(async move {
                client.delete(&path, false).await.map(drop).map_err(hdfs::failed)
            }),
        }
    }
}

impl Upload {
    pub(crate) fn write(self, bytes: Bytes) -> Result<Upload, Error> {
        let Upload { sink, storage } = self;
        storage.check_interrupt()?;
        let sink = match sink {
            Sink::Local(path) => {
                let file = OpenOptions::new().append(true).open(&path);
                file.and_then(|mut file| file.write_all(&bytes)).map_err(failed)?;
                Sink::Local(path)
            }
            Sink::Object(mut writer) => storage.wait_for_bucket(async move {
                writer.put(bytes).await.map_err(object::failed)?;
                Ok(Sink::Object(writer))
            })?,
            Sink::Hdfs(mut writer) => storage.wait_for_hdfs(async move {
                writer.write(bytes).await.map_err(hdfs::failed)?;
                Ok(Sink::Hdfs(writer))
            })?,
        };
        Ok(Upload { sink, storage })
    }

    pub(crate) fn finish(self) -> Result<(), Error> {
        match self.sink {
            // Windows syncs only what is open for writing, which a directory cannot be.
            Sink::Local(path) if cfg!(windows) => {
                let file = OpenOptions::new().write(true).open(path);
                file.and_then(|file| file.sync_all()).map_err(failed)
            }
            Sink::Local(path) => {
                let sync = |path: &Path| File::open(path)?.sync_all();
                // The file's directory is synced too, since that holds the file's name and may be
                // new itself.
                path.ancestors().take(3).try_for_each(sync).map_err(failed)
            }
            Sink::Object(mut writer) => self.storage.wait_for_bucket(async move {
                writer
                    .shutdown()
                    .await
                    .map_err(|error| error.downcast().map_or_else(failed, object::failed))
            }),
            Sink::Hdfs(mut writer) => self
                .storage
                .wait_for_hdfs(async move { writer.close().await.map_err(hdfs::failed) }),
        }
    }
}

fn failed(error: io::Error) -> Error {
    Error::storage(error.to_string())
}
