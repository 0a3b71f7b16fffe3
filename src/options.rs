//! The option table, which serves URLs, [`Builder::option`](crate::Builder::option) and every
//! front end.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use hive_arrow::TimestampUnit;
use hive_client::{Config, Limits};
use hive_model::{DEFAULT_MAX_NESTING, Redacted};
use hs2_auth::{Auth, Endpoint, Interrupt, Secret, Timeouts};

use crate::Error;

/// Stands in for "no limit" where a duration is needed.
const FOREVER: Duration = Duration::from_secs(100 * 365 * 86_400);
/// The levels that an ordinary Thrift reply needs, whatever its column types.
const REPLY_DEPTH: usize = 16;

/// One option: its name, the form of its value and its meaning.
#[derive(Debug)]
pub struct OptionInfo {
    name: &'static str,
    value: &'static str,
    help: &'static str,
    /// `None` rejects the value.
    apply: fn(&mut Settings, &str) -> Option<()>,
}

impl OptionInfo {
    /// The key, in `snake_case`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The form of the value, such as `true|false`, `DURATION` or `KEY=VALUE`.
    pub fn value(&self) -> &'static str {
        self.value
    }

    /// One sentence on what it does, with its default.
    pub fn help(&self) -> &'static str {
        self.help
    }
}

macro_rules! options {
    ($($name:literal $value:literal $help:literal |$settings:ident, $text:ident| $apply:expr;)*) => {
        /// Every option.
        pub static OPTIONS: &[OptionInfo] = &[$(OptionInfo {
            name: $name,
            value: $value,
            help: $help,
            apply: |$settings, $text| {
                $apply;
                Some(())
            },
        }),*];
    };
}

options! {
    "user" "NAME" "The user to sign in as [default: anonymous]"
        |s, text| s.user = Some(text.to_string()).filter(|user| !user.is_empty());
    "password" "TEXT" "The user's password"
        |s, text| s.password = Some(Secret::new(text));
    "auth" "none|nosasl" "The server's hive.server2.authentication; none is SASL PLAIN [default: none]"
        |s, text| s.no_sasl = choice(text, &[("none", false), ("nosasl", true)])?;
    "database" "NAME" "The database of names that have none [default: default]"
        |s, text| s.database = Some(database(text)?);
    "hiveconf" "KEY=VALUE" "A setting for the session; may be repeated"
        |s, text| s.hiveconf.extend([pair(text)?]);
    "hivevar" "KEY=VALUE" "A value for ${KEY} in a query; may be repeated"
        |s, text| s.hivevar.extend([pair(text)?]);
    "timeout" "DURATION" "The deadline for a whole read, after which it is cancelled [default: none]"
        |s, text| s.timeout = duration(text)?;
    "connect_timeout" "DURATION" "The wait for each of dialling, signing in and opening a session [default: 10s]"
        |s, text| s.timeouts.connect = duration(text)?.unwrap_or(FOREVER);
    "reply_timeout" "DURATION" "The wait for any one reply to begin [default: 1h]"
        |s, text| s.timeouts.reply = duration(text)?.unwrap_or(FOREVER);
    "fetch_size" "ROWS" "The most rows in a fetch; fewer are asked for when rows are wide [default: 10000]"
        |s, text| s.fetch_size = text.parse().ok().filter(|rows| (1..=i32::MAX as u32).contains(rows))?;
    "max_reply_size" "SIZE" "The largest reply accepted, from 1KiB to 2047MiB [default: 256MiB]"
        |s, text| s.limits.reply_bytes = size(text).filter(|bytes| (1 << 10..=2047 << 20).contains(bytes))?;
    "max_nesting" "LEVELS" "The deepest nested type accepted, up to 128 [default: 64]"
        |s, text| s.max_nesting = text.parse().ok().filter(|levels| *levels <= 128)?;
    "timestamp_unit" "us|ns" "us holds every year, ns holds nine fraction digits [default: us]"
        |s, text| s.arrow.timestamp_unit =
            choice(text, &[("us", TimestampUnit::Microsecond), ("ns", TimestampUnit::Nanosecond)])?;
    "timestamp_truncate" "true|false" "Drop digits finer than the timestamp unit, rather than fail"
        |s, text| s.arrow.timestamp_truncate = switch(text)?;
    "accept_blurred_nested" "true|false" "Take inner NULL and empty arrays from a job as Hive returns them, rather than fail"
        |s, text| s.accept_blurred_nested = switch(text)?;
    "server_log" "true|false" "Fetch the server's log of the query, which quotes its SQL"
        |s, text| s.server_log = switch(text)?;
    "show_server_message" "true|false" "Show the server's whole message in errors, which can quote SQL and rows"
        |s, text| s.show_server_message = switch(text)?;
}

