//! A long-lived session that is lent to one statement after another, and survives a lost
//! connection.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hs2_auth::{Anchor, Interrupt};

use crate::rpc::Connection;
use crate::{Error, Session};

/// A session that any thread may borrow. It closes when its last clone or loan is dropped.
///
/// Loans take turns on the session's own connection. A loan that finds the connection busy or lost
/// opens another to the same address, which a load balancer must route to the same server.
#[derive(Clone, Debug)]
pub struct SharedSession(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    owner: Mutex<Session>,
    /// Keeps the original connection open even if a cancelled read abandons it, because Hive closes
    /// a session when the connection that opened it closes.
    _anchor: Anchor,
    process: u32,
}

/// Marks a [`Session`] as borrowed from a [`SharedSession`].
pub(crate) struct Loan {
    lender: SharedSession,
    /// Whether the statement may start a job. A loan cannot stop a job by closing the session, so
    /// it must wait for the operation's handle, even after an interrupt.
    pub(crate) may_start_job: bool,
}

impl Session {
    /// Converts this session to one that many statements can borrow.
    pub fn into_shared(mut self) -> Result<SharedSession, Error> {
        let connection = self.connection.as_mut().ok_or(Error::Disconnected)?;
        connection.opened_session = true;
        let (_anchor, process) = (connection.anchor()?, self.process);
        Ok(SharedSession(Arc::new(Shared { owner: self.into(), _anchor, process })))
    }
}

impl SharedSession {
    /// Lends the session, with its own interrupt. Dropping the loan ends its operation, but leaves
    /// the session open.
    pub fn lend(&self, interrupt: &Interrupt) -> Result<Session, Error> {
        self.lend_as(Loan { lender: self.clone(), may_start_job: true }, interrupt)
    }

    /// Like [`SharedSession::lend`], but for statements that can safely be left to finish on the
    /// server, such as `DESCRIBE`. Only these loans can be interrupted while the server compiles.
    pub fn lend_to_ask(&self, interrupt: &Interrupt) -> Result<Session, Error> {
        self.lend_as(Loan { lender: self.clone(), may_start_job: false }, interrupt)
    }

    /// Closes the session for all its clones, as [`Session::close`] does.
    pub fn close(&self) -> Result<(), Error> {
        self.owner().close()
    }

    fn lend_as(&self, loan: Loan, interrupt: &Interrupt) -> Result<Session, Error> {
        // Two processes that shared a connection would read each other's replies.
        if self.0.process != std::process::id() {
            let problem = "a session cannot be used in a fork of its process; connect again there";
            return Err(Error::Unsupported(problem.into()));
        }
        let (mut session, idle) = {
            let mut owner = self.owner();
            (owner.borrowed_handle(interrupt, loan), owner.connection.take())
        };
        let mut connection = idle.map_or_else(|| session.dial(interrupt), Ok)?;
        connection.set_limits(session.config.timeouts, interrupt);
        session.connection = Some(connection);
        Ok(session)
    }

    fn owner(&self) -> MutexGuard<'_, Session> {
        self.0.owner.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loan {
    pub(crate) fn return_connection(&self, connection: Connection) {
        let mut owner = self.lender.owner();
        if connection.opened_session || owner.connection.is_none() {
            owner.connection = Some(connection);
        }
    }
}
