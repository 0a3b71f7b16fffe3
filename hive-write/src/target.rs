//! The table that a write goes to, as HiveServer2 describes it.

use hive_client::Session;
use hive_model::{
    ErrorKind, Field, FileFormat, HiveType, Server, Table, TableKind, TableName, TableRecord,
};

use crate::encode::FormatRecord;
use crate::{Error, Link, Request, columns_for};

/// Spark hashes rows to buckets in its own way, and trusts every file of such a table to follow it.
const SPARK_BUCKETS: &str = "spark.sql.sources.schema.numBuckets";

/// An existing table, as HiveServer2 describes it.
#[derive(Debug)]
pub struct Target {
    pub(crate) table: Table,
    /// The table's record.
    pub record: TableRecord,
}

/// What a write relies on in its table, whether that exists or is yet to be created.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub(crate) name: TableName,
    /// Every column, with the partition keys last.
    pub(crate) columns: Vec<Field>,
    pub(crate) key_count: usize,
    pub(crate) format: FormatRecord,
    pub(crate) is_transactional: bool,
}

impl Target {
    /// Describes a table. It fails with [`ErrorKind::NotFound`] if there is none.
    pub fn describe(link: &mut Link, name: &TableName) -> Result<Target, Error> {
        hive_major(&mut link.lend()?)?;
        let (table, record) =
            link.lend()?.describe_fully(name).map_err(|error| match Error::from(error) {
                error if error.kind() == ErrorKind::Forbidden => {
                    error.noting("a write must describe its table, to check the values against it")
                }
                error => error,
            })?;
        Ok(Target { table, record })
    }

    pub(crate) fn definition(&self, max_nesting: usize) -> Result<Definition, Error> {
        let (record, name) = (&self.record, &self.record.name);
        let kind = TableKind::of(record);
        let refusal = match &kind {
            TableKind::Classic | TableKind::Acid | TableKind::InsertOnly => None,
            TableKind::Datasource(_) if record.property(SPARK_BUCKETS).is_some() => {
                Some("a table that Spark has bucketed".into())
            }
            TableKind::Datasource(provider) => match (&**provider, FileFormat::of(&record.storage))
            {
                ("parquet", Some(FileFormat::Parquet)) | ("orc", Some(FileFormat::Orc)) => None,
                _ => Some(format!("a table of Spark's provider `{provider}`")),
            },
            TableKind::View => Some("a view".into()),
            TableKind::Iceberg => Some("an Iceberg table".into()),
            TableKind::Delta => Some("a Delta table".into()),
            TableKind::Hudi => Some("a Hudi table".into()),
            TableKind::StorageHandler(class) => {
                Some(format!("a table of the storage handler {class}"))
            }
            TableKind::Unknown(other) => Some(format!("a table of the type `{other}`")),
        };
        if let Some(what) = refusal {
            return Err(Error::unsupported(format!("`{name}` is {what}, which cannot be written")));
        }
        let format = FormatRecord::of(record);
        let field = |column: &hive_model::Column| match column.field(max_nesting) {
            _ if format.holds_only_strings() && !column.is_partition_key => {
                Ok(Field::new(&column.name, HiveType::String))
            }
            Ok(field) => Ok(field),
            Err(error) => {
                Err(Error::unsupported(format!("column `{}` has an {error}", column.name)))
            }
        };
        Ok(Definition {
            name: name.clone(),
            columns: self.table.columns.iter().map(field).collect::<Result<_, _>>()?,
            key_count: record.partition_keys.len(),
            format,
            is_transactional: kind.is_transactional(),
        })
    }

    /// Whether dropping a partition deletes its files.
    pub(crate) fn owns_its_files(&self) -> bool {
        let is_on =
            |key| self.record.property(key).is_some_and(|on| on.eq_ignore_ascii_case("true"));
        self.record.table_type == "MANAGED_TABLE" || is_on("external.table.purge")
    }
}

impl Definition {
    /// The table that holds data of this schema.
    pub(crate) fn for_new_table(
        request: &Request,
        schema: &arrow_schema::Schema,
    ) -> Result<Definition, Error> {
        let (mut columns, mut keys) = (columns_for(schema)?, Vec::new());
        for key in &request.partition_by {
            let at = columns.iter().position(|column| column.name == key.to_lowercase());
            let missing =
                || format!("partition_by names `{key}`, which the data lacks, or names it twice");
            keys.push(columns.remove(at.ok_or_else(|| Error::invalid(missing()))?));
        }
        if columns.is_empty() {
            return Err(Error::invalid("a table needs a column that is not a partition key"));
        }
        let is_zoned =
            columns.iter().any(|it| it.hive_type == HiveType::TimestampWithLocalTimeZone);
        let format = if is_zoned { FormatRecord::rcfile() } else { FormatRecord::orc() };
        Ok(Definition {
            name: request.table.clone(),
            key_count: keys.len(),
            columns: [columns, keys].concat(),
            format,
            is_transactional: false,
        })
    }

    pub(crate) fn stored_columns(&self) -> &[Field] {
        &self.columns[..self.columns.len() - self.key_count]
    }

    pub(crate) fn keys(&self) -> &[Field] {
        &self.columns[self.columns.len() - self.key_count..]
    }
}

/// Hive's major version. Other servers cast and stage values by other rules, which are not known.
pub(crate) fn hive_major(session: &mut Session) -> Result<u32, Error> {
    match session.server()? {
        Server::Hive { major: major @ 2.. } => Ok(major),
        _ => {
            Err(Error::unsupported("writing needs Apache Hive 2 or later, and this server is not"))
        }
    }
}
