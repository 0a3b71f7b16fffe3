//! A write's private folder in storage, and the removal of those that dead writes have left.
//!
//! ```text
//! STAGING/hive-reader-TIME-ID/SECRET/rows/TIME-ID.parquet
//!                                   /samples/TIME-ID.parquet
//! ```
//!
//! The outer folder admits only its owner. If Hive runs as another user and cannot read the files,
//! it is opened to those who know the secret name inside, which nobody else can list.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bytes::Bytes;
use hive_direct::{Folders, Storage};
use hive_model::Field;
use hive_planner::literal;
use uuid::Uuid;

use super::TemporaryTables;
use crate::encode::{Part, Sizes};
use crate::{Error, Link, sql};

pub(crate) const SIZES: Sizes = Sizes { row_group: 16 << 20, file: 16 << 20 };
const PREFIX: &str = "hive-reader-";
/// Hive does not read a file whose name starts with this.
const HIDDEN: &str = "_";
const PARTS: [(Part, &str); 2] = [(Part::Rows, "rows"), (Part::Samples, "samples")];

/// The folder of one write. Dropping it removes it.
pub(crate) struct Folder {
    outer: String,
    inner: TaskFolder,
    admits_server: bool,
    /// The process that must remove it. It is `None` if the folder is to stay.
    owner: Option<u32>,
}

/// The place for the files, as a worker of a parallel write sees it.
pub(crate) struct TaskFolder {
    folders: Folders,
    pub(crate) location: String,
}

impl Folder {
    pub(super) fn create(
        staging: &str,
        storage: &Storage,
        expiry: Duration,
    ) -> Result<Folder, Error> {
        let (staging, folders) = (location_of(staging)?, Folders::new(storage));
        if staging.contains(['[', ']', '{', '}', '*', '?', '\\']) {
            return Err(Error::invalid(
                "staging has one of `[]{}*?\\`, which Hive takes for a pattern",
            ));
        }
        let in_staging = |error| Error::from(error).noting(format!("staging is {staging}"));
        let (_, siblings) = folders.list(&format!("{staging}/")).unwrap_or_default();
        for name in siblings {
            remove_if_abandoned(&folders, &staging, &name, expiry);
        }
        let outer = format!("{staging}/{PREFIX}{}", fresh_name());
        let location = format!("{outer}/{}", Uuid::new_v4().simple());
        let inner = TaskFolder { folders: folders.clone(), location };
        let folder = Folder { outer, inner, admits_server: false, owner: Some(std::process::id()) };
        folders.create(&folder.outer, 0o700).map_err(in_staging)?;
        folders.create(&folder.inner.location, 0o755).map_err(in_staging)?;
        for (part, _) in PARTS {
            folders.create(&folder.inner.of(part), 0o755).map_err(in_staging)?;
        }
        Ok(folder)
    }

    pub(crate) fn location(&self) -> &str {
        &self.inner.location
    }

    pub(super) fn put(&self, part: Part, file: Bytes) -> Result<(), Error> {
        self.inner.put_as(part, &format!("{}.parquet", fresh_name()), file)
    }

    /// Lets Hive see a file that [`TaskFolder::put_hidden`] wrote.
    pub(crate) fn reveal(&self, part: Part, name: &str) -> Result<(), Error> {
        if name.strip_suffix(".parquet").and_then(time_in).is_none() {
            return Err(Error::invalid("a task's receipt names a file that no task writes"));
        }
        let folder = self.inner.of(part);
        let renamed = self
            .inner
            .folders
            .rename(&format!("{folder}/{HIDDEN}{name}"), &format!("{folder}/{name}"));
        renamed.map_err(|error| {
            Error::from(error).noting("every node must see the same staging folder")
        })
    }

    pub(super) fn expose(
        &self,
        part: Part,
        columns: &[Field],
        tables: &mut TemporaryTables,
        link: &mut Link,
    ) -> Result<String, Error> {
        // Hive's job may outlast the latest file by hours, and this name shows that the write lives.
        self.inner.put_as(part, &format!("{HIDDEN}{}.read", fresh_name()), Bytes::new())?;
        let (columns, location) = (sql::columns(columns)?, literal::string(&self.inner.of(part)));
        tables.create(
            link,
            "EXTERNAL TABLE",
            &format!("({columns}) STORED AS PARQUET LOCATION {location}"),
        )
    }

