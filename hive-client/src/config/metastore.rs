//! The options for the metastore, and how a site file completes them.

use std::time::Duration;

use hive_model::SiteFile;
use hs2_auth::{Endpoint, MetastoreProfileOptions};

use super::address::metastore_endpoints;
use super::glue::GlueOptions;

#[derive(Clone, Debug, Default)]
pub(crate) struct MetastoreOptions {
    pub(super) endpoints: Vec<Endpoint>,
    /// This takes the place of the endpoints.
    pub(crate) glue: Option<GlueOptions>,
    /// Whether the endpoints came from `hive_site` because the user named none.
    pub(crate) is_from_site: bool,
    pub(super) security: MetastoreProfileOptions,
    pub(super) connect_timeout: Option<Duration>,
}

impl MetastoreOptions {
    /// Takes the value of the `metastore` option, or returns `None` if it is invalid.
    pub(super) fn set_address(&mut self, text: &str) -> Option<()> {
        (self.endpoints, self.glue) = match text.trim().split_once("://") {
            Some((scheme, address)) if scheme.eq_ignore_ascii_case("glue") => {
                (Vec::new(), Some(GlueOptions::parse(address)?))
            }
            _ => (metastore_endpoints(text)?, None),
        };
        Some(())
    }

    pub(super) fn is_named(&self) -> bool {
        !self.endpoints.is_empty() || self.glue.is_some()
    }

    /// Fills in unset options from a `hive-site.xml`. The file can add protection but never remove
    /// it.
    pub(super) fn fill(&mut self, site: &SiteFile) -> Result<(), String> {
        let value = |keys: [&str; 2]| -> Result<Option<String>, String> {
            let given = |key| site.value(key).map(|value| value.filter(|text| !text.is_empty()));
            given(keys[0])?.map_or_else(|| given(keys[1]), |value| Ok(Some(value)))
        };
        let is = |keys, word: &str| {
            value(keys).map(|value| value.is_some_and(|value| value.eq_ignore_ascii_case(word)))
        };
        // With service discovery, the URIs name ZooKeeper's members rather than metastores, so they
        // are not used.
        let discovery =
            ["metastore.service.discovery.mode", "hive.metastore.service.discovery.mode"];
        if !self.is_named()
            && !is(discovery, "zookeeper")?
            && let Some(uris) = value(["metastore.thrift.uris", "hive.metastore.uris"])?
        {
            self.endpoints = metastore_endpoints(&uris).unwrap_or_else(|| {
                log::warn!(
                    "the site file's metastore is not used, as it is not thrift://HOST:PORT"
                );
                Vec::new()
            });
            self.is_from_site = true;
        }
        if is(["metastore.sasl.enabled", "hive.metastore.sasl.enabled"], "true")? {
            self.security.kerberos.get_or_insert(true);
            if self.security.principal.is_none() {
                self.security.principal =
                    value(["metastore.kerberos.principal", "hive.metastore.kerberos.principal"])?;
            }
        }
        if is(["metastore.use.SSL", "hive.metastore.use.SSL"], "true")? {
            self.security.ssl.get_or_insert(true);
        }
        Ok(())
    }
}
