//! An answer that blocking and asynchronous code can both wait for.

use std::pin::{Pin, pin};
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

use hive_model::ErrorKind;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

use crate::Error;

const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// A credential process may wait for its user to touch a key or to sign in with a browser.
const TIMEOUT: Duration = Duration::from_secs(120);

/// An answer that is on its way. Await it under any executor, or call [`wait`](Pending::wait).
#[must_use]
pub struct Pending<T>(Pin<Box<dyn Future<Output = Result<T, Error>> + Send>>);

impl<T> Pending<T> {
    /// Blocks until the answer comes, or until `should_stop` returns `true`.
    pub fn wait(self, should_stop: impl Fn() -> bool) -> Result<T, Error> {
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        // Inside a tokio task that has used up its budget, the answer would never be ready.
        let mut answer = pin!(tokio::task::unconstrained(self));
        loop {
            match answer.as_mut().poll(&mut Context::from_waker(&waker)) {
                Poll::Ready(answer) => return answer,
                Poll::Pending if should_stop() => {
                    return Err(Error::new(ErrorKind::Cancelled, "the wait for AWS was stopped"));
                }
                Poll::Pending => thread::park_timeout(INTERRUPT_CHECK_INTERVAL),
            }
        }
    }

    pub(crate) fn new(answer: impl Future<Output = Result<T, Error>> + Send + 'static) -> Self {
        Pending(Box::pin(answer))
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.as_mut().poll(context)
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

/// The thread that AWS's library runs on, which starts when it is first needed.
#[derive(Default)]
pub(crate) struct Worker(OnceLock<Result<Runtime, Error>>);

impl Worker {
    /// Runs `work` to its end or to the timeout, even if the caller stops waiting.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        match self.spawn(with_timeout(work))?.await {
            Ok(answer) => answer,
            Err(_) => Err(Error::new(ErrorKind::Internal, "AWS's library failed")),
        }
    }

    fn spawn<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Result<JoinHandle<T>, Error> {
        let runtime = self.0.get_or_init(|| {
            let mut builder = Builder::new_multi_thread();
            let runtime = builder.worker_threads(1).thread_name("hive-aws").enable_all().build();
            runtime.map_err(|error| Error::new(ErrorKind::Internal, error.to_string()))
        });
        Ok(runtime.as_ref().map_err(Error::clone)?.spawn(work))
    }
}

async fn with_timeout<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    tokio::time::timeout(TIMEOUT, work).await.unwrap_or_else(|_| {
        let message = format!("the source of AWS credentials was silent for {TIMEOUT:?}");
        Err(Error::new(ErrorKind::Timeout, message))
    })
}

/// Dropping a runtime in the usual way blocks, which panics inside another runtime.
impl Drop for Worker {
    fn drop(&mut self) {
        if let Some(Ok(runtime)) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
