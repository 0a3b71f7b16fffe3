//! Makes calls in a session, and closes the session however it ends.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use hive_model::{Redacted, Server};
use hs2_auth::{Endpoint, Interrupt, Origin, Protection, Timeouts};
use hs2_proto::Call;
use hs2_proto::generated::*;

use super::safeguards::overrides::Overrides;
use super::shared::Loan;
use crate::error::check;
use crate::rpc::{Connection, ConnectionState, Pending};
use crate::{Config, Error, Operation, Overlay};

/// The time limit for closing an operation or a session on one connection.
pub const CLEAN_UP_TIMEOUT: Duration = Duration::from_secs(5);

/// An open session, which runs one operation at a time. Dropping the session closes it on the
/// server, over a second connection if the first is broken or still awaits a reply.
pub struct Session {
    /// This is `None` while a reply is outstanding, and permanently after a call has failed.
    pub(crate) connection: Option<Connection>,
    /// The operation that may still be open on the server.
    pub(crate) operation: Option<OpenOperation>,
    pub(crate) handle: TSessionHandle,
    pub(crate) interrupt: Interrupt,
    pub(crate) config: Config,
    origin: Origin,
    protection: Protection,
    pub(crate) refused: Vec<&'static str>,
    /// Whether a statement may have changed a setting that keeps Hive from losing rows. All loans of
    /// a session share it.
    pub(super) needs_audit: Arc<AtomicBool>,
    pub(super) overrides: Overrides,
    /// The server's name and version, once they have been asked for.
    product: Option<(String, String)>,
    /// Whether an operation's status lists its tasks. Servers with an old protocol may not list
    /// them.
    pub(crate) reports_tasks: bool,
    loan: Option<Loan>,
    is_closed: bool,
    /// The id of the process that opened the session. A forked child has a copy of this struct, and
    /// must not close the session.
    pub(crate) process: u32,
}

pub(crate) struct OpenOperation {
    pub(crate) handle: TOperationHandle,
    pub(crate) running: bool,
}

impl Session {
    pub(crate) fn new(
        connection: Connection,
        handle: TSessionHandle,
        origin: Origin,
        protection: Protection,
        config: &Config,
        interrupt: &Interrupt,
    ) -> Session {
        Session {
            connection: Some(connection),
            operation: None,
            handle,
            interrupt: interrupt.clone(),
            config: config.clone(),
            origin,
            protection,
            refused: Vec::new(),
            needs_audit: Arc::default(),
            overrides: Overrides::default(),
            product: None,
            reports_tasks: true,
            loan: None,
            is_closed: false,
            process: std::process::id(),
        }
    }

    /// The keys of [`Config::preferences`] that the server refused or ignored.
    pub fn refused(&self) -> &[&'static str] {
        &self.refused
    }

    /// The server that the session is on.
    pub fn endpoint(&self) -> &Endpoint {
        &self.config.endpoint
    }

    /// The SASL protection that was negotiated.
    pub fn protection(&self) -> Protection {
        self.protection
    }

    /// The product name and version that the server reports. The answer is cached.
    pub fn name_and_version(&mut self) -> Result<(String, String), Error> {
        if let Some(product) = &self.product {
            return Ok(product.clone());
        }
        let [name, version] = [TGetInfoType::CLI_DBMS_NAME, TGetInfoType::CLI_DBMS_VER]
            .map(|kind| TGetInfoReq::new(self.handle.clone(), kind));
        let (connection, [name, version]) = self.take_connection()?.call_both(&name, &version)?;
        self.connection = Some(connection);
        Ok(self.product.insert((info_text(name)?, info_text(version)?)).clone())
    }

    /// Fails unless the server answers and still has the session. It runs no statement.
    pub fn ping(&mut self) -> Result<(), Error> {
        let request = TGetInfoReq::new(self.handle.clone(), TGetInfoType::CLI_DBMS_NAME);
        check(&self.call(&request)?.status)
    }

