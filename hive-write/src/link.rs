//! The session in which a write runs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hive_client::{CLEAN_UP_TIMEOUT, Interrupt, Options, Session, SharedSession};

use crate::Error;

/// A firewall may drop a connection that is idle for longer, as one is while many rows are staged.
const MAX_IDLE: Duration = Duration::from_secs(60);

/// The session in which a write runs: its own, or one that lasts beyond it.
#[derive(Debug)]
pub struct Link {
    options: Arc<Options>,
    interrupt: Interrupt,
    session: Option<SharedSession>,
    is_own: bool,
    last_used: Instant,
}

impl Link {
    /// Without a `lasting` session, the write opens one when it first needs it.
    pub fn new(
        options: Arc<Options>,
        lasting: Option<SharedSession>,
        interrupt: &Interrupt,
    ) -> Link {
        let (interrupt, is_own) = (interrupt.clone(), lasting.is_none());
        Link { options, interrupt, session: lasting, is_own, last_used: Instant::now() }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn is_own(&self) -> bool {
        self.is_own
    }

    /// Lends the session for one statement, or for a few calls on the catalog.
    pub(crate) fn lend(&mut self) -> Result<Session, Error> {
        self.interrupt.check().map_err(hive_client::Error::from)?;
        self.last_used = Instant::now();
        let session = match &self.session {
            Some(session) => session,
            None => self.session.insert(self.options.connect(&self.interrupt)?.into_shared()?),
        };
        Ok(session.lend(&self.interrupt)?)
    }

    pub(crate) fn run(&mut self, sql: &str) -> Result<(), Error> {
        Ok(self.lend()?.run(sql)?)
    }

    /// Lets go of a session that has been idle. It must hold no temporary table yet.
    pub(crate) fn refresh(&mut self) {
        if self.is_own && self.last_used.elapsed() > MAX_IDLE {
            self.session = None;
        }
    }

    /// Runs a statement that tidies up, even after the write was cancelled or its session was lost.
    pub(crate) fn run_to_tidy(&self, sql: &str) -> Result<(), Error> {
        let interrupt = Interrupt::new().with_deadline(Instant::now() + 6 * CLEAN_UP_TIMEOUT);
        let mut session = match &self.session {
            Some(lasting) if !self.is_own => lasting.lend_to_ask(&interrupt),
            _ => self.options.connect(&interrupt),
        }?;
        Ok(session.run(sql)?)
    }

    /// Closes the write's own session, and returns whether the server has confirmed that. No
    /// statement of the write runs afterwards, and its temporary tables are gone.
    pub(crate) fn close(&mut self) -> bool {
        self.is_own && self.session.take().is_none_or(|session| session.close().is_ok())
    }
}
