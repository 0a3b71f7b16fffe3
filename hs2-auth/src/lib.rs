//! An endpoint and credentials in, an authenticated byte transport to HiveServer2 out.
//!
//! This crate knows no Thrift type, no Arrow and none of the project's other crates. Each
//! [`Auth`] profile is exactly what it says: none falls back to another. Nothing is ever sent
//! twice, because a failed [`Transport::send`] consumes the transport.
//!
//! ```
//! use hs2_auth::{Auth, Endpoint, Interrupt, Secret, Timeouts, connect};
//!
//! let auth = Auth::Plain { user: "ana".into(), password: Some(Secret::new("hunter2")) };
//! assert!(!format!("{auth:?}").contains("hunter2"));
//!
//! // An interrupt stops every wait, here before the first packet.
//! let interrupt = Interrupt::new();
//! interrupt.cancel();
//! let endpoint = Endpoint::new("127.0.0.1", 10000);
//! let error = connect(&endpoint, &auth, Timeouts::default(), &interrupt).unwrap_err();
//! assert!(matches!(error, hs2_auth::Error::Cancelled));
//! ```

mod dial;
mod error;
mod interrupt;
mod sasl;
mod secret;
mod socket;
mod transport;

use std::fmt;
use std::time::Duration;

pub use error::{Error, Peer};
pub use interrupt::Interrupt;
pub use secret::Secret;
pub use transport::{Transport, connect};

/// A server's host and port. The name is resolved at each dial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    host: String,
    port: u16,
}

impl Endpoint {
    /// `host` is a DNS name or an IP address, without brackets.
    pub fn new(host: impl Into<String>, port: u16) -> Endpoint {
        Endpoint { host: host.into(), port }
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

/// How to sign in. It must match the server's `hive.server2.authentication`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Auth {
    /// `NOSASL`: bare Thrift, with no sign-in.
    NoSasl,
    /// `NONE`, Hive's default: SASL PLAIN. The password crosses the network as it is.
    Plain {
        /// The session's user.
        user: String,
        /// Without one a placeholder is sent, since Hive refuses an empty password.
        password: Option<Secret>,
    },
}

/// How long the server may stay silent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeouts {
    /// For dialling each address, and for signing in. The default is 10 seconds.
    pub connect: Duration,
    /// For a reply to begin. Compiling, or scanning for a rare row, can take long, so the default
    /// is an hour. A reply that has begun may pause for a minute at most.
    pub reply: Duration,
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        Timeouts { connect: Duration::from_secs(10), reply: Duration::from_secs(3600) }
    }
}
