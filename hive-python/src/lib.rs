//! `hive_reader._native`, the private native module of the Python package. It uses the facade and
//! none of the crates below that. It also contains the ADBC driver and the command.
//!
//! A read's threads never take the GIL, so a read can always finish its clean-up, whatever the
//! interpreter is doing. A write's thread may take it to release a buffer that Python owns, and the
//! caller waits for that thread without the GIL.
//!
//! ```python
//! import hive_reader
//!
//! with hive_reader.connect("jdbc:hive2://hs2.example.com:10000/sales") as hive:
//!     orders = hive.table("orders", columns=["id", "total"]).to_pandas()
//! ```

mod arrow;
mod connection;
mod environment;
mod error;
mod export;
mod hive;
#[cfg(feature = "direct")]
mod iceberg;
mod interpreter;
mod lease;
mod metastore;
mod parameters;
mod plan;
mod predicate;
mod read;
mod result;
mod session;
mod sync;
mod tuples;
mod write;

/// glibc's allocator would return each batch's memory to the system, and then fault it in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::arrow::export::{Batch, Batches, Schema};
    #[pymodule_export]
    use crate::environment::{passwords, read_secret, servers};
    #[pymodule_export]
    use crate::hive::{Hive, Scan, holds_secret, options};
    #[cfg(feature = "direct")]
    #[pymodule_export]
    use crate::iceberg::{Iceberg, Writer};
    #[pymodule_export]
    use crate::interpreter::exit::after_fork;
    #[pymodule_export]
    use crate::lease::Lease;
    #[pymodule_export]
    use crate::metastore::Metastore;
    #[pymodule_export]
    use crate::plan::{Plan, narrow_split};
    #[pymodule_export]
    use crate::read::at_exit;
    #[pymodule_export]
    use crate::result::Rows;
    #[pymodule_export]
    use crate::session::{Session, Statement};
    #[pymodule_export]
    use crate::write::TableWriter;
    #[cfg(feature = "direct")]
    #[pymodule_export]
    use crate::write::TaskWriter;

    /// Runs the `hive-reader` command and returns its exit code.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| hive_cli::main(arguments))
    }

    /// Splits SQL at its quotes and comments, and labels each segment `code`, `quoted` or
    /// `comment`.
    #[pyfunction]
    fn sql_segments(sql: &str) -> PyResult<Vec<(&'static str, String)>> {
        use hive_reader::sql::{Segment, segments};
        let labelled = |segment| match segment {
            Segment::Code(text) => ("code", text.into()),
            Segment::Quoted(text) => ("quoted", text.into()),
            Segment::Comment(text) => ("comment", text.into()),
        };
        let found = segments(sql)
            .map_err(|error| pyo3::exceptions::PyValueError::new_err(error.to_string()))?;
        Ok(found.into_iter().map(labelled).collect())
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
