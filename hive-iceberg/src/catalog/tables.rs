//! Creating and loading tables.

use std::sync::Arc;

use hive_client::{Cause, Interrupt, Metastore, MetastoreConfig, TableLock};
use hive_direct::Storage;
use hive_model::{TableName, TableRecord};
use iceberg::spec::{PrimitiveType, SnapshotRef, StructType, TableMetadata, TableMetadataBuilder};
use iceberg::table::Table;
use iceberg::{MetadataLocation, NamespaceIdent, TableCreation, TableIdent};
use uuid::Uuid;

use super::record;
use crate::blocking::{block_on, discard};
use crate::error::Error;

/// Iceberg tables in a Hive metastore. It holds no connection, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct HiveCatalog {
    config: MetastoreConfig,
    pub(crate) interrupt: Interrupt,
    storage: Storage,
    /// While files are committed, the UUID of the table that they are meant for, and its lock.
    pub(crate) appending: Option<(Uuid, Arc<Option<TableLock>>)>,
    /// The state of the table in which that append's files were found to be absent. The commit must
    /// be based on this state.
    pub(crate) checked: Option<Table>,
}

impl HiveCatalog {
    /// A catalog on this metastore. `interrupt` ends every later wait for the metastore.
    pub fn new(config: MetastoreConfig, interrupt: &Interrupt, storage: Storage) -> HiveCatalog {
        HiveCatalog {
            config,
            interrupt: interrupt.clone(),
            storage,
            appending: None,
            checked: None,
        }
    }

    /// The storage that holds the tables' files.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// Loads a table's current metadata.
    pub fn load(&self, name: &TableName) -> Result<Table, Error> {
        self.of_record(&self.metastore().table(name)?)
    }

    /// Creates an empty table. Without a location it gets a folder in its database's.
    pub fn create(&self, name: &TableName, mut creation: TableCreation) -> Result<Table, Error> {
        let (name, mut metastore) = (name.or_in("default"), self.metastore());
        let database = metastore.database(name.database().unwrap_or_default())?;
        let inside = |folder: String| format!("{}/{}", folder.trim_end_matches('/'), name.table());
        creation.location = creation.location.or(database.location.map(inside));
        let build = TableMetadataBuilder::from_table_creation(creation).and_then(|it| it.build());
        let metadata = build.map_err(Error::of_definition)?.metadata;
        check_partition_type(metadata.default_partition_type())?;
        let file =
            MetadataLocation::try_new_with_metadata(&metadata).map_err(Error::of_definition)?;
        // This is checked first, so that no file is put into the folder of a table that has the
        // name.
        if self.has(&name)? {
            return Err(Error::Conflict(format!("table `{name}` exists already")));
        }
        self.write(&metadata, &file)?;
        let outcome = self.register(&name, &metadata, &file.to_string());
        if let Err(error) = &outcome
            && !matches!(error, Error::Metastore(hive_client::Error::OutcomeUnknown(_)))
        {
            self.discard(&file.to_string());
        }
        outcome?;
        self.table(&name, metadata, file.to_string())
    }

    /// Releases a lock on this table whose writer has died. A commit that timed out names its id.
    pub fn unlock(&self, name: &TableName, lock_id: i64) -> Result<(), Error> {
        let mut metastore = self.metastore();
        record::pointer(&metastore.table(name)?)?;
        Ok(metastore.unlock_table(name, lock_id)?)
    }

    pub(crate) fn register(
        &self,
        name: &TableName,
        metadata: &TableMetadata,
        file: &str,
    ) -> Result<(), Error> {
        let mut record = record::new(name, metadata, file);
        record.owner = Some(self.config.user.clone());
        Ok(self.metastore().create_table(&record)?)
    }

    pub(crate) fn has(&self, name: &TableName) -> Result<bool, Error> {
        match self.metastore().table(name).map_err(Error::from) {
            Err(error) if error.cause() == Some(Cause::NotFound) => Ok(false),
            other => other.map(|_| true),
        }
    }

    pub(crate) fn metastore(&self) -> Metastore {
        Metastore::new(self.config.clone(), &self.interrupt)
    }

    pub(crate) fn of_record(&self, record: &TableRecord) -> Result<Table, Error> {
        let table = hive_direct::load_iceberg(
            ident(&record.name),
            record::pointer(record)?,
            &self.storage,
        )?;
        match &self.appending {
            Some((expected, _)) if *expected != table.metadata().uuid() => {
                Err(Error::Conflict(format!(
                    "table `{}` was dropped and created anew after the files were written",
                    record.name
                )))
            }
            _ => Ok(table),
        }
    }

    pub(crate) fn table(
        &self,
        name: &TableName,
        metadata: TableMetadata,
        file: String,
    ) -> Result<Table, Error> {
        Ok(hive_direct::iceberg_table(ident(name), metadata, &file, &self.storage)?)
    }

    pub(crate) fn write(
        &self,
        metadata: &TableMetadata,
        file: &MetadataLocation,
    ) -> Result<(), Error> {
        let (metadata, file, files) =
            (metadata.clone(), file.clone(), hive_direct::file_io(&self.storage));
        let write = async move { metadata.write_to(&files, &file).await };
        block_on(&self.storage, write)?.map_err(Error::during("write the metadata"))
    }

    pub(crate) fn discard(&self, file: &str) {
        discard(&self.storage, vec![file.into()]);
    }
}

pub(crate) fn ident(name: &TableName) -> TableIdent {
    let database = NamespaceIdent::new(name.database().unwrap_or("default").into());
    TableIdent::new(database, name.table().into())
}

/// The current snapshot, its parent, and so on for as long as the table has them.
pub(crate) fn ancestors(metadata: &TableMetadata) -> impl Iterator<Item = &SnapshotRef> {
    let parent = |snapshot: &&SnapshotRef| metadata.snapshot_by_id(snapshot.parent_snapshot_id()?);
    std::iter::successors(metadata.current_snapshot(), parent).take(metadata.snapshots().len())
}

/// Refuses the partition fields on which the Iceberg crate would fail only after the files are
/// written, or for which it writes manifests that other engines cannot read.
pub(crate) fn check_partition_type(partition: &StructType) -> Result<(), Error> {
    partition.fields().iter().try_for_each(|field| {
        let fault = match field.field_type.as_primitive_type() {
            _ if !hive_direct::is_avro_name(&field.name) => {
                "its name is not only ASCII letters, digits and `_`"
            }
            Some(PrimitiveType::Uuid) => "its values are UUIDs",
            _ => return Ok(()),
        };
        Err(Error::Unsupported(format!(
            "partition field `{}` cannot be written, as {fault}",
            field.name
        )))
    })
}
