//! The parts of Glue's replies that are used, and their conversion to the records of `hive-model`.
//!
//! Glue requires almost no field, so the conversions supply what its own engines assume.

use std::collections::BTreeMap;
use std::fmt;

use hive_model::{DatabaseRecord, PartitionRecord, Properties, Storage, TableName, TableRecord};
use serde::Deserialize;

use crate::Error;

type Parameters = Option<BTreeMap<String, Option<String>>>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Page<T> {
    #[serde(rename = "Partitions", alias = "DatabaseList", alias = "TableList")]
    pub(super) items: Option<Vec<T>>,
    pub(super) next_token: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Named {
    pub(super) name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct DatabaseReply {
    pub(super) database: Database,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Database {
    name: String,
    description: Option<String>,
    location_uri: Option<String>,
    parameters: Parameters,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct TableReply {
    pub(super) table: Table,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Table {
    pub(super) catalog_id: Option<String>,
    description: Option<String>,
    owner: Option<String>,
    table_type: Option<String>,
    pub(super) storage_descriptor: Option<StorageDescriptor>,
    partition_keys: Option<Vec<Column>>,
    parameters: Parameters,
    view_expanded_text: Option<String>,
    pub(super) target_table: Option<TargetTable>,
    pub(super) is_registered_with_lake_formation: Option<bool>,
    #[serde(rename = "RLSProperties")]
    pub(super) rls_properties: Option<RlsProperties>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct TargetTable {
    catalog_id: Option<String>,
    database_name: Option<String>,
    name: Option<String>,
    region: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct RlsProperties {
    #[serde(rename = "DefaultRLSPolicy")]
    pub(super) default_rls_policy: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct PartitionReply {
    pub(super) partition: Partition,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Partition {
    pub(super) values: Vec<String>,
    storage_descriptor: Option<StorageDescriptor>,
    parameters: Parameters,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct StorageDescriptor {
    columns: Option<Vec<Column>>,
    location: Option<String>,
    input_format: Option<String>,
    output_format: Option<String>,
    serde_info: Option<SerdeInfo>,
    parameters: Parameters,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SerdeInfo {
    serialization_library: Option<String>,
    parameters: Parameters,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Column {
    name: String,
    r#type: Option<String>,
    comment: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct UnfilteredReply {
    table: Table,
    is_registered_with_lake_formation: Option<bool>,
    authorized_columns: Option<Vec<String>>,
    cell_filters: Option<Vec<CellFilter>>,
    row_filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CellFilter {
    row_filter_expression: Option<String>,
}

impl Database {
    pub(super) fn record(self) -> DatabaseRecord {
        let mut record = DatabaseRecord::new(self.name);
        record.comment = non_empty(self.description);
        record.location = non_empty(self.location_uri);
        record.properties = properties(self.parameters);
        record
    }
}

impl Table {
    pub(super) fn record(&self, name: &TableName) -> TableRecord {
        // Terraform and CloudFormation leave the type out unless they are told one.
        let table_type = match non_empty(self.table_type.clone()).map(|kind| kind.to_uppercase()) {
            Some(kind) if kind != "EXTERNAL" => kind,
            _ => "EXTERNAL_TABLE".into(),
        };
        let mut record = TableRecord::new(name.or_in("default"), table_type);
        record.owner = non_empty(self.owner.clone());
        record.storage = self.storage_descriptor.clone().unwrap_or_default().storage();
        record.partition_keys = columns(self.partition_keys.clone());
        record.partition_keys.iter_mut().for_each(|key| key.is_partition_key = true);
        record.properties = properties(self.parameters.clone());
        if let Some(description) = non_empty(self.description.clone()) {
            record.properties.entry("comment".into()).or_insert(description);
        }
        record.view_sql = non_empty(self.view_expanded_text.clone());
        record
    }
}

impl Partition {
    /// A partition that was added through the API often has only a location, and so inherits the
    /// rest from its `table`. With no columns of its own, its rows would be all NULL.
    pub(super) fn record(self, table: &TableRecord) -> Result<PartitionRecord, Error> {
        if self.values.len() != table.partition_keys.len() {
            return Err(Error::malformed("a partition's values do not match its keys"));
        }
        let mut storage = self.storage_descriptor.unwrap_or_default().storage();
        if storage.columns.is_empty() {
            storage.columns = table.storage.columns.clone();
        }
        if storage.serde.is_none() {
            storage.serde = table.storage.serde.clone();
            for (key, value) in &table.storage.serde_properties {
                storage.serde_properties.entry(key.clone()).or_insert(value.clone());
            }
        }
        storage.input_format = storage.input_format.or(table.storage.input_format.clone());
        let keys = table.partition_keys.iter().map(|key| key.name.clone());
        Ok(PartitionRecord::new(
            keys.zip(self.values).collect(),
            storage,
            properties(self.parameters),
        ))
    }
}

impl StorageDescriptor {
    /// One of the descriptor's own parameters, which Glue's jobs read and Hive does not.
    pub(super) fn parameter(&self, key: &str) -> Option<&str> {
        self.parameters.as_ref()?.get(key)?.as_deref()
    }

    fn storage(self) -> Storage {
        let (mut storage, serde) = (Storage::default(), self.serde_info.unwrap_or_default());
        storage.columns = columns(self.columns);
        storage.location = non_empty(self.location);
        storage.input_format = non_empty(self.input_format);
        storage.output_format = non_empty(self.output_format);
        storage.serde = non_empty(serde.serialization_library);
        storage.serde_properties = properties(serde.parameters);
        // Hive 2 and Athena misspell this key. Glue has no version that would tell which is meant.
        if let Some(delimiter) = storage.serde_properties.get("colelction.delim").cloned() {
            storage.serde_properties.entry("collection.delim".into()).or_insert(delimiter);
        }
        storage
    }
}

impl UnfilteredReply {
    pub(super) fn hides_nothing(self) -> bool {
        let cells = self.cell_filters.into_iter().flatten().map(|it| it.row_filter_expression);
        let mut filters = cells.chain([self.row_filter]).filter_map(non_empty);
        let authorized = self.authorized_columns.unwrap_or_default();
        let is_authorized =
            |column: &Column| authorized.iter().any(|name| name.eq_ignore_ascii_case(&column.name));
        // Lake Formation lists no columns if it leaves this identity to IAM alone.
        let is_left_to_iam =
            self.is_registered_with_lake_formation == Some(false) && authorized.is_empty();
        let all = self.table.storage_descriptor.and_then(|storage| storage.columns);
        filters.all(|filter| filter.trim().eq_ignore_ascii_case("true"))
            && (is_left_to_iam || all.is_some_and(|all| all.iter().all(is_authorized)))
    }
}

impl fmt::Display for TargetTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [id, database, name] = [&self.catalog_id, &self.database_name, &self.name]
            .map(|part| part.as_deref().unwrap_or_default());
        write!(f, "`{database}.{name}`, with metastore=glue://{id}")?;
        self.region.iter().try_for_each(|region| write!(f, "?region={region}"))
    }
}

fn columns(stored: Option<Vec<Column>>) -> Vec<hive_model::Column> {
    let convert = |Column { name, r#type, comment }| {
        let declared = r#type.unwrap_or_default();
        // Glue checks no type, and its jobs and Athena leave these two, which Hive lacks.
        let type_name = match &*declared.to_lowercase() {
            "long" => "bigint",
            "varchar" => "string",
            _ => &declared,
        };
        let mut column = hive_model::Column::new(name.to_lowercase(), type_name);
        column.comment = non_empty(comment);
        column
    };
    stored.into_iter().flatten().map(convert).collect()
}

fn properties(stored: Parameters) -> Properties {
    stored.into_iter().flatten().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn non_empty(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.is_empty())
}
