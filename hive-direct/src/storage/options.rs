//! The settings for reaching storage.

use std::collections::BTreeMap;
use std::time::Duration;

use hive_model::Redacted;
use object_store::aws::AmazonS3ConfigKey;
use object_store::azure::AzureConfigKey;
use object_store::gcp::GoogleConfigKey;

use super::cloud::PROFILE_OPTIONS;
use super::hadoop_site::{HIVE_SITE, SITE_FILE};

/// How to reach storage. What it leaves out comes from the environment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StorageOptions {
    /// Whether a `file:` location is on this machine.
    pub local_files: bool,
    /// Settings under `object_store`'s keys, or under Hadoop's for HDFS. `aws_profile` names a
    /// profile of AWS's, and `site_file` a `hive-site.xml` to read beside Hadoop's own site files.
    pub settings: BTreeMap<String, Redacted>,
    /// The longest wait for one answer from a store.
    pub timeout: Duration,
    /// The most bytes that a split may cover. Text and Avro files are cut no coarser than this.
    pub split_size: u64,
    /// The most bytes in a line of a text file.
    pub max_line_length: usize,
    /// The most bytes that the deletes of a transactional table may take at once.
    pub delete_memory: usize,
}

impl Default for StorageOptions {
    fn default() -> StorageOptions {
        StorageOptions {
            local_files: false,
            settings: BTreeMap::new(),
            timeout: Duration::from_secs(3600),
            split_size: 128 << 20,
            max_line_length: 64 << 20,
            delete_memory: 1 << 30,
        }
    }
}

impl StorageOptions {
    /// Whether some store knows this key. The keys for HDFS, which have dots, cannot be checked.
    pub fn knows(key: &str) -> bool {
        let is_for_hadoops_own_client =
            ["fs.s3", "fs.azure.", "fs.gs."].iter().any(|start| key.starts_with(start));
        (key.contains('.') && !is_for_hadoops_own_client)
            || [SITE_FILE, HIVE_SITE].contains(&key)
            || PROFILE_OPTIONS.contains(&key)
            || key.parse::<AmazonS3ConfigKey>().is_ok()
            || key.parse::<GoogleConfigKey>().is_ok()
            || key.parse::<AzureConfigKey>().is_ok()
    }
}
