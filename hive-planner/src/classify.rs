//! What kind of table a record is, and then what its files are. Only metadata decides.

use std::fmt;

use hive_model::{Storage, TableRecord};

/// How a table keeps its rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableKind {
    /// A view, materialized or not.
    View,
    /// A fully transactional table.
    Acid,
    /// A transactional table that takes only inserts.
    InsertOnly,
    /// An Apache Iceberg table.
    Iceberg,
    /// A Delta Lake table.
    Delta,
    /// An Apache Hudi table.
    Hudi,
    /// A table behind this Java class, such as HBase's.
    StorageHandler(String),
    /// A Spark datasource table with this provider, in lower case.
    Datasource(String),
    /// Files in a folder, or in one for each partition.
    Classic,
    /// A table type that is none of these.
    Unknown(String),
}

/// The formats that are read directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// Apache Parquet.
    Parquet,
    /// Apache ORC.
    Orc,
}

impl TableKind {
    /// The table formats come first, since their records imitate a plain table's.
    pub fn of(table: &TableRecord) -> TableKind {
        let lower = |text: Option<&str>| text.unwrap_or_default().trim().to_lowercase();
        let says = |key: &str| lower(property(table, key));
        let (provider, input) = (lower(table.provider()), table.storage.input_format.as_deref());
        let is = |format: &str, class: &str| {
            says("table_type") == format
                || provider == format
                || says("storage_handler").contains(class)
                || lower(input).contains(class)
        };
        match table.table_type.as_str() {
            "VIRTUAL_VIEW" | "MATERIALIZED_VIEW" => TableKind::View,
            _ if is("iceberg", ".iceberg.") => TableKind::Iceberg,
            _ if is("delta", "io.delta.") => TableKind::Delta,
            _ if is("hudi", "hoodie") || provider == "org.apache.hudi" => TableKind::Hudi,
            _ if let Some(class) = property(table, "storage_handler") => {
                TableKind::StorageHandler(class.into())
            }
            _ if says("transactional_properties") == "insert_only" => TableKind::InsertOnly,
            _ if says("transactional") == "true" => TableKind::Acid,
            _ if !says("table_type").is_empty() => TableKind::Unknown(says("table_type")),
            _ if !provider.is_empty() => TableKind::Datasource(provider),
            "EXTERNAL_TABLE" | "MANAGED_TABLE" => TableKind::Classic,
            other => TableKind::Unknown(other.into()),
        }
    }
}

impl FileFormat {
    /// `None` unless both the SerDe and the input format are Hive's own for the format.
    pub fn of(storage: &Storage) -> Option<FileFormat> {
        let class = |name: &Option<String>| {
            Some(name.as_ref()?.strip_prefix("org.apache.hadoop.hive.ql.io.")?.to_string())
        };
        match (&*class(&storage.serde)?, &*class(&storage.input_format)?) {
            ("parquet.serde.ParquetHiveSerDe", "parquet.MapredParquetInputFormat") => {
                Some(FileFormat::Parquet)
            }
            ("orc.OrcSerde", "orc.OrcInputFormat") => Some(FileFormat::Orc),
            _ => None,
        }
    }
}

/// Hive accepts some keys in either case.
pub(crate) fn property<'a>(table: &'a TableRecord, key: &str) -> Option<&'a str> {
    let mut all = table.properties.iter().chain(&table.storage.serde_properties);
    all.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == FileFormat::Orc { "ORC" } else { "Parquet" })
    }
}
