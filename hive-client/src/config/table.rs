//! The table of options, which URLs, the builder and every front end share.
//!
//! To add an option, add a row here, a field to [`Options`] or [`ReadOptions`](super::ReadOptions),
//! and a line to `docs/options.md`.

use hive_model::TimestampUnit;
use hs2_auth::{Mechanism, Protection, Secret};

use super::address::endpoint;
use super::options::{Discovery, Options};
use super::values::{
    FOREVER, boolean, choice, database, duration, non_empty, pair, secret_pair, size, storage_pair,
};
use crate::Error;

const MECHANISMS: &[(&str, Mechanism)] = &[
    ("none", Mechanism::Plain),
    ("plain", Mechanism::Plain),
    ("nosasl", Mechanism::NoSasl),
    ("ldap", Mechanism::Password),
    ("pam", Mechanism::Password),
    ("custom", Mechanism::Password),
    ("kerberos", Mechanism::Kerberos),
    ("token", Mechanism::Token),
    ("delegationToken", Mechanism::Token),
    ("jwt", Mechanism::Jwt),
];
const PROTECTIONS: &[(&str, Protection)] = &[
    ("auth", Protection::Auth),
    ("auth-int", Protection::Integrity),
    ("auth-conf", Protection::Confidentiality),
];
const DISCOVERIES: &[(&str, Option<Discovery>)] = &[
    ("none", None),
    ("zookeeper", Some(Discovery::ZooKeeper)),
    ("zookeeperHA", Some(Discovery::ZooKeeperHa)),
];

/// One option: its name, the form of its value and its meaning.
#[derive(Debug)]
pub struct OptionInfo {
    name: &'static str,
    value: &'static str,
    help: &'static str,
    /// Parses and stores a value, or returns `None` if the value is invalid.
    apply: fn(&mut Options, &str) -> Option<()>,
}

impl OptionInfo {
    /// The key, in `snake_case`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The form of the value, such as `true|false`, `DURATION` or `KEY=VALUE`. A `SECRET` must stay
    /// off command lines and out of logs.
    pub fn value(&self) -> &'static str {
        self.value
    }

    /// One sentence that says what the option does, and gives its default.
    pub fn help(&self) -> &'static str {
        self.help
    }

    /// The environment variable that holds a `SECRET`, such as `HIVE_PASSWORD`.
    pub fn variable(&self) -> String {
        format!("HIVE_{}", self.name.to_uppercase())
    }

    /// Finds an option in any case style, so that JDBC's `fetchSize` is `fetch_size`.
    pub fn find(key: &str) -> Option<&'static OptionInfo> {
        OPTIONS.iter().find(|option| fold(option.name) == fold(key))
    }

    /// Builds the error for a value that this option does not accept. The error omits the value.
    pub fn invalid_value(&self) -> Error {
        let example = match self.value {
            "DURATION" => ", such as 90, 500ms, 30s, 5m or 2h",
            "SIZE" => ", such as 512MiB",
            _ => "",
        };
        Error::invalid(format!(
            "invalid value for `{}`: expected {}{example}. {}",
            self.name, self.value, self.help
        ))
    }
}

macro_rules! options {
    ($($name:literal $value:literal $help:literal |$options:ident, $text:ident| $apply:expr;)*) => {
        /// Every option.
        pub static OPTIONS: &[OptionInfo] = &[$(OptionInfo {
            name: $name,
            value: $value,
            help: $help,
            apply: |$options, $text| {
                $apply;
                Some(())
            },
        }),*];
    };
}

