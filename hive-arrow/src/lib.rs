//! Maps Hive types to Arrow types, decodes HiveServer2's results into record batches, and evaluates
//! filters on those batches.
//!
//! This crate does no I/O, and knows nothing of sessions, files or read routes.
//!
//! A [`Decoder`] chooses each column's conversion once, and then runs it over the reply's own
//! buffer without allocating for each value. A value is either converted exactly or reported as an
//! error. The error names the column and the row, but never the value.
//!
//! ```
//! use arrow_schema::DataType;
//! use hive_arrow::{Decoder, Options};
//! use hive_model::{Field, HiveType};
//!
//! let total = Field::new("total", HiveType::Decimal { precision: 12, scale: 2 });
//! let decoder = Decoder::new(&[total], Options::default())?;
//! assert_eq!(decoder.schema().field(0).data_type(), &DataType::Decimal128(12, 2));
//! # Ok::<(), hive_arrow::Error>(())
//! ```

#[cfg(feature = "cast")]
mod cast;
mod declared;
mod decode;
mod delivery;
mod error;
mod filter;
mod operand;
mod packer;
mod types;
mod values;

#[cfg(feature = "cast")]
pub use cast::{CastError, cast_exactly};
pub use declared::{UndeclarableColumn, declared_columns};
pub use decode::{Decoder, in_unit};
pub use delivery::Delivery;
pub use error::{Error, Problem};
pub use filter::{filter_batch, passing_rows};
pub use hive_model::TimestampUnit;
pub use packer::without_views;
pub use types::{NESTED_TEXT_KEY, apply_string_views, schema};
pub use values::{NoLiteral, parameters, value_at};

/// Chooses the Arrow type where a Hive type has more than one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The unit of timestamp columns.
    pub timestamp_unit: TimestampUnit,
    /// Whether a column may switch to nanoseconds when its first rows need them. A schema that is
    /// fixed before any row is read always uses `timestamp_unit`.
    pub timestamp_unit_follows_rows: bool,
    /// Whether digits finer than the unit are dropped. Otherwise they are an error.
    pub timestamp_truncate: bool,
    /// Whether text columns are `Utf8View`. Text inside a nested column is always `Utf8`.
    pub string_views: bool,
}
