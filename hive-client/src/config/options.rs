//! The value of every option, and the configurations that are derived from them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hive_model::sql::Statement;
use hive_model::{Properties, Redacted, SiteFile, TableName, TimestampUnit};
use hs2_auth::{Endpoint, Interrupt, ProfileOptions, Timeouts};
use hs2_proto::Limits;

use super::metastore::MetastoreOptions;
use super::read::ReadOptions;
use super::secrets::{is_storage_secret, looks_secret};
use super::variables;
use crate::catalog::SettingsMemory;
use crate::{Config, Error, MetastoreConfig};

/// The nesting depth that an ordinary Thrift reply needs, regardless of its column types.
const REPLY_DEPTH: usize = 16;

/// The servers to use and how to use them, from a URL and any further options. `Options` holds no
/// connection, and its `Debug` output shows no secret.
#[derive(Clone, Debug)]
pub struct Options {
    /// The servers, or the ZooKeeper ensemble if discovery is on. Each has its port if one was
    /// given.
    pub(super) hosts: Vec<(String, Option<u16>)>,
    pub(crate) discovery: Option<Discovery>,
    pub(crate) zookeeper_namespace: Option<String>,
    pub(crate) prefer_server: Option<Endpoint>,
    pub(crate) connect_attempts: u32,
    pub(crate) retry_interval: Duration,
    pub(super) hive_site: Option<PathBuf>,
    /// The properties of `hive_site`, which may include the password of the metastore's database.
    pub(super) site_file: Option<Redacted<Arc<SiteFile>>>,
    pub(crate) security: ProfileOptions,
    pub(super) proxy_user: Option<String>,
    pub(crate) metastore: MetastoreOptions,
    /// Whether a secret was given, even if it was later overridden or has no effect.
    pub(super) saw_secret: bool,
    /// Warnings about JDBC parameters that have no effect. They are logged once the options are
    /// complete.
    pub(super) warnings: Vec<String>,
    pub(super) database: Option<String>,
    pub(super) hiveconf: BTreeMap<String, Redacted>,
    pub(super) hivevar: BTreeMap<String, Redacted>,
    pub(super) init_file: Option<PathBuf>,
    pub(super) init_statements: Vec<Statement>,
    pub(super) timeout: Option<Duration>,
    pub(crate) timeouts: Timeouts,
    pub(super) limits: Limits,
    pub(super) read: ReadOptions,
    pub(crate) settings_memory: SettingsMemory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Discovery {
    ZooKeeper,
    /// The servers are an active-passive pair.
    ZooKeeperHa,
}

impl Options {
    /// The options for the layers that decode rows and read files.
    pub fn read(&self) -> &ReadOptions {
        &self.read
    }

    /// Whether the options name a HiveServer2, or a ZooKeeper ensemble in which to find one.
    pub fn has_server(&self) -> bool {
        !self.hosts.is_empty()
    }

    /// Whether the options name a metastore, or Glue in its place.
    pub fn has_metastore(&self) -> bool {
        self.metastore.is_named()
    }

    /// The `user` option, if it was given.
    pub fn user(&self) -> Option<&str> {
        self.security.user.as_deref()
    }

    /// The `proxy_user` option, if it was given.
    pub fn proxy_user(&self) -> Option<&str> {
        self.proxy_user.as_deref()
    }

    /// The database for table names that do not include one.
    pub fn database(&self) -> &str {
        self.database.as_deref().unwrap_or("default")
    }

    /// How long any one reply may take to begin.
    pub fn reply_timeout(&self) -> Duration {
        self.timeouts.reply
    }

    /// Creates an interrupt whose deadline is the `timeout` option, counted from now.
    pub fn interrupt(&self) -> Interrupt {
        match self.timeout {
            Some(timeout) => Interrupt::new().with_deadline(Instant::now() + timeout),
            None => Interrupt::new(),
        }
    }

    /// Looks up Hive settings in the `hiveconf` option, and then in the site file. These values
    /// take the place of a session's settings when there is no HiveServer2 to ask.
    pub fn configured_settings(&self, keys: &[&str]) -> Result<Properties, Error> {
        let mut found = Properties::new();
        if let (Some(file), Some(path)) = (&self.site_file, &self.hive_site) {
            let unset: Vec<_> =
                keys.iter().copied().filter(|key| !self.hiveconf.contains_key(*key)).collect();
            let located =
                |problem| Error::invalid(problem).within(format!("in {}", path.display()));
            found = file.reveal().values("", &unset).map_err(located)?;
        }
        let given = |key: &&str| Some((key.to_string(), self.hiveconf.get(*key)?.reveal().clone()));
        found.extend(keys.iter().filter_map(given));
        Ok(found)
    }

    /// Replaces each `${name}` in `filter` that the `hivevar` or `hiveconf` option defines. The
    /// server's own variables, such as `${env:HOME}`, are left as text.
    pub fn expand_filter(&self, filter: &str) -> Result<String, Error> {
        variables::expand_filter(filter, &self.hivevar, &self.hiveconf, &self.init_statements)
    }

    /// Adds the default database to `name` if it has none, since the metastore needs both parts.
    pub fn qualify(&self, name: &TableName) -> Result<TableName, Error> {
        let name = name.or_in(self.database());
        self.metastore_database(name.database()).map(|_| name)
    }

