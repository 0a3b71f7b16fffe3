//! Gets daemon threads out of this module before the interpreter ends.
//!
//! Python ends such a thread when it next asks for the GIL, by unwinding its stack, and that crashes
//! in Rust's frames. So whatever gives up the GIL or runs Python code is [`guarded`].

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;

use crate::read::{CLEAN_UP, close_all};

/// The thread that is ending the interpreter. It may still read, in a later `atexit` function.
static EXITING: OnceLock<ThreadId> = OnceLock::new();
static INSIDE: AtomicUsize = AtomicUsize::new(0);

struct Visit;

/// Runs `work`, or during the exit raises `SystemExit`, which ends a thread quietly.
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    INSIDE.fetch_add(1, SeqCst);
    let _visit = Visit;
    match EXITING.get() {
        Some(exiting) if *exiting != thread::current().id() => Err(PySystemExit::new_err(())),
        _ => work(),
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let _ = INSIDE.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1));
    }
}

#[pyfunction]
pub(crate) fn at_exit(py: Python<'_>) -> PyResult<()> {
    EXITING.get_or_init(|| thread::current().id());
    let closed = close_all(py, None);
    let give_up = Instant::now() + CLEAN_UP;
    while INSIDE.load(SeqCst) > 0 && Instant::now() < give_up {
        py.detach(|| thread::sleep(Duration::from_millis(1)));
    }
    closed
}

/// The threads that were inside did not come along.
#[pyfunction]
pub(crate) fn after_fork() {
    INSIDE.store(0, SeqCst);
}
