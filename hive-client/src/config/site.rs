//! Takes addresses and principals from a cluster's `hive-site.xml` or `beeline-site.xml`.
//!
//! Variables are expanded only in the properties that are needed, because many others in a server's
//! file refer to system properties of its JVM.

use hive_model::SiteFile;
use hs2_auth::PublishedSettings;

use super::address::{host_and_port, published_address};
use super::options::{Discovery, Options};

const NAMED_URL: &str = "beeline.hs2.jdbc.url.";

/// Returns the URL that beeline would connect to by default, or `None` if the file is not a
/// `beeline-site.xml`.
pub(super) fn beeline_url(file: &SiteFile) -> Result<Option<String>, String> {
    if !file.keys().any(|key| key.starts_with(NAMED_URL)) {
        return Ok(None);
    }
    let named = |name: &str| file.value(&format!("{NAMED_URL}{name}"));
    match named("default")?.map(|name| named(&name)).transpose()?.flatten() {
        None => Err(format!("{NAMED_URL}default names none of the URLs")),
        url => Ok(url),
    }
}

/// Fills in what the URL and the other options left out.
pub(super) fn fill(file: &SiteFile, options: &mut Options) -> Result<(), String> {
    if file.keys().any(|key| key.starts_with("beeline.hs2.connection.")) {
        return Err("a beeline-hs2-connection.xml is not read; give its values in a URL".into());
    }
    options.metastore.fill(file)?;

    let security = &mut options.security;
    let mut keys = vec!["authentication", "use.SSL", "transport.mode"];
    keys.extend(security.http_path.is_none().then_some("thrift.http.path"));
    keys.extend(security.principal.is_none().then_some("authentication.kerberos.principal"));
    let unsuitable = |reason| format!("the server does not suit the other options: {reason}");
    *security = published(file, &keys)?.complete_from_site_file(security).map_err(unsuitable)?;
    if options.has_server() { Ok(()) } else { fill_hosts(file, options) }
}

fn fill_hosts(file: &SiteFile, options: &mut Options) -> Result<(), String> {
    let is_on = |key| -> Result<bool, String> {
        let value = file.value(&format!("hive.server2.{key}"))?;
        Ok(value.is_some_and(|value| value.eq_ignore_ascii_case("true")))
    };
    if !is_on("support.dynamic.service.discovery")? {
        let keys = ["instance.uri", "thrift.bind.host", "thrift.port", "thrift.http.port"];
        let address = published_address(&published(file, &keys)?, &options.security);
        options.hosts.extend(address.map(|(host, port)| (host, Some(port))));
        if !options.has_server() && !options.has_metastore() {
            return Err("no host and port are named for HiveServer2; give a URL too".into());
        }
        return Ok(());
    }
    let (discovery, namespace) = match is_on("active.passive.ha.enable")? {
        true => (Discovery::ZooKeeperHa, "hive.server2.active.passive.ha.registry.namespace"),
        false => (Discovery::ZooKeeper, "hive.server2.zookeeper.namespace"),
    };
    options.discovery = Some(discovery);
    if options.zookeeper_namespace.is_none() {
        options.zookeeper_namespace = file.value(namespace)?.filter(|name| !name.is_empty());
    }
    let port = file.value("hive.zookeeper.client.port")?.and_then(|port| port.parse().ok());
    let member = |text: &str| host_and_port(text.trim()).map(|(host, own)| (host, own.or(port)));
    let quorum = file.value("hive.zookeeper.quorum")?;
    let quorum = quorum.and_then(|quorum| quorum.split(',').map(member).collect());
    options.hosts = quorum.ok_or("hive.zookeeper.quorum is missing or malformed")?;
    Ok(())
}

fn published(file: &SiteFile, keys: &[&str]) -> Result<PublishedSettings, String> {
    file.values("hive.server2.", keys).map(PublishedSettings::new)
}
