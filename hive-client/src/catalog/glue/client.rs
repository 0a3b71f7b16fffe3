//! Glue's calls, with their retries and their pages. Every call only reads, so it may be sent again.

use std::collections::HashSet;
use std::time::{Duration, Instant};
use std::{env, thread};

use backon::{BackoffBuilder, ExponentialBuilder};
use hive_aws::Credentials;
use hive_model::ErrorKind;
use hs2_auth::{Interrupt, Timeouts};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::endpoint::Endpoint;
use super::failure::{self, from_aws};
use super::http::{Http, POLL_INTERVAL};
use super::wire::Page;
use crate::config::GlueOptions;
use crate::{Cause, Error, Options};

/// With the pauses below, these outlast about half a minute of throttling.
const ATTEMPTS: usize = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A host that cannot be reached seldom comes back within seconds.
const UNANSWERED_ATTEMPTS: usize = 3;
/// The longest name of a database or table that Glue accepts.
const MAX_NAME_LENGTH: usize = 255;

pub(super) struct Client {
    address: GlueOptions,
    timeouts: Timeouts,
    max_reply_bytes: usize,
    interrupt: Interrupt,
    http: Option<Http>,
}

impl Client {
    pub(super) fn new(address: &GlueOptions, options: &Options, interrupt: &Interrupt) -> Client {
        let (timeouts, max_reply_bytes) = options.glue_limits();
        let (address, interrupt) = (address.clone(), interrupt.clone());
        Client { address, timeouts, max_reply_bytes, interrupt, http: None }
    }

    pub(super) fn disconnect(&mut self) {
        self.http = None;
    }

    pub(super) fn whereabouts(&mut self) -> Result<String, Error> {
        let Endpoint { region, url } = &self.http()?.endpoint;
        let place = format!("Glue in {region}, at {}", url.origin().ascii_serialization());
        Ok(format!("{place}, asked with {}", self.credentials()?.source()))
    }

    /// Makes one call. `subject` names what it is about, for errors.
    pub(super) fn call<T: DeserializeOwned>(
        &mut self,
        action: &str,
        mut request: Value,
        subject: &str,
    ) -> Result<T, Error> {
        let names = ["DatabaseName", "Name", "TableName"].map(|key| request[key].as_str());
        if names.into_iter().flatten().any(|name| name.chars().count() > MAX_NAME_LENGTH) {
            let problem = format!("a name in Glue has at most {MAX_NAME_LENGTH} characters");
            return Err(Error::Invalid(problem));
        }
        if let (Some(id), None) = (&self.address.catalog_id, request.get("CatalogId")) {
            request["CatalogId"] = id.as_str().into();
        }
        let attempts = env::var("AWS_MAX_ATTEMPTS").ok().and_then(|count| count.parse().ok());
        let mut pauses = ExponentialBuilder::new()
            .with_min_delay(FIRST_PAUSE)
            .with_max_delay(LONGEST_PAUSE)
            .with_max_times(attempts.unwrap_or(ATTEMPTS).saturating_sub(1))
            .with_jitter()
            .build();
        let mut unanswered = 0;
        loop {
            let (credentials, interrupt) = (self.credentials()?, self.interrupt.clone());
            let error =
                match self.http()?.send(action, request.to_string(), &credentials, &interrupt) {
                    // The parser's own message may quote the reply.
                    Ok(reply) if reply.status == 200 => {
                        let problem =
                            format!("the reply to {action} is not Glue's; check its endpoint");
                        return serde_json::from_slice(&reply.body)
                            .map_err(|_| Error::Other(ErrorKind::Protocol, problem));
                    }
                    Ok(reply) => failure::of_reply(&reply, action, subject, credentials.source()),
                    Err(error) => error,
                };
            unanswered += usize::from(!error.is_caused_by(Cause::Unavailable));
            let may_pass =
                error.kind() == ErrorKind::Connection && unanswered < UNANSWERED_ATTEMPTS;
            let Some(pause) = pauses.next().filter(|_| may_pass) else { return Err(error) };
            log::debug!("{action} is sent again in {pause:.1?}: {error}");
            self.sleep(pause)?;
        }
    }

    /// Makes a call for each page, and gives `take` every item. A page may be empty and yet not be
    /// the last.
    pub(super) fn each_item<T: DeserializeOwned>(
        &mut self,
        action: &str,
        mut request: Value,
        subject: &str,
        mut take: impl FnMut(T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut tokens = HashSet::new();
        loop {
            let Page { items, next_token } = self.call(action, request.clone(), subject)?;
            items.into_iter().flatten().try_for_each(&mut take)?;
            match next_token.filter(|token| !token.is_empty()) {
                None => return Ok(()),
                Some(token) if tokens.insert(token.clone()) => request["NextToken"] = token.into(),
                Some(_) => return Err(Error::malformed("Glue's pages go round in a circle")),
            }
        }
    }

    fn http(&mut self) -> Result<&Http, Error> {
        let http = match self.http.take() {
            Some(http) => http,
            None => {
                let endpoint = Endpoint::find(&self.address, &self.interrupt)?;
                Http::new(endpoint, self.timeouts, self.max_reply_bytes)?
            }
        };
        Ok(self.http.insert(http))
    }

    fn credentials(&self) -> Result<Credentials, Error> {
        let found = self.address.identity.credentials().wait(|| self.interrupt.check().is_err());
        found.map_err(|error| from_aws(error, &self.interrupt))
    }

    fn sleep(&self, pause: Duration) -> Result<(), Error> {
        let end = Instant::now() + pause;
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.interrupt.check()?;
            thread::sleep(left.min(POLL_INTERVAL));
        }
        Ok(())
    }
}
