//! Filters: parsing them from text, binding them to a table's types, and pruning with them.

pub(crate) mod bind;
mod constants;
mod interval;
pub(crate) mod parse;
pub(crate) mod prune;
mod refusal;
mod term;
pub(crate) mod today;
