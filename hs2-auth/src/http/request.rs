//! Builds the request line and headers of an HTTP request.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::profile::password_text;
use crate::target::Target;
use crate::{Auth, Error, Http};

/// The user may not set these headers, because they define the body's length and format.
const RESERVED: [&str; 5] =
    ["content-length", "transfer-encoding", "content-type", "content-encoding", "expect"];

/// Builds the head of a request whose body is `length` bytes long.
pub(super) fn head(target: &Target, length: usize) -> Result<String, Error> {
    let cookies = target.cookies.lock().clone();
    let credentials = match credentials(target) {
        // If the ticket expires during a long read, the server's cookie may still be valid, so the
        // read can go on without the ticket.
        Err(Error::Credentials(_)) if !cookies.is_empty() => None,
        other => Some(other?),
    };
    write(target, length, credentials, cookies)
}

/// Builds the head of a request that has no body, no credentials and none of the server's cookies.
pub(super) fn anonymous_head(target: &Target) -> Result<String, Error> {
    write(target, 0, None, BTreeMap::new())
}

fn write(
    target: &Target,
    length: usize,
    credentials: Option<(&str, String)>,
    mut cookies: BTreeMap<String, String>,
) -> Result<String, Error> {
    let default = Http::default();
    let http = target.profile.http.as_ref().unwrap_or(&default);
    cookies.extend(http.cookies.iter().map(|(name, value)| (name.clone(), value.expose().into())));
    let cookies: Vec<_> = cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();

    let mut headers = vec![
        ("Host", target.endpoint.to_string()),
        ("User-Agent", concat!("hive-reader/", env!("CARGO_PKG_VERSION")).into()),
        ("Content-Type", "application/x-thrift".into()),
        ("Content-Length", length.to_string()),
        // Jetty omits the text of an error unless the request accepts one of Jetty's own types.
        ("Accept", if length == 0 { "*/*" } else { "application/x-thrift" }.into()),
        ("Accept-Encoding", if http.gzip { "gzip" } else { "identity" }.into()),
        // Servers that enable their cross-site request forgery filters require these.
        ("X-XSRF-HEADER", "true".into()),
        ("X-CSRF-TOKEN", "true".into()),
    ];
    headers.extend(credentials);
    headers.extend((!cookies.is_empty()).then(|| ("Cookie", cookies.join("; "))));
    for (name, value) in &http.headers {
        if RESERVED.contains(&name.to_lowercase().as_str()) {
            return Err(Error::Invalid(format!("the HTTP header {name} cannot be set")));
        }
        headers.retain(|(own, _)| !own.eq_ignore_ascii_case(name) || *own == "Cookie");
        headers.push((name, value.expose().into()));
    }

    if !http.path.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(Error::Invalid(
            "the HTTP path holds a space or another character that needs percent-encoding".into(),
        ));
    }
    let mut head = format!("POST /{} HTTP/1.1\r\n", http.path.trim_start_matches('/'));
    for (name, value) in headers {
        let is_token = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        if !is_token || value.contains(char::is_control) {
            return Err(Error::Invalid(
                "an HTTP header, cookie or token holds a character that HTTP does not allow".into(),
            ));
        }
        head += &format!("{name}: {value}\r\n");
    }
    Ok(head + "\r\n")
}

fn credentials(target: &Target) -> Result<(&'static str, String), Error> {
    let basic = |user: &str, password| {
        ("Authorization", format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}"))))
    };
    Ok(match &target.profile.auth {
        // Hive requires the header even when it does not check the credentials.
        Auth::NoSasl => basic("anonymous", password_text(&None)),
        Auth::Plain { user, .. } if user.contains(':') => {
            return Err(Error::Invalid("over HTTP a user cannot hold `:`".into()));
        }
        Auth::Plain { user, password } => basic(user, password_text(password)),
        Auth::Bearer(token) => ("Authorization", format!("Bearer {}", token.expose().trim())),
        Auth::Token(token) => ("X-Hive-Delegation-Token", token.expose().trim().into()),
        // Servers reject a replayed token, so each request gets a new one.
        #[cfg(feature = "kerberos")]
        Auth::Kerberos(kerberos) => {
            use crate::kerberos::{Context, Purpose};
            let (_, token) = Context::start(kerberos, target, Purpose::Http)?;
            ("Authorization", format!("Negotiate {}", BASE64_STANDARD.encode(spnego(&token))))
        }
        #[cfg(not(feature = "kerberos"))]
        Auth::Kerberos(_) => return Err(Error::MissingFeature("kerberos")),
    })
}

/// Wraps a Kerberos token in a `NegTokenInit` (RFC 4178) that offers only Kerberos. GSSAPI's own
/// SPNEGO is not used, because it could fall back to NTLM and it hides why Kerberos failed.
#[cfg(feature = "kerberos")]
fn spnego(token: &[u8]) -> Vec<u8> {
    /// The object identifier 1.2.840.113554.1.2.2.
    const KERBEROS: &[u8] = b"\x2a\x86\x48\x86\xf7\x12\x01\x02\x02";
    /// The object identifier 1.3.6.1.5.5.2.
    const SPNEGO: &[u8] = b"\x2b\x06\x01\x05\x05\x02";
    fn der(tag: u8, contents: &[u8]) -> Vec<u8> {
        let digits: Vec<u8> =
            contents.len().to_be_bytes().into_iter().skip_while(|digit| *digit == 0).collect();
        let length = if contents.len() < 0x80 {
            vec![contents.len() as u8]
        } else {
            [vec![0x80 | digits.len() as u8], digits].concat()
        };
        [&[tag], &length[..], contents].concat()
    }
    let mechanisms = der(0xa0, &der(0x30, &der(0x06, KERBEROS)));
    let init = der(0xa0, &der(0x30, &[mechanisms, der(0xa2, &der(0x04, token))].concat()));
    der(0x60, &[der(0x06, SPNEGO), init].concat())
}
