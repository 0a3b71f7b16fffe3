//! Writes Arrow batches into a Hive table, so that every value is stored exactly or none is.
//!
//! A [`Writer`] checks each value against the table's types and its file format, and encodes the
//! rows as Parquet. It puts the files under a temporary table, has Hive count them, and publishes
//! them with one `INSERT`, which is never sent twice. This crate knows nothing of table formats:
//! [`Target::describe`] only tells the caller that a table is Iceberg's.
//!
//! ```
//! use arrow_schema::{DataType, Field, Schema};
//!
//! let schema = Schema::new(vec![Field::new("Total", DataType::UInt32, true)]);
//! assert_eq!(hive_write::columns_for(&schema)?[0].hive_type.to_string(), "bigint");
//! # Ok::<(), hive_write::Error>(())
//! ```

mod control;
mod encode;
mod error;
mod layout;
mod link;
mod new_columns;
mod partitions;
mod publish;
mod request;
mod sql;
mod stage;
mod target;
#[cfg(feature = "staging")]
mod task;
mod template;
mod verify;
mod writer;

pub use control::{WriteHandle, WritePhase, WriteProgress};
pub use error::{Cause, Error, first_failing_row};
pub use link::Link;
pub use new_columns::columns_for;
pub use request::{IfExists, Request};
pub use stage::Staging;
pub use target::Target;
#[cfg(feature = "staging")]
pub use task::TaskWriter;
pub use template::InsertTemplate;
pub use writer::Writer;
