//! Watches and stops a write from another thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hive_client::Interrupt;

/// Watches and stops one write. Its clones share that write.
#[derive(Clone, Debug)]
pub struct WriteHandle {
    interrupt: Interrupt,
    progress: Arc<Mutex<WriteProgress>>,
}

/// A snapshot of a write's progress.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WriteProgress {
    /// The current step.
    pub phase: WritePhase,
    /// The rows that have been taken and checked.
    pub rows: u64,
    /// How much of this step is done, from 0 to 1, if that is known.
    pub fraction: Option<f64>,
}

/// The steps of a write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WritePhase {
    /// Describing the table.
    #[default]
    Connecting,
    /// Checking and encoding the rows.
    Staging,
    /// Sending the rows through HiveServer2.
    Uploading,
    /// Hive is reading the staged rows back.
    Checking,
    /// The final statement is running.
    Publishing,
}

impl WriteHandle {
    /// Makes the handle of a write that obeys `interrupt`.
    pub fn new(interrupt: Interrupt) -> WriteHandle {
        WriteHandle { interrupt, progress: Arc::default() }
    }

    /// Stops the write. Its error says whether the table has changed.
    pub fn cancel(&self) {
        self.interrupt.cancel();
    }

    /// Where the write is now.
    pub fn progress(&self) -> WriteProgress {
        *self.lock()
    }

    /// The interrupt that the write obeys.
    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// Records the current step, and how much of it is done.
    pub fn enter(&self, phase: WritePhase, fraction: Option<f64>) {
        let mut progress = self.lock();
        (progress.phase, progress.fraction) = (phase, fraction);
    }

    /// Records that more rows have been taken.
    pub fn add_rows(&self, rows: u64) {
        self.lock().rows += rows;
    }

    fn lock(&self) -> MutexGuard<'_, WriteProgress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WritePhase {
    /// The step in one word, for a progress bar.
    pub fn name(self) -> &'static str {
        match self {
            WritePhase::Connecting => "connecting",
            WritePhase::Staging => "staging",
            WritePhase::Uploading => "uploading",
            WritePhase::Checking => "checking",
            WritePhase::Publishing => "publishing",
        }
    }
}
