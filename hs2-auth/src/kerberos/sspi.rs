//! Kerberos through Windows's SSPI, with the tickets of the user's logon session.

use std::mem;

use cross_krb5::{ClientCtx, InitiateFlags, K5Ctx, PendingClientCtx, Step};

use super::{Purpose, expand};
use crate::target::Target;
use crate::{Error, Kerberos};

const NOT_ESTABLISHED: &str = "the security context is not established";

/// Has the methods of the context in `gssapi.rs`, where they are described.
pub(crate) enum Context {
    Pending(PendingClientCtx),
    Established { context: ClientCtx, order: Order },
    Failed,
}

/// What the server's next token must be. `cross-krb5` does not ask SSPI to detect a token that is
/// replayed or out of order, so that is checked here.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    First,
    Numbered(u64),
    /// RC4 and DES encrypt their sequence numbers, so no token after the first can be checked.
    Unknown,
}

impl Context {
    pub(crate) fn start(
        kerberos: &Kerberos,
        target: &Target,
        purpose: Purpose,
    ) -> Result<(Context, Vec<u8>), Error> {
        if kerberos.keytab.is_some() {
            let problem =
                "a keytab is not read on Windows; leave `keytab` out to use your logon's tickets";
            return Err(Error::Invalid(problem.into()));
        }
        let flags = match purpose {
            Purpose::Sasl => InitiateFlags::empty(),
            Purpose::Http => {
                InitiateFlags::DISABLE_MUTUAL_AUTH | InitiateFlags::DISABLE_CONFIDENTIALITY
            }
        };
        let principal = expand(&kerberos.principal, &target.endpoint.host);
        match ClientCtx::new(flags, kerberos.client.as_deref(), &principal, None) {
            Ok((pending, token)) => Ok((Context::Pending(pending), token.to_vec())),
            Err(error) => Err(Error::Credentials(format!(
                "Windows gave no Kerberos ticket for {principal}; sign in to its domain, or use \
                 runas /netonly ({})",
                format!("{error:#}").trim_end_matches(['\0', '\r', '\n'])
            ))),
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        matches!(self, Context::Established { .. })
    }

    pub(crate) fn step(&mut self, token: &[u8]) -> Result<Vec<u8>, String> {
        let Context::Pending(pending) = mem::replace(self, Context::Failed) else {
            return Err("no token is expected".into());
        };
        let answer;
        (*self, answer) = match pending.step(token).map_err(|error| error.to_string())? {
            Step::Continue((pending, token)) => (Context::Pending(pending), token.to_vec()),
            Step::Finished((context, token)) => (
                Context::Established { context, order: Order::First },
                token.map(|token| token.to_vec()).unwrap_or_default(),
            ),
        };
        Ok(answer)
    }

    pub(crate) fn wrap(&mut self, encrypt: bool, payload: &[u8]) -> Result<Vec<u8>, String> {
        let Context::Established { context, order } = self else {
            return Err(NOT_ESTABLISHED.into());
        };
        // The only message that is wrapped without a security layer is the four bytes that say so.
        if matches!(order, Order::Unknown) && payload != [1, 0, 0, 0] {
            return Err("on Windows, auth-int and auth-conf need a ticket that uses AES".into());
        }
        Ok(context.wrap(encrypt, payload).map_err(|error| error.to_string())?.to_vec())
    }

    pub(crate) fn unwrap(&mut self, token: &mut Vec<u8>) -> Result<(), String> {
        let Context::Established { context, order } = self else {
            return Err(NOT_ESTABLISHED.into());
        };
        // The token's header is signed, and ends with the number (RFC 4121, section 4.2.6.2).
        let number = match token.first_chunk::<16>() {
            Some([5, 4, _, _, _, _, _, _, number @ ..]) => Some(u64::from_be_bytes(*number)),
            _ => None,
        };
        let payload = context.unwrap(token).map_err(|error| error.to_string())?;
        *order = match (*order, number) {
            (Order::First, None) => Order::Unknown,
            (Order::First, Some(number)) => Order::Numbered(number.wrapping_add(1)),
            (Order::Numbered(due), Some(number)) if number == due => {
                Order::Numbered(number.wrapping_add(1))
            }
            _ => return Err("a token is out of order".into()),
        };
        token.clear();
        token.extend_from_slice(&payload);
        Ok(())
    }
}
