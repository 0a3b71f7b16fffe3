//! Parses the `jdbc:hive2://`, `hive://`, `thrift://` and `glue://` URL forms.
//!
//! A password that holds a stray delimiter can spill into any part of a URL, so an error never
//! includes text from the URL that was not recognised.

use super::address::host_and_port;
use super::glue::GlueOptions;
use super::jdbc;
use super::options::Options;
use super::secrets::looks_secret;
use super::table::{self, OPTIONS, OptionInfo};
use crate::Error;

/// What to do with a parameter that is neither an option nor a misspelling of one.
#[derive(Clone, Copy)]
enum OnUnknown {
    Refused,
    /// The parameter is ignored with a warning. JDBC ignores such parameters, so URLs that work in
    /// beeline can have them.
    Ignored,
}

pub(super) fn apply(url: &str, options: &mut Options) -> Result<(), Error> {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or_default();
    match scheme.to_lowercase().as_str() {
        "jdbc:hive2" => apply_jdbc_url(rest, options),
        "hive" => apply_hive_url(rest, options),
        "thrift" => {
            let (endpoints, parameters) = cut(rest, '?');
            options.set("metastore", endpoints)?;
            apply_parameters(pairs(parameters, '&')?, OnUnknown::Refused, options)
        }
        "glue" => {
            let (id, parameters) = cut(rest, '?');
            let is_own = |entry: &&str| GlueOptions::PARAMETERS.contains(&cut(entry, '=').0);
            let (own, others): (Vec<_>, Vec<_>) = parameters.split('&').partition(is_own);
            options.set("metastore", &format!("glue://{id}?{}", own.join("&")))?;
            apply_parameters(pairs(&others.join("&"), '&')?, OnUnknown::Refused, options)
        }
        _ => Err(invalid(
            "it must start with jdbc:hive2:// or hive://, or thrift:// or glue:// for a metastore",
        )),
    }
}

/// Parses `host:port,host:port/database;option=value?setting=value#variable=value`. The items of
/// each list are separated by `;`.
fn apply_jdbc_url(url: &str, options: &mut Options) -> Result<(), Error> {
    let (url, variables) = cut(url, '#');
    let (url, configuration) = cut(url, '?');
    let (location, parameters) = cut(url, ';');
    let parameters = jdbc::effective_parameters(pairs(parameters, ';')?);
    apply_parameters(parameters, OnUnknown::Ignored, options)?;
    for (option, list) in [("hiveconf", configuration), ("hivevar", variables)] {
        for (key, value) in pairs(list, ';')? {
            if jdbc::LEGACY_SETTINGS.contains(&&*key) {
                jdbc::apply(&key, &value, options)?;
            } else {
                options.set(option, &format!("{key}={value}"))?;
            }
        }
    }
    apply_location(location, options)
}

/// Parses `user:password@host:port/database?option=value&option=value`.
fn apply_hive_url(url: &str, options: &mut Options) -> Result<(), Error> {
    if url.contains('#') {
        return Err(invalid("write `#` as %23"));
    }
    let (location, parameters) = cut(url, '?');
    let (identity, location) = location.rsplit_once('@').unwrap_or(("", location));
    let (user, password) = cut(identity, ':');
    for (option, text) in [("user", user), ("password", password)] {
        if !text.is_empty() {
            options.set(option, &decode(text)?)?;
        }
    }
    apply_location(location, options)?;
    apply_parameters(pairs(parameters, '&')?, OnUnknown::Refused, options)
}

fn apply_location(location: &str, options: &mut Options) -> Result<(), Error> {
    let (authority, database) = cut(location, '/');
    let hosts = authority.split(',').map(|host| host_and_port(host.trim())).collect::<Option<_>>();
    options.hosts = hosts
        .ok_or(invalid("a host is missing or malformed, or its port is not from 1 to 65535"))?;
    match database.trim_end_matches('/') {
        "" => Ok(()),
        name => options.set("database", &decode(name)?),
    }
}

