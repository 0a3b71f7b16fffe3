//! Whose certificate is believed, and the files that say so.

use integration::fixture::lab;
use integration::lab::{LDAP_PASSWORD, STORE_PASSWORD, Setup};

use crate::{Client, pki, server};

fn ldap(tail: &str) -> Client {
    Client::at(server(Setup::Ldap).port, &format!("user=ana;password={LDAP_PASSWORD};{tail}"))
}

#[test]
fn authorities_come_from_pem_jks_pkcs12_or_the_system() {
    let password = format!("trustStorePassword={STORE_PASSWORD}");
    for (file, password) in [
        ("ca.pem", ""),
        ("trust.jks", ""),
        ("trust.jks", &*password),
        ("trust.p12", &password),
        ("server.jks", &password),
    ] {
        assert_eq!(
            ldap(&format!("ssl=true;sslTrustStore={};{password}", pki().path(file))).user(),
            "ana",
            "{file}"
        );
    }
    assert_eq!(ldap("ssl=true").and("SSL_CERT_FILE", &pki().path("ca.pem")).user(), "ana");
    for (file, words) in [
        ("trust.jks", "password is wrong"),
        ("trust.p12", "password is wrong"),
        ("ca.key", "no certificate"),
        ("absent", "No such file"),
    ] {
        ldap(&format!("ca_file={};ca_password=MARKER", pki().path(file)))
            .is_refused(2, "options", words);
    }
}

#[test]
fn a_certificate_must_be_trusted_current_and_for_this_host() {
    for profile in ["ldap", "https-ldap"] {
        let other = pki().path("other-ca.pem");
        // A file of authorities replaces the system's.
        let client = Client::of(profile).and("SSL_CERT_FILE", &pki().path("ca.pem"));
        client.with(&["--ca-file", &other]).is_refused(3, "tls", "unknown authority");
        Client::of(profile).edited("localhost", "127.0.0.1").is_refused(
            3,
            "tls",
            "another host name",
        );
    }
    ldap("ssl=true").is_refused(3, "tls", "unknown authority");

    for (port, mode) in [(lab().server.port, "binary"), (lab().server.http_port, "http")] {
        // Both have the common name `localhost`, which an alternative name must overrule.
        for (certificate, words) in [("expired", "has expired"), ("elsewhere", "another host name")]
        {
            let gateway = pki().gateway(port, &format!("{certificate}.pem"), None).unwrap();
            let client =
                Client::at(gateway.port, &format!("transportMode={mode};user=ana;password=MARKER"));
            client.clone().with(&["--ca-file", &pki().path("ca.pem")]).is_refused(3, "tls", words);
            // Not even a copy of the certificate itself excuses it.
            client
                .clone()
                .with(&["--ca-file", &pki().path(&format!("{certificate}.crt"))])
                .is_refused(3, "tls", words);
            assert_eq!(client.with(&["--danger-skip-tls-verification"]).user(), "ana");
        }
    }
}

#[test]
fn a_damaged_store_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    // One key entry that claims four billion certificates.
    std::fs::write(
        &file,
        [&b"\xfe\xed\xfe\xed\0\0\0\x02\0\0\0\x01\0\0\0\x01"[..], &[0; 14], &[0xff; 4]].concat(),
    )
    .unwrap();
    ldap(&format!("ca_file={}", file.path().display())).is_refused(2, "options", "it is damaged");
}

#[test]
fn a_self_signed_certificate_works_only_when_it_is_given() {
    let gateway = pki().gateway(lab().server.port, "self-signed.pem", None).unwrap();
    let trusting = |file| Client::at(gateway.port, &format!("ca_file={}", pki().path(file)));
    assert_eq!(trusting("self-signed.crt").user(), "anonymous");
    trusting("self-signed.crt").edited("localhost", "127.0.0.1").is_refused(
        3,
        "tls",
        "another host name",
    );
    trusting("ca.pem").is_refused(3, "tls", "if it is self-signed");
}

#[test]
fn a_client_certificate_comes_from_pem_jks_or_pkcs12() {
    for (port, mode) in [(lab().server.port, "binary"), (lab().server.http_port, "http")] {
        let gateway = pki().gateway(port, "server.pem", Some("ca.pem")).unwrap();
        let client = Client::at(
            gateway.port,
            &format!("transportMode={mode};ca_file={}", pki().path("ca.pem")),
        );
        let showing = |file| {
            client
                .clone()
                .with(&["--client-cert", &pki().path(file)])
                .and("HIVE_CLIENT_CERT_PASSWORD", STORE_PASSWORD)
        };
        for file in ["client.pem", "client.jks", "client.p12", "client-old.p12"] {
            assert_eq!(showing(file).user(), "anonymous", "{file}");
        }
        assert_eq!(
            showing("client.crt").with(&["--client-key", &pki().path("client.key")]).user(),
            "anonymous"
        );
        showing("client.crt").is_refused(2, "options", "no unencrypted PEM key");
        showing("self-signed.pem").is_refused(3, "tls", "client certificate");
        client.is_refused(3, "tls", "client certificate");
    }
}

#[test]
fn an_expired_cookie_does_not_end_a_read() {
    Client::of("https-ldap").reads_across_a_pause(3);
}
