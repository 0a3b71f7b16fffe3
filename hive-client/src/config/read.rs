//! The options that say how rows are read, delivered and staged.

use std::collections::BTreeMap;
use std::time::Duration;

use hive_model::{DEFAULT_MAX_NESTING, Redacted, TimestampUnit};

/// The options for the layers above this crate. They are parsed here so that every option shares
/// one table and one URL syntax. Each field holds the option of the same name in
/// [`OPTIONS`](crate::OPTIONS).
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the option table describes each field")]
pub struct ReadOptions {
    pub fetch_size: u32,
    pub max_nesting: usize,
    /// If this is `None`, the first rows of each column determine its unit.
    pub timestamp_unit: Option<TimestampUnit>,
    pub timestamp_truncate: bool,
    pub string_views: bool,
    pub accept_blurred_nested: bool,
    pub local_files: bool,
    pub storage_options: BTreeMap<String, Redacted>,
    pub server_time_zone: Option<String>,
    pub split_size: u64,
    pub max_line_length: usize,
    pub delete_memory: usize,
    pub staging: Option<String>,
    pub staging_expiry: Duration,
    pub server_log: bool,
    pub show_server_message: bool,
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions {
            fetch_size: 10_000,
            max_nesting: DEFAULT_MAX_NESTING,
            timestamp_unit: None,
            timestamp_truncate: false,
            string_views: false,
            accept_blurred_nested: false,
            local_files: false,
            storage_options: BTreeMap::new(),
            server_time_zone: None,
            split_size: 128 << 20,
            max_line_length: 64 << 20,
            delete_memory: 1 << 30,
            staging: None,
            staging_expiry: Duration::from_secs(24 * 3600),
            server_log: false,
            show_server_message: false,
        }
    }
}
