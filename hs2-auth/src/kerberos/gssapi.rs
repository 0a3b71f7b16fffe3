//! Kerberos through GSSAPI, with an explanation for each failure to get a ticket.

use libgssapi::context::{ClientCtx, CtxFlags, SecurityContext};
use libgssapi::credential::{Cred, CredUsage};
use libgssapi::error::{Error as GssError, MajorFlags};
use libgssapi::name::Name;
use libgssapi::oid::{GSS_MECH_KRB5, GSS_NT_KRB5_PRINCIPAL, OidSet};

use super::{Purpose, expand};
use crate::target::Target;
use crate::{Error, Kerberos, keytab};

// These are the error numbers of RFC 4120, section 7.5.9, as MIT and Heimdal report them.
const ERROR_BASE: u32 = 0x96c7_3a00;
const UNKNOWN_SERVER: u32 = ERROR_BASE + 7;
const TICKET_EXPIRED: u32 = ERROR_BASE + 32;

pub(crate) struct Context(ClientCtx);

impl Context {
    /// Starts a security context, and returns it with its first token.
    ///
    /// The credentials are looked up on every call, so a new `kinit` or keytab takes effect at
    /// once. They are never delegated to the server.
    pub(crate) fn start(
        kerberos: &Kerberos,
        target: &Target,
        purpose: Purpose,
    ) -> Result<(Context, Vec<u8>), Error> {
        let flags = match purpose {
            Purpose::Sasl => {
                CtxFlags::GSS_C_MUTUAL_FLAG
                    | CtxFlags::GSS_C_SEQUENCE_FLAG
                    | CtxFlags::GSS_C_REPLAY_FLAG
                    | CtxFlags::GSS_C_INTEG_FLAG
                    | CtxFlags::GSS_C_CONF_FLAG
            }
            Purpose::Http => CtxFlags::empty(),
        };
        initiate(kerberos, target, flags).map(|(context, token)| (Context(context), token))
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.0.is_complete()
    }

    /// Takes the server's token, and returns the answer, which may be empty.
    pub(crate) fn step(&mut self, token: &[u8]) -> Result<Vec<u8>, GssError> {
        Ok(self.0.step(Some(token), None)?.map(|token| token.to_vec()).unwrap_or_default())
    }

    pub(crate) fn wrap(&mut self, encrypt: bool, payload: &[u8]) -> Result<Vec<u8>, GssError> {
        Ok(self.0.wrap(encrypt, payload)?.to_vec())
    }

    /// Replaces a token by its payload. It fails if the token is changed, replayed or out of order.
    pub(crate) fn unwrap(&mut self, token: &mut Vec<u8>) -> Result<(), GssError> {
        let payload = self.0.unwrap(token)?;
        token.clear();
        token.extend_from_slice(&payload);
        Ok(())
    }
}

fn initiate(
    kerberos: &Kerberos,
    target: &Target,
    flags: CtxFlags,
) -> Result<(ClientCtx, Vec<u8>), Error> {
    #[cfg(all(feature = "dlopen", target_os = "linux"))]
    crate::dlopen::gssapi::LIBRARY.load()?;
    let attempt = |principal: &str| {
        let (service, credentials) = (name(principal)?, credentials(kerberos)?);
        let mut context = ClientCtx::new(credentials, service, flags, Some(GSS_MECH_KRB5));
        let token = context.step(None, None)?.map(|token| token.to_vec()).unwrap_or_default();
        Ok((context, token))
    };
    let mut principal = expand(&kerberos.principal, &target.endpoint.host);
    let mut outcome: Result<_, GssError> = attempt(&principal);
    // DNS is not authenticated, so the canonical host name is tried only if the KDC does not know
    // the name as it was given.
    if kerberos.canonical_host
        && outcome.as_ref().is_err_and(|error| error.minor == UNKNOWN_SERVER)
        && let Ok(host) = dns_lookup::lookup_addr(&target.address.ip())
        && let canonical = expand(&kerberos.principal, &host)
        && canonical != principal
    {
        outcome = attempt(&canonical);
        principal = format!("{principal} or {canonical}");
    }
    outcome.map_err(|error| Error::Credentials(explain(error, &principal, kerberos)))
}

/// Imports a principal as `GSS_NT_KRB5_PRINCIPAL`. That name type stops the library from guessing a
/// realm or a host from DNS.
fn name(principal: &str) -> Result<Name, GssError> {
    Name::new(principal.as_bytes(), Some(GSS_NT_KRB5_PRINCIPAL))
}

fn credentials(kerberos: &Kerberos) -> Result<Option<Cred>, GssError> {
    match (&kerberos.keytab, &kerberos.client) {
        (Some(path), client) => keytab::acquire(path, client.as_deref()).map(Some),
        (None, Some(client)) => {
            let mut mechanisms = OidSet::new();
            mechanisms.add(GSS_MECH_KRB5)?;
            Cred::acquire(Some(&name(client)?), None, CredUsage::Initiate, Some(&mechanisms))
                .map(Some)
        }
        (None, None) => Ok(None),
    }
}

fn explain(error: GssError, principal: &str, kerberos: &Kerberos) -> String {
    let detail = error.to_string();
    let detail = detail
        .split_once(" (")
        .map_or(&*detail, |(_, minor)| minor.strip_suffix(')').unwrap_or(minor));
    let is = |major: MajorFlags| error.major.bits() == major.bits();
    let expired = error.minor == TICKET_EXPIRED || is(MajorFlags::GSS_S_CREDENTIALS_EXPIRED);
    match &kerberos.keytab {
        _ if error.minor == UNKNOWN_SERVER => {
            format!("the KDC does not know the server principal {principal}; check `principal`")
        }
        Some(path) => format!(
            "cannot get a Kerberos ticket for {principal} with the keytab {}: {detail}",
            path.display()
        ),
        None if expired => "the Kerberos ticket has expired; run kinit, or give a keytab".into(),
        None if is(MajorFlags::GSS_S_NO_CRED) => {
            format!("there is no Kerberos ticket; run kinit, or give a keytab ({detail})")
        }
        None => format!("cannot get a Kerberos ticket for {principal}: {detail}"),
    }
}
