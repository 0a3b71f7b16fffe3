//! Fetching, renewing and cancelling delegation tokens, in a session that signed in with Kerberos.

use hive_model::Redacted;
use hs2_auth::Auth;
use hs2_proto::generated::*;

use crate::catalog::text_rows;
use crate::error::check;
use crate::{Cause, Error, ServerError, Session};

impl Session {
    /// A token for the session's user, as Hive prints it.
    pub fn fetch_token(&mut self) -> Result<Redacted, Error> {
        self.require_kerberos()?;
        // The server maps a principal to a user's name by rules of its own.
        let rows = text_rows(self.execute("SELECT logged_in_user()")?)?;
        let owner = rows.concat().pop().ok_or(Error::malformed("the session has no user"))?;
        // Hadoop lets only the renewer renew, and Hive does so as itself unless it impersonates.
        let impersonates = self
            .setting("hive.server2.enable.doAs")?
            .is_some_and(|value| value.reveal().eq_ignore_ascii_case("true"));
        let service = self
            .setting("hive.server2.authentication.kerberos.principal")?
            .filter(|_| !impersonates);
        let renewer = service
            .as_ref()
            .and_then(|name| name.reveal().split(['/', '@']).next())
            .unwrap_or(&owner)
            .to_string();

        let reply = self.call(&TGetDelegationTokenReq::new(self.handle.clone(), owner, renewer))?;
        check(&reply.status)?;
        reply.delegation_token.map(Redacted::new).ok_or(Error::malformed("the reply has no token"))
    }

    /// Extends a token's life, up to the server's maximum.
    pub fn renew_token(&mut self, token: &Redacted) -> Result<(), Error> {
        self.require_kerberos()?;
        let reply =
            self.call(&TRenewDelegationTokenReq::new(self.handle.clone(), token.reveal().clone()))?;
        check_without(reply.status, token)
    }

    /// Ends a token's life. Connections that have already signed in with it stay.
    pub fn cancel_token(&mut self, token: &Redacted) -> Result<(), Error> {
        self.require_kerberos()?;
        let reply = self
            .call(&TCancelDelegationTokenReq::new(self.handle.clone(), token.reveal().clone()))?;
        check_without(reply.status, token)
    }

    /// Whether the session signed in with Kerberos, as the other token calls need.
    pub fn is_kerberos(&self) -> bool {
        matches!(self.config.profile.auth, Auth::Kerberos(_))
    }

    /// The server would refuse too, but only after it had been sent the token.
    fn require_kerberos(&self) -> Result<(), Error> {
        if self.is_kerberos() {
            return Ok(());
        }
        Err(ServerError::stated(Cause::Forbidden, "delegation tokens need a Kerberos sign-in")
            .into())
    }
}

/// Hive quotes the token in its message, which a terminal shows.
fn check_without(mut status: TStatus, token: &Redacted) -> Result<(), Error> {
    status.error_message =
        status.error_message.map(|message| message.replace(token.reveal(), "<token>"));
    check(&status)
}
