//! Writing rows into a table: through HiveServer2, or for Iceberg through the metastore.

#[cfg(feature = "iceberg")]
mod iceberg;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::Schema;
use hive_client::SharedSession;
use hive_model::{ErrorKind, Redacted, TableKind, TableState, WriteMode};
use hive_write::{IfExists, Link, Request, Staging, Target, WriteHandle, WritePhase};

use crate::Error;
use crate::context::Context;

/// A write that has not begun. Every value is stored exactly or the write fails, and each of its
/// errors has a [`table_state`](Error::table_state).
#[derive(Debug)]
#[must_use]
pub struct Write {
    context: Context,
    session: Option<SharedSession>,
    request: Request,
    staging: Option<String>,
    handle: WriteHandle,
}

/// A write that is taking its rows. Its calls block. Dropping it removes what it has staged.
#[derive(Debug)]
#[must_use]
pub struct Writer {
    context: Context,
    route: Route,
}

#[derive(Debug)]
enum Route {
    Hs2(Box<hive_write::Writer>),
    #[cfg(feature = "iceberg")]
    Iceberg(Box<iceberg::Commit>),
}

impl Write {
    pub(crate) fn new(context: Context, session: Option<SharedSession>, request: Request) -> Write {
        let (staging, interrupt) =
            (context.options.read().staging.clone(), context.options.interrupt());
        Write { context, session, request, staging, handle: WriteHandle::new(interrupt) }
    }

    /// Chooses what becomes of the table's rows. The default appends.
    pub fn mode(mut self, mode: WriteMode) -> Write {
        self.request.mode = mode;
        self
    }

    /// Names a new table's partition keys. For an existing table they must be its own.
    pub fn partition_by(mut self, keys: impl IntoIterator<Item = impl Into<String>>) -> Write {
        self.request.partition_by = keys.into_iter().map(Into::into).collect();
        self
    }

    /// Stages the rows inside this folder, in place of the one that the option `staging` names.
    pub fn staging(self, folder: impl Into<String>) -> Write {
        Write { staging: Some(folder.into()), ..self }
    }

    /// Lets an overwrite have no rows.
    pub fn allow_empty(mut self) -> Write {
        self.request.allows_empty = true;
        self
    }

    /// Chooses what [`WriteMode::Create`] does with a table that exists.
    pub fn if_exists(mut self, choice: IfExists) -> Write {
        self.request.if_exists = choice;
        self
    }

    /// Gives a Hive setting a value for the final statement alone.
    pub fn setting(mut self, key: impl Into<String>, value: impl Into<String>) -> Write {
        self.request.settings.insert(key.into(), Redacted::new(value.into()));
        self
    }

    /// A handle that watches and stops this write from any thread.
    pub fn handle(&self) -> WriteHandle {
        self.handle.clone()
    }

    /// Writes every row of `batches`, and returns how many there were.
    pub fn run(self, batches: impl RecordBatchReader) -> Result<u64, Error> {
        self.start(&batches.schema())?.write_all(batches)
    }

    /// Like [`Write::run`], but returns `None` with the table unchanged where only the caller's own
    /// statements can write it: on another server than Hive, for a storage handler, or for a user
    /// who may not describe the table or create a temporary one.
    pub fn run_or_decline(self, batches: impl RecordBatchReader) -> Result<Option<u64>, Error> {
        let is_forbidden = |error: &Error| {
            (error.kind(), error.table_state())
                == (ErrorKind::Forbidden, Some(TableState::Unchanged))
        };
        let handle = self.handle();
        match self.start(&batches.schema()) {
            Err(error) if is_forbidden(&error) || error.kind() == ErrorKind::Unsupported => {
                Ok(None)
            }
            started => match started?.write_all(batches) {
                Err(error)
                    if is_forbidden(&error)
                        && handle.progress().phase != WritePhase::Publishing =>
                {
                    Ok(None)
                }
                other => other.map(Some),
            },
        }
    }

    /// Checks that data of this schema suits the table, and is then ready for its batches.
    pub fn start(self, schema: &Schema) -> Result<Writer, Error> {
        let context = self.context.clone();
        let route =
            self.choose_route(schema).map_err(|error| context.report(error.or_unchanged()))?;
        Ok(Writer { context, route })
    }

