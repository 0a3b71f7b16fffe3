//! The exceptions for direct reads that plan with only HiveServer2 or only the metastore. Apart
//! from those listed here, they must read every table that can be read with both.

use anyhow::Result;
use hive_reader::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Catalog {
    HiveServer2,
    Metastore,
}

/// The tables that each catalog alone may refuse, with text that the refusal must contain.
const MAY_REFUSE: &[(Catalog, &str, &[&str])] = &[
    // DESCRIBE cannot name a partition whose value has a quote, is NULL, or is not plain.
    (
        Catalog::HiveServer2,
        "name the metastore too",
        &[
            "text_keys_parquet",
            "text_keys_orc",
            "typed_keys_parquet",
            "typed_keys_orc",
            "padded_keys",
            "worded_keys_0",
            "worded_keys_1",
            "worded_keys_2",
            "worded_keys_3",
            "worded_keys_4",
        ],
    ),
    // The remaining tables depend on HiveServer2's settings, which the metastore does not know.
    (
        Catalog::Metastore,
        "parquet.column.index.access",
        &["renamed_parquet", "inserted_parquet", "spark_unnamed_parquet"],
    ),
    (Catalog::Metastore, "by name or by position", &["renamed_orc", "swapped_orc", "inserted_orc"]),
    (
        Catalog::Metastore,
        "in which calendar",
        &["spark_dates_corrected", "spark_dates_legacy", "spark_dates_micros", "avro_old_times"],
    ),
    (Catalog::Metastore, "subfolder", &["nested_parquet", "nested_orc"]),
];

impl Catalog {
    /// Returns `error` unless it is a refusal that is listed for this table.
    pub(super) fn excuse(self, table: &str, error: anyhow::Error) -> Result<()> {
        let kind = error.downcast_ref::<Error>().map(Error::kind);
        let is_listed = MAY_REFUSE.iter().any(|(catalog, words, tables)| {
            *catalog == self && tables.contains(&table) && error.to_string().contains(words)
        });
        match kind {
            Some(ErrorKind::Unsupported | ErrorKind::Conversion) if is_listed => Ok(()),
            _ => Err(error),
        }
    }
}
