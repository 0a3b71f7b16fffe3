//! Builds the record of a table or partition from the rows of `DESCRIBE FORMATTED`. The JSON output
//! would be easier to parse, but secured servers do not let a session select it.

use hive_model::{
    Column, FileFormat, Partition, PartitionRecord, Properties, Server, Storage, Table, TableName,
    TableRecord,
};

use super::describe::{self, NameFormat};
use super::{MARK_PARTITION_KEYS, STORAGE_HANDLER};
use crate::hs2::text_rows::text_rows;
use crate::java_string::unescape;
use crate::{Error, Session};

/// The setting that stops Hive 4 from loading every partition in order to describe a table.
const WITHOUT_PARTITION_TOTALS: (&str, &str) =
    ("hive.describe.partitionedtable.ignore.stats", "true");
/// An Avro table that has neither of these takes its schema from its stored columns.
const AVRO_SCHEMAS: [&str; 2] = ["avro.schema.literal", "avro.schema.url"];
/// Hive pads shorter values with spaces to this width.
const WIDTH: usize = 20;

#[derive(Default)]
struct Formatted {
    /// The values of the labelled rows, keyed by a label such as `Location:`.
    fields: Properties,
    properties: Properties,
    storage: Storage,
    /// The partition keys, if the session has them marked.
    keys: Vec<Column>,
}

impl Session {
    /// Describes a table, and returns it with its record.
    pub fn describe_fully(&mut self, name: &TableName) -> Result<(Table, TableRecord), Error> {
        if let Some((table, outline)) = self.describe_with_outline(name)? {
            return Ok((table, self.complete_record(name, outline)?));
        }
        let table = self.describe_or_suggest(name)?;
        self.table_record(&table).map(|record| (table, record))
    }

    /// Returns the record of a `table` that this session described. The record lacks a view's SQL,
    /// and, unless it is a text table, its properties lose any trailing spaces.
    pub fn table_record(&mut self, table: &Table) -> Result<TableRecord, Error> {
        let outline = self.outline_record(table)?;
        self.complete_record(&table.name, outline)
    }

