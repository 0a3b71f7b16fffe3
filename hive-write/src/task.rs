//! Stages the rows of one task of a parallel write.
//!
//! A task's files are hidden from Hive until the driver is given its receipt, so those of an attempt
//! that failed or was repeated never count. The bytes that pass between the two last only as long as
//! one write, and both must run the same release.

use arrow_array::RecordBatch;
use hive_direct::Storage;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::encode::{Encoder, Part, Tally};
use crate::layout::Layout;
use crate::stage::{FOLDER_SIZES, TaskFolder};

/// What the driver tells every task. It holds no credential.
#[derive(Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub(crate) layout: Layout,
    pub(crate) location: String,
}

/// What a task that has finished tells the driver.
#[derive(Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub(crate) tally: Tally,
    pub(crate) files: Vec<(Part, String)>,
}

/// Checks and stages the rows of one task. It needs only storage.
pub struct TaskWriter {
    encoder: Encoder,
    folder: TaskFolder,
    files: Vec<(Part, String)>,
}

impl TaskWriter {
    /// Takes the bytes of [`Writer::assignment`](crate::Writer::assignment). Whoever wrote them
    /// chooses where files are written with this storage's credentials.
    pub fn new(assignment: &[u8], storage: &Storage) -> Result<TaskWriter, Error> {
        let Assignment { layout, location } = from_bytes(assignment)?;
        let (encoder, folder) =
            (Encoder::new(layout, FOLDER_SIZES)?, TaskFolder::new(location, storage));
        Ok(TaskWriter { encoder, folder, files: Vec::new() })
    }

    /// Checks and stages a batch. An error's row is counted from the task's first.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        let mut sink = |part, file| {
            self.folder.put_hidden(part, file).map(|name| self.files.push((part, name)))
        };
        self.encoder.slices(batch).try_for_each(|slice| self.encoder.write(&slice, &mut sink))
    }

    /// Returns the receipt for [`Writer::add`](crate::Writer::add).
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        let mut sink = |part, file| {
            self.folder.put_hidden(part, file).map(|name| self.files.push((part, name)))
        };
        self.encoder.finish(&mut sink)?;
        to_bytes(&Receipt { tally: self.encoder.tally, files: self.files })
    }
}

pub(crate) fn to_bytes(message: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), message)).map_err(Error::internal)
}

pub(crate) fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match serde_json::from_slice::<(String, T)>(bytes) {
        Ok((release, message)) if release == env!("CARGO_PKG_VERSION") => Ok(message),
        _ => {
            Err(Error::invalid("the driver and its tasks must run the same release of hive-reader"))
        }
    }
}
