//! Opens an authenticated byte transport to HiveServer2, given an endpoint and credentials.
//!
//! This crate knows nothing of Thrift's types, Arrow or the project's other crates, so it can be
//! audited alone. A [`Profile`] never falls back to another profile. No message is ever sent twice,
//! because a failed [`Transport::send`] consumes the transport. `SECURITY.md` lists the threats and
//! the code that handles each.
//!
//! ```
//! use hs2_auth::{Auth, Endpoint, Error, Interrupt, Profile, Secret, Timeouts, connect};
//!
//! let auth = Auth::Plain { user: "ana".into(), password: Some(Secret::new("hunter2")) };
//! let profile = Profile::new(auth);
//! assert!(!format!("{profile:?}").contains("hunter2"));
//!
//! // Without TLS this is refused before the first packet.
//! let endpoint = Endpoint::new("127.0.0.1", 10000);
//! let outcome = connect(&endpoint, &profile, Timeouts::default(), &Interrupt::new());
//! assert!(matches!(outcome, Err(Error::Cleartext)));
//! ```

mod cookies;
mod dial;
#[cfg(all(feature = "dlopen", target_os = "linux"))]
#[cfg(any(feature = "kerberos", feature = "digest-md5"))]
mod dlopen;
mod error;
mod frames;
mod http;
mod interrupt;
#[cfg(feature = "kerberos")]
mod kerberos;
#[cfg(all(feature = "kerberos", not(windows)))]
mod keytab;
mod policy;
mod profile;
mod protection;
mod sasl;
mod secret;
mod socket;
mod stream;
mod target;
mod tls;
mod token;
mod transport;

pub use dial::Endpoint;
pub use error::{Error, Peer, Step};
pub use interrupt::Interrupt;
pub use policy::{Mechanism, MetastoreProfileOptions, ProfileOptions, PublishedSettings};
pub use profile::{Auth, Http, Kerberos, Profile, Timeouts, Tls};
pub use protection::Protection;
pub use secret::Secret;
pub use token::token_in_hadoop_file;
pub use transport::{Anchor, Origin, Transport, connect};
