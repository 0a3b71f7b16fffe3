//! AWS Glue's Data Catalog, which is only read.
//!
//! Few calls are needed, so they are signed and sent here. AWS's generated client for Glue has
//! hundreds, and would take minutes to build.

mod catalog;
mod client;
mod drift;
mod endpoint;
mod expression;
mod failure;
mod http;
mod refusals;
mod wire;

use std::collections::HashSet;

use hive_model::{
    DatabaseRecord, Partition, PartitionRecord, PartitionScope, Table, TableName, TableRecord,
};
use hs2_auth::Interrupt;
use serde_json::{Value, json};

pub(super) use self::catalog::GlueCatalog;
use self::client::Client;
use super::Records;
use crate::{Cause, Error, Options, ServerError};

/// The largest pages that Glue allows.
const NAMES_IN_A_PAGE: usize = 100;
const PARTITIONS_IN_A_PAGE: usize = 1000;

pub(crate) struct Glue {
    client: Client,
}

impl Glue {
    /// The client for the Glue that `options` name, if they name one. It does no I/O yet.
    pub(crate) fn of(options: &Options, interrupt: &Interrupt) -> Result<Option<Glue>, Error> {
        let Some(address) = &options.metastore.glue else { return Ok(None) };
        if options.proxy_user().is_some() {
            let problem =
                "Glue would act as the AWS identity and not as proxy_user; leave that out";
            return Err(Error::Unsupported(problem.into()));
        }
        Ok(Some(Glue { client: Client::new(address, options, interrupt) }))
    }

    /// Where requests go, and as whom.
    pub(crate) fn whereabouts(&mut self) -> Result<String, Error> {
        self.client.whereabouts()
    }

    /// A table's record, and the reason if its files must not be read.
    fn table_to_read(&mut self, name: &TableName) -> Result<(TableRecord, Option<String>), Error> {
        let stored = self.stored_table(name)?;
        let record = stored.record(name);
        let refusal = refusals::of_table(&stored, &record, &mut self.client)?;
        Ok((record, refusal))
    }

    fn stored_table(&mut self, name: &TableName) -> Result<wire::Table, Error> {
        let request = table_request(name, "Name");
        let reply: wire::TableReply = self.client.call("GetTable", request, &subject(name))?;
        Ok(reply.table)
    }

    fn partitions_of(
        &mut self,
        table: &TableRecord,
        known: &[Vec<String>],
    ) -> Result<Vec<PartitionRecord>, Error> {
        let fetch = |values: &Vec<String>| {
            let mut request = table_request(&table.name, "TableName");
            request["PartitionValues"] = json!(values);
            let reply: wire::PartitionReply =
                self.client.call("GetPartition", request, &subject(&table.name))?;
            reply.partition.record(table)
        };
        known.iter().map(fetch).collect()
    }

    fn names(&mut self, action: &str, mut request: Value, of: &str) -> Result<Vec<String>, Error> {
        request["MaxResults"] = NAMES_IN_A_PAGE.into();
        request["AttributesToGet"] = json!(["NAME"]);
        let mut names = Vec::new();
        self.client.each_item(action, request, of, |item: wire::Named| {
            names.push(item.name);
            Ok(())
        })?;
        names.sort();
        names.dedup();
        Ok(names)
    }
}

impl Records for Glue {
    fn databases(&mut self) -> Result<Vec<String>, Error> {
        self.names("GetDatabases", json!({}), "the catalog")
    }

    fn database(&mut self, name: &str) -> Result<DatabaseRecord, Error> {
        let (request, subject) = (json!({"Name": name}), format!("database `{name}`"));
        let reply: wire::DatabaseReply = self.client.call("GetDatabase", request, &subject)?;
        Ok(reply.database.record())
    }

    fn tables(&mut self, database: &str) -> Result<Vec<String>, Error> {
        let request = json!({"DatabaseName": database});
        self.names("GetTables", request, &format!("database `{database}`"))
    }

    fn table(&mut self, name: &TableName) -> Result<TableRecord, Error> {
        Ok(self.stored_table(name)?.record(name))
    }

