//! An Iceberg catalog on the Hive metastore, and appends and overwrites whose files any number of
//! workers write.
//!
//! This crate knows the metastore and storage, and nothing of HiveServer2. [`HiveCatalog`] is an
//! [`iceberg::Catalog`] for any runtime, and its own methods block. The metastore holds only the
//! pointer to a table's metadata file. A commit moves it under the table's lock, and only from the
//! file that the commit was made on.
//!
//! ```
//! use hive_iceberg::{Destination, Error, HiveCatalog, Precision, Writer};
//!
//! fn append(catalog: &HiveCatalog, batch: &arrow_array::RecordBatch) -> Result<u64, Error> {
//!     let destination = catalog.prepare(&"sales.orders".parse()?)?;
//!
//!     // This part may run anywhere, any number of times over, and needs no metastore.
//!     let received = Destination::from_bytes(&destination.to_bytes())?;
//!     let mut writer = Writer::new(&received, catalog.storage(), Precision::Exact)?;
//!     writer.write(batch)?;
//!     let files = writer.finish()?;
//!
//!     Ok(catalog.commit(&destination, &[files])?.rows)
//! }
//! ```

mod blocking;
mod catalog;
mod error;
mod handoff;
mod new_table;
mod snapshot;
mod write;

pub use catalog::append::Appended;
pub use catalog::tables::HiveCatalog;
pub use error::Error;
pub use handoff::{DataFiles, Destination};
pub use iceberg;
pub use new_table::NewIcebergTable;
pub use write::conform::Precision;
pub use write::writer::Writer;
