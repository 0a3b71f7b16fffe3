//! Directories and byte ranges, on local disk, in object stores and in HDFS. Every call blocks.

mod buckets;
mod chunks;
mod cloud;
mod entry;
mod file;
mod footer_cache;
mod hadoop_site;
mod handle;
mod hdfs;
mod identity;
mod local;
mod location;
mod object;
mod options;
mod region;
mod runtime;
mod staging;
mod umask;
mod upload;
mod viewfs;

pub(crate) use self::chunks::Chunks;
pub(crate) use self::entry::{Directory, Entry, FileVersion};
pub(crate) use self::file::OpenFile;
pub use self::handle::Storage;
pub(crate) use self::location::{is_remote, split_location};
#[cfg(feature = "hudi")]
pub(crate) use self::object::failed as object_failure;
pub use self::options::StorageOptions;
pub(crate) use self::region::{Region, RegionPlan};
pub use self::staging::Folders;
#[cfg(feature = "iceberg")]
pub(crate) use self::upload::Upload;
