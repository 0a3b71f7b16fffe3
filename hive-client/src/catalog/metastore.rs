//! The metastore as a catalog, for a client that names no HiveServer2.

use hive_model::{
    Answer, FileFormat, Partition, PartitionAnswer, PartitionRequest, Properties, ResolvedTable,
    TableName,
};
use hs2_auth::Interrupt;

use super::handover::Handover;
use super::interface::{Catalog, CatalogEntry};
use crate::{Error, Metastore, MetastoreConfig, Options};

/// The key under which the planner asks for the release of Hive.
const VERSION: &str = "system:hive.version";

pub(super) struct MetastoreCatalog<'a> {
    options: &'a Options,
    config: MetastoreConfig,
    interrupt: Interrupt,
    client: Option<Metastore>,
}

impl<'a> MetastoreCatalog<'a> {
    pub(super) fn new(options: &'a Options, interrupt: &Interrupt) -> Result<Self, Error> {
        let (config, interrupt) = (options.metastore_config()?, interrupt.clone());
        Ok(MetastoreCatalog { options, config, interrupt, client: None })
    }

    fn client(&mut self) -> &mut Metastore {
        self.client.get_or_insert_with(|| Metastore::new(self.config.clone(), &self.interrupt))
    }
}

impl Catalog for MetastoreCatalog<'_> {
    fn databases(&mut self) -> Result<Vec<String>, Error> {
        self.client().databases()
    }

    fn tables(&mut self, database: Option<&str>) -> Result<Vec<String>, Error> {
        let database = self.options.metastore_database(database)?;
        self.client().tables(&database)
    }

    fn describe(&mut self, name: &TableName) -> Result<CatalogEntry, Error> {
        let name = self.options.qualify(name)?;
        let record = self.client().table(&name)?;
        Ok(CatalogEntry { table: self.client().describe(&name), record: Some(record) })
    }

    fn partition_names(&mut self, name: &TableName) -> Result<Vec<Partition>, Error> {
        let name = self.options.qualify(name)?;
        let records = self.client().partitions(&name)?;
        Ok(records.into_iter().map(|record| record.partition).collect())
    }

    fn resolve(&mut self, name: &TableName, _: Option<&[String]>) -> Result<ResolvedTable, Error> {
        let name = self.options.qualify(name)?;
        let client = self.client();
        let record = client.table(&name).map_err(|error| {
            error.suggesting(name.table(), || client.tables(name.database()?).ok())
        })?;
        let mut columns = match record.columns() {
            Ok(columns) => Answer::Given(columns),
            Err(error) => Answer::Declined(error.to_string()),
        };
        // Avro's own schema decides the columns, and the stored ones may be stale.
        if FileFormat::of(&record.storage) == Some(FileFormat::Avro) {
            match client.describe(&name) {
                Ok(table) => columns = Answer::Given(table.columns),
                // The reader refuses stored columns that differ from the schema.
                Err(Error::Server(_) | Error::Unsupported(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let record = Answer::Given(record);
        Ok(ResolvedTable { columns, record, product: None, describes_partitions_singly: false })
    }

    /// The metastore does not know HiveServer2's settings, so the user's own stand in for them.
    fn settings(&mut self, keys: &[&'static str]) -> Result<Answer<Properties>, Error> {
        let mut settings = self.options.configured_settings(keys)?;
        if keys.contains(&VERSION) {
            let memory = &self.options.settings_memory;
            let ask = || Ok([(VERSION.into(), self.client().hive_version()?)].into());
            settings.extend(memory.recall("metastore", &[VERSION], ask)?);
        }
        Ok(Answer::Given(settings))
    }

    fn partitions(&mut self, request: PartitionRequest<'_>) -> Result<PartitionAnswer, Error> {
        let (kept, total) =
            self.client().partitions_where(request.record, request.scope, request.keep)?;
        Ok(PartitionAnswer::Given { kept, total })
    }

    fn hand_over(&mut self) -> Handover {
        self.client = None;
        Handover::default()
    }
}
