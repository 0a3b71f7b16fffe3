//! A server as its own settings describe it, in ZooKeeper or in `hive-site.xml`. They fill in what
//! the user left out, and never override or weaken what the user chose.

use std::collections::BTreeMap;

use crate::security::{Mechanism, Security};
use crate::url;

pub(crate) struct Instance<'a>(pub(crate) &'a BTreeMap<String, String>);

impl Instance<'_> {
    /// A setting under `hive.server2.`, unless it is empty.
    pub(crate) fn value(&self, key: &str) -> Option<&str> {
        self.0
            .get(&format!("hive.server2.{key}"))
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    /// Whether a setting is `word`, or a list that holds it.
    pub(crate) fn says(&self, key: &str, word: &str) -> bool {
        self.value(key).is_some_and(|value| {
            value.split(',').any(|item| item.trim().eq_ignore_ascii_case(word))
        })
    }

    /// The user's options with the gaps filled, or why this server does not suit them.
    pub(crate) fn fill(&self, wanted: &Security) -> Result<Security, &'static str> {
        let mut security = wanted.clone();
        if self.says("authentication", "nosasl") && wanted.mechanism() != Some(Mechanism::NoSasl) {
            return Err("it has no authentication; set auth=nosasl to accept that");
        }
        if wanted.wants_tls() == Some(true) && self.says("use.SSL", "false") {
            return Err("it does not use TLS");
        }
        security.ssl = wanted.wants_tls().or(self.says("use.SSL", "true").then_some(true));
        match (wanted.wants_http(), self.value("transport.mode").map(str::to_lowercase).as_deref())
        {
            (Some(true), Some("binary")) => return Err("it has no HTTP transport"),
            (Some(false), Some("http")) => return Err("it has no binary transport"),
            (None, Some("http")) => security.over_http = Some(true),
            _ => {}
        }
        security.http_path =
            security.http_path.or(self.value("thrift.http.path").map(String::from));

        let takes_password =
            ["ldap", "pam", "custom"].iter().any(|kind| self.says("authentication", kind));
        let by_password = takes_password && wanted.password.is_some();
        security.auth =
            wanted.mechanism().or((self.says("authentication", "kerberos") && !by_password)
                .then_some(Mechanism::Kerberos));
        if security.auth == Some(Mechanism::Kerberos) {
            let principal = self
                .value("authentication.kerberos.principal")
                .filter(|name| !name.contains(char::is_control));
            security.principal = security.principal.or(principal.map(String::from));
        }
        Ok(security)
    }

    /// The same for an entry in ZooKeeper, which a stranger may have written. Over HTTP a ticket or
    /// token goes out before the server has proved anything, so an entry cannot choose that alone.
    pub(crate) fn fill_warily(&self, wanted: &Security) -> Result<Security, &'static str> {
        let security = self.fill(wanted)?;
        let is_mutual = matches!(wanted.mechanism(), Some(Mechanism::Kerberos | Mechanism::Token));
        let is_pinned = wanted.tls.ca_file.is_some() && wanted.wants_tls() == Some(true);
        if is_mutual && !is_pinned && security.wants_http() != wanted.wants_http() {
            return Err(
                "it uses HTTP, where a server does not prove itself; set transport_mode=http to accept that",
            );
        }
        Ok(security)
    }

    /// The host, and the port of the transport that `security` uses.
    pub(crate) fn address(&self, security: &Security) -> Option<(String, u16)> {
        let published = self.value("instance.uri").and_then(url::host_and_port);
        let bound = self
            .value("thrift.bind.host")
            .filter(|host| !["0.0.0.0", "::"].contains(host))
            .and_then(url::host_and_port);
        let (key, default) = if security.wants_http() == Some(true) {
            ("thrift.http.port", 10_001)
        } else {
            ("thrift.port", 10_000)
        };
        let port = match self.value(key) {
            Some(port) => port.parse().ok()?,
            None => published.as_ref().and_then(|(_, port)| *port).unwrap_or(default),
        };
        Some((bound.or(published)?.0, port))
    }
}