fn apply_parameters(
    parameters: Vec<(String, String)>,
    unknown: OnUnknown,
    options: &mut Options,
) -> Result<(), Error> {
    let mut after_secret = false;
    for (key, value) in parameters {
        if !jdbc::apply(&key, &value, options)? {
            let near = || hive_model::nearest(&key, OPTIONS.iter().map(OptionInfo::name));
            match unknown {
                _ if table::is_key(&key) => options.set(&key, &value)?,
                OnUnknown::Ignored => ignore_unknown(&key, after_secret, options)?,
                OnUnknown::Refused if after_secret && near().is_none() => {
                    return Err(invalid(
                        "an unknown option follows a password; percent-encode any `&` in that",
                    ));
                }
                OnUnknown::Refused => return Err(table::unknown(&key)),
            }
        }
        after_secret |= key.to_lowercase().contains("password");
        options.saw_secret |= after_secret && !value.is_empty();
    }
    Ok(())
}

/// Ignores an unknown JDBC parameter with a warning, unless it looks like a typo. Ignoring a
/// misspelt `principal` or `saslQop` would connect less securely than the user meant.
fn ignore_unknown(key: &str, after_secret: bool, options: &mut Options) -> Result<(), Error> {
    let mut names = jdbc::names().chain(OPTIONS.iter().map(OptionInfo::name));
    if let Some(name) = names.find(|name| table::is_typo_of(key, name)) {
        return Err(Error::invalid(format!("unknown option `{key}`; did you mean `{name}`?")));
    }
    options.saw_secret |= looks_secret(key);
    let ignored = "is ignored, as it is by beeline";
    options.warnings.push(if after_secret {
        // The key is omitted, because it may be the rest of the password.
        format!(
            "a parameter after the URL's password {ignored}; write any `;` in a password as %3B"
        )
    } else if key.contains('.') {
        format!("the URL's parameter `{key}` {ignored}; a setting for the session goes after `?`")
    } else {
        format!("the URL's parameter `{key}` {ignored}")
    });
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(url: &str) -> Result<Options, Error> {
        let mut options = Options::defaults();
        apply(url, &mut options).map(|()| options)
    }

    #[test]
    fn both_forms_say_the_same() {
        let jdbc = "JDBC:HIVE2://[::1]:9/Sales;user=a%40b;auth=noSasl;fetchSize=7;ssl=false;socketTimeout=1500;?k=a=b#v=%3B";
        let native = "hive://a%40b@[::1]:9/sales?auth=nosasl&ssl=false&fetch_size=7&reply_timeout=1.5&hiveconf.k=a=b&hivevar.v=;";
        let (jdbc, native) = (parsed(jdbc).unwrap(), parsed(native).unwrap());
        assert_eq!(format!("{jdbc:?}"), format!("{native:?}"));
        for options in [jdbc, native] {
            let config =
                options.session_config(options.endpoints().remove(0), &options.security).unwrap();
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
        assert_eq!(parsed("jdbc:hive2://h;user=a").unwrap().endpoints()[0].to_string(), "h:10000");
    }

    #[test]
    fn jdbcs_names_are_our_options() {
        let jdbc = "jdbc:hive2://a,b:2/;serviceDiscoveryMode=zooKeeper;zooKeeperNamespace=n;principal=hive/_HOST@R;\
                    saslQop=auth-conf;ssl=true;sslTrustStore=/t.jks;trustStoreType=JKS;twoWay=true;sslKeyStore=/k.p12;\
                    http.header.X-A=1;http.cookie.c=2;cookieAuth=false;retries=3;retryInterval=20;wmPool=p;\
                    kerberosEnableCanonicalHostnameCheck=false;zooKeeperSSLEnable=false;hive.server2.proxy.user=bo\
                    ?hive.server2.transport.mode=http;hive.server2.thrift.http.path=gateway/x/hive";
        let native = "hive://a,b:2?discovery=zookeeper&zookeeper_namespace=n&principal=hive/_HOST@R&\
                      min_protection=auth-conf&ssl=true&ca_file=/t.jks&client_cert=/k.p12&http_header.X-A=1&\
                      http_cookie.c=2&http_keep_cookies=false&connect_attempts=3&retry_interval=20ms&hivevar.wmpool=p&\
                      canonical_host=false&proxy_user=bo&transport_mode=http&http_path=gateway/x/hive";
        let jdbc = parsed(jdbc).unwrap();
        assert_eq!(format!("{jdbc:?}"), format!("{:?}", parsed(native).unwrap()));
        assert_eq!(
            jdbc.endpoints().iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["a:2181", "b:2"]
        );
    }

    #[test]
    fn any_message_size_that_jdbc_takes_is_taken() {
        for (given, bytes) in [("-1", 256 << 20), ("4096", 4096), ("2147483647", 2047 << 20)] {
            let url = format!("jdbc:hive2://h/;thrift.client.max.message.size={given}");
            assert_eq!(parsed(&url).unwrap().limits.reply_bytes, bytes);
        }
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_rather_than_ignored() {
        for tail in ["zooKeeperSSLEnable=true", "auth=browser", "storePasswordPath=jceks://file/x"]
        {
            let error = parsed(&format!("jdbc:hive2://h/;{tail}")).unwrap_err();
            assert_eq!(error.kind(), hive_model::ErrorKind::Unsupported);
        }
    }

    #[test]
    fn an_unknown_key_suggests_the_nearest() {
        let error = parsed("hive://h?timestamp_units=ns").unwrap_err().to_string();
        assert_eq!(error, "unknown option `timestamp_units`; did you mean `timestamp_unit`?");
    }

    #[test]
    fn what_beeline_ignores_has_no_effect() {
        let plain = format!("{:?}", parsed("jdbc:hive2://h/db").unwrap());
        for tail in
            ["fetchSize=0", "fetchSize=-1", "ssl=", "retries=", "retries=x", "socketTimeout="]
        {
            assert_eq!(
                format!("{:?}", parsed(&format!("jdbc:hive2://h/db;{tail}")).unwrap()),
                plain
            );
        }
        let mut options = parsed("jdbc:hive2://h/db;tez.queue.name=etl;loginTimeout=9").unwrap();
        let warnings = std::mem::take(&mut options.warnings);
        assert!(warnings[0].contains("`tez.queue.name`") && warnings[0].contains("after `?`"));
        assert_eq!((warnings.len(), format!("{options:?}")), (2, plain));

        for tail in ["password=a;MARKER=b", "trustStorePassword=a;MARKER=b", "PWD=MARKER"] {
            let options = parsed(&format!("jdbc:hive2://h/;{tail}")).unwrap();
            assert!(options.holds_secret() && options.warnings.len() == 1, "{tail}");
            assert!(!format!("{options:?}").contains("MARKER"), "{tail}");
        }
    }

    #[test]
    fn a_misspelt_jdbc_parameter_is_refused() {
        for (key, meant) in
            [("principle", "principal"), ("saslQpo", "saslQop"), ("sslTrustStor", "sslTrustStore")]
        {
            let error = parsed(&format!("jdbc:hive2://h/;{key}=x")).unwrap_err().to_string();
            assert_eq!(error, format!("unknown option `{key}`; did you mean `{meant}`?"));
        }
    }

    #[test]
    fn a_principal_means_kerberos_in_a_jdbc_url_unless_jdbc_says_otherwise() {
        use hs2_auth::Mechanism;
        for (url, mechanism) in [
            ("jdbc:hive2://h/;auth=LDAP;principal=hive/_HOST", Mechanism::Kerberos),
            ("jdbc:hive2://h/;auth=LDAP;principal=", Mechanism::Password),
            ("jdbc:hive2://h/;auth=noSasl;principal=hive/_HOST", Mechanism::NoSasl),
            ("jdbc:hive2://h/;auth=delegationToken;principal=hive/_HOST", Mechanism::Token),
            ("hive://h?auth=ldap&principal=hive/_HOST", Mechanism::Password),
        ] {
            assert_eq!(parsed(url).unwrap().security.mechanism(), Some(mechanism), "{url}");
        }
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
            "hive://h?password=a&MARKER=b",
            "jdbc:hive2://h/password=MARKER",
            "jdbc:hive2://h/;timeout=MARKER",
        ] {
            let error = parsed(url).unwrap_err();
            assert!(!format!("{error} {error:?}").to_uppercase().contains("MARKER"), "{url}");
        }
    }
}