    /// Describes a table and outlines its record in one statement, if the server lets that be done
    /// cheaply. Hive 4 prints the columns here just as it does in a plain `DESCRIBE`. After `None`,
    /// [`Session::describe`] gives the columns or the reason why there are none.
    pub(crate) fn describe_with_outline(
        &mut self,
        name: &TableName,
    ) -> Result<Option<(Table, TableRecord)>, Error> {
        let is_hive_4 = matches!(self.server()?, Server::Hive { major: 4.. });
        if !(is_hive_4 && self.marks_partition_keys() && self.avoid_partition_totals()?) {
            return Ok(None);
        }
        let described = self.formatted(&name.quoted()).and_then(|found| {
            let table =
                Table::new(name.clone(), [&found.storage.columns[..], &found.keys].concat());
            Ok((found.into_record(&table)?, table))
        });
        match described {
            // A storage handler's partition keys may be no keys of Hive's.
            Ok((record, _)) if record.properties.contains_key(STORAGE_HANDLER) => Ok(None),
            Ok((record, table)) => Ok(Some((table, record))),
            Err(Error::Server(_) | Error::Unsupported(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Adds to an outline the details that only a read of the files needs.
    pub(crate) fn complete_record(
        &mut self,
        name: &TableName,
        mut record: TableRecord,
    ) -> Result<TableRecord, Error> {
        let subject = name.quoted();
        self.restore_trailing_spaces(&subject, &mut record.storage, &mut record.properties)?;
        let has_avro_schema = AVRO_SCHEMAS.iter().any(|key| record.property(key).is_some());
        let depends_on_case = match FileFormat::of(&record.storage) {
            Some(FileFormat::Avro) => !has_avro_schema,
            _ => self.is_hive_3_json(&record.storage)?,
        };
        if depends_on_case {
            self.restore_member_case(&subject, &mut record.storage.columns)?;
        }
        Ok(record)
    }

    /// Asks Hive not to load every partition in order to give a table's record. It returns `false`
    /// if the server keeps the setting as it is.
    pub(crate) fn avoid_partition_totals(&mut self) -> Result<bool, Error> {
        let (key, value) = WITHOUT_PARTITION_TOTALS;
        if self.config.may_set(key) {
            self.has_setting(key, value)
        } else {
            self.prefer(key, value)
        }
    }

    pub(super) fn marks_partition_keys(&self) -> bool {
        !self.refused.contains(&MARK_PARTITION_KEYS.0)
            && !self.config.may_set(MARK_PARTITION_KEYS.0)
    }

    /// Like [`Session::table_record`], but without what [`Session::complete_record`] adds.
    pub(super) fn outline_record(&mut self, table: &Table) -> Result<TableRecord, Error> {
        self.formatted(&table.name.quoted())?.into_record(table)
    }

    /// Returns the record of one partition. Hive does not unescape the values in this statement, so
    /// it fails for a value that would need escaping.
    pub fn partition_record(
        &mut self,
        table: &Table,
        partition: &Partition,
    ) -> Result<PartitionRecord, Error> {
        let unnamed =
            || Error::Unsupported("a partition's value cannot be put into DESCRIBE".into());
        let (mut terms, mut values) = (Vec::new(), Vec::new());
        for (key, value) in &partition.values {
            let is_plain = !value.contains(|c: char| c.is_control() || "'\\$".contains(c));
            let key =
                hive_model::quote_identifier(key).ok().filter(|_| is_plain).ok_or_else(unnamed)?;
            terms.push(format!("{key}='{value}'"));
            values.push(value.as_str());
        }
        let subject = format!("{} PARTITION ({})", table.name.quoted(), terms.join(", "));
        let mut found = self.formatted(&subject)?;
        self.restore_trailing_spaces(&subject, &mut found.storage, &mut found.properties)?;
        // Hive may match the partition `1` when asked for `01`. Also, a trailing space in a short
        // location cannot be told from padding.
        let is_short = |path: &String| path.chars().count() < WIDTH;
        if found.field("Partition Value:")? != format!("[{}]", values.join(", "))
            || (values.iter().any(|value| value.ends_with(' '))
                && found.storage.location.iter().any(is_short))
        {
            return Err(unnamed());
        }
        if self.is_hive_3_json(&found.storage)? {
            self.restore_member_case(&subject, &mut found.storage.columns)?;
        }
        Ok(PartitionRecord::new(partition.values.clone(), found.storage, found.properties))
    }

    fn is_hive_3_json(&mut self, storage: &Storage) -> Result<bool, Error> {
        let is_json = FileFormat::of(storage) == Some(FileFormat::Json);
        Ok(is_json && self.name_and_version()?.1.starts_with("3."))
    }

    /// `DESCRIBE` shows the struct members of a JSON or an Avro table in lower case, yet their
    /// declared case can change what is read. Only `DESCRIBE EXTENDED` shows the stored types.
    fn restore_member_case(&mut self, subject: &str, columns: &mut [Column]) -> Result<(), Error> {
        let has_members = |column: &Column| column.type_name.contains("struct<");
        if !columns.iter().any(has_members) {
            return Ok(());
        }
        let statement = format!("DESCRIBE EXTENDED {subject}");
        let details = text_rows(self.execute_unguarded(&statement)?)?.concat().concat();
        let lower = details.to_ascii_lowercase();
        for column in columns.iter_mut().filter(|column| has_members(column)) {
            let label = format!("(name:{}, type:", column.name).to_ascii_lowercase();
            let start = lower.find(&label).map(|at| at + label.len());
            let stored = start.and_then(|at| Some(details[at..].split_once(", comment:")?.0));
            // Avro has no integers narrower than `int`, and `DESCRIBE` shows them so.
            let shown = |kind: &str| {
                kind.to_lowercase().replace("tinyint", "int").replace("smallint", "int")
            };
            let stored = stored.filter(|stored| shown(stored) == shown(&column.type_name));
            let unseen = format!("DESCRIBE EXTENDED does not give the type of `{}`", column.name);
            column.type_name = stored.ok_or(Error::Unsupported(unseen))?.into();
        }
        Ok(())
    }

    fn formatted(&mut self, subject: &str) -> Result<Formatted, Error> {
        let names = NameFormat::formatted(self.server()?);
        let rows = text_rows(self.execute_unguarded(&format!("DESCRIBE FORMATTED {subject}"))?)?;
        Formatted::parse(&rows, names)
    }
}

impl Formatted {
    fn parse(rows: &[Vec<String>], names: NameFormat) -> Result<Formatted, Error> {
        let is_heading = |row: &Vec<String>| matches!(&row[..], [label, rest, _] if label.starts_with("# ") && rest.trim().is_empty());
        let (columns, rest) = rows.split_at(rows.iter().position(is_heading).unwrap_or(rows.len()));
        let mut found = Formatted::default();
        found.storage.columns = describe::columns(columns, names)?;
        if let [heading, rest @ ..] = rest
            && heading[0].trim() == describe::KEYS
        {
            let keys = &rest[..rest.iter().position(is_heading).unwrap_or(rest.len())];
            found.keys = describe::columns(keys, names)?;
            found.keys.iter_mut().for_each(|key| key.is_partition_key = true);
        }
        let details =
            rest.iter().skip_while(|row| !(is_heading(row) && row[0].starts_with("# Detailed")));
        let mut list = "";
        for row in details {
            let [label, first, second] = &row[..] else { continue };
            let parameter = || (first.trim().to_string(), unescape(second.trim_end()));
            match (label.trim(), list) {
                ("", _) if first.trim().is_empty() => {}
                ("", "Table Parameters:" | "Partition Parameters:") => {
                    found.properties.extend([parameter()])
                }
                ("", "Storage Desc Params:") => {
                    found.storage.serde_properties.extend([parameter()])
                }
                ("", _) => {}
                (label, _) => {
                    list = label;
                    let value =
                        if first.chars().count() > WIDTH { first } else { first.trim_end() };
                    found.fields.entry(label.into()).or_insert(value.into());
                }
            }
        }
        let field = |label| found.fields.get(label).filter(|value| *value != "null").cloned();
        found.storage.location = field("Location:");
        found.storage.serde = field("SerDe Library:");
        found.storage.input_format = field("InputFormat:");
        found.storage.output_format = field("OutputFormat:");
        Ok(found)
    }

    fn into_record(self, table: &Table) -> Result<TableRecord, Error> {
        let name = table.name.or_in(self.field("Database:")?);
        let mut record = TableRecord::new(name, self.field("Table Type:")?);
        record.partition_keys = table.columns.clone();
        record.partition_keys.retain(|column| column.is_partition_key);
        // `DESCRIBE FORMATTED` always lists the columns without the partition keys, so a different
        // total means that the plain `DESCRIBE` did not mark the keys.
        if self.storage.columns.len() + record.partition_keys.len() != table.columns.len() {
            let problem =
                "its partition keys are not marked (hive.display.partition.cols.separately)";
            return Err(Error::Unsupported(problem.into()));
        }
        (record.storage, record.properties) = (self.storage, self.properties);
        Ok(record)
    }

    fn field(&self, label: &str) -> Result<&str, Error> {
        let missing = || Error::Unsupported(format!("DESCRIBE FORMATTED gave no `{label}`"));
        self.fields.get(label).map(String::as_str).ok_or_else(missing)
    }
}
