//! Whether to believe a server's certificate. The checks are webpki's, with two allowances that
//! Java makes and clusters rely on. Both apply only under a file of authorities that the user gave.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_parser::certificate::X509Certificate;

#[derive(Debug)]
pub(super) struct Verifier {
    pub(super) trust: Trust,
    pub(super) algorithms: WebPkiSupportedAlgorithms,
}

#[derive(Debug)]
pub(super) enum Trust {
    Public(Arc<RootCertStore>),
    Private(RootCertStore, Vec<CertificateDer<'static>>),
    /// `danger_skip_verification`.
    Anyone,
}

impl Trust {
    pub(super) fn private(certificates: Vec<CertificateDer<'static>>) -> Trust {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.iter().cloned());
        Trust::Private(roots, certificates)
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let (roots, given) = match &self.trust {
            Trust::Anyone => return Ok(ServerCertVerified::assertion()),
            Trust::Public(roots) => (&**roots, None),
            Trust::Private(roots, given) => (roots, Some(given)),
        };
        let parsed = ParsedCertificate::try_from(own)?;
        let details = given
            .and_then(|_| x509_parser::parse_x509_certificate(own).ok())
            .map(|(_, details)| details);

        // A certificate that the user gave byte for byte needs no issuer, though it calls itself one.
        let is_pinned = given.is_some_and(|given| given.contains(own));
        if !(is_pinned && details.as_ref().is_some_and(|details| is_current(details, now))) {
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                roots,
                intermediates,
                now,
                self.algorithms.all,
            )?;
        }
        if !details.is_some_and(|details| has_only_common_name(&details, &name.to_str())) {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, own, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, own, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn is_current(certificate: &X509Certificate, now: UnixTime) -> bool {
    let validity = certificate.validity();
    (validity.not_before.timestamp()..=validity.not_after.timestamp())
        .contains(&(now.as_secs() as i64))
}

/// `keytool` writes no alternative names unless asked. Then the common name must be the host itself.
fn has_only_common_name(certificate: &X509Certificate, host: &str) -> bool {
    let mut names = certificate.subject().iter_common_name();
    matches!(certificate.subject_alternative_name(), Ok(None))
        && matches!((names.next(), names.next()), (Some(only), None) if only.as_str().is_ok_and(|name| name.eq_ignore_ascii_case(host)))
}
