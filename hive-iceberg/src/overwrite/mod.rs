//! Overwrites, for which the Iceberg crate has no action. They follow the Java library's
//! `ReplacePartitions`, with its checks for conflicting data and deletes turned on.

mod manifests;
mod scope;
mod snapshot;
mod summary;
mod values;

pub(crate) use manifests::Overwrite;
pub(crate) use summary::mode_of;
