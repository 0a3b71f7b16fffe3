//! Thrift's SASL negotiation. The profile names one mechanism, and no other is ever tried.

#[cfg(all(feature = "digest-md5", not(windows)))]
mod digest;
#[cfg(feature = "kerberos")]
mod gssapi;

use std::io::{Cursor, Read};

use crate::frames::{Frames, SecurityLayer, frame};
use crate::profile::password_text;
use crate::stream::Stream;
use crate::target::Target;
use crate::{Auth, Error, Peer, Protection};

const START: u8 = 1;
const OK: u8 = 2;
const BAD: u8 = 3;
const ERROR: u8 = 4;
const COMPLETE: u8 = 5;
/// The limit on rounds of negotiation. GSSAPI needs three.
const MAX_ROUNDS: usize = 8;

/// A mechanism's answer to one challenge.
struct Response {
    bytes: Vec<u8>,
    /// Whether the mechanism has finished on the client's side, which includes verifying the
    /// server.
    done: bool,
}

pub(crate) fn sign_in(stream: &mut Stream, target: &Target) -> Result<Frames, Error> {
    let profile = &target.profile;
    let layer: Option<Box<dyn SecurityLayer>> = match &profile.auth {
        Auth::NoSasl => return Ok(Frames::None),
        Auth::Plain { user, password } => {
            plain(stream, user, password_text(password)).map(|()| None)?
        }
        #[cfg(feature = "kerberos")]
        Auth::Kerberos(kerberos) => Some(Box::new(gssapi::sign_in(stream, kerberos, target)?)),
        #[cfg(not(feature = "kerberos"))]
        Auth::Kerberos(_) => return Err(Error::MissingFeature("kerberos")),
        #[cfg(all(feature = "digest-md5", not(windows)))]
        Auth::Token(token) => {
            Some(Box::new(digest::sign_in(stream, token, profile.min_protection)?))
        }
        #[cfg(windows)]
        Auth::Token(_) => {
            let problem = "on Windows, a delegation token works only on the HTTP transport";
            return Err(Error::Invalid(problem.into()));
        }
        #[cfg(not(any(feature = "digest-md5", windows)))]
        Auth::Token(_) => return Err(Error::MissingFeature("digest-md5")),
        Auth::Bearer(_) => {
            return Err(Error::Invalid("a bearer token needs the HTTP transport".into()));
        }
    };
    let protection = layer.as_ref().map_or(Protection::Auth, |layer| layer.protection());
    if protection < profile.min_protection {
        return Err(Error::WeakProtection(profile.min_protection));
    }
    Ok(match layer.filter(|_| protection > Protection::Auth) {
        Some(layer) => Frames::Wrapped {
            layer,
            payload: Cursor::default(),
            max_bytes: profile.max_reply_bytes,
        },
        None => Frames::Clear { left: 0 },
    })
}

/// Signs in with SASL PLAIN (RFC 4616).
fn plain(stream: &mut Stream, user: &str, password: &str) -> Result<(), Error> {
    if user.is_empty() || user.contains('\0') || password.contains('\0') {
        return Err(Error::Invalid(
            "the user is empty, or the user or password holds a NUL".into(),
        ));
    }
    let first = Response { bytes: format!("\0{user}\0{password}").into(), done: true };
    negotiate(stream, "PLAIN", first, |_| Err(Error::Mismatch(Peer::Unknown)))
}

/// Runs the negotiation. It succeeds only when both sides are done, so a server cannot avoid
/// proving its identity by sending COMPLETE early.
fn negotiate(
    stream: &mut Stream,
    mechanism: &str,
    mut response: Response,
    mut step: impl FnMut(&[u8]) -> Result<Response, Error>,
) -> Result<(), Error> {
    let mut outgoing = [vec![START], frame(mechanism.as_bytes())?].concat();
    for round in 0..MAX_ROUNDS {
        outgoing.push(if response.done { COMPLETE } else { OK });
        outgoing.extend(frame(&response.bytes)?);
        let (status, challenge) = match exchange(stream, &std::mem::take(&mut outgoing)) {
            Err(Error::Lost(_)) if round == 0 => return Err(Error::Mismatch(Peer::NoSasl)),
            other => other?,
        };
        if matches!(status, BAD | ERROR) {
            return Err(classify_refusal(mechanism, &challenge));
        }
        if !response.done {
            response = step(&challenge)?;
        } else if status != COMPLETE {
            break;
        }
        match (status, response.done) {
            (COMPLETE, true) => return Ok(()),
            (COMPLETE, false) => break,
            _ => {}
        }
    }
    Err(Error::Malformed("the server did not keep to SASL's order"))
}

fn exchange(stream: &mut Stream, outgoing: &[u8]) -> Result<(u8, Vec<u8>), Error> {
    stream.send(outgoing)?;
    let mut first = [0; 2];
    stream.read_exact(&mut first)?;
    // The two high bytes of the length must be 0, which limits a message to 64 KiB.
    let [status @ OK..=COMPLETE, 0] = first else {
        return Err(Error::Mismatch(Peer::recognise(first)));
    };
    let mut rest = [0; 3];
    stream.read_exact(&mut rest)?;
    let [0, high, low] = rest else {
        return Err(Error::Mismatch(Peer::Unknown));
    };
    let mut payload = vec![0; u16::from_be_bytes([high, low]).into()];
    stream.read_exact(&mut payload)?;
    Ok((status, payload))
}

/// Classifies the server's refusal. Its text may echo the credentials, so the error never includes
/// it.
fn classify_refusal(mechanism: &str, text: &[u8]) -> Error {
    match (mechanism, text.starts_with(b"Unsupported mechanism")) {
        ("PLAIN", true) => Error::Mismatch(Peer::Kerberos),
        (_, true) => Error::Mismatch(Peer::NoKerberos),
        ("PLAIN", false) => Error::Rejected(crate::error::PASSWORD),
        ("GSSAPI", false) => Error::Rejected(crate::error::TICKET),
        _ => Error::Rejected(crate::error::TOKEN),
    }
}
