//! Delegation tokens, which let a worker sign in without a ticket or a keytab.

use hive_model::Redacted;

use crate::{Error, Hive};

/// A credential that stands for its user until it expires or is cancelled. `Debug` hides it.
#[derive(Clone, Debug)]
pub struct DelegationToken(Redacted);

impl DelegationToken {
    /// From the text that [`reveal`](DelegationToken::reveal) gave.
    pub fn new(text: &str) -> DelegationToken {
        DelegationToken(Redacted::new(text.trim().into()))
    }

    /// The value for the `token` option. Guard it as you would a password.
    pub fn reveal(&self) -> &str {
        self.0.reveal()
    }
}

/// Each of these must sign in with Kerberos.
impl Hive {
    /// A new token for the signed-in user, or for the proxy user.
    pub fn fetch_token(&self) -> Result<DelegationToken, Error> {
        self.ask(|session| Ok(DelegationToken(session.fetch_token()?)))
    }

    /// Extends a token's life, up to the server's maximum.
    pub fn renew_token(&self, token: &DelegationToken) -> Result<(), Error> {
        self.ask(|session| Ok(session.renew_token(&token.0)?))
    }

    /// Ends a token's life.
    pub fn cancel_token(&self, token: &DelegationToken) -> Result<(), Error> {
        self.ask(|session| Ok(session.cancel_token(&token.0)?))
    }
}
