//! A read's batches, for blocking and for async code.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};
use futures_core::Stream;

use crate::channel::Channel;
use crate::{CancelHandle, Error, Execution};

/// A result, batch by batch. No batch is empty, and nothing follows an error.
///
/// As a [`RecordBatchReader`] it must yield [`ArrowError`]s; `Error::from` gets the [`Error`] back.
/// Dropping it early cancels the read, as [`Execution`] describes.
#[derive(Debug)]
pub struct Reader {
    pub(crate) execution: Execution,
    pub(crate) schema: SchemaRef,
}

/// A result as a [`Stream`]. Dropping it early cancels the read in the background.
#[derive(Debug)]
#[must_use]
pub struct BatchStream(pub(crate) Execution);

impl Reader {
    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// A handle that stops this read.
    pub fn cancel_handle(&self) -> CancelHandle {
        self.execution.cancel_handle()
    }
}

impl Iterator for Reader {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.execution.is_forked() {
            let problem = "a result cannot be read in a fork of its process";
            return Some(Err(Error::invalid(problem).into()));
        }
        self.execution.channel.block(Channel::next).map_err(ArrowError::from).transpose()
    }
}

impl RecordBatchReader for Reader {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

impl BatchStream {
    /// The schema of every batch, once the server has it. An error here ends the stream.
    pub async fn schema(&mut self) -> Result<SchemaRef, Error> {
        poll_fn(|context| self.0.channel.poll(Channel::schema, context.waker())).await
    }
}

impl Stream for BatchStream {
    type Item = Result<RecordBatch, Error>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.0.channel.poll(Channel::next, context.waker()).map(Result::transpose)
    }
}