options! {
    "auth" "none|nosasl|ldap|kerberos|token|jwt" "How to sign in [default: what the other options imply, or none]"
        |options, text| options.security.auth = Some(choice(text, MECHANISMS)?);
    "user" "NAME" "The user to sign in as [default: anonymous]"
        |options, text| options.security.user = non_empty(text);
    "password" "SECRET" "The user's password"
        |options, text| options.security.password = non_empty(text).map(Secret::new);
    "allow_cleartext" "true|false" "Send a password or token without TLS, where anyone on the path can read it"
        |options, text| options.security.allow_cleartext = boolean(text)?;
    "principal" "NAME" "The server's Kerberos principal [default: hive/_HOST]"
        |options, text| options.security.principal = non_empty(text);
    "canonical_host" "true|false" "Ask DNS for _HOST if the KDC does not know the host as given [default: true]"
        |options, text| options.security.exact_host = !boolean(text)?;
    "keytab" "FILE" "A client keytab to get Kerberos tickets with, in place of kinit's"
        |options, text| options.security.keytab = non_empty(text).map(Into::into);
    "client_principal" "NAME" "Whose Kerberos credentials to use [default: the keytab's first, or the cache's]"
        |options, text| options.security.client_principal = non_empty(text);
    "min_protection" "auth|auth-int|auth-conf" "Refuse a server that protects the traffic less [default: auth]"
        |options, text| options.security.min_protection = choice(text, PROTECTIONS)?;
    "token" "SECRET" "A delegation token to sign in with (from the environment only under auth=token)"
        |options, text| options.security.token = non_empty(text).map(Secret::new);
    "jwt" "SECRET" "A bearer token to sign in with over HTTP (from the environment only under auth=jwt)"
        |options, text| options.security.jwt = non_empty(text).map(Secret::new);
    "proxy_user" "NAME" "The user to act as, if the server lets the signed-in one"
        |options, text| options.proxy_user = non_empty(text);
    "ssl" "true|false" "Use TLS [default: true if a certificate is named]"
        |options, text| options.security.ssl = Some(boolean(text)?);
    "ca_file" "FILE" "The only authorities to trust, as PEM, JKS or PKCS#12 [default: Mozilla's and the system's]"
        |options, text| options.security.tls.ca_file = non_empty(text).map(Into::into);
    "ca_password" "SECRET" "The password of the authorities' store"
        |options, text| options.security.tls.ca_password = non_empty(text).map(Secret::new);
    "client_cert" "FILE" "The client's certificate and key, as PEM, JKS or PKCS#12"
        |options, text| options.security.tls.client_cert = non_empty(text).map(Into::into);
    "client_key" "FILE" "The client's PEM key, if it has a file of its own"
        |options, text| options.security.tls.client_key = non_empty(text).map(Into::into);
    "client_cert_password" "SECRET" "The password of the client's store"
        |options, text| options.security.tls.client_password = non_empty(text).map(Secret::new);
    "tls_server_name" "NAMES" "Names that a server's certificate may be for besides the host dialled, such as the real name behind an alias; separated by commas"
        |options, text| options.security.tls.server_names = text.split(',').filter_map(|name| non_empty(name.trim())).collect();
    "danger_skip_tls_verification" "true|false" "Accept any certificate, so that anyone on the path can read everything"
        |options, text| options.security.tls.danger_skip_verification = boolean(text)?;
    "transport_mode" "binary|http" "The server's hive.server2.transport.mode [default: binary]"
        |options, text| options.security.over_http = Some(choice(text, &[("binary", false), ("http", true)])?);
    "http_path" "PATH" "The HTTP endpoint's path [default: cliservice]"
        |options, text| options.security.http_path = Some(text.into());
    "http_header" "KEY=VALUE" "A header for every request; may be repeated"
        |options, text| options.security.http.headers.push(secret_pair(text)?);
    "http_cookie" "KEY=VALUE" "A cookie for every request; may be repeated"
        |options, text| options.security.http.cookies.push(secret_pair(text)?);
    "http_keep_cookies" "true|false" "Send the server's cookies back [default: true]"
        |options, text| options.security.http.keep_cookies = boolean(text)?;
    "http_gzip" "true|false" "Ask for compressed replies, which costs the server time"
        |options, text| options.security.http.gzip = boolean(text)?;
    "http_kerberos_probe" "true|false" "Send a Kerberos ticket over HTTP only to a server that asks for one [default: true]"
        |options, text| options.security.http.probe_kerberos = boolean(text)?;
    "discovery" "none|zookeeper|zookeeperHA" "Take the URL's hosts for a ZooKeeper ensemble [default: none]"
        |options, text| options.discovery = choice(text, DISCOVERIES)?;
    "zookeeper_namespace" "NAME" "Where the servers register [default: hiveserver2, or hs2ActivePassiveHA]"
        |options, text| options.zookeeper_namespace = non_empty(text);
    "prefer_server" "HOST:PORT" "Which of the listed or discovered servers to try first, such as a token's issuer"
        |options, text| options.prefer_server = Some(endpoint(text)?);
    "metastore" "URIS" "The metastore, as thrift://host:9083 (several are separated by commas and tried in order), or AWS Glue, as glue:// or glue://CATALOG_ID?region=NAME&profile=NAME"
        |options, text| options.metastore.set_address(text)?;
    "metastore_auth" "none|kerberos" "How to sign in to the metastore [default: kerberos if the other options imply it]"
        |options, text| options.metastore.security.kerberos = Some(choice(text, &[("none", false), ("kerberos", true)])?);
    "metastore_principal" "NAME" "The metastore's Kerberos principal [default: that of `principal`]"
        |options, text| options.metastore.security.principal = non_empty(text);
    "metastore_min_protection" "auth|auth-int|auth-conf" "Refuse a metastore that protects the traffic less [default: that of `min_protection`]"
        |options, text| options.metastore.security.min_protection = Some(choice(text, PROTECTIONS)?);
    "metastore_ssl" "true|false" "Use TLS to the metastore [default: that of `ssl`]"
        |options, text| options.metastore.security.ssl = Some(boolean(text)?);
    "metastore_connect_timeout" "DURATION" "The wait for each metastore endpoint to answer and sign in [default: 5s]"
        |options, text| options.metastore.connect_timeout = Some(duration(text)?.unwrap_or(FOREVER));
    "hive_site" "FILE" "The cluster's hive-site.xml or beeline-site.xml, for whatever the other options leave out"
        |options, text| options.hive_site = non_empty(text).map(Into::into);
    "connect_attempts" "COUNT" "How often to try to reach a server, before any statement is sent [default: 1]"
        |options, text| options.connect_attempts = text.parse::<u32>().ok()?.max(1);
    "retry_interval" "DURATION" "The pause between those attempts [default: 1s]"
        |options, text| options.retry_interval = duration(text)?.unwrap_or_default();
    "init_file" "FILE" "SET, USE, ADD and CREATE TEMPORARY statements for every session"
        |options, text| options.init_file = non_empty(text).map(Into::into);
    "database" "NAME" "The database of names that have none [default: default]"
        |options, text| options.database = Some(database(text)?);
    "hiveconf" "KEY=VALUE" "A setting for the session; may be repeated"
        |options, text| options.hiveconf.extend([pair(text)?]);
    "hivevar" "KEY=VALUE" "A value for ${KEY} in a query or a filter; may be repeated"
        |options, text| options.hivevar.extend([pair(text)?]);
    "timeout" "DURATION" "The deadline for a whole read, after which it is cancelled [default: none]"
        |options, text| options.timeout = duration(text)?;
    "connect_timeout" "DURATION" "The wait for each of dialling, signing in and opening a session [default: 10s]"
        |options, text| options.timeouts.connect = duration(text)?.unwrap_or(FOREVER);
    "reply_timeout" "DURATION" "The wait for any one reply to begin [default: 1h]"
        |options, text| options.timeouts.reply = duration(text)?.unwrap_or(FOREVER);
    "fetch_size" "ROWS" "The most rows in a fetch; fewer are asked for when rows are wide [default: 10000]"
        |options, text| options.read.fetch_size = text.parse().ok().filter(|rows| (1..=i32::MAX as u32).contains(rows))?;
    "max_reply_size" "SIZE" "The largest reply accepted, from 1KiB to 2047MiB [default: 256MiB]"
        |options, text| options.limits.reply_bytes = size(text).filter(|bytes| (1 << 10..=2047 << 20).contains(bytes))?;
    "max_nesting" "LEVELS" "The deepest nested type accepted, up to 128 [default: 64]"
        |options, text| options.read.max_nesting = text.parse().ok().filter(|levels| *levels <= 128)?;
    "timestamp_unit" "us|ns" "us holds every year, ns holds nine fraction digits [default: us, or ns for a column whose first rows need it]"
        |options, text| options.read.timestamp_unit = Some(choice(text, &[("us", TimestampUnit::Microsecond), ("ns", TimestampUnit::Nanosecond)])?);
    "timestamp_truncate" "true|false" "Drop digits finer than the timestamp unit, rather than fail"
        |options, text| options.read.timestamp_truncate = boolean(text)?;
    "string_views" "true|false" "Give text columns as Arrow's string views, which saves Parquet reads and Polars a copy"
        |options, text| options.read.string_views = boolean(text)?;
    "accept_blurred_nested" "true|false" "Take inner NULL and empty arrays from a job as Hive returns them, rather than fail"
        |options, text| options.read.accept_blurred_nested = boolean(text)?;
    "local_files" "true|false" "Read a file: location from this machine, where the server's disk has the same path"
        |options, text| options.read.local_files = boolean(text)?;
    "storage_option" "KEY=VALUE" "A setting for direct reads: object_store's, such as endpoint or region, aws_profile, or Hadoop's for HDFS; may be repeated"
        |options, text| options.read.storage_options.extend([storage_pair(text)?]);
    "server_time_zone" "ZONE" "The zone of HiveServer2's JVM, such as Europe/Paris, for direct reads [default: the server is asked]"
        |options, text| options.read.server_time_zone = Some(non_empty(text)?);
    "split_size" "SIZE" "How much of a table's files a split holds [default: 128MiB]"
        |options, text| options.read.split_size = size(text).filter(|bytes| *bytes > 0)? as u64;
    "max_line_length" "SIZE" "The longest line that is read from a text file, up to 512MiB [default: 64MiB]"
        |options, text| options.read.max_line_length = size(text).filter(|bytes| (1..=512 << 20).contains(bytes))?;
    "delete_memory" "SIZE" "The most memory for the deletes of a transactional table [default: 1GiB]"
        |options, text| options.read.delete_memory = size(text).filter(|bytes| *bytes > 0)?;
    "staging" "FOLDER" "Where a write stages its rows, in HDFS, S3 or a disk that Hive shares [default: they go through HiveServer2]"
        |options, text| options.read.staging = Some(non_empty(text)?);
    "staging_expiry" "DURATION" "How long a staged folder lies untouched before a write removes it as abandoned [default: 24h]"
        |options, text| options.read.staging_expiry = duration(text)?.unwrap_or(FOREVER);
    "server_log" "true|false" "Fetch the server's log of the query, which quotes its SQL"
        |options, text| options.read.server_log = boolean(text)?;
    "show_server_message" "true|false" "Show the server's whole message in errors, which can quote SQL and rows"
        |options, text| options.read.show_server_message = boolean(text)?;
}

