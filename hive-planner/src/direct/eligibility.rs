//! The rules that a table, its server and its reader must pass before any file is looked at.
//!
//! The rules on settings are in `rules.rs`, and those on each partition's record in `layout.rs`.

use hive_model::{Field, FileFormat, HiveType, Partition, Storage, TableKind, TableRecord};

use super::refusal::Refusal;
use super::version::Version;

/// With this setting on, `SHOW PARTITIONS` decodes the escapes in names, which cannot be undone.
pub(crate) const DECODE_PARTITION_NAME: &str = "hive.decode.partition.name";
/// Without the metastore, each partition takes a statement.
pub(crate) const MAX_DESCRIBED_PARTITIONS: usize = 200;
const NAME_THE_METASTORE: &str = "name the metastore too";

/// One condition on a table's record. [`RECORD_RULES`] lists them all.
#[derive(Debug)]
pub struct RecordRule {
    /// A short name for the rule.
    pub name: &'static str,
    /// What the rule requires, as a sentence.
    pub requirement: &'static str,
    /// Whether a failure makes the later rules meaningless, so that they are skipped.
    is_decisive: bool,
    /// Returns the reason for a refusal, if there is one.
    check: fn(&TableRecord) -> Option<String>,
}

/// The rules on the record of a table that is read by its directories, in the order in which
/// they apply. An Iceberg, Delta or Hudi table is read by its own metadata instead.
pub const RECORD_RULES: &[RecordRule] = &[
    RecordRule {
        name: "table_kind",
        requirement: "The table's rows are in the files in its directories.",
        is_decisive: true,
        check: other_kind,
    },
    RecordRule {
        name: "file_format",
        requirement: "The SerDe and the input format are Hive's own for a format that is read.",
        is_decisive: false,
        check: |table| {
            FileFormat::of(&table.storage).is_none().then(|| other_format(&table.storage))
        },
    },
    RecordRule {
        name: "acid_format",
        requirement: "A fully transactional table is ORC, and keeps its deletes in deltas of their own.",
        is_decisive: false,
        check: |table| {
            let layout = table.property("transactional_properties").map(str::to_lowercase);
            let is_usual = FileFormat::of(&table.storage) == Some(FileFormat::Orc)
                && matches!(layout.as_deref(), None | Some("default" | "split_update"));
            (TableKind::of(table) == TableKind::Acid && !is_usual).then(|| {
                "the table is transactional, but is not ORC with the default \
                 transactional_properties"
                    .into()
            })
        },
    },
    RecordRule {
        name: "location",
        requirement: "The table has a location.",
        is_decisive: false,
        check: |table| table.storage.location.is_none().then(|| "the table has no location".into()),
    },
    RecordRule {
        name: "credentials",
        requirement: "The location holds no password.",
        is_decisive: false,
        check: |table| table.storage.location.as_deref().and_then(credentials_in),
    },
    RecordRule {
        name: "spark_path",
        requirement: "A Spark table's `path` option is the location that Hive reads.",
        is_decisive: false,
        check: |table| {
            let trimmed =
                |path: Option<&str>| path.map(|path| path.trim_end_matches('/').to_string());
            (trimmed(table.location()) != trimmed(table.storage.location.as_deref()))
                .then(|| "Spark's `path` is not the location that Hive reads".into())
        },
    },
    RecordRule {
        name: "skipped_rows",
        requirement: "No property makes Hive skip rows of files that are not text.",
        is_decisive: false,
        check: |table| {
            FileFormat::of(&table.storage).filter(|format| !format.is_text())?;
            let is_set = |key: &&str| table.property(key).is_some_and(|count| count.trim() != "0");
            let keys = ["skip.header.line.count", "skip.footer.line.count"];
            keys.into_iter().find(is_set).map(|key| format!("{key} makes Hive skip rows"))
        },
    },
    RecordRule {
        name: "spark_partitions",
        requirement: "A partitioned Spark table keeps its partitions in the metastore.",
        is_decisive: false,
        check: |table| {
            let is_tracked = table.property("spark.sql.partitionProvider") == Some("catalog");
            (table.provider().is_some() && !table.partition_keys.is_empty() && !is_tracked)
                .then(|| "Spark does not keep this table's partitions in the metastore".into())
        },
    },
];

impl RecordRule {
    /// Why `table` fails this rule, or `None` if it passes.
    pub fn check(&self, table: &TableRecord) -> Option<Refusal> {
        (self.check)(table).map(Refusal::new)
    }
}

