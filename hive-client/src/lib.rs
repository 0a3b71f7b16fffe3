//! A client for HiveServer2 and the [`Metastore`], configured by a beeline URL.
//!
//! [`Options::connect`] finds a server, fails over between several, and gives the session the settings
//! that keep Hive from losing rows. This crate knows nothing of Arrow or of read routes.
//!
//! It never replays a statement or a fetch: a failed call consumes the connection, and a failed fetch
//! consumes its [`Cursor`], so a retry loop does not compile. Dropping an [`Operation`] or a
//! [`Session`] closes it on the server.
//!
//! ```
//! use hive_client::{Error, Interrupt, Options};
//!
//! fn count_rows(options: &Options, interrupt: &Interrupt, sql: &str) -> Result<usize, Error> {
//!     let mut session = options.connect(interrupt)?;
//!     let mut cursor = session.execute(sql)?.wait(|_, _| Ok(()))?;
//!     let mut count = 0;
//!     while let Some((rows, next)) = cursor.request(10_000)?.receive()? {
//!         count += rows.rows();
//!         cursor = next;
//!     }
//!     Ok(count)
//! }
//!
//! let options = Options::from_url("jdbc:hive2://127.0.0.1:10000/sales;auth=noSasl")?;
//! let cancelled = Interrupt::new();
//! cancelled.cancel();
//! assert!(count_rows(&options, &cancelled, "SELECT 1").is_err());
//! # Ok::<(), Error>(())
//! ```

mod catalog;
mod config;
mod connect;
mod error;
mod hs2;
mod java_string;
mod metastore;
mod rpc;
pub mod stream;

pub use catalog::{Catalog, CatalogEntry, Handover, Records};
pub use config::{OPTIONS, OptionInfo, Options, OptionsBuilder, ReadOptions, environment};
pub use connect::Check;
pub use error::{Cause, Error, ServerError};
pub use hive_model::ErrorKind;
pub use hs2::{
    CLEAN_UP_TIMEOUT, Config, Cursor, DelegationToken, Fetch, Operation, Overlay, Prefetcher,
    Purpose, Session, SharedSession, Status, TableDescription,
};
pub use hs2_auth::{Auth, Endpoint, Interrupt, Profile};
pub use hs2_proto::{Error as ProtocolError, Limits, RowSet};
pub use metastore::{Lease, Metastore, MetastoreConfig, StoredTable, TableLock};
