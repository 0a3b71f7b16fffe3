//! An [ADBC](https://arrow.apache.org/adbc/) driver for Apache Hive. It is a thin layer over the
//! [`hive_reader`] facade, and uses none of the crates below that.
//!
//! Any driver manager can load the shared library through `AdbcDriverInit`. Rust programs can also
//! call the driver directly:
//!
//! ```no_run
//! use adbc_core::options::OptionDatabase;
//! use adbc_core::{Connection, Database, Driver, Statement};
//!
//! let url = "jdbc:hive2://hs2.example.com:10000/sales;principal=hive/_HOST@EXAMPLE.COM";
//! let database = hive_adbc::HiveDriver.new_database_with_opts([(OptionDatabase::Uri, url.into())])?;
//! let mut statement = database.new_connection()?.new_statement()?;
//! statement.set_sql_query("SELECT id FROM orders")?;
//! for batch in statement.execute()? {
//!     println!("{} rows", batch?.num_rows());
//! }
//! # Ok::<(), adbc_core::error::Error>(())
//! ```

mod cancel;
mod connection;
mod database;
mod error;
mod info;
mod ingest;
mod objects;
mod options;
mod results;
mod sessions;
mod statement;

pub use connection::HiveConnection;
pub use database::{HiveDatabase, HiveDriver};
pub use sessions::session_of;
pub use statement::HiveStatement;

#[allow(unsafe_code, missing_docs, unreachable_pub, reason = "the C entry points")]
mod export {
    adbc_ffi::export_driver!(AdbcDriverHiveInit, crate::HiveDriver);
}