    fn unfiltered_table(&mut self, name: &TableName) -> Result<TableRecord, Error> {
        match self.table_to_read(name)? {
            (record, None) => Ok(record),
            (_, Some(reason)) => Err(Error::Unsupported(format!("{}: {reason}", subject(name)))),
        }
    }

    fn describe(&mut self, name: &TableName) -> Result<Table, Error> {
        columns_of(&self.table(name)?).map_err(Error::Unsupported)
    }

    fn partitions_where(
        &mut self,
        record: &TableRecord,
        scope: PartitionScope,
        keep: &dyn Fn(&Partition) -> bool,
    ) -> Result<(Vec<PartitionRecord>, usize), Error> {
        let subject = subject(&record.name);
        if record.partition_keys.is_empty() {
            let summary = format!("{subject} is not partitioned");
            return Err(ServerError::from_summary(Cause::Other, &summary).into());
        }
        if let Some(reason) = refusals::of_projection(record) {
            return Err(Error::Unsupported(format!("{subject}: {reason}")));
        }
        let specs = match scope {
            PartitionScope::All => &[],
            PartitionScope::Matching(specs) => specs,
            PartitionScope::Listed(known) => match self.partitions_of(record, known) {
                Ok(mut kept) => {
                    kept.retain(|found| keep(&found.partition));
                    return Ok((kept, known.len()));
                }
                // The partition may be gone, or the identity may have the right only to list.
                Err(error)
                    if [Cause::NotFound, Cause::Forbidden, Cause::Other]
                        .into_iter()
                        .any(|it| error.is_caused_by(it)) =>
                {
                    known
                }
                Err(error) => return Err(error),
            },
        };
        // A partition may come twice, if the table changes between pages or the list starts again.
        let (mut kept, mut seen) = (Vec::new(), HashSet::new());
        let mut list = |expression: Option<&str>| {
            let mut request = table_request(&record.name, "TableName");
            request["MaxResults"] = PARTITIONS_IN_A_PAGE.into();
            expression.iter().for_each(|text| request["Expression"] = (*text).into());
            self.client.each_item("GetPartitions", request, &subject, |item: wire::Partition| {
                if seen.insert(item.values.clone()) {
                    kept.extend(Some(item.record(record)?).filter(|found| keep(&found.partition)));
                }
                Ok(())
            })
        };
        let expression = expression::of(&record.partition_keys, specs);
        match list(expression.as_deref()) {
            // Glue's parser takes some keys for reserved words, and rejects some types of key.
            Err(error) if expression.is_some() && error.is_caused_by(Cause::Other) => {
                log::debug!("Glue is asked for every partition, since {error}");
                list(None)?;
            }
            other => other?,
        }
        kept.sort_by(|a, b| a.partition.values.cmp(&b.partition.values));
        Ok((kept, seen.len()))
    }
}

/// Why Glue, if it is named beside a HiveServer2, keeps a table from being read from its files. A
/// query can still answer, so a Glue that fails counts as one that refuses.
pub(super) fn refusal(
    options: &Options,
    name: &TableName,
    interrupt: &Interrupt,
) -> Result<Option<String>, Error> {
    let ask = || match Glue::of(options, interrupt)? {
        Some(mut glue) => Ok(glue.table_to_read(&options.qualify(name)?)?.1),
        None => Ok(None),
    };
    let answer = ask();
    interrupt.check()?;
    Ok(answer.unwrap_or_else(|error: Error| Some(format!("Glue gave no record: {error}"))))
}

/// The columns in a record, or why it has none.
fn columns_of(record: &TableRecord) -> Result<Table, String> {
    let columns = record.columns().map_err(|error| error.to_string())?;
    if columns.iter().all(|column| column.is_partition_key) {
        return Err(format!("Glue lists no columns for {}", subject(&record.name)));
    }
    Ok(Table::new(record.name.clone(), columns))
}

/// The calls differ in the `key` under which they take the table's name.
fn table_request(name: &TableName, key: &str) -> Value {
    json!({"DatabaseName": name.database().unwrap_or("default"), key: name.table()})
}

fn subject(name: &TableName) -> String {
    format!("table `{}`", name.or_in("default"))
}
