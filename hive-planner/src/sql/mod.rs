//! SQL text: writing values as literals that the server cannot take for anything else, and parsing
//! the names that callers give.

pub mod literal;
pub(crate) mod parameters;
pub(crate) mod table_name;
