//! Ending a wait from another thread, or at a deadline.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crate::Error;

/// A cancel flag, shared among clones, and an optional deadline. A blocked transport notices
/// either within 50 ms.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Interrupt {
    /// One that is not cancelled and has no deadline.
    pub fn new() -> Interrupt {
        Interrupt::default()
    }

    /// The same flag with this deadline.
    pub fn with_deadline(self, deadline: Instant) -> Interrupt {
        Interrupt { deadline: Some(deadline), ..self }
    }

    /// The deadline, if there is one.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Makes every current and later wait fail.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
    }

    /// Fails once cancelled or past the deadline.
    pub fn check(&self) -> Result<(), Error> {
        if self.cancelled.load(Ordering::SeqCst) {
            Err(Error::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::Deadline)
        } else {
            Ok(())
        }
    }
}
