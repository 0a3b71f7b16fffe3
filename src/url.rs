//! The two URL forms. A URL may hold a password, and one with a stray delimiter can spill into any
//! part, so no error repeats text from it that has not been recognised.

use crate::options::{self, OPTIONS, OptionInfo, Settings};
use crate::{Error, ErrorKind};

/// JDBC parameters that choose a transport or a sign-in, and the value of each that we can honour.
/// Passing over one would connect less securely than the user asked.
const JDBC_PROFILES: &[(&str, Option<&str>, &str)] = &[
    ("ssl", Some("false"), "TLS"),
    ("sslTrustStore", None, "TLS"),
    ("transportMode", Some("binary"), "the HTTP transport"),
    ("hive.server2.transport.mode", Some("binary"), "the HTTP transport"),
    ("httpPath", None, "the HTTP transport"),
    ("principal", None, "Kerberos"),
    ("saslQop", None, "Kerberos"),
    ("serviceDiscoveryMode", None, "ZooKeeper discovery"),
];

pub(crate) fn apply(url: &str, settings: &mut Settings) -> Result<(), Error> {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or_default();
    match scheme.to_lowercase().as_str() {
        "jdbc:hive2" => jdbc(rest, settings),
        "hive" => native(rest, settings),
        _ => Err(invalid("it must start with jdbc:hive2:// or hive://")),
    }
}

/// `host:port/database;option=value?setting=value#variable=value`, each list separated by `;`.
fn jdbc(url: &str, settings: &mut Settings) -> Result<(), Error> {
    let (url, variables) = cut(url, '#');
    let (url, configuration) = cut(url, '?');
    let (location, parameters) = cut(url, ';');
    parameters_into(parameters, ';', settings)?;
    for (option, list) in [("hiveconf", configuration), ("hivevar", variables)] {
        for (key, value) in pairs(list, ';')? {
            // Older URLs choose the transport among the settings.
            if !is_profile(&key, &value)? {
                settings.set(option, &format!("{key}={value}"))?;
            }
        }
    }
    locate(location, settings)
}

/// `user:password@host:port/database?option=value&option=value`.
fn native(url: &str, settings: &mut Settings) -> Result<(), Error> {
    if url.contains('#') {
        return Err(invalid("write `#` as %23"));
    }
    let (location, parameters) = cut(url, '?');
    let (identity, location) = location.rsplit_once('@').unwrap_or(("", location));
    let (user, password) = cut(identity, ':');
    for (option, text) in [("user", user), ("password", password)] {
        if !text.is_empty() {
            settings.set(option, &decode(text)?)?;
        }
    }
    locate(location, settings)?;
    parameters_into(parameters, '&', settings)
}

fn locate(location: &str, settings: &mut Settings) -> Result<(), Error> {
    let (authority, database) = cut(location, '/');
    if authority.contains(',') {
        return Err(unsupported("several hosts"));
    }
    let (host, port, extra) =
        match authority.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((address, port)) => (address, port.strip_prefix(':').unwrap_or(port), ":"),
            None => (cut(authority, ':').0, cut(authority, ':').1, ""),
        };
    if host.is_empty()
        || !host
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c) || extra.contains(c))
    {
        return Err(invalid("the host is missing or malformed"));
    }
    settings.host = host.into();
    settings.port = match port {
        "" => Settings::default().port,
        digits => digits
            .parse()
            .ok()
            .filter(|port| *port != 0)
            .ok_or(invalid("the port is not from 1 to 65535"))?,
    };
    match database.trim_end_matches('/') {
        "" => Ok(()),
        name => settings.set("database", &decode(name)?),
    }
}

fn parameters_into(list: &str, separator: char, settings: &mut Settings) -> Result<(), Error> {
    let mut after_password = false;
    for (key, value) in pairs(list, separator)? {
        let name = options::find(&key).map(OptionInfo::name);
        let is_near = hive_planner::nearest(&key, OPTIONS.iter().map(OptionInfo::name)).is_some();
        if is_profile(&key, &value)? {
        } else if key == "socketTimeout" {
            settings.set("reply_timeout", &format!("{value}ms"))?;
        } else if after_password && !is_near && !key.starts_with("hive") {
            return Err(invalid(
                "an unknown option follows the password; percent-encode any `;` or `&` in it",
            ));
        } else {
            settings.set(&key, &value)?;
        }
        after_password |= name == Some("password");
    }
    Ok(())
}