    /// Normalises a database name for the metastore. `None` selects the `database` option.
    pub fn metastore_database(&self, name: Option<&str>) -> Result<String, Error> {
        match hive_model::identifier(name.unwrap_or(self.database())) {
            // The metastore would read a name that starts with `@` as a catalog and a database.
            Ok(name) if name.starts_with('@') => {
                Err(Error::invalid("a database's name cannot start with `@`"))
            }
            other => other.map_err(|error| Error::invalid(format!("the database has an {error}"))),
        }
    }

    /// Builds the metastore's configuration. It fails if the options name no metastore, or Glue.
    pub fn metastore_config(&self) -> Result<MetastoreConfig, Error> {
        let own = &self.metastore;
        if !self.has_metastore() {
            return Err(Error::invalid(
                "no metastore is named; give one, such as metastore=thrift://host:9083",
            ));
        }
        if own.glue.is_some() {
            let problem = "Glue is only read; a change to a database or table needs a Hive metastore, or AWS's own tools";
            return Err(Error::Unsupported(problem.into()));
        }
        if self.proxy_user.is_some() {
            let problem = "the metastore would act as the signed-in user and not as proxy_user; leave that out";
            return Err(Error::Unsupported(problem.into()));
        }
        let mut config =
            MetastoreConfig::new(own.endpoints.clone(), own.security.profile(&self.security)?);
        config.profile.max_reply_bytes = self.limits.reply_bytes;
        config.limits.reply_bytes = self.limits.reply_bytes;
        config.user = self.security.user().into();
        config.timeouts.connect = own.connect_timeout.unwrap_or(config.timeouts.connect);
        config.timeouts.reply = config.timeouts.reply.min(self.timeouts.reply);
        Ok(config)
    }

    /// The timeouts for Glue, and the size of its largest reply.
    #[cfg(feature = "glue")]
    pub(crate) fn glue_limits(&self) -> (Timeouts, usize) {
        // AWS's own tools wait a minute for a reply.
        let mut timeouts = self.timeouts;
        timeouts.connect = self.metastore.connect_timeout.unwrap_or(Duration::from_secs(5));
        timeouts.reply = timeouts.reply.min(Duration::from_secs(60));
        (timeouts, self.limits.reply_bytes)
    }

    /// Returns the options that make a worker read files as this process would. Returns `None` if a
    /// `storage_option` is named like a secret, which must not be copied to other machines.
    pub fn for_split_worker(&self) -> Option<Vec<(&'static str, String)>> {
        let read = &self.read;
        let is_nanoseconds = read.timestamp_unit == Some(TimestampUnit::Nanosecond);
        let mut options = vec![
            ("local_files", read.local_files.to_string()),
            ("timestamp_unit", if is_nanoseconds { "ns" } else { "us" }.into()),
            ("timestamp_truncate", read.timestamp_truncate.to_string()),
            ("string_views", read.string_views.to_string()),
            ("max_line_length", read.max_line_length.to_string()),
            ("delete_memory", read.delete_memory.to_string()),
            ("show_server_message", read.show_server_message.to_string()),
            ("timeout", self.timeout.unwrap_or_default().as_secs_f64().to_string()),
            ("reply_timeout", self.timeouts.reply.as_secs_f64().to_string()),
        ];
        let pair = |(key, value): (&String, &Redacted)| format!("{key}={}", value.reveal());
        options.extend(read.storage_options.iter().map(|entry| ("storage_option", pair(entry))));
        (!self.has_storage_secret()).then_some(options)
    }

    pub(super) fn defaults() -> Options {
        Options {
            hosts: Vec::new(),
            discovery: None,
            zookeeper_namespace: None,
            prefer_server: None,
            connect_attempts: 1,
            retry_interval: Duration::from_secs(1),
            hive_site: None,
            site_file: None,
            security: ProfileOptions::default(),
            proxy_user: None,
            metastore: MetastoreOptions::default(),
            saw_secret: false,
            warnings: Vec::new(),
            database: None,
            hiveconf: BTreeMap::new(),
            hivevar: BTreeMap::new(),
            init_file: None,
            init_statements: Vec::new(),
            timeout: None,
            timeouts: Timeouts::default(),
            limits: Limits::default(),
            read: ReadOptions::default(),
            settings_memory: SettingsMemory::default(),
        }
    }

    pub(crate) fn endpoints(&self) -> Vec<Endpoint> {
        let default = if self.discovery.is_some() { 2181 } else { 10_000 };
        self.hosts.iter().map(|(host, port)| Endpoint::new(host, port.unwrap_or(default))).collect()
    }

    /// Builds the configuration of a session on one server. `security` is a parameter because that
    /// server's published settings may have filled in some of it.
    pub(crate) fn session_config(
        &self,
        endpoint: Endpoint,
        security: &ProfileOptions,
    ) -> Result<Config, Error> {
        let mut config = Config::new(endpoint, security.profile()?);
        config.profile.max_reply_bytes = self.limits.reply_bytes;
        config.user = Some(security.user().into());
        config.proxy_user = self.proxy_user.clone();
        config.database = self.database.clone();
        config.settings = self.hiveconf.clone();
        config.variables = self.hivevar.clone();
        config.init = self.init_statements.clone();
        config.timeouts = self.timeouts;
        config.limits = self.limits;
        config.limits.depth = self.read.max_nesting.max(REPLY_DEPTH);
        Ok(config)
    }

    pub(super) fn holds_secret(&self) -> bool {
        let mut keys = self.hiveconf.keys().chain(self.hivevar.keys());
        self.saw_secret || keys.any(|key| looks_secret(key)) || self.has_storage_secret()
    }

    fn has_storage_secret(&self) -> bool {
        self.read.storage_options.keys().any(|key| is_storage_secret(key))
    }
}
