//! From a host name to a TCP connection.

use std::io;
use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use crate::{Endpoint, Error, Interrupt};

pub(crate) fn resolve(endpoint: &Endpoint) -> Result<Vec<SocketAddr>, Error> {
    let addresses = (endpoint.host.as_str(), endpoint.port).to_socket_addrs();
    Ok(addresses.map_err(Error::Resolve)?.collect())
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
