//! Iceberg, Delta and Hudi tables whose records only hold their place. Hive takes one for text or
//! for plain files, and gives no rows or wrong ones with no error.

use hive_client::{Cause, Session};
use hive_model::{Table, TableName, TableRecord};
use hive_planner::{Refusal, TableFormat};

use crate::error::Failure;
use crate::{Error, ErrorKind};

/// The record, if it is a placeholder. Spark's server knows the formats, or fails for want of them.
pub(crate) fn record(session: &mut Session, table: &Table) -> Result<Option<TableRecord>, Failure> {
    if !session.server()?.is_hive() {
        return Ok(None);
    }
    // The properties come first, as Hive loads every partition to give a whole record.
    let mut outline = TableRecord::new(table.name.clone(), "");
    match session.table_properties(&table.name) {
        Ok(properties) => outline.properties = properties,
        Err(hive_client::Error::Server(error)) if error.cause() != Cause::NotFound => {
            log::debug!("the table's properties are not shown: {error}");
        }
        Err(error) => return Err(error.into()),
    }
    if TableFormat::behind_placeholder(&outline).is_none() {
        return Ok(None);
    }
    let record = session.table_record(table)?;
    Ok(TableFormat::behind_placeholder(&record).map(|_| record))
}

/// `refusals` are the direct route's, if it was tried.
pub(crate) fn refusal(name: &TableName, format: TableFormat, refusals: &[Refusal]) -> Failure {
    let reasons: Vec<_> = refusals.iter().map(ToString::to_string).collect();
    let way_out = match &reasons[..] {
        [] => "use the route direct or auto".into(),
        _ => format!("and it cannot be read directly: {}", reasons.join("; and ")),
    };
    let problem = format!(
        "`{name}` is {}, which this record does not let HiveServer2 read; {way_out}",
        format.a_table()
    );
    Error::new(ErrorKind::Unsupported, problem)
        .quoting(refusals.iter().find_map(Refusal::detail))
        .into()
}
