//! The calls on files and folders with which a write stages its rows.

use std::{fs, io};

use bytes::Bytes;
use object_store::ObjectStoreExt;

use super::handle::{Storage, Store};
use super::{Entry, hdfs, object};
use crate::error::Error;

/// Makes, fills and removes folders. A location may be on this machine's disk whatever the option
/// `local_files` says, because the user chose it. Object stores have neither folders nor modes, so
/// there those calls do nothing.
#[derive(Clone, Debug)]
pub struct Folders(Storage);

impl Folders {
    /// Uses `storage`'s credentials, and obeys its interrupt.
    pub fn new(storage: &Storage) -> Folders {
        Folders(storage.with_local_files())
    }

    /// A handle for cleaning up, which goes on after a request to stop but waits only briefly.
    pub fn for_cleanup(&self) -> Folders {
        Folders(self.0.for_cleanup())
    }

    /// Makes a folder with exactly this mode, and any missing parent.
    pub fn create(&self, location: &str, mode: u32) -> Result<(), Error> {
        match self.0.store(location)? {
            (Store::Local, path) => fs::create_dir_all(path).map_err(failed),
            (Store::Object(_), _) => Ok(()),
            (Store::Hdfs(client), path) => self.0.wait_for_hdfs(async move {
                client.mkdirs(&path, 0o755, true).await.map_err(hdfs::failed)
            }),
        }?;
        self.set_mode(location, mode)
    }

    /// Sets the permission bits of a file or a folder.
    pub fn set_mode(&self, location: &str, mode: u32) -> Result<(), Error> {
        match self.0.store(location)? {
            #[cfg(unix)]
            (Store::Local, path) => {
                let permissions = std::os::unix::fs::PermissionsExt::from_mode(mode);
                fs::set_permissions(path, permissions).map_err(failed)
            }
            (Store::Hdfs(client), path) => self.0.wait_for_hdfs(async move {
                client.set_permission(&path, mode).await.map_err(hdfs::failed)
            }),
            _ => Ok(()),
        }
    }

    /// Writes a new file whole.
    pub fn put(&self, location: &str, contents: Bytes) -> Result<(), Error> {
        match self.0.store(location)? {
            // A staged file need not survive a crash, so it is not synced as a table's file is.
            (Store::Local, path) => fs::write(path, contents).map_err(failed),
            // One request leaves no parts behind if the process is killed.
            (Store::Object(bucket), path) => self.0.wait_for_bucket(async move {
                let stored = bucket.put(&object::key(&path)?, contents.into()).await;
                stored.map(drop).map_err(object::failed)
            }),
            (Store::Hdfs(_), _) => self.0.create(location)?.write(contents)?.finish(),
        }
    }

    /// Moves a file within one store. An object store copies it and deletes the original.
    pub fn rename(&self, from: &str, to: &str) -> Result<(), Error> {
        let (_, to) = self.0.store(to)?;
        match self.0.store(from)? {
            (Store::Local, from) => fs::rename(from, to).map_err(failed),
            (Store::Object(bucket), from) => self.0.wait_for_bucket(async move {
                bucket
                    .rename(&object::key(&from)?, &object::key(&to)?)
                    .await
                    .map_err(object::failed)
            }),
            (Store::Hdfs(client), from) => self.0.wait_for_hdfs(async move {
                client.rename(&from, &to, false).await.map_err(hdfs::failed)
            }),
        }
    }

    /// The names of the files, and of the folders, that are directly inside a folder.
    pub fn list(&self, location: &str) -> Result<(Vec<String>, Vec<String>), Error> {
        Ok(match self.0.find(location)? {
            Entry::Directory(found) => {
                (found.files.into_iter().map(|(name, _)| name).collect(), found.directories)
            }
            Entry::File(_) | Entry::Missing => Default::default(),
        })
    }

    /// Removes a folder with all that it holds. On disk it follows no symbolic link.
    pub fn remove(&self, location: &str) -> Result<(), Error> {
        match self.0.store(location)? {
            (Store::Local, path) => match fs::remove_dir_all(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
                other => other.map_err(failed),
            },
            (Store::Hdfs(client), path) => self.0.wait_for_hdfs(async move {
                client.delete(&path, true).await.map(drop).map_err(hdfs::failed)
            }),
            (Store::Object(_), _) => {
                let (files, folders) = self.list(location)?;
                folders.iter().try_for_each(|name| self.remove(&format!("{location}/{name}")))?;
                files.iter().try_for_each(|name| self.0.delete(&format!("{location}/{name}")))
            }
        }
    }
}

fn failed(error: io::Error) -> Error {
    Error::storage(error.to_string())
}
