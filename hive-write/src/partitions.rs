//! Compares the partitions that a write fills with those that the table has.

use std::collections::{BTreeSet, HashSet};

use hive_client::Session;
use hive_model::{DEFAULT_PARTITION, Field, HiveType, Partition, PartitionRecord, WriteMode, text};
use hive_planner::literal;

use crate::encode::{FormatRecord, PartitionValues, parse_timestamp};
use crate::layout::Layout;
use crate::target::Definition;
use crate::{Error, Target, sql};

/// A partition that an overwrite of the whole table must remove.
pub(crate) struct Stale {
    /// Its name for `DROP PARTITION`.
    pub(crate) to_drop: String,
    /// Its name for `INSERT OVERWRITE`, which takes no escapes, no NULL and only Hive's own spelling.
    pub(crate) to_empty: Option<String>,
    /// Whether dropping it would leave its files, as an external table's are left.
    pub(crate) keeps_files: bool,
}

pub(crate) struct Survey<'a> {
    pub(crate) target: &'a Target,
    pub(crate) definition: &'a Definition,
    pub(crate) layout: &'a Layout,
    pub(crate) mode: WriteMode,
}

impl Survey<'_> {
    /// Fails if a partition that exists would not hold the new rows exactly, or keep its own. It
    /// returns the partitions that must be removed.
    pub(crate) fn run(
        &self,
        session: &mut Session,
        written: &BTreeSet<PartitionValues>,
    ) -> Result<Vec<Stale>, Error> {
        let (keys, name) = (self.definition.keys(), &self.definition.name);
        let null = session.setting("hive.exec.default.partition.name").ok().flatten();
        let null = null.map_or(DEFAULT_PARTITION.into(), |name| name.reveal().clone());
        let identity = |values: &mut dyn Iterator<Item = &str>| -> Vec<String> {
            values.zip(keys).map(|(value, key)| canonical(value, &key.hive_type)).collect()
        };
        let written: HashSet<_> = (written.iter())
            .map(|values| {
                identity(&mut values.iter().map(|value| value.as_deref().unwrap_or(&null)))
            })
            .collect();
        let mut stale = Vec::new();
        for partition in session.partitions(name)? {
            let values = || partition.values.iter().map(|(_, value)| value.as_str());
            let is_spelt_by_hive =
                values().zip(keys).all(|(value, key)| is_hives_spelling(value, &key.hive_type));
            match written.contains(&identity(&mut values())) {
                true if is_spelt_by_hive => self.check_record(session, &partition)?,
                true if self.mode.overwrites() => {
                    return Err(Error::unsupported(format!(
                        "`{name}` has a partition whose key is spelt otherwise than Hive spells it, \
                         as 01 is for 1, so its rows would outlive the overwrite; drop it first"
                    )));
                }
                false if self.mode == WriteMode::Overwrite => {
                    let is_plain = |value: &str| {
                        value != null && literal::string(value).len() == value.len() + 2
                    };
                    let to_drop = specification(&partition, keys)?;
                    let to_empty =
                        (is_spelt_by_hive && values().all(is_plain)).then(|| to_drop.clone());
                    stale.push(Stale {
                        to_drop,
                        to_empty,
                        keeps_files: !self.target.owns_its_files(),
                    });
                }
                _ => {}
            }
        }
        if stale.iter().any(|stale| stale.keeps_files && stale.to_empty.is_none()) {
            return Err(Error::unsupported(format!(
                "`{name}` has a partition that Hive cannot empty, since its key is NULL or needs an \
                 escape, and dropping it would leave its files; drop it first, or use overwrite_partitions"
            )));
        }
        Ok(stale)
    }

    /// Hive writes files by the table's definition, but reads them by their partition's.
    fn check_record(&self, session: &mut Session, partition: &Partition) -> Result<(), Error> {
        if self.definition.is_transactional && self.definition.format.is_orc() {
            return Ok(());
        }
        let record = match session.partition_record(&self.target.table, partition) {
            // `DESCRIBE` cannot name every partition. Hive gives a table this property when it is
            // altered, and until then its partitions have its columns.
            Err(hive_client::Error::Unsupported(_)) => {
                if self.target.record.property("last_modified_time").is_none() {
                    return Ok(());
                }
                return Err(Error::unsupported(format!(
                    "`{}` has been altered, and Hive cannot describe a partition whose key needs an \
                     escape, so that partition might misread the new rows; drop it and write it whole",
                    self.definition.name
                )));
            }
            other => other?,
        };
        let name = &self.definition.name;
        if let Some(column) = self.outdated_column(&record) {
            return Err(Error::mismatch(format!(
                "a partition of `{name}` was made before column `{column}` was added or changed, so \
                 Hive would misread the new values; repeat that ALTER TABLE with CASCADE"
            )));
        }
        let format = FormatRecord::of_storage(&record.storage, &self.target.record.properties);
        if self.mode == WriteMode::Append && !format.reads_like(&self.definition.format) {
            return Err(Error::unsupported(format!(
                "a partition of `{name}` has another file format or other delimiters than the table, \
                 and Hive would misread its files after an append; overwrite that partition"
            )));
        }
        Ok(())
    }

    fn outdated_column(&self, partition: &PartitionRecord) -> Option<&str> {
        let format = &self.definition.format;
        // ORC is read by the table's columns, and so is Avro with a schema of its own.
        if format.is_orc()
            || self.target.record.properties.keys().any(|key| key.starts_with("avro.schema."))
        {
            return None;
        }
        let is_written = |name: &str| self.layout.columns.iter().any(|column| column.name == name);
        let mut columns = self.target.record.storage.columns.iter().enumerate();
        let outdated = columns.find(|(index, column)| {
            let own = partition.storage.columns.get(*index);
            let own = own.filter(|own| own.name == column.name || !format.has_names());
            is_written(&column.name) && own.is_none_or(|own| own.type_name != column.type_name)
        });
        outdated.map(|(_, column)| column.name.as_str())
    }
}

