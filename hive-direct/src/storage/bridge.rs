//! Waits for a future from a blocking thread, which may itself belong to a caller's runtime.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle, Runtime};

use crate::{Problem, workers};

const TICK: Duration = Duration::from_millis(50);

pub(super) struct Bridge {
    /// Local files never start it.
    runtime: OnceLock<std::io::Result<Runtime>>,
    should_stop: Box<dyn Fn() -> bool + Send + Sync>,
    patience: Duration,
}

impl Bridge {
    pub(super) fn new(
        should_stop: Box<dyn Fn() -> bool + Send + Sync>,
        patience: Duration,
    ) -> Self {
        Bridge { runtime: OnceLock::new(), should_stop, patience }
    }

    pub(super) fn check(&self) -> Result<(), Problem> {
        if (self.should_stop)() { Err(Problem::Stopped) } else { Ok(()) }
    }

    pub(super) fn handle(&self) -> Result<Handle, Problem> {
        let runtime = self.runtime.get_or_init(|| {
            let mut builder = Builder::new_multi_thread();
            builder.worker_threads(workers::cores().min(8)).thread_name("hive-storage");
            builder.enable_all().build()
        });
        let runtime = runtime.as_ref().map_err(|error| Problem::Storage(error.to_string()))?;
        Ok(runtime.handle().clone())
    }

    pub(super) fn wait<T: Send + 'static>(
        &self,
        future: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.wait_for(self.patience, future)
    }

    pub(super) fn wait_for<T: Send + 'static>(
        &self,
        patience: Duration,
        future: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.wait_until(&self.should_stop, patience, future)
    }

    /// For cleaning up, which goes on after a request to stop.
    #[cfg(feature = "iceberg")]
    pub(super) fn wait_briefly<T: Send + 'static>(
        &self,
        future: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        self.wait_until(&|| false, Duration::from_secs(10), future)
    }

    fn wait_until<T: Send + 'static>(
        &self,
        should_stop: &dyn Fn() -> bool,
        patience: Duration,
        future: impl Future<Output = Result<T, Problem>> + Send + 'static,
    ) -> Result<T, Problem> {
        let patience = patience.min(self.patience);
        let (sender, receiver) = mpsc::channel();
        let task = self.handle()?.spawn(async move { sender.send(future.await).is_ok() });
        let started = Instant::now();
        let problem = loop {
            match receiver.recv_timeout(TICK) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => {
                    break Problem::Storage("its client failed".into());
                }
                Err(_) if should_stop() => break Problem::Stopped,
                Err(_) if started.elapsed() > patience => {
                    break Problem::Storage(format!("it was silent for {patience:?}"));
                }
                Err(_) => {}
            }
        };
        task.abort();
        Err(problem)
    }
}

/// Dropping a runtime in the usual way blocks, which panics inside another.
impl Drop for Bridge {
    fn drop(&mut self) {
        if let Some(Ok(runtime)) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
