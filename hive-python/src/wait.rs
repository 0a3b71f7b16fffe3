//! Waiting without the GIL, in steps short enough for Ctrl-C to feel immediate.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

use hive_reader::{Error, ErrorKind};
use pyo3::prelude::*;

use crate::error::{self, OrRaise};
use crate::exit::guarded;
use crate::logs;

const TICK: Duration = Duration::from_millis(100);

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

/// Tries `poll`, and if it is not ready sleeps until it is worth trying again, or for one tick.
pub(crate) fn step<T>(poll: impl FnOnce(&mut Context) -> Poll<T>) -> Poll<T> {
    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    let outcome = poll(&mut Context::from_waker(&waker));
    if outcome.is_pending() {
        thread::park_timeout(TICK);
    }
    outcome
}

/// Makes a catalog call, which cannot be cancelled. After Ctrl-C its thread is left to finish it and
/// close the session.
pub(crate) fn call<T: Send + 'static>(
    py: Python<'_>,
    call: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().name("hive-reader".into()).spawn(move || sender.send(call()).is_ok())?;
    let receiver = Mutex::new(receiver);
    loop {
        let answer = guarded(|| {
            let answer = py.detach(|| lock(&receiver).recv_timeout(TICK));
            py.check_signals().and_then(|()| logs::flush(py)).map(|()| answer)
        })?;
        match answer {
            Ok(answer) => return answer.or_raise(py),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(error::of_kind(
                    py,
                    ErrorKind::Internal,
                    "the call's thread ended early",
                ));
            }
        }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