/// The options' values.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) host: String,
    pub(crate) port: u16,
    user: Option<String>,
    password: Option<Secret>,
    no_sasl: bool,
    database: Option<String>,
    pub(crate) hiveconf: BTreeMap<String, Redacted>,
    hivevar: BTreeMap<String, Redacted>,
    timeout: Option<Duration>,
    timeouts: Timeouts,
    pub(crate) fetch_size: u32,
    pub(crate) limits: Limits,
    pub(crate) max_nesting: usize,
    pub(crate) arrow: hive_arrow::Options,
    pub(crate) accept_blurred_nested: bool,
    pub(crate) server_log: bool,
    pub(crate) show_server_message: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            host: String::new(),
            port: 10_000,
            user: None,
            password: None,
            no_sasl: false,
            database: None,
            hiveconf: BTreeMap::new(),
            hivevar: BTreeMap::new(),
            timeout: None,
            timeouts: Timeouts::default(),
            fetch_size: 10_000,
            limits: Limits::default(),
            max_nesting: DEFAULT_MAX_NESTING,
            arrow: hive_arrow::Options::default(),
            accept_blurred_nested: false,
            server_log: false,
            show_server_message: false,
        }
    }
}

impl Settings {
    /// Errors never repeat the value, which may be a password under a mistyped key.
    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        if let Some((map @ ("hiveconf" | "hivevar"), name)) = key.split_once('.') {
            return self.set(map, &format!("{name}={value}"));
        }
        let option = find(key).ok_or_else(|| {
            let near = hive_planner::nearest(key, OPTIONS.iter().map(OptionInfo::name));
            Error::invalid(match near {
                Some(near) => format!("unknown option `{key}`; did you mean `{near}`?"),
                None if key.contains('.') => {
                    format!("unknown option `{key}`; did you mean `hiveconf.{key}`?")
                }
                None => format!("unknown option `{key}`"),
            })
        })?;
        (option.apply)(self, value).ok_or_else(|| {
            let example = match option.value {
                "DURATION" => ", such as 90, 500ms, 30s, 5m or 2h",
                "SIZE" => ", such as 512MiB",
                _ => "",
            };
            Error::invalid(format!(
                "invalid value for `{}`: expected {}{example}. {}",
                option.name, option.value, option.help
            ))
        })
    }

    pub(crate) fn endpoint(&self) -> Endpoint {
        Endpoint::new(&self.host, self.port)
    }

    pub(crate) fn database(&self) -> &str {
        self.database.as_deref().unwrap_or("default")
    }

    /// A fresh cancel flag, with the deadline counted from now.
    pub(crate) fn interrupt(&self) -> Interrupt {
        match self.timeout {
            Some(timeout) => Interrupt::new().with_deadline(Instant::now() + timeout),
            None => Interrupt::new(),
        }
    }

    pub(crate) fn client(&self) -> Config {
        let user = self.user.clone().unwrap_or("anonymous".into());
        let plain = Auth::Plain { user: user.clone(), password: self.password.clone() };
        let mut config =
            Config::new(self.endpoint(), if self.no_sasl { Auth::NoSasl } else { plain });
        config.user = Some(user);
        config.database = self.database.clone();
        config.settings = self.hiveconf.clone();
        config.variables = self.hivevar.clone();
        config.timeouts = self.timeouts;
        config.limits = self.limits;
        config.limits.depth = self.max_nesting.max(REPLY_DEPTH);
        config
    }
}

/// Finds an option in any case style, so that JDBC's `fetchSize` is `fetch_size`.
pub(crate) fn find(key: &str) -> Option<&'static OptionInfo> {
    let fold = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    OPTIONS.iter().find(|option| fold(option.name) == fold(key))
}

fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, value)| *value)
}

fn switch(text: &str) -> Option<bool> {
    choice(text, &[("true", true), ("1", true), ("false", false), ("0", false)])
}

fn database(text: &str) -> Option<String> {
    let plain = |name: &String| name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    hive_model::identifier(text).ok().filter(plain)
}

fn pair(text: &str) -> Option<(String, Redacted)> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.trim().is_empty())?;
    Some((key.trim().into(), Redacted::new(value.into())))
}

/// The inner `None` is no limit, which is written as 0 or `none`.
fn duration(text: &str) -> Option<Option<Duration>> {
    if text.eq_ignore_ascii_case("none") {
        return Some(None);
    }
    let seconds =
        quantity(text, &[("", 1.0), ("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)])?;
    let duration = Duration::try_from_secs_f64(seconds).ok()?;
    Some(Some(duration.min(FOREVER)).filter(|_| seconds > 0.0))
}

fn size(text: &str) -> Option<usize> {
    let decimal = [("", 1.0), ("B", 1.0), ("kB", 1e3), ("MB", 1e6), ("GB", 1e9)];
    let binary = [("KiB", 1024.0), ("MiB", 1_048_576.0), ("GiB", 1_073_741_824.0)];
    quantity(text, &decimal).or(quantity(text, &binary)).map(|bytes| bytes as usize)
}

fn quantity(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    Some(number.trim().parse::<f64>().ok()? * choice(&text[number.len()..], units)?)
}

#[test]
fn every_option_is_in_the_manual() {
    let manual = std::fs::read_to_string("docs/options.md").unwrap();
    for option in OPTIONS {
        assert!(manual.contains(&format!("`{}`", option.name)), "{}", option.name);
    }
}
