//! Reads a Hive table's Parquet and ORC files, and gives the rows that Hive would. With the features
//! `iceberg`, `delta` and `hudi` it reads those formats' tables too.
//!
//! This crate knows storage, file formats and table formats, and nothing of HiveServer2 or the
//! metastore. A read has three steps:
//!
//! 1. [`open_table`] gives the [`TableSource`] that chooses the table's files.
//! 2. [`list`] reads each file's footer, so that what cannot be matched to Hive's result is refused
//!    before the first row. The planner turns a listing with no refusal into a scan.
//! 3. [`read`] decodes the scan's row groups. What only the data can reveal is an error here.
//!
//! ```
//! use hive_direct::{Storage, StorageOptions};
//! use hive_model::{NewTable, Table};
//! use hive_planner::{Request, Rules, ScanSpec, TableLayout};
//!
//! let record = NewTable::files("orders", "id bigint", "parquet", "file:/warehouse/orders");
//! let record = record.record("sales")?;
//! let table = Table::new(record.name.clone(), record.columns()?);
//! let spec = ScanSpec::new(&table, &Request::default(), Rules::default())?;
//! let layout = TableLayout::directory(&spec, &record, &[]).map_err(|all| all[0].to_string())?;
//!
//! let storage = Storage::new(StorageOptions::default(), || false);
//! let source = hive_direct::open_table(layout, None, &storage)?;
//! let listing = hive_direct::list(&*source, &spec, &storage)?;
//!
//! // A `file:` location is the server's disk, which need not be this machine's.
//! assert!(listing.refusals[0].to_string().contains("local_files"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The example `read_folder` goes on to read the rows.
#![cfg_attr(feature = "iceberg", allow(unexpected_cfgs, reason = "typetag's macro names one"))]
#![cfg_attr(
    not(all(feature = "iceberg", feature = "delta", feature = "hudi")),
    allow(dead_code, unused_imports, reason = "the formats share code, and each needs a part")
)]

mod convert;
mod data_file;
mod deletes;
mod describe;
mod error;
mod format;
mod listing;
mod mapping;
mod panics;
mod scan;
mod storage;
mod table;
mod task;
mod timestamp_units;
mod workers;

pub use convert::is_time_zone;
pub use describe::{describe, partitions};
pub use error::Error;
pub use hive_planner::Order;
pub use scan::{Sink, read, read_into};
pub use storage::{Folders, Storage, StorageOptions};
#[cfg(feature = "iceberg")]
pub use table::iceberg::{
    file_io, iceberg_columns, iceberg_partition, iceberg_table, is_avro_name, load_iceberg,
};
pub use table::{TableSource, list, open_table};
