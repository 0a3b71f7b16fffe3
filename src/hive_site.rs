//! Addresses and principals from a cluster's own `hive-site.xml`.

use std::collections::BTreeMap;

use crate::instance::Instance;
use crate::security::Mechanism;
use crate::settings::{Discovery, Settings};
use crate::url;

/// Fills in what the URL and the other options left out.
pub(crate) fn apply(contents: &[u8], settings: &mut Settings) -> Result<(), String> {
    let properties = properties(contents)?;
    settings.metastore.fill(&properties);
    settings.site_rules = properties.clone();
    settings.site_rules.retain(|key, _| hive_planner::Rules::SETTINGS.contains(&key.as_str()));
    let site = Instance(&properties);
    // Unlike a ZooKeeper entry, this is a file that the user chose to believe.
    if site.says("authentication", "nosasl") && settings.security.mechanism().is_none() {
        settings.security.auth = Some(Mechanism::NoSasl);
    }
    let unsuitable = |reason| format!("the server does not suit the other options: {reason}");
    settings.security = site.fill(&settings.security).map_err(unsuitable)?;
    if !settings.hosts.is_empty() {
        return Ok(());
    }
    if site.says("support.dynamic.service.discovery", "true") {
        let is_pair = site.says("active.passive.ha.enable", "true");
        settings.discovery =
            Some(if is_pair { Discovery::ZooKeeperHa } else { Discovery::ZooKeeper });
        let namespace = site.value(if is_pair {
            "active.passive.ha.registry.namespace"
        } else {
            "zookeeper.namespace"
        });
        settings.namespace = settings.namespace.take().or(namespace.map(String::from));
        let port =
            properties.get("hive.zookeeper.client.port").and_then(|port| port.trim().parse().ok());
        let member =
            |text: &str| url::host_and_port(text.trim()).map(|(host, own)| (host, own.or(port)));
        let quorum = properties
            .get("hive.zookeeper.quorum")
            .and_then(|quorum| quorum.split(',').map(member).collect());
        settings.hosts = quorum.ok_or("hive.zookeeper.quorum is missing or malformed")?;
    } else {
        settings
            .hosts
            .extend(site.address(&settings.security).map(|(host, port)| (host, Some(port))));
        if settings.hosts.is_empty() && settings.metastore.endpoints.is_empty() {
            return Err("no host and port are named for HiveServer2; give a URL too".into());
        }
    }
    Ok(())
}

fn properties(contents: &[u8]) -> Result<BTreeMap<String, String>, String> {
    let text = String::from_utf8_lossy(contents);
    // The parser's message can quote the file, which may hold the metastore's password.
    let document = roxmltree::Document::parse(&text)
        .map_err(|error| format!("line {}: the XML is malformed", error.pos().row))?;
    let property = |node: roxmltree::Node| {
        let child = |tag| {
            Some(node.children().find(|child| child.has_tag_name(tag))?.text()?.trim().to_string())
        };
        Some((child("name")?, child("value")?))
    };
    Ok(document
        .descendants()
        .filter(|node| node.has_tag_name("property"))
        .filter_map(property)
        .collect())
}
