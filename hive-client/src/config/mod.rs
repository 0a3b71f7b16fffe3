//! Combines URLs, options, site files and the environment into one set of [`Options`].

mod address;
mod builder;
pub mod environment;
mod glue;
mod jdbc;
mod metastore;
mod options;
mod read;
mod secrets;
mod site;
mod table;
mod url;
mod values;
mod variables;

pub(crate) use self::address::published_address;
pub use self::builder::OptionsBuilder;
#[cfg(feature = "glue")]
pub(crate) use self::glue::{GlueOptions, is_region};
pub(crate) use self::options::Discovery;
pub use self::options::Options;
pub use self::read::ReadOptions;
pub use self::table::{OPTIONS, OptionInfo};
