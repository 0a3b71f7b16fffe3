//! A catalog's answers about one table, as plain data. `hive-client` fetches them and
//! `hive-planner` decides on them, so every rule can be tested without a server.

use crate::{Column, Partition, PartitionRecord, Table, TableRecord};

/// The reply to a question that a catalog may decline. A HiveServer2 that will not describe a
/// table's files may still run a query on it, so declining is not an error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// The catalog answered.
    Given(T),
    /// The catalog did not answer. The text is a whole reason, and holds no row value.
    Declined(String),
}

/// What a catalog says of a table when a read is planned. Settings and partitions take further
/// round trips, so they are fetched only for a table that passes the rules on these facts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResolvedTable {
    /// Every column, with the partition keys last.
    pub columns: Answer<Vec<Column>>,
    /// The table's type, storage descriptor and properties.
    pub record: Answer<TableRecord>,
    /// The HiveServer2 that answered, or `None` if the catalog is a metastore.
    pub product: Option<ServerProduct>,
    /// Whether partitions come from `SHOW PARTITIONS` and one `DESCRIBE` each, as they do when no
    /// metastore is named.
    pub describes_partitions_singly: bool,
}

/// What a HiveServer2 calls itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerProduct {
    /// The product's name, such as `Apache Hive`.
    pub name: String,
    /// Its version, such as `3.1.3-amzn-5`.
    pub version: String,
}

/// A request for the records of some of a table's partitions.
#[derive(Clone, Copy)]
pub struct PartitionRequest<'a> {
    /// The table, under the name that the caller gave.
    pub table: &'a Table,
    /// The record that the catalog gave for it.
    pub record: &'a TableRecord,
    /// Where the partitions that `keep` accepts are. A catalog may use it to list fewer names.
    pub scope: PartitionScope<'a>,
    /// Chooses partitions by name, before their records are fetched.
    pub keep: &'a dyn Fn(&Partition) -> bool,
    /// The most partitions to fetch, for a catalog that needs a statement for each.
    pub max_described: usize,
}

/// Some of a table's partitions, named by lists that each have a value for each key.
#[derive(Clone, Copy)]
pub enum PartitionScope<'a> {
    /// Every partition.
    All,
    /// Those that match one of these partial specifications. An empty string is any value, and the
    /// others have only letters, digits, `-` and `_`.
    Matching(&'a [Vec<String>]),
    /// Those with these values, as an earlier listing spelt them. If one is not found, the catalog
    /// lists all. Otherwise it counts only these.
    Listed(&'a [Vec<String>]),
}

/// The reply to a [`PartitionRequest`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PartitionAnswer {
    /// The catalog gave every record.
    Given {
        /// The partitions that were kept.
        kept: Vec<PartitionRecord>,
        /// The number of partitions that the table has.
        total: usize,
    },
    /// More than [`max_described`](PartitionRequest::max_described) were kept, so none was fetched.
    TooMany,
    /// HiveServer2 lists this partition but cannot describe it.
    CannotDescribe(Partition),
    /// The catalog did not answer. The text is a whole reason, and holds no row value.
    Declined(String),
}
