//! Holds the encoded files until Hive reads them through a temporary table.

#[cfg(feature = "staging")]
mod folder;
mod temporary;
mod upload;

use bytes::Bytes;
use hive_model::Field;

#[cfg(feature = "staging")]
pub(crate) use self::folder::{Folder, SIZES as FOLDER_SIZES, TaskFolder};
pub(crate) use self::temporary::TemporaryTables;
use self::upload::Upload;
use crate::encode::{Part, Sizes, Tally};
use crate::{Error, Link, WriteHandle};

/// How the rows reach Hive.
#[derive(Debug)]
pub enum Staging {
    /// They are held in memory, and then sent through HiveServer2.
    Upload,
    /// They are written to a new folder inside this one, which Hive must be able to read.
    #[cfg(feature = "staging")]
    Folder(String, hive_direct::Storage),
}

pub(crate) enum Stage {
    Upload(Upload),
    #[cfg(feature = "staging")]
    Folder(Folder),
}

impl Stage {
    #[cfg_attr(not(feature = "staging"), allow(unused_variables, reason = "a folder has options"))]
    pub(crate) fn open(staging: Staging, link: &Link) -> Result<Stage, Error> {
        Ok(match staging {
            Staging::Upload => Stage::Upload(Upload::default()),
            #[cfg(feature = "staging")]
            Staging::Folder(parent, storage) => Stage::Folder(Folder::create(
                &parent,
                &storage,
                link.options().read().staging_expiry,
            )?),
        })
    }

    pub(crate) fn sizes(&self) -> Sizes {
        match self {
            Stage::Upload(_) => upload::SIZES,
            #[cfg(feature = "staging")]
            Stage::Folder(_) => folder::SIZES,
        }
    }

    pub(crate) fn put(&mut self, part: Part, file: Bytes) -> Result<(), Error> {
        match self {
            Stage::Upload(upload) => upload.put(part, file),
            #[cfg(feature = "staging")]
            Stage::Folder(folder) => folder.put(part, file),
        }
    }

    /// Fails once the rows are more than this way of staging takes.
    pub(crate) fn check_size(&self, tally: &Tally) -> Result<(), Error> {
        match self {
            Stage::Upload(_) => upload::check_size(tally.bytes),
            #[cfg(feature = "staging")]
            Stage::Folder(_) => Ok(()),
        }
    }

    /// Puts one part's files under a new temporary table, and returns its name as SQL.
    pub(crate) fn expose(
        &mut self,
        part: Part,
        columns: &[Field],
        tables: &mut TemporaryTables,
        link: &mut Link,
        handle: &WriteHandle,
    ) -> Result<String, Error> {
        match self {
            Stage::Upload(upload) => upload.send(part, columns, tables, link, handle),
            #[cfg(feature = "staging")]
            Stage::Folder(folder) => folder.expose(part, columns, tables, link),
        }
    }

    /// Lets a Hive that runs as another user read the files, and returns whether that is news.
    pub(crate) fn admit_server(&mut self) -> Result<bool, Error> {
        match self {
            Stage::Upload(_) => Ok(false),
            #[cfg(feature = "staging")]
            Stage::Folder(folder) => folder.admit_server(),
        }
    }

    /// Leaves the files in place for a statement that may still be reading them, and says so.
    pub(crate) fn keep(&mut self) -> Option<String> {
        match self {
            Stage::Upload(_) => None,
            #[cfg(feature = "staging")]
            Stage::Folder(folder) => Some(folder.keep()),
        }
    }
}
