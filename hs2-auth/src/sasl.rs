//! Thrift's SASL negotiation, with the PLAIN mechanism (RFC 4616).

use std::io::{Read, Write};

use crate::{Error, Peer, Secret};

const START: u8 = 1;
const BAD: u8 = 3;
const ERROR: u8 = 4;
const COMPLETE: u8 = 5;

/// What JDBC sends when it has no password.
const NO_PASSWORD: &str = "anonymous";

pub(crate) fn sign_in(
    stream: &mut (impl Read + Write),
    user: &str,
    password: Option<&Secret>,
) -> Result<(), Error> {
    let password = password.map(Secret::expose).filter(|text| !text.is_empty());
    let password = password.unwrap_or(NO_PASSWORD);
    if user.is_empty() || user.contains('\0') || password.contains('\0') {
        return Err(Error::Credentials("the user is empty, or the user or password holds a NUL"));
    }
    let response = format!("\0{user}\0{password}");
    let opening = [message(START, b"PLAIN")?, message(COMPLETE, response.as_bytes())?].concat();

    let mut first = [0; 2];
    let answered = stream.write_all(&opening).and_then(|()| stream.read_exact(&mut first));
    match answered.map_err(Error::from) {
        Err(Error::Lost(_)) => return Err(Error::Mismatch(Peer::NoSasl)),
        other => other?,
    }
    // The length's two high bytes must be 0, which caps a message at 64 KiB.
    let [status @ (BAD | ERROR | COMPLETE), 0] = first else {
        return Err(Error::Mismatch(Peer::recognise(first)));
    };
    let mut rest = [0; 3];
    stream.read_exact(&mut rest)?;
    let [0, high, low] = rest else {
        return Err(Error::Mismatch(Peer::Unknown));
    };
    let mut text = vec![0; u16::from_be_bytes([high, low]).into()];
    stream.read_exact(&mut text)?;
    match status {
        COMPLETE => Ok(()),
        // The text may echo what we sent, so it is only classified.
        _ if text.starts_with(b"Unsupported mechanism") => {
            Err(Error::Mismatch(Peer::OtherMechanism))
        }
        _ => Err(Error::Rejected),
    }
}

fn message(status: u8, payload: &[u8]) -> Result<Vec<u8>, Error> {
    let length = u32::try_from(payload.len()).map_err(|_| Error::Credentials("too long"))?;
    Ok([&[status][..], &length.to_be_bytes(), payload].concat())
}
