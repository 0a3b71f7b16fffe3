//! Fetching the partitions of a table that HiveServer2 described.

use hive_model::{Partition, PartitionAnswer, PartitionRequest, PartitionScope};
use hs2_auth::Interrupt;

use super::declined::{declined_reason, summary};
use crate::{Error, Options, Session};

/// Lists the partitions, and then runs one `DESCRIBE` for each that is kept.
pub(super) fn describe_each(
    session: &mut Session,
    request: PartitionRequest<'_>,
) -> Result<PartitionAnswer, Error> {
    if let PartitionScope::Listed(known) = request.scope {
        let keys = || request.record.partition_keys.iter().map(|key| key.name.clone());
        let named = |values: &Vec<String>| Partition::new(keys().zip(values.clone()).collect());
        if let given @ PartitionAnswer::Given { .. } =
            describe(session, request, known.iter().map(named).collect())?
        {
            return Ok(given);
        }
    }
    match session.partitions(&request.table.name) {
        Ok(partitions) => describe(session, request, partitions),
        Err(error) => declined_reason(error).map(PartitionAnswer::Declined),
    }
}

fn describe(
    session: &mut Session,
    request: PartitionRequest<'_>,
    mut partitions: Vec<Partition>,
) -> Result<PartitionAnswer, Error> {
    let total = partitions.len();
    partitions.retain(request.keep);
    if partitions.len() > request.max_described {
        return Ok(PartitionAnswer::TooMany);
    }
    let mut kept = Vec::new();
    for partition in partitions {
        match session.partition_record(request.table, &partition) {
            Ok(record) => kept.push(record),
            Err(error) => {
                return declined_reason(error).map(|_| PartitionAnswer::CannotDescribe(partition));
            }
        }
    }
    Ok(PartitionAnswer::Given { kept, total })
}

/// Fetches the records in bulk. HiveServer2 can still run the query, so a metastore that fails
/// counts as one that declines.
pub(super) fn from_metastore(
    request: PartitionRequest<'_>,
    options: &Options,
    interrupt: &Interrupt,
) -> Result<PartitionAnswer, Error> {
    let fetch = || {
        let mut metastore = options.records(interrupt)?;
        let stored = metastore.table(&request.record.name)?;
        if stored.storage.location != request.record.storage.location {
            let reason = "the metastore's table is not HiveServer2's, as their locations differ";
            return Ok(PartitionAnswer::Declined(reason.into()));
        }
        let (kept, total) = metastore.partitions_where(&stored, request.scope, request.keep)?;
        Ok(PartitionAnswer::Given { kept, total })
    };
    let answer = fetch();
    interrupt.check()?;
    Ok(answer.unwrap_or_else(|error: Error| {
        PartitionAnswer::Declined(format!("the metastore gave no partitions: {}", summary(&error)))
    }))
}
