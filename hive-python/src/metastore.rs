//! The native `Metastore` class. Records cross as dicts, which Python turns into its own classes.

use std::collections::BTreeMap;
use std::sync::Arc;

use hive_reader::{Column, DatabaseRecord, Error, NewTable, Storage, TableFormat};
use pyo3::prelude::*;

use crate::connection::Connection;

type Properties = BTreeMap<String, String>;
pub(crate) type ColumnTuple = (String, String, Option<String>, bool);

#[pyclass(frozen, module = "hive_reader._native")]
pub(crate) struct Metastore(pub(crate) Arc<Connection>);

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Database {
    name: String,
    comment: Option<String>,
    location: Option<String>,
    owner: Option<String>,
    properties: Properties,
}

#[derive(IntoPyObject)]
struct Table {
    name: String,
    table_type: String,
    owner: Option<String>,
    provider: Option<String>,
    location: Option<String>,
    storage: StorageDescriptor,
    properties: Properties,
    view_sql: Option<String>,
}

#[derive(IntoPyObject)]
struct Partition {
    values: Vec<(String, String)>,
    storage: StorageDescriptor,
    properties: Properties,
}

#[derive(IntoPyObject)]
struct StorageDescriptor {
    columns: Vec<ColumnTuple>,
    location: Option<String>,
    input_format: Option<String>,
    output_format: Option<String>,
    serde: Option<String>,
    serde_properties: Properties,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Definition {
    name: String,
    columns: String,
    /// One of `files`, `datasource` and `view`.
    kind: String,
    /// The file format, the provider or the view's SQL, according to `kind`.
    body: String,
    location: String,
    partition_by: Vec<String>,
    column_comments: Properties,
    properties: Properties,
    options: Properties,
}

#[pymethods]
impl Metastore {
    fn databases(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.call(py, |metastore| metastore.databases())
    }

    fn database(&self, py: Python<'_>, name: String) -> PyResult<Database> {
        let DatabaseRecord { name, comment, location, owner, properties, .. } =
            self.call(py, move |metastore| metastore.database(&name))?;
        Ok(Database { name, comment, location, owner, properties })
    }

    fn create_database(&self, py: Python<'_>, database: Database) -> PyResult<()> {
        let mut record = DatabaseRecord::new(database.name);
        (record.comment, record.location) = (database.comment, database.location);
        (record.owner, record.properties) = (database.owner, database.properties);
        self.call(py, |metastore| metastore.create_database(record))
    }

    fn drop_database(&self, py: Python<'_>, name: String) -> PyResult<()> {
        self.call(py, move |metastore| metastore.drop_database(&name))
    }

    fn tables(&self, py: Python<'_>, database: Option<String>) -> PyResult<Vec<String>> {
        self.call(py, move |metastore| metastore.tables(database.as_deref()))
    }

    fn table(&self, py: Python<'_>, name: String) -> PyResult<Table> {
        let record = self.call(py, move |metastore| metastore.table(&name))?;
        Ok(Table {
            name: record.name.to_string(),
            provider: record.provider().map(String::from),
            location: record.location().map(String::from),
            table_type: record.table_type,
            owner: record.owner,
            storage: storage_descriptor(record.storage),
            properties: record.properties,
            view_sql: record.view_sql,
        })
    }

    /// Returns the name of the table format and the location of its metadata, if the table has
    /// both.
    fn table_format(&self, py: Python<'_>, name: String) -> PyResult<Option<(String, String)>> {
        let record = self.call(py, move |metastore| metastore.unfiltered_table(&name))?;
        let located =
            |format: TableFormat| Some((format.to_string(), format.location_in(&record)?.into()));
        Ok(TableFormat::of(&record).and_then(located))
    }

    fn describe(&self, py: Python<'_>, table: String) -> PyResult<Vec<ColumnTuple>> {
        Ok(column_tuples(self.call(py, move |metastore| metastore.describe(&table))?.columns))
    }

    fn partitions(&self, py: Python<'_>, table: String) -> PyResult<Vec<Partition>> {
        let records = self.call(py, move |metastore| metastore.partitions(&table))?.into_iter();
        let partitions = records.map(|record| Partition {
            values: record.partition.values,
            storage: storage_descriptor(record.storage),
            properties: record.properties,
        });
        Ok(partitions.collect())
    }

    fn create_table(&self, py: Python<'_>, definition: Definition) -> PyResult<()> {
        let Definition { name, columns, body, location, .. } = &definition;
        let mut table = match definition.kind.as_str() {
            "view" => NewTable::view(name, columns, body),
            "datasource" => NewTable::datasource(name, columns, body, location),
            _ => NewTable::files(name, columns, body, location),
        };
        type Setter = fn(NewTable, &str, &str) -> NewTable;
        let entries: [(_, Setter); 3] = [
            (&definition.properties, NewTable::property),
            (&definition.options, NewTable::option),
            (&definition.column_comments, NewTable::column_comment),
        ];
        for (entries, set) in entries {
            table = entries.iter().fold(table, |table, (key, value)| set(table, key, value));
        }
        let table = table.partition_by(definition.partition_by);
        self.call(py, move |metastore| metastore.create_table(&table))
    }

    fn drop_table(&self, py: Python<'_>, name: String) -> PyResult<()> {
        self.call(py, move |metastore| metastore.drop_table(&name))
    }
}

impl Metastore {
    fn call<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(hive_reader::Metastore) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        self.0.call(py, |hive| work(hive.metastore()?))
    }
}

pub(crate) fn column_tuples(columns: Vec<Column>) -> Vec<ColumnTuple> {
    columns.into_iter().map(|c| (c.name, c.type_name, c.comment, c.is_partition_key)).collect()
}

fn storage_descriptor(storage: Storage) -> StorageDescriptor {
    let Storage { columns, location, input_format, output_format, serde, serde_properties, .. } =
        storage;
    StorageDescriptor {
        columns: column_tuples(columns),
        location,
        input_format,
        output_format,
        serde,
        serde_properties,
    }
}