impl Options {
    /// Sets one option. An error never includes the value, which may be a password under a mistyped
    /// key.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        if let Some((map, name)) = entry(key) {
            return self.set(map, &format!("{name}={value}"));
        }
        let option = OptionInfo::find(key).ok_or_else(|| unknown(key))?;
        let is_secret = match option.name {
            "http_header" | "http_cookie" => true,
            name => option.value == "SECRET" && name != "token",
        };
        self.saw_secret |= is_secret && !value.is_empty();
        (option.apply)(self, value).ok_or_else(|| option.invalid_value())
    }
}

/// Whether [`Options::set`] knows the key.
pub(super) fn is_key(key: &str) -> bool {
    entry(key).is_some() || OptionInfo::find(key).is_some()
}

pub(super) fn unknown(key: &str) -> Error {
    Error::invalid(match hive_model::nearest(key, OPTIONS.iter().map(OptionInfo::name)) {
        Some(near) => format!("unknown option `{key}`; did you mean `{near}`?"),
        None if key.contains('.') => {
            format!("unknown option `{key}`; did you mean `hiveconf.{key}`?")
        }
        None => format!("unknown option `{key}`"),
    })
}

/// Whether `key` and `name` differ only in one run of at most two letters, such as a swapped pair.
pub(super) fn is_typo_of(key: &str, name: &str) -> bool {
    let (key, name) = (fold(key).into_bytes(), fold(name).into_bytes());
    let start = key.iter().zip(&name).take_while(|(a, b)| a == b).count();
    let ends = key[start..].iter().rev().zip(name[start..].iter().rev());
    let shared = start + ends.take_while(|(a, b)| a == b).count();
    shared >= 2 && key.len().max(name.len()) - shared <= 2
}

fn fold(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// Splits a key such as `hiveconf.tez.queue.name` into the option and the name of its entry.
fn entry(key: &str) -> Option<(&str, &str)> {
    let maps = ["hiveconf", "hivevar", "http_header", "http_cookie", "storage_option"];
    key.split_once('.').filter(|(map, _)| maps.contains(map))
}

#[test]
fn every_option_is_in_the_manual() {
    let manual = std::fs::read_to_string("../docs/options.md").unwrap();
    for option in OPTIONS {
        assert!(manual.contains(&format!("`{}`", option.name)), "{}", option.name);
    }
}
