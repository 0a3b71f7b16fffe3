//! The HTTP transport: one POST for each call. Every request carries its credentials, so none is
//! answered by a challenge and sent again, and no redirect is followed.

mod cookies;
mod request;
mod response;

use std::io::{BufRead, Cursor};

pub(crate) use cookies::CookieJar;

use crate::stream::Stream;
use crate::transport::Server;
use crate::{Auth, Error, Peer, error};

/// The state of one connection's current request.
#[derive(Default)]
pub(crate) struct Exchange {
    /// `None` while the reply is owed.
    body: Option<Cursor<Vec<u8>>>,
    /// Whether the server has answered any request.
    pub(crate) answered: bool,
    /// Whether it said that it will close the connection.
    pub(crate) closing: bool,
}

impl Exchange {
    pub(crate) fn send(
        &mut self,
        stream: &mut Stream,
        server: &Server,
        message: &[u8],
    ) -> Result<(), Error> {
        self.body = None;
        let request = [request::head(server, message.len())?.as_bytes(), message].concat();
        stream.send(&request).map_err(|error| self.name_mismatch(error.into()))
    }

    /// The body is read whole first, so that its end and its checksum are seen before any of it is used.
    pub(crate) fn fill(&mut self, stream: &mut Stream, server: &Server) -> Result<&[u8], Error> {
        let body = match self.body.take() {
            Some(body) => body,
            None => Cursor::new(self.receive(stream, server)?),
        };
        match self.body.insert(body).fill_buf()? {
            [] => Err(Error::Malformed("the HTTP body ends inside the reply")),
            rest => Ok(rest),
        }
    }

    pub(crate) fn consume(&mut self, amount: usize) {
        self.body.iter_mut().for_each(|body| body.consume(amount));
    }

    fn receive(&mut self, stream: &mut Stream, server: &Server) -> Result<Vec<u8>, Error> {
        let head = response::Head::read(stream).map_err(|error| self.name_mismatch(error))?;
        self.answered = true;
        self.closing = head.closes_connection();
        if server.profile.http.as_ref().is_some_and(|http| http.keep_cookies) {
            head.values("set-cookie").for_each(|cookie| server.cookies.store(cookie));
        }
        match head.status {
            200 => head.body(stream, server.profile.max_reply_bytes),
            401 => {
                let text = head.body(stream, 1 << 16).unwrap_or_default();
                Err(refusal(&server.profile.auth, &head, &String::from_utf8_lossy(&text)))
            }
            status => Err(Error::Status(status)),
        }
    }

    /// Only the first answer tells what kind of server this is.
    fn name_mismatch(&self, error: Error) -> Error {
        match (self.answered, error) {
            (false, Error::Lost(_)) => Error::Mismatch(Peer::NoHttp),
            (true, Error::Mismatch(_)) => Error::Malformed("it is not HTTP"),
            (_, error) => error,
        }
    }
}

/// The server's text may echo what we sent, so it is only classified.
fn refusal(auth: &Auth, head: &response::Head, text: &str) -> Error {
    let offers = |scheme| {
        head.values("www-authenticate").any(|offer| offer.to_lowercase().starts_with(scheme))
    };
    let wants_kerberos = (offers("negotiate") && !offers("basic"))
        || text.contains("Kerberos")
        || text.contains("GSS");
    match auth {
        Auth::Kerberos(_) if !wants_kerberos && !offers("negotiate") => {
            Error::Rejected("Kerberos ticket; it may not use Kerberos")
        }
        Auth::Kerberos(_) => Error::Rejected(error::TICKET),
        Auth::Token(_) => Error::Rejected(error::TOKEN),
        _ if wants_kerberos => Error::Mismatch(Peer::Kerberos),
        Auth::Bearer(_) => Error::Rejected(error::BEARER),
        _ if text.contains("Bearer") || text.contains("JWT") || offers("bearer") => {
            Error::Rejected("user or password; it wants a bearer token")
        }
        _ => Error::Rejected(error::PASSWORD),
    }
}