fn is_profile(key: &str, value: &str) -> Result<bool, Error> {
    match JDBC_PROFILES.iter().find(|(name, ..)| name.eq_ignore_ascii_case(key)) {
        None => Ok(false),
        Some((_, Some(harmless), _)) if harmless.eq_ignore_ascii_case(value) => Ok(true),
        Some((name, _, what)) => Err(unsupported(&format!("{what} (`{name}`)"))),
    }
}

fn pairs(list: &str, separator: char) -> Result<Vec<(String, String)>, Error> {
    let pair = |entry: &str| {
        let (key, value) = entry.split_once('=').ok_or(invalid("a parameter is not key=value"))?;
        Ok((decode(key.trim())?, decode(value)?))
    };
    list.split(separator).filter(|entry| !entry.trim().is_empty()).map(pair).collect()
}

fn decode(text: &str) -> Result<String, Error> {
    let decoded = percent_encoding::percent_decode_str(text).decode_utf8();
    Ok(decoded.map_err(|_| invalid("a percent escape is not UTF-8; write `%` as %25"))?.into())
}

fn cut(text: &str, separator: char) -> (&str, &str) {
    text.split_once(separator).unwrap_or((text, ""))
}

fn invalid(problem: &str) -> Error {
    Error::invalid(format!("invalid URL: {problem}"))
}

fn unsupported(what: &str) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        format!("the URL asks for {what}, which this version does not support"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(url: &str) -> Result<Settings, Error> {
        let mut settings = Settings::default();
        apply(url, &mut settings).map(|()| settings)
    }

    #[test]
    fn both_forms_say_the_same() {
        let jdbc = "JDBC:HIVE2://[::1]:9/Sales;user=a%40b;auth=noSasl;fetchSize=7;ssl=false;socketTimeout=1500;?k=a=b#v=%3B";
        let native = "hive://a%40b@[::1]:9/sales?auth=nosasl&fetch_size=7&reply_timeout=1.5&hiveconf.k=a=b&hivevar.v=;";
        let (jdbc, native) = (parsed(jdbc).unwrap(), parsed(native).unwrap());
        assert_eq!(format!("{jdbc:?}"), format!("{native:?}"));
        for config in [jdbc.client(), native.client()] {
            assert_eq!(config.endpoint.to_string(), "[::1]:9");
            assert_eq!(
                (config.user.as_deref(), config.database.as_deref()),
                (Some("a@b"), Some("sales"))
            );
            assert_eq!(
                (&**config.settings["k"].reveal(), &**config.variables["v"].reveal()),
                ("a=b", ";")
            );
        }
        assert_eq!(parsed("jdbc:hive2://h;user=a").unwrap().endpoint().to_string(), "h:10000");
    }

    #[test]
    fn a_stronger_profile_is_refused_rather_than_ignored() {
        for tail in [
            ";ssl=true",
            ";principal=hive/_HOST@R",
            ";transportMode=http",
            "?hive.server2.transport.mode=http",
        ] {
            assert_eq!(
                parsed(&format!("jdbc:hive2://h/{tail}")).unwrap_err().kind(),
                ErrorKind::Unsupported
            );
        }
    }

    #[test]
    fn an_unknown_key_suggests_the_nearest() {
        let error = parsed("hive://h?timestamp_units=ns").unwrap_err().to_string();
        assert_eq!(error, "unknown option `timestamp_units`; did you mean `timestamp_unit`?");
    }

    #[test]
    fn a_broken_url_does_not_show_its_password() {
        for url in [
            "hive2://u:MARKER@h",
            "hive://u:MARKER?x@h",
            "hive://u:MARKER#x@h",
            "hive://u:MARKER@h:x",
            "hive://h?pasword=MARKER",
            "jdbc:hive2://u:MARKER@h",
            "jdbc:hive2://h/;password=a;MARKER",
            "jdbc:hive2://h/;password=a;MARKER=b",
            "jdbc:hive2://h/password=MARKER",
            "jdbc:hive2://h/;timeout=MARKER",
        ] {
            let error = parsed(url).unwrap_err();
            assert!(!format!("{error} {error:?}").to_uppercase().contains("MARKER"), "{url}");
        }
    }
}
