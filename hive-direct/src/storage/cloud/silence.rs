//! Times a request out when the store falls silent. `object_store` limits a request's whole length,
//! which fails on a slow link however steadily the bytes come.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use http_body::{Body, Frame, SizeHint};
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse,
    HttpResponseBody, HttpService, ReqwestConnector,
};
use object_store::{ClientConfigKey, ClientOptions};
use tokio::time::{self, Instant, Sleep};

/// An upload's progress cannot be seen, so it is given time for this many bytes a second.
const SLOWEST_UPLOAD: usize = 8 << 10;

/// Makes clients for which the setting `timeout` is the longest silence.
#[derive(Debug)]
pub(super) struct Connector;

#[derive(Debug)]
struct Client {
    inner: HttpClient,
    limit: Duration,
}

struct WatchedBody {
    inner: HttpResponseBody,
    limit: Duration,
    timer: Pin<Box<Sleep>>,
    /// The timer runs only while the reader waits, since a slow reader is not a silent store.
    is_waiting: bool,
}

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let limit = options.get_config_value(&ClientConfigKey::Timeout).unwrap_or_default();
        let limit = humantime::parse_duration(&limit).map_err(|error| {
            object_store::Error::Generic { store: "HTTP", source: error.into() }
        })?;
        let inner =
            ReqwestConnector::default().connect(&options.clone().with_timeout_disabled())?;
        Ok(HttpClient::new(Client { inner, limit }))
    }
}

#[async_trait]
impl HttpService for Client {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let upload = Duration::from_secs((request.body().content_length() / SLOWEST_UPLOAD) as u64);
        let limit = self.limit;
        let reply = time::timeout(limit + upload, self.inner.execute(request)).await;
        Ok(reply.map_err(|_| silent(limit + upload))??.map(|inner| {
            let timer = Box::pin(time::sleep(limit));
            HttpResponseBody::new(WatchedBody { inner, limit, timer, is_waiting: false })
        }))
    }
}

impl Body for WatchedBody {
    type Data = Bytes;
    type Error = HttpError;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, HttpError>>> {
        if let Poll::Ready(frame) = Pin::new(&mut self.inner).poll_frame(context) {
            self.is_waiting = false;
            return Poll::Ready(frame);
        }
        let limit = self.limit;
        if !self.is_waiting {
            self.is_waiting = true;
            self.timer.as_mut().reset(Instant::now() + limit);
        }
        self.timer.as_mut().poll(context).map(|()| Some(Err(silent(limit))))
    }

    fn size_hint(&self) -> SizeHint {
        self.inner.size_hint()
    }
}

fn silent(limit: Duration) -> HttpError {
    let error = std::io::Error::other(format!("it was silent for {limit:?}"));
    HttpError::new(HttpErrorKind::Timeout, error)
}
