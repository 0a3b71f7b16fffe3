//! What can go wrong below Thrift. No variant holds text that the peer chose.

use std::io;
use std::time::Duration;

/// Why a transport could not be made or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The host name has no address.
    #[error("cannot resolve the host name: {0}")]
    Resolve(io::Error),
    /// No address of the host accepted a connection.
    #[error("cannot connect: {0}; check the host and port, and that HiveServer2 is running")]
    Dial(io::Error),
    /// The user or password cannot be sent.
    #[error("{0}")]
    Credentials(&'static str),
    /// The server refused the user or password.
    #[error("the server rejected the user or password")]
    Rejected,
    /// The server is set up for another profile or transport.
    #[error("{0}")]
    Mismatch(Peer),
    /// The connection broke.
    #[error("the connection was lost: {0}")]
    Lost(io::Error),
    /// The server sent or accepted nothing for this long.
    #[error("the server was silent for {0:?}")]
    Silent(Duration),
    /// A reply stopped part-way for this long.
    #[error("the reply stopped part-way and did not go on within {0:?}")]
    Stalled(Duration),
    /// The [`Interrupt`](crate::Interrupt) was cancelled.
    #[error("cancelled")]
    Cancelled,
    /// The [`Interrupt`](crate::Interrupt)'s deadline passed.
    #[error("the deadline passed")]
    Deadline,
}

/// What a mismatched server seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Peer {
    /// It answered bare Thrift with SASL, or hung up on it.
    #[error(
        "the server probably expects SASL, but auth is nosasl; leave auth out for Hive's default"
    )]
    Sasl,
    /// It hung up on SASL.
    #[error(
        "the server hung up during SASL sign-in; it may use NOSASL (set auth=nosasl), TLS or HTTP"
    )]
    NoSasl,
    /// It speaks SASL, without PLAIN.
    #[error("the server does not offer SASL PLAIN; it probably requires Kerberos")]
    OtherMechanism,
    /// It answered with a TLS record.
    #[error("the server expects TLS, but this connection is plain")]
    Tls,
    /// It answered with HTTP.
    #[error(
        "the server speaks HTTP, but this connection uses the binary transport; check the port"
    )]
    Http,
    /// It answered with something else.
    #[error("the server does not speak HiveServer2's protocol; check the port")]
    Unknown,
}

impl Peer {
    /// Guesses from the first two bytes of an answer that made no sense.
    pub fn recognise(first: [u8; 2]) -> Peer {
        match first {
            [3 | 4, 0] => Peer::Sasl,
            [0x80, 1] => Peer::NoSasl,
            [0x15 | 0x16, 3] => Peer::Tls,
            [b'H', b'T'] => Peer::Http,
            _ => Peer::Unknown,
        }
    }
}

/// Recovers an error that travelled through `std::io`'s traits.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        if error.kind() == io::ErrorKind::UnexpectedEof {
            return Error::Lost(io::Error::new(error.kind(), "the server closed it"));
        }
        error.downcast().unwrap_or_else(Error::Lost)
    }
}
