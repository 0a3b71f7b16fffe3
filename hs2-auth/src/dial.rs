//! From a host name to a TCP connection.

use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};
use std::{fmt, io};

use crate::{Error, Interrupt};

/// A server's host and port. The name is resolved at each dial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    pub(crate) host: String,
    pub(crate) port: u16,
}

impl Endpoint {
    /// `host` is a DNS name or an IP address, without brackets.
    pub fn new(host: impl Into<String>, port: u16) -> Endpoint {
        Endpoint { host: host.into(), port }
    }

    /// The host's addresses now.
    pub fn resolve(&self) -> Result<Vec<SocketAddr>, Error> {
        Ok((self.host.as_str(), self.port).to_socket_addrs().map_err(Error::Resolve)?.collect())
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.host.contains(':') {
            write!(f, "[{}]:{}", self.host, self.port)
        } else {
            write!(f, "{}:{}", self.host, self.port)
        }
    }
}

/// Tries each address in turn. Nothing has been sent yet, so moving on is safe.
pub(crate) fn dial(
    addresses: &[SocketAddr],
    timeout: Duration,
    interrupt: &Interrupt,
) -> Result<TcpStream, Error> {
    let mut failure = Error::Resolve(io::Error::other("it has no address"));
    for address in addresses {
        interrupt.check()?;
        let left = interrupt.deadline().map(|at| at.saturating_duration_since(Instant::now()));
        match TcpStream::connect_timeout(address, left.map_or(timeout, |left| left.min(timeout))) {
            Ok(stream) => return Ok(stream),
            Err(error) => failure = Error::Dial(error),
        }
    }
    interrupt.check()?;
    Err(failure)
}
