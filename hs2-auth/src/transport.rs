//! The signed-in connection: whole messages out, a stream of reply bytes in.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::time::Duration;

use crate::socket::Socket;
use crate::{Auth, Endpoint, Error, Interrupt, Timeouts, dial, sasl};

const BUFFER_BYTES: usize = 256 << 10;
/// The longest pause inside a reply.
const STALL: Duration = Duration::from_secs(60);
/// A server frames a reply only when all of it is ready. So a frame that ends with no other close
/// behind it, while the reader wants more, means a malformed reply rather than a slow one.
const NEXT_FRAME: Duration = Duration::from_secs(5);

/// Dials `endpoint`, trying each of its addresses, and signs in.
pub fn connect(
    endpoint: &Endpoint,
    auth: &Auth,
    timeouts: Timeouts,
    interrupt: &Interrupt,
) -> Result<Transport, Error> {
    interrupt.check()?;
    Transport::open(&dial::resolve(endpoint)?, auth, timeouts, interrupt)
}

/// A signed-in connection. Replies are read through [`BufRead`], with SASL's framing removed;
/// turn its `io::Error`s into [`Error`] with `From`.
pub struct Transport {
    socket: BufReader<Socket>,
    address: SocketAddr,
    timeouts: Timeouts,
    /// Bytes left in the current SASL frame; `None` without SASL. Frames are streamed, so their
    /// length never sizes an allocation.
    frame: Option<usize>,
    reply_begun: bool,
}

impl Transport {
    /// Sends one whole message. If that fails, some of it may have arrived, so the transport is
    /// gone and the message cannot be sent on it again.
    pub fn send(mut self, message: &[u8]) -> Result<Transport, Error> {
        let socket = self.socket.get_mut();
        socket.patience = self.timeouts.reply.min(STALL);
        if self.frame.is_some() {
            let length = i32::try_from(message.len()).map_err(io::Error::other)?;
            socket.write_all(&[&length.to_be_bytes(), message].concat())?;
        } else {
            socket.write_all(message)?;
        }
        self.reply_begun = false;
        Ok(self)
    }

    /// The address that answered. Sessions live on one server, so a second connection that is to
    /// cancel work must go here, not to whatever the host name resolves to next.
    pub fn peer(&self) -> Endpoint {
        Endpoint::new(self.address.ip().to_string(), self.address.port())
    }

    /// Changes what ends later waits.
    pub fn set_limits(&mut self, timeouts: Timeouts, interrupt: &Interrupt) {
        self.timeouts = timeouts;
        self.socket.get_mut().interrupt = interrupt.clone();
    }

    fn open(
        addresses: &[SocketAddr],
        auth: &Auth,
        timeouts: Timeouts,
        interrupt: &Interrupt,
    ) -> Result<Transport, Error> {
        let stream = dial::dial(addresses, timeouts.connect, interrupt)?;
        let address = stream.peer_addr()?;
        let mut socket = Socket::new(stream, interrupt.clone(), timeouts.connect)?;
        let frame = match auth {
            Auth::NoSasl => None,
            Auth::Plain { user, password } => {
                sasl::sign_in(&mut socket, user, password.as_ref())?;
                Some(0)
            }
        };
        let socket = BufReader::with_capacity(BUFFER_BYTES, socket);
        Ok(Transport { socket, address, timeouts, frame, reply_begun: false })
    }

    /// Waits until a payload byte is buffered, or the stream has ended.
    fn await_payload(&mut self) -> io::Result<()> {
        while self.frame == Some(0) {
            self.allow_pause(NEXT_FRAME);
            let mut length = [0; 4];
            self.socket.read_exact(&mut length)?;
            self.frame = Some(u32::from_be_bytes(length) as usize);
            self.reply_begun = true;
        }
        self.allow_pause(STALL);
        self.socket.fill_buf()?;
        self.reply_begun = true;
        Ok(())
    }

    fn allow_pause(&mut self, within_reply: Duration) {
        let reply = self.timeouts.reply;
        self.socket.get_mut().patience =
            if self.reply_begun { reply.min(within_reply) } else { reply };
    }
}

impl BufRead for Transport {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.await_payload().map_err(|error| match Error::from(error) {
            Error::Silent(time) if self.reply_begun => io::Error::other(Error::Stalled(time)),
            error => io::Error::other(error),
        })?;
        let buffered = self.socket.buffer();
        Ok(&buffered[..self.frame.map_or(buffered.len(), |left| left.min(buffered.len()))])
    }

    fn consume(&mut self, amount: usize) {
        self.socket.consume(amount);
        self.frame = self.frame.map(|left| left.saturating_sub(amount));
    }
}

impl Read for Transport {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.fill_buf()?.read(buffer)?;
        self.consume(amount);
        Ok(amount)
    }
}

impl fmt::Debug for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transport").field("address", &self.address).finish_non_exhaustive()
    }
}