/// Every reason why the files in this table's directories cannot stand for its rows.
pub(crate) fn refusals_for_record(table: &TableRecord) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    for rule in RECORD_RULES {
        let Some(refusal) = rule.check(table) else { continue };
        refusals.push(refusal);
        if rule.is_decisive {
            break;
        }
    }
    refusals
}

pub(crate) fn of_column(field: &Field) -> Option<Refusal> {
    use HiveType::*;
    let is_unread = |kind: &HiveType| {
        matches!(
            kind,
            Void | TimestampWithLocalTimeZone | IntervalYearMonth | IntervalDayTime | Union(_)
        )
    };
    let Field { name, hive_type } = field;
    (is_unread(hive_type) || hive_type.contains(&is_unread)).then(|| {
        Refusal::new(format!("column `{name}` is {hive_type}, which is not read from files"))
    })
}

pub(crate) fn of_transactions(table: &TableRecord, has_metastore: bool) -> Option<Refusal> {
    (TableKind::of(table).is_transactional() && !has_metastore).then(|| {
        Refusal::new(format!(
            "the table is transactional, and only the metastore can lock it and give its snapshot; \
             {NAME_THE_METASTORE}"
        ))
    })
}

pub(crate) fn of_proxy_user(has_proxy_user: bool) -> Option<Refusal> {
    let reason = "the files would be read as this process, and not as proxy_user";
    has_proxy_user.then(|| Refusal::new(reason))
}

/// Applies to a table that is read by its directories.
pub(crate) fn of_version(version: Version) -> Option<Refusal> {
    let reason = "it is not an Iceberg or Delta table, and so has no earlier snapshots";
    (version != Version::Latest).then(|| Refusal::new(reason))
}

/// `value` is the session's value for [`DECODE_PARTITION_NAME`].
pub(crate) fn of_name_decoding(value: &str) -> Option<Refusal> {
    value.eq_ignore_ascii_case("true").then(|| {
        Refusal::new(format!(
            "{DECODE_PARTITION_NAME} garbles partitions' names; {NAME_THE_METASTORE}"
        ))
    })
}

pub(crate) fn too_many_to_describe() -> Refusal {
    Refusal::new(format!(
        "HiveServer2 is slow to describe over {MAX_DESCRIBED_PARTITIONS} partitions; \
         {NAME_THE_METASTORE}"
    ))
}

pub(crate) fn cannot_describe(partition: &Partition) -> Refusal {
    Refusal::new(format!("HiveServer2 cannot describe a partition; {NAME_THE_METASTORE}"))
        .at(&partition.path())
}

/// Old versions of Hadoop accepted `s3a://key:secret@bucket`, which must reach neither a message
/// nor a split.
pub(crate) fn credentials_in(location: &str) -> Option<String> {
    let (user, _) = location.split_once("://")?.1.split_once('@')?;
    let has_password = user
        .split('/')
        .next()?
        .split_once(':')
        .is_some_and(|(_, rest)| rest.parse::<u16>().is_err());
    has_password.then(|| "the location holds credentials".into())
}

pub(crate) fn other_format(storage: &Storage) -> String {
    // Other projects' classes have the same last names as Hive's, as `JsonSerDe` has.
    let short = |class: &Option<String>| match class.as_deref().unwrap_or("none") {
        own if own.starts_with("org.apache.") => own.rsplit('.').next().unwrap_or(own).to_string(),
        other => other.to_string(),
    };
    format!(
        "the files are not Parquet, ORC, Avro, delimited text, CSV or JSON to Hive, but {} with {}",
        short(&storage.input_format),
        short(&storage.serde)
    )
}

/// The match has no wildcard, so that a new kind of table must be decided here.
fn other_kind(table: &TableRecord) -> Option<String> {
    Some(match TableKind::of(table) {
        TableKind::Classic | TableKind::Acid | TableKind::InsertOnly => return None,
        TableKind::Datasource(name) if name == "parquet" || name == "orc" => return None,
        TableKind::Datasource(name) => format!("it is a Spark table with the provider {name}"),
        TableKind::View => "it is a view".into(),
        TableKind::Iceberg => "it is an Iceberg table, whose folder is not its rows".into(),
        TableKind::Delta => "it is a Delta table, whose folder is not its rows".into(),
        TableKind::Hudi => "it is a Hudi table, whose folder is not its rows".into(),
        TableKind::StorageHandler(class) => format!("it has the storage handler {class}"),
        TableKind::Unknown(kind) => format!("its table type, {kind}, is unknown"),
    })
}
