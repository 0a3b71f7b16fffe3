//! Opening a session, calling through it, and closing it whatever happened.

use std::fmt;
use std::time::{Duration, Instant};

use hive_model::Server;
use hs2_auth::{Auth, Endpoint, Interrupt, Origin, Peer, Protection};
use hs2_proto::Call;
use hs2_proto::generated::*;

use crate::error::check;
use crate::rpc::{Connection, Pending, Rest};
use crate::shared::Loan;
use crate::{Config, Error, Operation};

/// The longest that closing an operation or a session may take on one connection.
pub const CLEAN_UP_TIMEOUT: Duration = Duration::from_secs(5);

/// An open session, which runs one operation at a time. Dropping it closes it, over a second
/// connection if the first is broken or still owes a reply.
pub struct Session {
    /// `None` while a reply is owed, and for good once a call has failed.
    pub(crate) connection: Option<Connection>,
    /// The operation that the server may still hold.
    pub(crate) operation: Option<OpenOperation>,
    pub(crate) handle: TSessionHandle,
    pub(crate) interrupt: Interrupt,
    pub(crate) config: Config,
    origin: Origin,
    protection: Protection,
    refused: Vec<&'static str>,
    server: Option<Server>,
    loan: Option<Loan>,
    /// A fork has the session's memory, and must not close it.
    pub(crate) process: u32,
}

pub(crate) struct OpenOperation {
    pub(crate) handle: TOperationHandle,
    pub(crate) running: bool,
}

impl Session {
    /// Connects, signs in and opens a session. `interrupt` ends every later wait but the clean-up.
    pub fn open(config: &Config, interrupt: &Interrupt) -> Result<Session, Error> {
        log::debug!("connecting to {}", config.endpoint);
        let transport =
            hs2_auth::connect(&config.endpoint, &config.profile, config.timeouts, interrupt)?;
        let (origin, protection) = (transport.origin(), transport.protection());
        let mut connection = Connection::new(transport, config.limits);
        // Under NOSASL or HTTP this is the first answer, so a silent peer must not get a query's patience.
        let mut opening = config.timeouts;
        opening.reply = opening.connect;
        connection.set_limits(opening, interrupt);

        let mut refused = Vec::new();
        let reply = loop {
            // Hive 2.3 fails the call when offered V11, which adds nothing that V10 cannot carry.
            let version = TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V10;
            let state = config.session_state(&refused);
            let request = TOpenSessionReq::new(version, config.user.clone(), None, state);
            let reply;
            (connection, reply) =
                connection.call(&request).map_err(|error| name_mismatch(error, config))?;
            let reply = reply.map_err(|error| name_mismatch(error, config))?;
            match (check(&reply.status), refused_preference(config, &request, &reply.status)) {
                (Ok(()), _) => break reply,
                (Err(_), Some(key)) => refused.push(key),
                (Err(error), None) => return Err(error),
            }
        };
        connection.set_limits(config.timeouts, interrupt);
        let session = Session {
            handle: reply.session_handle.ok_or(Error::malformed("the session has no handle"))?,
            origin,
            protection,
            connection: Some(connection),
            operation: None,
            interrupt: interrupt.clone(),
            config: config.clone(),
            refused,
            server: None,
            loan: None,
            process: std::process::id(),
        };
        let version = reply.server_protocol_version.0.saturating_add(1);
        if reply.server_protocol_version < TProtocolVersion::HIVE_CLI_SERVICE_PROTOCOL_V6 {
            let problem =
                format!("the server speaks protocol V{version}; columnar results need V6");
            return Err(Error::Unsupported(problem));
        }
        log::debug!("opened a session on protocol V{version}");
        Ok(session)
    }

    /// The keys of [`Config::preferences`] that the server would not let this session set.
    pub fn refused(&self) -> &[&'static str] {
        &self.refused
    }

    /// The server that the session is on.
    pub fn endpoint(&self) -> &Endpoint {
        &self.config.endpoint
    }

    /// What SASL does to each frame.
    pub fn protection(&self) -> Protection {
        self.protection
    }

    /// The server's name and version, as it gives them.
    pub fn name_and_version(&mut self) -> Result<(String, String), Error> {
        Ok((self.info(TGetInfoType::CLI_DBMS_NAME)?, self.info(TGetInfoType::CLI_DBMS_VER)?))
    }

    /// Which product the server is. It is asked once.
    pub fn server(&mut self) -> Result<Server, Error> {
        if let Some(server) = self.server {
            return Ok(server);
        }
        let (name, version) = self.name_and_version()?;
        Ok(*self.server.insert(Server::recognise(&name, &version)))
    }

