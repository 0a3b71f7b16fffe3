//! Decides how a table is read: by one query on HiveServer2, or from its files.
//!
//! This crate is pure: it has no I/O, clock, environment or Arrow. [`Step`] applies the direct
//! route's rules to facts that the caller fetches, and ends in a [`Decision`].
//!
//! [`plan`] writes the query, only from checked names and typed values. A filter is pushed down
//! where Hive keeps the same rows as we would, or more. In the second case it is also left for the
//! caller to apply.
//!
//! ```
//! use hive_model::{Column, Server, Table, col};
//! use hive_planner::{Request, plan};
//!
//! let columns = vec![Column::new("id", "bigint"), Column::new("day", "date")];
//! let mut table = Table::new("sales.orders".parse()?, columns);
//! table.is_base_table = true;
//! let mut request = Request::default();
//! request.columns = Some(vec!["ID".into()]);
//! request.predicate = Some(col("day").ge("2026-01-01"));
//!
//! let scan = plan(&table, Server::Hive { major: 4 }, &request)?;
//! assert_eq!(scan.sql.reveal(), "SELECT `id` FROM `sales`.`orders` WHERE `day` >= DATE '2026-01-01'");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod by_partition;
mod direct;
mod error;
mod explain;
mod filter;
mod hs2;
mod request;
mod route;
mod split;
mod sql;

pub use by_partition::{PartitionParts, by_partition};
pub use direct::acid::{ALLOW_ORIGINALS, AcidFile, DeleteFile, RowId};
pub use direct::eligibility::{RECORD_RULES, RecordRule};
pub use direct::layout::TableLayout;
pub use direct::listing::{Listing, PartitionCounts, ScanMetrics};
pub use direct::partition::PartitionLocation;
pub use direct::pointer::Pointer;
pub use direct::profile::*;
pub use direct::refusal::{Refusal, masked_path};
pub use direct::rules::{Calendar, Matching, Rules};
pub use direct::scan::{DirectScan, Order};
pub use direct::spec::ScanSpec;
pub use direct::task::*;
pub use direct::version::Version;
pub use error::Error;
pub use explain::Explanation;
pub use filter::parse::parse_predicate;
pub use filter::prune::Bounds;
pub use filter::today::current_date;
pub use hs2::query::{check_query, query_columns};
pub use hs2::scan::{Hs2Scan, plan};
pub use request::Request;
pub use route::decision::{Decision, check_not_placeholder};
pub use route::request::{Route, ScanRequest};
pub use route::steps::{
    AwaitingFiles, AwaitingPartitions, AwaitingSettings, AwaitingSnapshot, Step,
};
pub use split::Planned;
pub use sql::literal;
pub use sql::parameters::{Parameter, bind_parameters};
pub use sql::table_name::parse_table_name;
