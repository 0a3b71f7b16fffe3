//! A thread that runs beside a read to handle signals, and to show progress and the server's log.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use hive_reader::{CancelHandle, Execution, Monitor, Phase, Progress};
#[cfg(unix)]
use signal_hook::consts::SIGHUP;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::terminal;

const TICK: Duration = Duration::from_millis(100);
/// The progress line appears only after this delay, so that quick commands show none.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
/// How long the main thread has to exit by itself once a cancelled read has cleaned up. It may
/// never do so if it is blocked on a full pipe.
const EXIT_GRACE_PERIOD: Duration = Duration::from_secs(2);

pub(crate) struct Watcher {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    before_forced_exit: Arc<dyn Fn() + Send + Sync>,
}

struct Shared {
    signal: Arc<AtomicUsize>,
    stop: AtomicBool,
    line: Mutex<ProgressLine>,
}

#[derive(PartialEq)]
enum ProgressLine {
    Off,
    Blank,
    Drawn,
}

impl Watcher {
    /// Installs the signal handlers. The first signal cancels the read, and a second ends the
    /// process at once.
    pub(crate) fn new() -> io::Result<Watcher> {
        let (signal, was_signalled) =
            (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        for number in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(number, 128 + number, was_signalled.clone())?;
            flag::register(number, was_signalled.clone())?;
            flag::register_usize(number, signal.clone(), number as usize)?;
        }
        // A closing terminal often sends SIGHUP twice, so a second one must not interrupt the
        // clean-up.
        #[cfg(unix)]
        if !is_ignored(SIGHUP) {
            flag::register_usize(SIGHUP, signal.clone(), SIGHUP as usize)?;
        }
        let line = Mutex::new(ProgressLine::Off);
        Ok(Watcher {
            shared: Arc::new(Shared { signal, stop: AtomicBool::new(false), line }),
            thread: None,
            before_forced_exit: Arc::new(|| ()),
        })
    }

    /// Sets what to clean up if a signal must end the process while the main thread is blocked.
    pub(crate) fn before_forced_exit(&mut self, clean_up: impl Fn() + Send + Sync + 'static) {
        self.before_forced_exit = Arc::new(clean_up);
    }

    /// Watches `execution`, in place of any earlier one.
    pub(crate) fn attach(&mut self, execution: &Execution) -> io::Result<()> {
        self.detach();
        self.shared.stop.store(false, Ordering::SeqCst);
        if io::stderr().is_terminal() {
            *self.shared.erase() = ProgressLine::Blank;
        }
        let (shared, cancel, monitor) =
            (self.shared.clone(), execution.cancel_handle(), execution.monitor());
        let clean_up = self.before_forced_exit.clone();
        let watch = move || shared.run(&cancel, &monitor, &*clean_up);
        self.thread = Some(thread::Builder::new().spawn(watch)?);
        Ok(())
    }

    /// Stops watching, once the progress line is erased and the rest of the server's log is shown.
    pub(crate) fn detach(&mut self) {
        self.hide_progress();
        self.shared.stop.store(true, Ordering::SeqCst);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }

    /// Runs `work` on this thread, and calls `cancel` from another once a signal has arrived.
    pub(crate) fn cancelling<T>(&self, cancel: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
        let (working, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    self.signal().iter().for_each(|_| cancel());
                }
            });
            // Dropping the sender ends the other thread, even if `work` panics.
            let _working = working;
            work()
        })
    }

    /// Turns the progress line off, so that rows can be printed on the same terminal.
    pub(crate) fn hide_progress(&self) {
        *self.shared.erase() = ProgressLine::Off;
    }

    pub(crate) fn signal(&self) -> Option<u8> {
        self.shared.signal()
    }
}

/// Returns true if the signal is ignored, as under `nohup`, which a handler would undo. It also
/// returns true if the mask cannot be read.
#[cfg(target_os = "linux")]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok());
    mask.is_none_or(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Only unsafe code could read the disposition here. `nohup` never leaves standard error on a
/// terminal, so that stands in for it.
#[cfg(all(unix, not(target_os = "linux")))]
fn is_ignored(_: i32) -> bool {
    !io::stderr().is_terminal()
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.detach();
    }
}

impl Shared {
    fn run(&self, cancel: &CancelHandle, monitor: &Monitor, before_forced_exit: &dyn Fn()) {
        let started = Instant::now();
        let mut cleaned_up = None;
        loop {
            let stopping = self.stop.load(Ordering::SeqCst);
            let progress = monitor.progress();
            self.draw(monitor.take_server_log(), progress, started.elapsed());
            if stopping {
                return;
            }
            if let Some(signal) = self.signal() {
                cancel.cancel();
                if progress.phase == Phase::Closed
                    && cleaned_up.get_or_insert_with(Instant::now).elapsed() > EXIT_GRACE_PERIOD
                {
                    before_forced_exit();
                    std::process::exit(128 + i32::from(signal));
                }
            }
            thread::park_timeout(TICK);
        }
    }

    fn signal(&self) -> Option<u8> {
        Some(self.signal.load(Ordering::SeqCst) as u8).filter(|signal| *signal != 0)
    }

    fn erase(&self) -> std::sync::MutexGuard<'_, ProgressLine> {
        let mut line = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        if *line == ProgressLine::Drawn {
            let _ = write!(io::stderr(), "\r\x1b[K");
            *line = ProgressLine::Blank;
        }
        line
    }

    fn draw(&self, log: Vec<String>, progress: Progress, elapsed: Duration) {
        let mut line = self.erase();
        for entry in log {
            let _ = writeln!(io::stderr(), "{}", terminal::escape_lines(&entry));
        }
        if *line == ProgressLine::Off || elapsed < PROGRESS_DELAY {
            return;
        }
        let status = match (progress.phase, progress.fraction) {
            _ if self.signal().is_some() => "cancelling".into(),
            (Phase::Connecting, _) => "connecting".into(),
            (Phase::Compiling, _) => "compiling".into(),
            (Phase::Queued, _) => "queued".into(),
            (Phase::Running, None) => "running".into(),
            (Phase::Running, Some(done)) => format!("running, {:.0}%", done * 100.0),
            _ => format!("{} rows", progress.rows),
        };
        let _ = io::stderr().write_all(format!("{status} ({} s)", elapsed.as_secs()).as_bytes());
        *line = ProgressLine::Drawn;
    }
}
