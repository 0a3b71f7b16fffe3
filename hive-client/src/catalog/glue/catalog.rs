//! Glue as a catalog, for a client that names no HiveServer2.

use hive_model::{
    Answer, Partition, PartitionAnswer, PartitionRequest, Properties, ResolvedTable, TableName,
};

use super::{Glue, columns_of, drift};
use crate::catalog::{Catalog, CatalogEntry, Handover, Records};
use crate::{Error, Options};

/// What Hive on EMR has unless it is told otherwise, and Athena agrees with: UTC, and the files in
/// subdirectories count. With nothing assumed, every timestamp that Spark wrote would be refused.
const DEFAULTS: [(&str, &str); 2] =
    [("system:user.timezone", "UTC"), ("hive.execution.engine", "tez")];
/// Hive, Athena and Spark all find Parquet's columns by name, unless the table has this key.
const PARQUET_BY_POSITION: &str = "parquet.column.index.access";

pub(crate) struct GlueCatalog<'a> {
    options: &'a Options,
    glue: Glue,
    /// Whether the table that was last resolved has [`PARQUET_BY_POSITION`].
    has_own_matching: bool,
}

impl<'a> GlueCatalog<'a> {
    pub(crate) fn new(options: &'a Options, glue: Glue) -> Self {
        GlueCatalog { options, glue, has_own_matching: false }
    }
}

impl Catalog for GlueCatalog<'_> {
    fn databases(&mut self) -> Result<Vec<String>, Error> {
        self.glue.databases()
    }

    fn tables(&mut self, database: Option<&str>) -> Result<Vec<String>, Error> {
        self.glue.tables(&self.options.metastore_database(database)?)
    }

    fn describe(&mut self, name: &TableName) -> Result<CatalogEntry, Error> {
        let (record, refusal) = self.glue.table_to_read(&self.options.qualify(name)?)?;
        let table = columns_of(&record).map_err(Error::Unsupported);
        // A table format's own metadata would show the columns that Lake Formation hides.
        Ok(CatalogEntry { table, record: refusal.is_none().then_some(record) })
    }

    fn partition_names(&mut self, name: &TableName) -> Result<Vec<Partition>, Error> {
        let records = self.glue.partitions(&self.options.qualify(name)?)?;
        Ok(records.into_iter().map(|record| record.partition).collect())
    }

    fn resolve(&mut self, name: &TableName, _: Option<&[String]>) -> Result<ResolvedTable, Error> {
        let name = self.options.qualify(name)?;
        let (record, refusal) = self.glue.table_to_read(&name).map_err(|error| {
            error.suggesting(name.table(), || self.glue.tables(name.database()?).ok())
        })?;
        self.has_own_matching = [&record.properties, &record.storage.serde_properties]
            .iter()
            .any(|properties| properties.contains_key(PARQUET_BY_POSITION));
        let (columns, record) = match (refusal, columns_of(&record)) {
            (Some(reason), _) => (Answer::Declined(reason.clone()), Answer::Declined(reason)),
            (None, Ok(table)) => (Answer::Given(table.columns), Answer::Given(record)),
            (None, Err(reason)) => (Answer::Declined(reason), Answer::Given(record)),
        };
        Ok(ResolvedTable { columns, record, product: None, describes_partitions_singly: false })
    }

    fn settings(&mut self, keys: &[&'static str]) -> Result<Answer<Properties>, Error> {
        let mut settings = self.options.configured_settings(keys)?;
        let by_name = (!self.has_own_matching).then_some((PARQUET_BY_POSITION, "false"));
        for (key, value) in
            DEFAULTS.into_iter().chain(by_name).filter(|(key, _)| keys.contains(key))
        {
            settings.entry(key.into()).or_insert(value.into());
        }
        Ok(Answer::Given(settings))
    }

    fn partitions(&mut self, request: PartitionRequest<'_>) -> Result<PartitionAnswer, Error> {
        let (mut kept, total) =
            self.glue.partitions_where(request.record, request.scope, request.keep)?;
        let max_nesting = self.options.read().max_nesting;
        Ok(match kept.iter_mut().try_for_each(|it| drift::align(it, request.record, max_nesting)) {
            Ok(()) => PartitionAnswer::Given { kept, total },
            Err(reason) => PartitionAnswer::Declined(reason),
        })
    }

    fn hand_over(&mut self) -> Handover {
        self.glue.client.disconnect();
        Handover::default()
    }
}
