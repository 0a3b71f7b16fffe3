//! Reads Apache Hive tables and queries into Apache Arrow.
//!
//! A read runs one query through HiveServer2 and streams its result as record batches in bounded
//! memory. It is never replayed: a failure is an [`Error`], not a short result. With the
//! `direct` feature, a Parquet or ORC table may be read from its files instead: see [`Route`].
//! The features `iceberg`, `delta` and `hudi` add those formats' tables to that route, and
//! `write` adds `Hive::write`.
//!
//! This crate only composes the ones below it: `hive-client` connects, `hive-planner` decides,
//! `hive-direct` reads files and `hive-arrow` converts values.
//!
//! ```
//! use hive_reader::{Error, Hive, col};
//!
//! fn count_orders(hive: &Hive) -> Result<usize, Error> {
//!     let scan = hive.table("orders")?.select(["id", "total"]).filter(col("day").eq("2026-01-31"));
//!     let mut rows = 0;
//!     for batch in scan.read()? {
//!         rows += batch?.num_rows();
//!     }
//!     Ok(rows)
//! }
//!
//! // This only checks the configuration. Each read makes its own connection.
//! let hive = Hive::from_url("jdbc:hive2://hs2.example.com:10000/sales;user=ana;password=hunter2")?;
//! assert!(!format!("{hive:?}").contains("hunter2"));
//! # Ok::<(), Error>(())
//! ```

mod builder;
mod context;
#[cfg_attr(not(feature = "direct"), path = "direct/absent.rs")]
mod direct;
mod error;
mod execution;
mod hive;
mod hs2;
#[cfg(feature = "iceberg")]
mod iceberg;
mod metastore;
mod partitioned;
mod plan;
mod planning;
mod query;
mod reader;
mod scan;
mod session;
#[cfg(feature = "write")]
mod write;

pub use builder::Builder;
pub use error::Error;
pub use execution::{CancelHandle, Execution, Monitor};
pub use hive::{Check, Hive};
pub use hive_arrow::NESTED_TEXT_KEY;
pub use hive_client::stream::{Phase, Progress, Reached};
pub use hive_client::{DelegationToken, Interrupt, Lease, OPTIONS, OptionInfo, environment};
#[cfg(feature = "iceberg")]
pub use hive_iceberg::{Appended, HiveCatalog, NewIcebergTable};
pub use hive_model::{
    Column, ColumnRef, DatabaseRecord, ErrorKind, Field, HiveType, LikePattern, ListedTable,
    NewTable, Partition, PartitionRecord, Predicate, Statistics, Storage, Table, TableFormat,
    TableRecord, TableState, WriteMode, col, sql,
};
pub use hive_planner::Route;
#[cfg(all(feature = "write", feature = "direct"))]
pub use hive_write::TaskWriter;
#[cfg(feature = "write")]
pub use hive_write::{IfExists, InsertTemplate, WriteHandle, WritePhase, WriteProgress};
#[cfg(feature = "iceberg")]
pub use iceberg::{DataFiles, Destination, Iceberg, IcebergWriter};
pub use metastore::Metastore;
pub use partitioned::PartitionScans;
pub use plan::{Plan, Split};
pub use query::Query;
pub use reader::{BatchStream, Reader};
pub use scan::Scan;
pub use session::Session;
#[cfg(feature = "write")]
pub use write::{Write, Writer};
pub use {arrow_array, arrow_schema};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
#[doc = include_str!("../docs/direct.md")]
#[doc = include_str!("../docs/transactional.md")]
#[cfg_attr(feature = "iceberg", doc = include_str!("../docs/formats.md"))]
struct ExamplesInTheManual;
