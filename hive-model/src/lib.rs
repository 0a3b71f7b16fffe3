//! The Hive concepts that the other crates share: types, names, tables, partitions, predicates and
//! SQL text.
//!
//! This crate does no I/O and knows neither Thrift nor Arrow.
//!
//! ```
//! use hive_model::{HiveType, TableName};
//!
//! let tags: HiveType = "ARRAY<VarChar(20)>".parse()?;
//! assert_eq!(tags.to_string(), "array<varchar(20)>");
//! assert_eq!("Sales.`Orders`".parse::<TableName>()?.to_string(), "sales.orders");
//! # Ok::<(), hive_model::ParseError>(())
//! ```

mod classify;
mod datasource;
mod encoding;
mod error;
mod filter;
mod hive_type;
mod lenient_time;
mod letter_case;
mod member;
mod name;
mod new_table;
mod operand;
mod per_process;
mod predicate;
mod record;
mod redacted;
mod resolved;
mod server;
mod session_traits;
mod shift;
mod site_file;
mod spelling;
pub mod sql;
mod table;
pub mod text;
mod timestamp_unit;
mod transaction;
mod type_parser;
mod variables;
mod write_mode;

pub use classify::{FileFormat, TableFormat, TableKind};
pub use encoding::decode_file;
pub use error::{ErrorKind, ParseError};
pub use filter::{Filter, LikePattern, Test, Value};
pub use hive_type::{Field, HiveType};
pub use member::member_path;
pub use name::{TableName, identifier, quote_column, quote_identifier};
pub use new_table::NewTable;
pub use operand::{Coercion, Function, Operand};
pub use per_process::PerProcess;
pub use predicate::{ColumnRef, Comparison, Literal, Predicate, col};
pub use record::{DatabaseRecord, PartitionRecord, Properties, Storage, TableRecord};
pub use redacted::Redacted;
pub use resolved::{
    Answer, PartitionAnswer, PartitionRequest, PartitionScope, ResolvedTable, ServerProduct,
};
pub use server::Server;
pub use session_traits::{IndexFilter, SessionNeeds, SessionTraits};
pub use shift::Shift;
pub use site_file::SiteFile;
pub use spelling::nearest;
pub use table::{Column, DEFAULT_PARTITION, ListedTable, Partition, Statistics, Table};
pub use timestamp_unit::TimestampUnit;
pub use transaction::{LockedTable, TransactionSnapshot, ValidIds};
pub use type_parser::DEFAULT_MAX_NESTING;
pub use variables::expand_variables;
pub use write_mode::{TableState, WriteMode};
