//! The snapshots that the Iceberg crate cannot make: overwrites, and appends in format version 1.

mod overwrite;
mod scope;
mod summary;
mod values;
mod writer;

pub(crate) use overwrite::Overwrite;
pub(crate) use summary::mode_of;
pub(crate) use writer::NewSnapshot;