    /// Sends one statement, exactly as given, and returns once the server has compiled it.
    pub fn execute(&mut self, sql: &str) -> Result<Operation<'_>, Error> {
        // The server gets the deadline too, in case this process dies. It is a little later than
        // ours, so that ours is the one reported.
        let left = self.interrupt.deadline().map(|at| at.saturating_duration_since(Instant::now()));
        let timeout = left.map(|left| left.as_secs().min(i32::MAX as u64) as i64 + 2);
        log::debug!("executing a statement of {} bytes", sql.len());
        let request = TExecuteStatementReq::new(self.handle.clone(), sql.into(), true, timeout);
        let mut connection = self.take_connection()?;
        if self.loan.as_ref().is_some_and(|loan| loan.may_start_job) {
            connection.set_limits(self.config.timeouts, &Interrupt::new());
        }
        let (mut connection, reply) = connection.call(&request)?;
        connection.set_limits(self.config.timeouts, &self.interrupt);
        self.connection = Some(connection);
        let reply = reply?;
        Operation::begin(self, &reply.status, reply.operation_handle)
    }

    /// The same session on the server, with no connection yet.
    pub(crate) fn twin(&self, interrupt: &Interrupt, loan: Loan) -> Session {
        Session {
            connection: None,
            operation: None,
            handle: self.handle.clone(),
            interrupt: interrupt.clone(),
            config: self.config.clone(),
            origin: self.origin.clone(),
            protection: self.protection,
            refused: self.refused.clone(),
            server: self.server,
            loan: Some(loan),
            process: self.process,
        }
    }

    /// A further connection to the session's server.
    pub(crate) fn dial(&self, interrupt: &Interrupt) -> Result<Connection, Error> {
        Ok(Connection::new(
            self.origin.connect(self.config.timeouts, interrupt)?,
            self.config.limits,
        ))
    }

    /// An interrupt that has already fired leaves the connection whole for the clean-up.
    pub(crate) fn take_connection(&mut self) -> Result<Connection, Error> {
        self.interrupt.check()?;
        self.connection.take().ok_or(Error::Disconnected)
    }

    /// A loan waits a little for rows that are no longer wanted, so as to keep its connection.
    pub(crate) fn take_connection_to_fetch(&mut self) -> Result<Connection, Error> {
        let mut connection = self.take_connection()?;
        if self.loan.is_some() {
            let patient = self.interrupt.clone().with_grace(CLEAN_UP_TIMEOUT);
            connection.set_limits(self.config.timeouts, &patient);
        }
        Ok(connection)
    }

    pub(crate) fn call<C: Call>(&mut self, request: &C) -> Result<C::Reply, Error> {
        let (connection, reply) = self.take_connection()?.call(request)?;
        self.connection = Some(connection);
        reply
    }

    /// Takes back a connection that owes replies which nobody wants, if they come soon.
    pub(crate) fn reclaim(&mut self, mut pending: Pending) {
        pending.set_limits(self.config.timeouts, &clean_up_deadline());
        self.connection = Rest::Owing(pending).drain().ok();
        if let Some(connection) = &mut self.connection {
            connection.set_limits(self.config.timeouts, &self.interrupt);
        }
    }

    /// Ends the operation now if the connection is free. Otherwise closing the session will.
    pub(crate) fn release_operation(&mut self) {
        if let Some(connection) = self.connection.take() {
            self.connection = self.end_operation(connection, &clean_up_deadline()).ok();
        }
        if let Some(connection) = &mut self.connection {
            connection.set_limits(self.config.timeouts, &self.interrupt);
        }
    }

    fn info(&mut self, kind: TGetInfoType) -> Result<String, Error> {
        match self.call(&TGetInfoReq::new(self.handle.clone(), kind)) {
            Ok(TGetInfoResp { info_value: Some(TGetInfoValue::StringValue(text)), .. }) => Ok(text),
            Ok(_) | Err(Error::Protocol(hs2_proto::Error::Refused(_))) => Ok(String::new()),
            Err(error) => Err(error),
        }
    }

    /// The replies' statuses are not read: a failure means that the server has let go already.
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

    fn close(&mut self, connection: Connection, deadline: &Interrupt) -> Result<(), Error> {
        let connection = self.end_operation(connection, deadline)?;
        match &self.loan {
            Some(loan) => loan.repay(connection),
            None => {
                drop(connection.call(&TCloseSessionReq::new(self.handle.clone()))?);
                log::debug!("closed the session");
            }
        }
        Ok(())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let holds_nothing = self.connection.is_none() && self.operation.is_none();
        if self.process != std::process::id() || (self.loan.is_some() && holds_nothing) {
            return;
        }
        let first = self.connection.take().ok_or(Error::Disconnected);
        let closed =
            first.and_then(|first| self.close(first, &clean_up_deadline())).or_else(|_| {
                let deadline = clean_up_deadline();
                self.close(self.dial(&deadline)?, &deadline)
            });
        if let Err(error) = closed {
            log::warn!("could not close the session on {}: {error}", self.config.endpoint)
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("origin", &self.origin).finish_non_exhaustive()
    }
}

fn clean_up_deadline() -> Interrupt {
    Interrupt::new().with_deadline(Instant::now() + CLEAN_UP_TIMEOUT)
}

/// The preference in `request` that `status` complains of. Hive has no code for this error.
fn refused_preference(
    config: &Config,
    request: &TOpenSessionReq,
    status: &TStatus,
) -> Option<&'static str> {
    let (sent, message) = (request.configuration.as_ref()?, status.error_message.as_ref()?);
    let named = |key: &&str| message.contains(&format!("Cannot modify {key} at runtime"));
    config.preferences.keys().copied().filter(|key| sent.contains_key(*key)).find(named)
}

/// The first reply on a connection tells what kind of server this is.
fn name_mismatch(error: Error, config: &Config) -> Error {
    let peer = match error {
        // Such as a gateway's login page.
        Error::Protocol(hs2_proto::Error::NotThrift(_)) if config.profile.http.is_some() => {
            Peer::Unknown
        }
        Error::Protocol(hs2_proto::Error::NotThrift(first)) => Peer::recognise(first),
        // Such as a metastore, which speaks Thrift but has no OpenSession.
        Error::Protocol(hs2_proto::Error::Refused(_)) => Peer::Unknown,
        Error::Transport(hs2_auth::Error::Lost(_))
            if matches!(config.profile.auth, Auth::NoSasl) =>
        {
            Peer::Sasl
        }
        other => return other,
    };
    hs2_auth::Error::Mismatch(peer).into()
}
