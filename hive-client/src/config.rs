//! What a session is opened with.

use std::collections::BTreeMap;

use hive_model::Redacted;
use hs2_auth::{Endpoint, Profile, Timeouts};
use hs2_proto::Limits;

/// Where to connect, as whom, and with which session state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The server.
    pub endpoint: Endpoint,
    /// The transport and the sign-in.
    pub profile: Profile,
    /// The name in the OpenSession request. Only a `NOSASL` server goes by it.
    pub user: Option<String>,
    /// The user to act as, which takes proxy rights on the server.
    pub proxy_user: Option<String>,
    /// The session's first database.
    pub database: Option<String>,
    /// Configuration. The session does not open if the server refuses one of these.
    pub settings: BTreeMap<String, Redacted>,
    /// Values for `${name}` in SQL.
    pub variables: BTreeMap<String, Redacted>,
    /// Configuration to go without if the server refuses it; see [`Session::refused`].
    ///
    /// [`Session::refused`]: crate::Session::refused
    pub preferences: BTreeMap<&'static str, &'static str>,
    /// How long the server may stay silent.
    pub timeouts: Timeouts,
    /// Bounds on replies.
    pub limits: Limits,
}

impl Config {
    /// The defaults for everything else.
    pub fn new(endpoint: Endpoint, profile: Profile) -> Config {
        Config {
            endpoint,
            profile,
            user: None,
            proxy_user: None,
            database: None,
            settings: BTreeMap::new(),
            variables: BTreeMap::new(),
            preferences: BTreeMap::new(),
            timeouts: Timeouts::default(),
            limits: Limits::default(),
        }
    }

    /// The map that OpenSession takes.
    pub(crate) fn session_state(&self, refused: &[&str]) -> BTreeMap<String, String> {
        let mut state = BTreeMap::new();
        // Without a prefix a key goes unvalidated, so older servers pass over one that they lack.
        for (key, value) in &self.preferences {
            if !refused.contains(key) && !self.settings.contains_key(*key) {
                state.insert(key.to_string(), value.to_string());
            }
        }
        for (prefix, entries) in [("hiveconf", &self.settings), ("hivevar", &self.variables)] {
            for (key, value) in entries {
                state.insert(format!("set:{prefix}:{key}"), value.reveal().clone());
            }
        }
        state.extend(self.database.clone().map(|name| ("use:database".into(), name)));
        state.extend(self.proxy_user.clone().map(|name| ("hive.server2.proxy.user".into(), name)));
        state
    }
}
