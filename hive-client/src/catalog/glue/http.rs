//! Signs and sends one request, and waits for its reply in a way that can be interrupted.

use std::error::Error as _;
use std::pin::pin;
use std::time::{Duration, SystemTime};
use std::{env, fs, iter, thread};

use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use hive_aws::Credentials;
use hive_model::ErrorKind;
use hs2_auth::{Interrupt, Timeouts};
use reqwest::redirect::Policy;
use reqwest::{Certificate, ClientBuilder};
use tokio::runtime::{Builder, Runtime};

use super::endpoint::Endpoint;
use crate::Error;

pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub(super) struct Reply {
    pub(super) status: u16,
    /// The header `X-Amzn-ErrorType`, which has the code of a failure.
    pub(super) error_type: Option<String>,
    pub(super) body: Vec<u8>,
}

/// An HTTP client, which keeps its connection from one request to the next.
pub(super) struct Http {
    pub(super) endpoint: Endpoint,
    client: reqwest::Client,
    /// This is `None` only while the value is dropped.
    runtime: Option<Runtime>,
    max_reply_bytes: usize,
}

impl Http {
    pub(super) fn new(
        endpoint: Endpoint,
        timeouts: Timeouts,
        max_reply_bytes: usize,
    ) -> Result<Http, Error> {
        let client = trusting_own_bundle(reqwest::Client::builder())?
            .user_agent(concat!("hive-reader/", env!("CARGO_PKG_VERSION")))
            // A redirect would carry the session's token to another host.
            .redirect(Policy::none())
            .connect_timeout(timeouts.connect)
            .read_timeout(timeouts.reply)
            .build();
        Ok(Http {
            endpoint,
            client: client.map_err(internal)?,
            runtime: Some(Builder::new_current_thread().enable_all().build().map_err(internal)?),
            max_reply_bytes,
        })
    }

    pub(super) fn send(
        &self,
        action: &str,
        body: String,
        credentials: &Credentials,
        interrupt: &Interrupt,
    ) -> Result<Reply, Error> {
        let request = self.signed(action, body, credentials)?;
        let wait = async {
            let mut reply = pin!(self.exchange(request));
            loop {
                interrupt.check()?;
                if let Ok(reply) = tokio::time::timeout(POLL_INTERVAL, &mut reply).await {
                    return reply;
                }
            }
        };
        let runtime = self.runtime.as_ref().ok_or(Error::Disconnected)?;
        // The caller's thread may belong to another runtime, where blocking on this one panics.
        thread::scope(|scope| {
            let waiting = thread::Builder::new().spawn_scoped(scope, || runtime.block_on(wait));
            waiting.map_err(internal)?.join().map_err(|_| internal("it panicked"))?
        })
    }

    fn signed(
        &self,
        action: &str,
        body: String,
        credentials: &Credentials,
    ) -> Result<reqwest::RequestBuilder, Error> {
        let (Endpoint { region, url }, target) = (&self.endpoint, format!("AWSGlue.{action}"));
        let headers = [("content-type", "application/x-amz-json-1.1"), ("x-amz-target", &target)];
        let identity = credentials.reveal().clone().into();
        let parameters = SigningParams::builder().identity(&identity).region(region).name("glue");
        let parameters = parameters.time(SystemTime::now()).settings(SigningSettings::default());
        let parameters = parameters.build().map_err(internal)?.into();
        let payload = SignableBody::Bytes(body.as_bytes());
        let signed = SignableRequest::new("POST", url.as_str(), headers.into_iter(), payload)
            .and_then(|request| sign(request, &parameters))
            .map_err(internal)?;
        let headers = headers.into_iter().chain(signed.output().headers());
        let request = self.client.post(url.clone());
        Ok(headers.fold(request, |request, (name, value)| request.header(name, value)).body(body))
    }

    async fn exchange(&self, request: reqwest::RequestBuilder) -> Result<Reply, Error> {
        let failed = |error| self.failed(error);
        let mut response = request.send().await.map_err(failed)?;
        let error_type = response.headers().get("x-amzn-errortype");
        let error_type = error_type.and_then(|value| value.to_str().ok()).map(String::from);
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if body.len() + chunk.len() > self.max_reply_bytes {
                let problem = "Glue's reply is larger than max_reply_size";
                return Err(Error::Other(ErrorKind::Protocol, problem.into()));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply { status: response.status().as_u16(), error_type, body })
    }

    fn failed(&self, error: reqwest::Error) -> Error {
        let place = self.endpoint.url.origin().ascii_serialization();
        if error.is_timeout() && !error.is_connect() {
            let problem = format!("Glue at {place} did not answer in time");
            return Error::Other(ErrorKind::Timeout, problem);
        }
        let cause = iter::successors(error.source(), |&cause| cause.source()).last();
        let cause = cause.map_or("the request failed".into(), ToString::to_string);
        Error::Other(ErrorKind::Connection, format!("cannot reach Glue at {place}: {cause}"))
    }
}

/// As in AWS's own tools, the certificates in `AWS_CA_BUNDLE` take the place of the system's.
fn trusting_own_bundle(builder: ClientBuilder) -> Result<ClientBuilder, Error> {
    let Some(path) = env::var_os("AWS_CA_BUNDLE").filter(|path| !path.is_empty()) else {
        return Ok(builder);
    };
    let bundle = fs::read(path).ok().and_then(|pem| Certificate::from_pem_bundle(&pem).ok());
    let bundle = bundle.filter(|certificates| !certificates.is_empty());
    let bundle = bundle.ok_or(Error::invalid("AWS_CA_BUNDLE names no file of PEM certificates"))?;
    let builder = builder.tls_built_in_root_certs(false);
    Ok(bundle.into_iter().fold(builder, ClientBuilder::add_root_certificate))
}

/// Dropping a runtime in the usual way waits for its lookups, and panics inside another runtime.
impl Drop for Http {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

fn internal(error: impl std::fmt::Display) -> Error {
    Error::Other(ErrorKind::Internal, format!("Glue's client failed: {error}"))
}
