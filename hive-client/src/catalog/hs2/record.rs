//! Fetching a table's record from HiveServer2, or from the metastore where that is quicker.

use std::cell::Cell;

use hive_model::{Column, PartitionScope, Table, TableName, TableRecord};
use hs2_auth::Interrupt;

use crate::{Error, Options, Session};

const LAST_DDL_TIME: &str = "transient_lastDdlTime";

/// Unless the session may tell it not to, Hive loads every partition to give a table's record. The
/// metastore gives the record at once, and is believed if HiveServer2 shows the same table.
pub(super) fn fetch(
    session: &mut Session,
    table: &Table,
    options: &Options,
    interrupt: &Interrupt,
) -> Result<TableRecord, Error> {
    let is_slow = table.columns.iter().any(|column| column.is_partition_key)
        && !session.avoid_partition_totals()?;
    match is_slow.then(|| from_metastore(&table.name, options, interrupt)).flatten() {
        Some(stored) if is_same_table(session, table, &stored, options, interrupt)? => Ok(stored),
        _ => session.table_record(table),
    }
}

/// The table's record, if a metastore is named and gives it.
pub(super) fn from_metastore(
    name: &TableName,
    options: &Options,
    interrupt: &Interrupt,
) -> Option<TableRecord> {
    let record = options.records(interrupt).ok()?.table(&options.qualify(name).ok()?);
    record.inspect_err(|error| log::debug!("the metastore gave no record: {error}")).ok()
}

/// Compares the columns, the time of the last change and one partition's location, since a replica
/// in another cluster may differ in its location alone.
fn is_same_table(
    session: &mut Session,
    table: &Table,
    stored: &TableRecord,
    options: &Options,
    interrupt: &Interrupt,
) -> Result<bool, Error> {
    let name_and_type = |column: &Column| (column.name.clone(), column.type_name.clone());
    let stored_columns = stored.storage.columns.iter().chain(&stored.partition_keys);
    let has_same_columns =
        stored_columns.map(name_and_type).eq(table.columns.iter().map(name_and_type));
    let is_first = Cell::new(true);
    let sample = options.records(interrupt).ok().and_then(|mut metastore| {
        metastore.partitions_where(stored, PartitionScope::All, &|_| is_first.take()).ok()?.0.pop()
    });
    let Some(sample) = sample.filter(|_| has_same_columns) else { return Ok(false) };
    let mut compare = || {
        Ok(session.table_properties(&table.name)?.get(LAST_DDL_TIME)
            == stored.properties.get(LAST_DDL_TIME)
            && session.partition_record(table, &sample.partition)?.storage.location
                == sample.storage.location)
    };
    match compare() {
        Err(Error::Server(_) | Error::Unsupported(_)) => Ok(false),
        other => other,
    }
}
