//! Cancels a statement or a connection's work from another thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use adbc_core::error::{Result, Status};
use hive_reader::{CancelHandle, Execution, Query, Write, WriteHandle};

use crate::error::{self, translate};

/// Cancels one statement, or a connection together with all of its statements.
#[derive(Clone, Default)]
pub(crate) struct Canceller(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Whether a cancel has arrived since the current call began.
    is_cancelled: bool,
    read: Option<CancelHandle>,
    write: Option<WriteHandle>,
    statements: Vec<Weak<Mutex<State>>>,
}

impl Canceller {
    /// Returns a canceller for a new statement. Cancelling `self` cancels that statement too.
    pub(crate) fn child(&self) -> Canceller {
        let (child, statements) = (Canceller::default(), &mut self.state().statements);
        statements.retain(|statement| statement.strong_count() > 0);
        statements.push(Arc::downgrade(&child.0));
        child
    }

    /// Forgets earlier cancels, so that they do not stop the call that is about to begin.
    pub(crate) fn reset(&self) {
        self.state().is_cancelled = false;
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.state().is_cancelled {
            Err(error::new(Status::Cancelled, "cancelled"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn start(&self, query: Query) -> Result<Execution> {
        self.check()?;
        let (execution, mut state) = (query.start().map_err(translate)?, self.state());
        if state.is_cancelled {
            execution.cancel_handle().cancel();
        }
        state.read = Some(execution.cancel_handle());
        Ok(execution)
    }

    /// Returns `write`, which a cancel now stops.
    pub(crate) fn watch(&self, write: Write) -> Result<Write> {
        self.state().write = Some(write.handle());
        self.check().map(|()| write)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl adbc_core::CancelHandle for Canceller {
    fn try_cancel(&self) -> Result<()> {
        let mut state = self.state();
        state.is_cancelled = true;
        state.read.iter().for_each(CancelHandle::cancel);
        state.write.iter().for_each(WriteHandle::cancel);
        state
            .statements
            .iter()
            .filter_map(Weak::upgrade)
            .try_for_each(|each| Canceller(each).try_cancel())
    }
}
