//! Which server is answering.

/// What a server says that it is. Several products speak HiveServer2's protocol, and they differ
/// in SQL and in how they print nested values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    /// Apache Hive, or a vendor's build of it.
    Hive {
        /// The first number of its version.
        major: u32,
    },
    /// Spark's Thrift server.
    Spark,
    /// Anything else, or a server that would not say.
    Other,
}

impl Server {
    /// Whether this is Apache Hive, of any version.
    pub fn is_hive(self) -> bool {
        matches!(self, Server::Hive { .. })
    }

    /// Whether its optimiser takes `IS NULL` for false on any array, map or struct.
    pub fn assumes_nested_not_null(self) -> bool {
        matches!(self, Server::Hive { major: ..4 })
    }

    /// From the product name and version that `GetInfo` returns.
    pub fn recognise(name: &str, version: &str) -> Server {
        match version.split('.').next().map(str::parse) {
            Some(Ok(major)) if name == "Apache Hive" => Server::Hive { major },
            _ if name == "Spark SQL" => Server::Spark,
            _ => Server::Other,
        }
    }
}
