//! HiveServer2 as a catalog. If a metastore is named too, it supplies what HiveServer2 is slow to
//! give or cannot give.

mod declined;
mod partitions;
mod record;

use hive_model::{
    Answer, ErrorKind, Partition, PartitionAnswer, PartitionRequest, Properties, ResolvedTable,
    ServerProduct, TableFormat, TableName,
};
use hs2_auth::Interrupt;

use self::declined::declined_reason;
pub(super) use self::declined::summary;
use super::handover::{Handover, Resolution};
use super::interface::{Catalog, CatalogEntry};
use crate::{Cause, Error, Options, Session};

pub(super) struct Hs2Catalog<'a> {
    options: &'a Options,
    interrupt: Interrupt,
    session: Option<Session>,
    resolution: Option<Resolution>,
}

impl<'a> Hs2Catalog<'a> {
    pub(super) fn new(options: &'a Options, interrupt: &Interrupt) -> Self {
        Hs2Catalog { options, interrupt: interrupt.clone(), session: None, resolution: None }
    }

    /// Asks in the open session, or else in a new one.
    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut Session) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let session = match &mut self.session {
            Some(session) => session,
            absent => absent.insert(self.options.connect_for(&[], &self.interrupt)?),
        };
        question(session).map_err(|error| error.at(session.endpoint()))
    }
}

impl Catalog for Hs2Catalog<'_> {
    fn databases(&mut self) -> Result<Vec<String>, Error> {
        self.ask(Session::databases)
    }

    fn tables(&mut self, database: Option<&str>) -> Result<Vec<String>, Error> {
        let database = hive_model::identifier(database.unwrap_or(self.options.database()));
        let database = database.map_err(Error::invalid)?;
        self.ask(|session| session.tables(&database))
    }

    fn describe(&mut self, name: &TableName) -> Result<CatalogEntry, Error> {
        let described = self.ask(|session| {
            let table = session.describe_or_suggest(name)?;
            Ok(CatalogEntry { record: session.placeholder_record(&table)?, table: Ok(table) })
        });
        match described {
            // Hive cannot describe a table whose classes it lacks.
            Err(error) if error.kind() == ErrorKind::Query => {
                let record = record::from_metastore(name, self.options, &self.interrupt);
                Ok(CatalogEntry { table: Err(error), record })
            }
            other => other,
        }
    }

    fn partition_names(&mut self, name: &TableName) -> Result<Vec<Partition>, Error> {
        self.ask(|session| session.partitions(name))
    }

    fn resolve(
        &mut self,
        name: &TableName,
        columns: Option<&[String]>,
    ) -> Result<ResolvedTable, Error> {
        let (options, interrupt) = (self.options, self.interrupt.clone());
        let (resolved, resolution) =
            self.ask(|session| resolve(session, name, columns, options, &interrupt))?;
        self.resolution = resolution;
        #[cfg(feature = "glue")]
        if let Some(reason) = super::glue::refusal(options, name, &interrupt)? {
            return Ok(ResolvedTable { record: Answer::Declined(reason), ..resolved });
        }
        Ok(resolved)
    }

    fn settings(&mut self, keys: &[&'static str]) -> Result<Answer<Properties>, Error> {
        let memory = &self.options.settings_memory;
        self.ask(|session| {
            match memory.recall(&session.endpoint().to_string(), keys, || session.settings(keys)) {
                Ok(found) => Ok(Answer::Given(found)),
                Err(error) => declined_reason(error).map(Answer::Declined),
            }
        })
    }

    fn partitions(&mut self, request: PartitionRequest<'_>) -> Result<PartitionAnswer, Error> {
        let (options, interrupt) = (self.options, self.interrupt.clone());
        self.ask(|session| match options.has_metastore() {
            true => partitions::from_metastore(request, options, &interrupt),
            false => partitions::describe_each(session, request),
        })
    }

    fn hand_over(&mut self) -> Handover {
        Handover::new(self.session.take(), self.resolution.take())
    }
}

/// Also returns what a query could reuse, if HiveServer2 described the table in full.
fn resolve(
    session: &mut Session,
    name: &TableName,
    columns: Option<&[String]>,
    options: &Options,
    interrupt: &Interrupt,
) -> Result<(ResolvedTable, Option<Resolution>), Error> {
    let (product_name, version) = session.name_and_version()?;
    let resolved = |columns, record| ResolvedTable {
        columns,
        record,
        product: Some(ServerProduct { name: product_name, version }),
        describes_partitions_singly: !options.has_metastore(),
    };
    // Hive cannot describe a table whose classes it lacks, and Spark's server gives no record. An
    // Iceberg, Delta or Hudi table needs only its pointer, which the metastore has.
    let pointer_record = || {
        let record = record::from_metastore(name, options, interrupt)?;
        TableFormat::of(&record).map(|_| Answer::Given(record))
    };
    let (described, outline) = session.describe_with_outline(name)?.unzip();
    let table = match described.map_or_else(|| session.describe_or_suggest(name), Ok) {
        Err(Error::Server(error))
            if error.cause() == Cause::Other
                && let Some(record) = pointer_record() =>
        {
            return Ok((resolved(Answer::Declined(error.to_string()), record), None));
        }
        Err(error) if error.is_caused_by(Cause::Forbidden) && columns.is_some() => {
            let reason = declined_reason(error)?;
            return Ok((
                resolved(Answer::Declined(reason.clone()), Answer::Declined(reason)),
                None,
            ));
        }
        other => other?,
    };
    let fetched = match session.server()?.is_hive() {
        _ if let Some(outline) = outline => session.complete_record(name, outline),
        true => record::fetch(session, &table, options, interrupt),
        false => Err(Error::Unsupported("only Apache Hive gives a table's record".into())),
    };
    let resolution = fetched.as_ref().ok().map(|record| Resolution::new(&table, record));
    let record = match fetched {
        Ok(record) => Answer::Given(record),
        Err(_) if let Some(record) = pointer_record() => record,
        Err(error) => Answer::Declined(declined_reason(error)?),
    };
    Ok((resolved(Answer::Given(table.columns), record), resolution))
}
