//! One interface to the places that know a warehouse's tables: HiveServer2, the metastore and Glue.
//!
//! A catalog only fetches facts. The rules that decide on them are in `hive-planner`.

#[cfg(feature = "glue")]
mod glue;
mod handover;
mod hs2;
mod interface;
mod locking;
mod memory;
mod metastore;
mod records;

use hs2_auth::Interrupt;

#[cfg(feature = "glue")]
pub(crate) use self::glue::Glue;
pub use self::handover::Handover;
use self::hs2::Hs2Catalog;
pub use self::interface::{Catalog, CatalogEntry};
pub(crate) use self::memory::SettingsMemory;
use self::metastore::MetastoreCatalog;
pub use self::records::Records;
use crate::{Error, Options};

impl Options {
    /// The catalog that these options name, which connects when it is first used. HiveServer2 is
    /// preferred to the metastore, because it applies the user's privileges and knows its own
    /// settings. `interrupt` ends every later wait.
    pub fn catalog(&self, interrupt: &Interrupt) -> Result<Box<dyn Catalog + '_>, Error> {
        if self.has_server() {
            return Ok(Box::new(Hs2Catalog::new(self, interrupt)));
        }
        #[cfg(feature = "glue")]
        if let Some(glue) = Glue::of(self, interrupt)? {
            return Ok(Box::new(glue::GlueCatalog::new(self, glue)));
        }
        Ok(Box::new(MetastoreCatalog::new(self, interrupt)?))
    }
}
