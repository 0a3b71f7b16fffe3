//! The GSSAPI mechanism and its security layers (RFC 4752).

use super::{Response, negotiate};
use crate::frames::{SecurityLayer, frame};
use crate::kerberos::{Context, Purpose};
use crate::stream::Stream;
use crate::target::Target;
use crate::{Error, Kerberos, Protection};

/// The bit for each security layer in the server's offer, strongest first.
const LAYERS: [(u8, Protection); 3] =
    [(4, Protection::Confidentiality), (2, Protection::Integrity), (1, Protection::Auth)];
/// An upper bound on the bytes that any encryption type adds to a message.
const WRAP_OVERHEAD: usize = 128;
const TAMPERED: Error = Error::Malformed("a frame failed its Kerberos integrity check");

pub(super) struct Gssapi {
    context: Context,
    protection: Protection,
    /// The largest payload that the server accepts in one frame.
    chunk: usize,
}

pub(super) fn sign_in(
    stream: &mut Stream,
    kerberos: &Kerberos,
    target: &Target,
) -> Result<Gssapi, Error> {
    let (context, bytes) = Context::start(kerberos, target, Purpose::Sasl)?;
    let mut this = Gssapi { context, protection: Protection::Auth, chunk: 0 };
    negotiate(stream, "GSSAPI", Response { bytes, done: false }, |challenge| {
        if this.context.is_complete() {
            return this.choose_layer(challenge, target.profile.min_protection);
        }
        let unproven = |error| {
            Error::Credentials(format!("the server could not prove its Kerberos identity: {error}"))
        };
        Ok(Response { bytes: this.context.step(challenge).map_err(unproven)?, done: false })
    })?;
    Ok(this)
}

impl Gssapi {
    /// Chooses the strongest layer that the server offers. The offer is signed, so an attacker on
    /// the network cannot weaken it.
    fn choose_layer(&mut self, challenge: &[u8], minimum: Protection) -> Result<Response, Error> {
        let mut offer = challenge.to_vec();
        self.context.unwrap(&mut offer).map_err(|_| TAMPERED)?;
        let [offered, high, middle, low] = offer[..] else {
            return Err(Error::Malformed("the offer of security layers is not four bytes"));
        };
        let acceptable =
            |(bit, protection): &(u8, Protection)| offered & bit != 0 && *protection >= minimum;
        let (bit, protection) =
            LAYERS.into_iter().find(acceptable).ok_or(Error::WeakProtection(minimum))?;
        self.protection = protection;
        self.chunk = (u32::from_be_bytes([0, high, middle, low]) as usize)
            .saturating_sub(WRAP_OVERHEAD)
            .max(WRAP_OVERHEAD);
        // Java ignores the buffer size that the client announces, so `max_reply_bytes` is the real
        // limit.
        let size = if protection == Protection::Auth { 0 } else { 0xff };
        Ok(Response { bytes: self.wrap(false, &[bit, size, size, size])?, done: true })
    }

    fn wrap(&mut self, encrypt: bool, payload: &[u8]) -> Result<Vec<u8>, Error> {
        let failed =
            |error| Error::Credentials(format!("Kerberos cannot protect the request: {error}"));
        self.context.wrap(encrypt, payload).map_err(failed)
    }
}

impl SecurityLayer for Gssapi {
    fn protection(&self) -> Protection {
        self.protection
    }

    fn wrap_message(&mut self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let mut frames = Vec::new();
        for chunk in message.chunks(self.chunk) {
            frames
                .extend(frame(&self.wrap(self.protection == Protection::Confidentiality, chunk)?)?);
        }
        Ok(frames)
    }

    fn unwrap_frame(&mut self, token: &mut Vec<u8>) -> Result<(), Error> {
        // Neither library reports whether a token was encrypted, so this reads the token's signed
        // flags (RFC 4121, section 4.2.2).
        let only_signed = matches!(token[..], [5, 4, flags, ..] if flags & 2 == 0);
        if only_signed && self.protection == Protection::Confidentiality {
            return Err(Error::Malformed("a frame is not encrypted, though that was agreed"));
        }
        self.context.unwrap(token).map_err(|_| TAMPERED)
    }
}