    /// Which product the server is.
    pub fn server(&mut self) -> Result<Server, Error> {
        let (name, version) = self.name_and_version()?;
        Ok(Server::recognise(&name, &version))
    }

    /// Whether this session is on loan from a [`SharedSession`](crate::SharedSession), which stays
    /// open after this one is dropped.
    pub fn is_loan(&self) -> bool {
        self.loan.is_some()
    }

    /// Like [`Session::run`], but skips the safeguards. It is for this crate's own statements,
    /// which never run a job.
    pub(super) fn run_unguarded(&mut self, sql: &str) -> Result<(), Error> {
        self.execute_unguarded(sql)?.wait(|_, _| Ok(())).map(drop)
    }

    /// Like [`Session::execute`], but skips the safeguards. It is for this crate's own statements,
    /// which never run a job.
    pub(super) fn execute_unguarded(&mut self, sql: &str) -> Result<Operation<'_>, Error> {
        self.send_statement(sql, &Overlay::new())
    }

    pub(super) fn send_statement(
        &mut self,
        sql: &str,
        overlay: &Overlay,
    ) -> Result<Operation<'_>, Error> {
        // The server also gets the deadline, in case this process dies. The server's deadline is
        // slightly later, so that the client's is the one that is reported.
        let left = self.interrupt.deadline().map(|at| at.saturating_duration_since(Instant::now()));
        let timeout = left.map(|left| left.as_secs().min(i32::MAX as u64) as i64 + 2);
        log::debug!("executing a statement of {} bytes", sql.len());
        let request = TExecuteStatementReq::new(self.handle.clone(), sql.into(), true, timeout);
        let mut connection = self.take_connection()?;
        if self.loan.as_ref().is_some_and(|loan| loan.may_start_job) {
            connection.set_limits(self.config.timeouts, &Interrupt::new());
        }
        let (mut connection, reply) = connection.execute(&request, overlay)?;
        connection.set_limits(self.config.timeouts, &self.interrupt);
        self.connection = Some(connection);
        let reply = reply?;
        Operation::from_execute_reply(self, Redacted::new(request.statement), reply)
    }

    /// Creates another handle on the same server-side session, for a loan. It has no connection
    /// yet.
    pub(crate) fn borrowed_handle(&self, interrupt: &Interrupt, loan: Loan) -> Session {
        Session {
            connection: None,
            operation: None,
            handle: self.handle.clone(),
            interrupt: interrupt.clone(),
            config: self.config.clone(),
            origin: self.origin.clone(),
            protection: self.protection,
            refused: self.refused.clone(),
            needs_audit: self.needs_audit.clone(),
            overrides: self.overrides.for_loan(),
            product: self.product.clone(),
            reports_tasks: self.reports_tasks,
            loan: Some(loan),
            is_closed: false,
            process: self.process,
        }
    }

    /// Changes the timeouts of the calls that follow.
    pub(crate) fn set_timeouts(&mut self, timeouts: Timeouts) -> Result<(), Error> {
        self.config.timeouts = timeouts;
        self.connection.as_mut().ok_or(Error::Disconnected)?.set_limits(timeouts, &self.interrupt);
        Ok(())
    }

    /// Opens another connection to the session's server.
    pub(crate) fn dial(&self, interrupt: &Interrupt) -> Result<Connection, Error> {
        Ok(Connection::new(
            self.origin.connect(self.config.timeouts, interrupt)?,
            self.config.limits,
        ))
    }

    /// Takes the connection for a call. If the interrupt has already fired, this fails first, so
    /// that the connection is still usable for closing the session.
    pub(crate) fn take_connection(&mut self) -> Result<Connection, Error> {
        self.interrupt.check()?;
        self.connection.take().ok_or(Error::Disconnected)
    }

    /// Takes the connection for a fetch. A loan keeps waiting briefly after an interrupt, because
    /// reading the unwanted reply lets the shared session keep its connection.
    pub(crate) fn take_connection_to_fetch(&mut self) -> Result<Connection, Error> {
        let mut connection = self.take_connection()?;
        if self.loan.is_some() {
            let with_grace = self.interrupt.clone().with_grace(CLEAN_UP_TIMEOUT);
            connection.set_limits(self.config.timeouts, &with_grace);
        }
        Ok(connection)
    }

    pub(crate) fn call<C: Call>(&mut self, request: &C) -> Result<C::Reply, Error> {
        let (connection, reply) = self.take_connection()?.call(request)?;
        self.connection = Some(connection);
        reply
    }

    /// Discards a connection's outstanding replies and takes the connection back, if the replies
    /// arrive within [`CLEAN_UP_TIMEOUT`].
    pub(crate) fn reclaim(&mut self, mut pending: Pending) {
        pending.set_limits(self.config.timeouts, &clean_up_deadline());
        self.connection = ConnectionState::Pending(pending).drain().ok();
        if let Some(connection) = &mut self.connection {
            connection.set_limits(self.config.timeouts, &self.interrupt);
        }
    }

    /// Ends the operation now if the connection is idle. Otherwise it ends when the session closes.
    pub(crate) fn release_operation(&mut self) {
        if let Some(connection) = self.connection.take() {
            self.connection = self.end_operation(connection, &clean_up_deadline()).ok();
        }
        if let Some(connection) = &mut self.connection {
            connection.set_limits(self.config.timeouts, &self.interrupt);
        }
    }

    /// Cancels the operation if it is running, and closes it. The replies' statuses are ignored,
    /// because a failure means that the server has already released the operation.
    fn end_operation(
        &mut self,
        mut connection: Connection,
        deadline: &Interrupt,
    ) -> Result<Connection, Error> {
        connection.set_limits(self.config.timeouts, deadline);
        if let Some(OpenOperation { handle, running }) = &self.operation {
            if *running {
                log::debug!("cancelling the operation");
                connection = connection.call(&TCancelOperationReq::new(handle.clone()))?.0;
            }
            connection = connection.call(&TCloseOperationReq::new(handle.clone()))?.0;
            self.operation = None;
        }
        Ok(connection)
    }

    fn close_over(&mut self, connection: Connection, deadline: &Interrupt) -> Result<(), Error> {
        let connection = self.end_operation(connection, deadline)?;
        match &self.loan {
            Some(loan) => loan.return_connection(connection),
            None => {
                drop(connection.call(&TCloseSessionReq::new(self.handle.clone()))?);
                log::debug!("closed the session");
            }
        }
        Ok(())
    }

    /// Does now what dropping the session does. Success means that the server has been told to end
    /// the operation, and for a session that is no loan, every other operation too.
    pub fn close(&mut self) -> Result<(), Error> {
        let holds_nothing = self.connection.is_none() && self.operation.is_none();
        let is_fork = self.process != std::process::id();
        if self.is_closed || is_fork || (self.loan.is_some() && holds_nothing) {
            return Ok(());
        }
        let first = self.connection.take().ok_or(Error::Disconnected);
        first.and_then(|first| self.close_over(first, &clean_up_deadline())).or_else(|_| {
            let deadline = clean_up_deadline();
            self.close_over(self.dial(&deadline)?, &deadline)
        })?;
        self.is_closed = true;
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            log::warn!("could not close the session on {}: {error}", self.config.endpoint)
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("origin", &self.origin).finish_non_exhaustive()
    }
}

fn info_text(reply: Result<TGetInfoResp, Error>) -> Result<String, Error> {
    match reply {
        Ok(TGetInfoResp { info_value: Some(TGetInfoValue::StringValue(text)), .. }) => Ok(text),
        Ok(_) | Err(Error::Protocol(hs2_proto::Error::Refused(_))) => Ok(String::new()),
        Err(error) => Err(error),
    }
}

fn clean_up_deadline() -> Interrupt {
    Interrupt::new().with_deadline(Instant::now() + CLEAN_UP_TIMEOUT)
}