fn specification(partition: &Partition, keys: &[Field]) -> Result<String, Error> {
    let term = |((_, value), key): (&(String, String), &Field)| {
        Ok(format!("{}={}", sql::name(&key.name)?, literal::string(value)))
    };
    let terms = partition.values.iter().zip(keys).map(term).collect::<Result<Vec<_>, Error>>()?;
    Ok(format!("PARTITION ({})", terms.join(", ")))
}

/// One spelling for all the texts that Hive takes for the same value of a key.
fn canonical(value: &str, kind: &HiveType) -> String {
    use HiveType::*;
    let parsed = match kind {
        Boolean => Some(value.to_lowercase()).filter(|flag| flag.parse::<bool>().is_ok()),
        TinyInt | SmallInt | Int | BigInt => value.parse::<i64>().ok().map(|it| it.to_string()),
        Float | Double => value.parse::<f64>().ok().map(|it| it.to_string()),
        Decimal { scale, .. } => {
            text::decimal(value.as_bytes(), *scale).map(|it| it.floor.to_string())
        }
        Date => canonical_date(value),
        Timestamp => parse_timestamp(value).map(|nanos| nanos.to_string()),
        _ => None,
    };
    parsed.unwrap_or_else(|| value.trim_end_matches(' ').into())
}

fn canonical_date(value: &str) -> Option<String> {
    let parts =
        value.split('-').map(|part| part.parse::<u32>().ok()).collect::<Option<Vec<_>>>()?;
    let [year, month, day] = parts[..] else { return None };
    Some(format!("{year:04}-{month:02}-{day:02}"))
}

/// Hive's releases spell fractions differently, so any spelling of one is taken for Hive's own.
fn is_hives_spelling(value: &str, kind: &HiveType) -> bool {
    use HiveType::*;
    matches!(kind, Float | Double | Decimal { .. } | Timestamp | Char(_))
        || canonical(value, kind) == value
}