    fn choose_route(self, schema: &Schema) -> Result<Route, Error> {
        let Write { context, session, mut request, staging, handle } = self;
        let options = &context.options;
        let mut link = Link::new(options.clone(), session, handle.interrupt());
        let described = match options.has_server() {
            true => Target::describe(&mut link, &request.table).map_err(Error::from),
            false => Err(Error::invalid(
                "only an Iceberg table that exists can be written without a URL",
            )),
        };
        let is_creation = request.mode == WriteMode::Create;
        let record = match &described {
            Ok(target) => Some(target.record.clone()),
            // A server without Iceberg's classes cannot describe such a table.
            Err(error)
                if options.has_metastore()
                    && (!options.has_server() || error.kind() == ErrorKind::Query) =>
            {
                let name = options.qualify(&request.table)?;
                match options.metastore(handle.interrupt())?.table(&name) {
                    Err(_) if is_creation || options.has_server() => None,
                    other => Some(other?),
                }
            }
            Err(_) => None,
        };
        let keeps_table = !is_creation || request.if_exists == IfExists::Append;
        if let Some(record) =
            record.filter(|it| keeps_table && TableKind::of(it) == TableKind::Iceberg)
        {
            request.table = record.name;
            #[cfg(feature = "iceberg")]
            return Ok(Route::Iceberg(
                iceberg::Commit::start(&context, request, schema, handle)?.into(),
            ));
        }
        let existing = match described {
            Err(error) if is_creation && error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        let staging = match staging {
            None => Staging::Upload,
            Some(folder) if folder.is_empty() => return Err(Error::invalid("staging is empty")),
            #[cfg(feature = "direct")]
            Some(folder) => Staging::Folder(folder, context.direct.storage(handle.interrupt())),
            #[cfg(not(feature = "direct"))]
            Some(_) => {
                return Err(Error::new(
                    ErrorKind::Unsupported,
                    "staging needs the `direct` feature",
                ));
            }
        };
        Ok(Route::Hs2(
            hive_write::Writer::start(request, existing, schema, staging, link, handle)?.into(),
        ))
    }
}

impl Writer {
    /// Checks and stages a batch. After an error the write cannot be finished.
    pub fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        let outcome = match &mut self.route {
            Route::Hs2(writer) => writer.write(batch).map_err(Error::from),
            #[cfg(feature = "iceberg")]
            Route::Iceberg(commit) => commit.write(batch),
        };
        outcome.map_err(|error| self.context.report(error.or_unchanged()))
    }

    /// Publishes the rows, and returns how many there were.
    pub fn finish(self) -> Result<u64, Error> {
        let outcome = match self.route {
            Route::Hs2(writer) => writer.finish().map_err(Error::from),
            #[cfg(feature = "iceberg")]
            Route::Iceberg(commit) => commit.finish(),
        };
        outcome.map_err(|error| self.context.report(error.or_unchanged()))
    }

    /// Whether the table is Iceberg's, whose tasks write through [`Hive::iceberg`](crate::Hive).
    pub fn is_iceberg(&self) -> bool {
        !matches!(self.route, Route::Hs2(_))
    }

    /// The bytes for [`Hive::task_writer`](crate::Hive::task_writer), with which other processes
    /// stage rows for this write. They hold no credential.
    #[cfg(feature = "direct")]
    pub fn assignment(&mut self) -> Result<Vec<u8>, Error> {
        Ok(self.through_hs2()?.assignment()?)
    }

    /// Adds the rows of a task, given what its writer's `finish` returned. The files of a task whose
    /// receipt is not added never count.
    #[cfg(feature = "direct")]
    pub fn add(&mut self, receipt: &[u8]) -> Result<(), Error> {
        Ok(self.through_hs2()?.add(receipt)?)
    }

    fn write_all(mut self, batches: impl RecordBatchReader) -> Result<u64, Error> {
        for batch in batches {
            self.write(&batch.map_err(|error| Error::from(error).leaving(TableState::Unchanged))?)?;
        }
        self.finish()
    }

    #[cfg(feature = "direct")]
    fn through_hs2(&mut self) -> Result<&mut hive_write::Writer, Error> {
        match &mut self.route {
            Route::Hs2(writer) => Ok(writer),
            #[cfg(feature = "iceberg")]
            Route::Iceberg(_) => Err(Error::invalid("an Iceberg table's tasks use its own writer")),
        }
    }
}

impl From<hive_write::Error> for Error {
    fn from(source: hive_write::Error) -> Error {
        let error = match *source.cause {
            hive_write::Cause::Refused(kind, message) => Error::new(kind, message),
            hive_write::Cause::Server(error) => error.into(),
            #[cfg(feature = "direct")]
            hive_write::Cause::Storage(error) => Error::new(error.kind(), error),
        };
        source.notes.iter().fold(error, Error::noting).leaving(source.state)
    }
}