    pub(super) fn admit_server(&mut self) -> Result<bool, Error> {
        let has_modes =
            ["file:", "hdfs:", "viewfs:"].iter().any(|scheme| self.outer.starts_with(scheme));
        if !has_modes || std::mem::replace(&mut self.admits_server, true) {
            return Ok(false);
        }
        Ok(self.inner.folders.set_mode(&self.outer, 0o711).map(|()| true)?)
    }

    pub(super) fn keep(&mut self) -> String {
        self.owner = None;
        format!(
            "the staged rows stay in {}, since the statement may still be reading them, until a \
             later write finds them expired",
            self.outer
        )
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.owner == Some(std::process::id())
            && let Err(error) = self.inner.folders.for_cleanup().remove(&self.outer)
        {
            log::warn!("{} could not be removed: {error}", self.outer);
        }
    }
}

impl TaskFolder {
    pub(crate) fn new(location: String, storage: &Storage) -> TaskFolder {
        TaskFolder { folders: Folders::new(storage), location }
    }

    /// Writes a file that Hive does not see, and returns the name under which it can be revealed.
    pub(crate) fn put_hidden(&self, part: Part, file: Bytes) -> Result<String, Error> {
        let name = format!("{}.parquet", fresh_name());
        self.put_as(part, &format!("{HIDDEN}{name}"), file).map(|()| name)
    }

    fn put_as(&self, part: Part, name: &str, file: Bytes) -> Result<(), Error> {
        let location = format!("{}/{name}", self.of(part));
        let stored = self.folders.put(&location, file);
        let stored = stored.and_then(|()| self.folders.set_mode(&location, 0o644));
        stored.map_err(|error| Error::from(error).noting("the staging folder cannot be written"))
    }

    fn of(&self, part: Part) -> String {
        let name = PARTS.iter().find(|(known, _)| *known == part).map_or("", |(_, name)| name);
        format!("{}/{name}", self.location)
    }
}

/// A Hadoop path with a scheme and no final slash. A path without a scheme is on this machine.
fn location_of(staging: &str) -> Result<String, Error> {
    if staging.split_once(":/").is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'))
    {
        return Ok(staging.strip_suffix('/').unwrap_or(staging).into());
    }
    let path =
        std::path::absolute(staging).ok().and_then(|path| path.into_os_string().into_string().ok());
    let path = path.ok_or_else(|| Error::invalid("staging is not a path"))?;
    Ok(format!("file://{}", path.replace(std::path::MAIN_SEPARATOR, "/").trim_end_matches('/')))
}

/// The time is in each name, because not every store tells when a folder was last changed.
fn fresh_name() -> String {
    format!("{}-{}", now(), Uuid::new_v4().simple())
}

fn time_in(name: &str) -> Option<u64> {
    let (time, id) = name.split_once('-')?;
    time.parse().ok().filter(|_| is_id(id))
}

fn is_id(text: &str) -> bool {
    text.len() == 32 && Uuid::try_parse(text).is_ok()
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// Another user's folder cannot be listed or removed, which is no fault of this write.
fn remove_if_abandoned(folders: &Folders, staging: &str, name: &str, expiry: Duration) {
    let is_old = |time: u64| now().saturating_sub(time) >= expiry.as_secs();
    let outer = format!("{staging}/{name}");
    if name.strip_prefix(PREFIX).and_then(time_in).is_some_and(is_old)
        && last_use(folders, &outer).is_some_and(is_old)
        && let Err(error) = folders.remove(&outer)
    {
        log::debug!("{outer} is abandoned, and could not be removed: {error}");
    }
}

/// The time of the folder's latest file. It is `None` if it holds anything that no write makes.
fn last_use(folders: &Folders, outer: &str) -> Option<u64> {
    let only_folders = |location: &str| {
        folders.list(location).ok().filter(|(files, _)| files.is_empty()).map(|(_, names)| names)
    };
    let mut latest = 0;
    for secret in only_folders(outer).filter(|names| names.iter().all(|name| is_id(name)))? {
        for part in only_folders(&format!("{outer}/{secret}"))? {
            let (files, inner) = folders.list(&format!("{outer}/{secret}/{part}")).ok()?;
            if !inner.is_empty() || PARTS.iter().all(|(_, name)| *name != part) {
                return None;
            }
            for file in files {
                latest = latest.max(time_in(file.trim_start_matches(HIDDEN).split_once('.')?.0)?);
            }
        }
    }
    Some(latest)
}
