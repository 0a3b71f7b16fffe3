//! A Kerberos security context, from the system's own library: SSPI on Windows, and GSSAPI elsewhere.

#[cfg(not(windows))]
mod gssapi;
#[cfg(windows)]
mod sspi;

#[cfg(not(windows))]
pub(crate) use self::gssapi::Context;
#[cfg(windows)]
pub(crate) use self::sspi::Context;

/// What a context is started for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// The server proves its own identity, and messages may then be signed or encrypted.
    Sasl,
    /// Only the first token is used.
    Http,
}

fn expand(principal: &str, host: &str) -> String {
    let (name, realm) = principal.split_at(principal.find('@').unwrap_or(principal.len()));
    match name.split_once('/').unwrap_or((name, "_HOST")) {
        (service, "_HOST") => {
            format!("{service}/{}{realm}", host.trim_end_matches('.').to_lowercase())
        }
        _ => principal.into(),
    }
}

#[test]
fn only_a_whole_host_part_is_expanded() {
    for (given, expanded) in [
        ("hive/_HOST@R", "hive/h.example@R"),
        ("hive", "hive/h.example"),
        ("hive@R", "hive/h.example@R"),
        ("hive/Shared_HOST@R", "hive/Shared_HOST@R"),
    ] {
        assert_eq!(expand(given, "H.example."), expanded);
    }
}
