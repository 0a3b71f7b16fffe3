//! What every call of one [`Hive`](crate::Hive) shares.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hive_client::{Lease, Options, Session};
use hive_model::Field;
use hive_planner::{DirectScan, Order};

use crate::direct::DirectRoute;
use crate::error::Error;
use crate::execution::{Execution, Sender};

#[derive(Clone, Debug)]
pub(crate) struct Context {
    pub(crate) options: Arc<Options>,
    pub(crate) arrow: hive_arrow::Options,
    pub(crate) direct: DirectRoute,
    /// Whether the consumer has accepted string views. Each read has a flag of its own.
    pub(crate) takes_views: Arc<AtomicBool>,
    pub(crate) takes_compact_types: bool,
}

impl Context {
    pub(crate) fn new(options: Options) -> Context {
        let (read, mut arrow) = (options.read(), hive_arrow::Options::default());
        arrow.timestamp_unit = read.timestamp_unit.unwrap_or_default();
        arrow.timestamp_unit_follows_rows = read.timestamp_unit.is_none();
        arrow.timestamp_truncate = read.timestamp_truncate;
        arrow.string_views = read.string_views;
        Context {
            direct: DirectRoute::new(&options),
            options: options.into(),
            arrow,
            takes_views: Arc::default(),
            takes_compact_types: false,
        }
    }

    /// The context of a read whose schema was promised before any row was seen.
    pub(crate) fn with_fixed_timestamps(&self) -> Context {
        let mut context = self.clone();
        context.arrow.timestamp_unit_follows_rows = false;
        context
    }

    /// Applies `show_server_message`. Every error passes through here on its way to the caller.
    pub(crate) fn report(&self, error: impl Into<Error>) -> Error {
        error.into().showing_server_message(self.options.read().show_server_message)
    }

    /// Asks HiveServer2 for metadata on this thread, in a session of its own.
    pub(crate) fn ask<T>(
        &self,
        question: impl FnOnce(&mut Session) -> Result<T, hive_client::Error>,
    ) -> Result<T, Error> {
        self.ask_in(self.options.connect_for(&[], &self.options.interrupt()), question)
    }

    pub(crate) fn ask_in<T>(
        &self,
        session: Result<Session, hive_client::Error>,
        question: impl FnOnce(&mut Session) -> Result<T, hive_client::Error>,
    ) -> Result<T, Error> {
        let mut session = session.map_err(|error| self.report(error))?;
        question(&mut session).map_err(|error| self.report(error).in_session(&session))
    }

    /// Runs `read` on a new thread. It must end the result with [`Sender::finish`].
    pub(crate) fn spawn(
        mut self,
        read: impl FnOnce(&Context, &Sender) + Send + 'static,
    ) -> Result<Execution, Error> {
        self.takes_views = Arc::default();
        Execution::spawn(self.options.interrupt(), self.takes_views.clone(), move |sender| {
            read(&self, sender)
        })
    }

    /// Reads the scan's files, and reports the outcome once this read's share of the lease is gone.
    pub(crate) fn read_files(
        &self,
        scan: &DirectScan,
        order: Order,
        lease: Option<Lease>,
        sender: &Sender,
    ) {
        let outcome = self.direct.read(scan, order, self, lease.as_ref(), sender);
        let outcome = outcome.and_then(|()| Ok(lease.map_or(Ok(()), Lease::finish)?));
        sender.finish(outcome.map_err(|error| self.report(error)));
    }

    /// Parses columns as DDL writes them, such as `id int, tags array<string>`.
    pub(crate) fn parse_columns(&self, columns: &str) -> Result<Vec<Field>, Error> {
        Field::parse_list(columns, self.options.read().max_nesting)
            .map_err(|error| Error::invalid(format!("in the schema, {error}")))
    }
}
