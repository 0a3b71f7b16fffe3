//! Delegation tokens, which let a worker sign in without a ticket or a keytab.

use hive_client::Session;
use hive_model::Redacted;

use crate::error::Failure;
use crate::security::Mechanism;
use crate::{Error, Hive};

/// A credential that stands for its user until it expires or is cancelled. `Debug` hides it.
#[derive(Clone, Debug)]
pub struct DelegationToken {
    text: Redacted,
    server: Option<String>,
}

impl DelegationToken {
    /// From the text that [`reveal`](DelegationToken::reveal) gave.
    pub fn new(text: &str) -> DelegationToken {
        DelegationToken { text: Redacted::new(text.trim().into()), server: None }
    }

    /// The value for the `token` option. Guard it as you would a password.
    pub fn reveal(&self) -> &str {
        self.text.reveal()
    }

    /// Where it was just fetched, for the `prefer_server` option. By default no other server knows it.
    pub fn server(&self) -> Option<&str> {
        self.server.as_deref()
    }
}

impl Hive {
    /// A new token for workers if this signs in with Kerberos, and otherwise `None`.
    pub fn delegate(&self) -> Result<Option<DelegationToken>, Error> {
        // What the user left open, discovery may choose.
        let may_be_kerberos = match self.settings.security.mechanism() {
            None => self.settings.discovery.is_some(),
            Some(chosen) => chosen == Mechanism::Kerberos,
        };
        if !may_be_kerberos {
            return Ok(None);
        }
        self.ask(|session| session.is_kerberos().then(|| fetch(session)).transpose())
    }

    /// A new token for the signed-in user, or for the proxy user. Like renewing and cancelling, it
    /// needs a Kerberos sign-in.
    pub fn fetch_token(&self) -> Result<DelegationToken, Error> {
        self.ask(fetch)
    }

    /// Extends a token's life, up to the server's maximum.
    pub fn renew_token(&self, token: &DelegationToken) -> Result<(), Error> {
        self.ask(|session| Ok(session.renew_token(&token.text)?))
    }

    /// Ends a token's life.
    pub fn cancel_token(&self, token: &DelegationToken) -> Result<(), Error> {
        self.ask(|session| Ok(session.cancel_token(&token.text)?))
    }
}

fn fetch(session: &mut Session) -> Result<DelegationToken, Failure> {
    Ok(DelegationToken {
        text: session.fetch_token()?,
        server: Some(session.endpoint().to_string()),
    })
}
