//! How the Hudi crate reaches a table's files, and how its calls are waited for.

use std::sync::Arc;

use hudi::error::CoreError;
use hudi::table::builder::TableBuilder;
use url::Url;

use super::failed;
use super::gateway::Gateway;
use crate::error::Error;
use crate::storage::{self, Storage};

/// Keep this for as long as the crate's table or reader is used.
#[derive(Clone)]
pub(super) struct Access {
    pub(super) storage: Storage,
    /// The crate reads local files by itself.
    gateway: Option<Arc<Gateway>>,
}

impl Access {
    pub(super) fn new(root: &str, storage: &Storage) -> Result<(Access, TableBuilder), Error> {
        let (gateway, builder) = match storage::split_location(root) {
            Some(("file", _, path)) => {
                let url = Url::from_directory_path(path);
                let url = url.map_err(|()| Error::refused("the location is not a local path"))?;
                (None, TableBuilder::from_base_uri(url.as_str().trim_end_matches('/')))
            }
            _ => {
                let gateway = Gateway::start(root, storage)?;
                let builder = TableBuilder::from_base_uri(&gateway.url());
                let builder = builder.with_storage_options(gateway.options());
                (Some(gateway.into()), builder)
            }
        };
        Ok((Access { storage: storage.clone(), gateway }, builder))
    }

    /// Waits for a call that reads `part` of the table. A failure of the storage is an error even if
    /// the crate went on without that file.
    pub(super) fn wait<T: Send + 'static>(
        &self,
        part: &'static str,
        call: impl Future<Output = Result<T, CoreError>> + Send + 'static,
    ) -> Result<T, Error> {
        let answer = self.storage.wait(call)?;
        match self.gateway.as_ref().and_then(|gateway| gateway.failure()) {
            Some(error) => Err(error),
            None => answer.map_err(failed(part)),
        }
    }
}
