//! The client of a container in Azure, with the settings of Hadoop's ABFS and WASB connectors.

use std::env;
use std::sync::Arc;

use object_store::azure::{AzureConfigKey as Key, MicrosoftAzureBuilder};

use super::given::Given;
use super::{ANY, Connection, Inputs, class_name, invalid, is_true, retries, silence};
use crate::error::Error;
use crate::storage::hadoop_site::HadoopSite;

/// The keys that choose a kind of credentials, in the order that `object_store` prefers them.
const KINDS: [(Key, &str); 6] = [
    (Key::FabricSessionToken, "a Fabric session"),
    (Key::Token, "a bearer token"),
    (Key::AccessKey, "an account key"),
    (Key::FederatedTokenFile, "a workload identity"),
    (Key::ClientSecret, "a service principal"),
    (Key::SasKey, "a shared access signature"),
];
const MANAGED_IDENTITY: &str = "the machine's managed identity";

/// A kind of credentials in words, and its settings.
type SiteIdentity = (&'static str, Vec<(Key, Option<String>)>);

pub(super) fn connect(authority: &str, inputs: &Inputs) -> Result<Connection, Error> {
    let mut given = Given::<Key>::new("AZURE_", inputs.options);
    let (container, host) = authority.split_once('@').unwrap_or((authority, ""));
    // One account's key or signature is of no use at another, whose owner must not see it.
    let account = host.split_once('.').map(|(account, _)| account);
    if account.zip(given.get(Key::AccountName)).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b)) {
        [Key::AccessKey, Key::SasKey].into_iter().for_each(|key| given.forget_variable(key));
    }
    let own = own_identity(&given);
    inputs.check_site(own.is_some())?;
    let site = if own.is_none() { site_identity(&inputs.site, container, host)? } else { None };
    let identity = own.or(site.as_ref().map(|(kind, _)| format!("{kind} in the site files")));
    let identity = identity.unwrap_or(MANAGED_IDENTITY.into());

    // App Service names its managed identity's endpoint here.
    let mut settings = vec![(Key::MsiEndpoint, env::var("IDENTITY_ENDPOINT").ok())];
    settings.extend(site.into_iter().flat_map(|(_, settings)| settings));
    let settings = settings.iter().filter_map(|(key, value)| Some((*key, value.as_deref()?)));
    let builder =
        settings.chain(given.all()).fold(MicrosoftAzureBuilder::new(), |builder, (key, value)| {
            builder.with_config(key, value)
        });
    let builder = builder.with_url(format!("abfss://{authority}")).with_retry(retries());
    let store = builder.with_http_connector(silence::Connector).build();
    Ok(Connection { bucket: Arc::new(store.map_err(invalid("Azure", &identity))?), identity })
}

/// One authority that stands for every account, or else one for each account in the site files.
pub(super) fn configured(inputs: &Inputs) -> Vec<String> {
    let any = |host: &str| format!("{ANY}@{host}");
    let everywhere = any(&format!("{ANY}.dfs.core.windows.net"));
    if own_identity(&Given::new("AZURE_", inputs.options)).is_some() {
        return vec![everywhere];
    }
    let authority = |key: &str| match key.strip_prefix("fs.azure.account.")? {
        "key" | "auth.type" => Some(everywhere.clone()),
        rest => rest.strip_prefix("key.").or(rest.strip_prefix("auth.type.")).map(any),
    };
    inputs.site.keys().filter_map(authority).collect()
}

fn own_identity(given: &Given<Key>) -> Option<String> {
    let kind = KINDS.iter().find(|(key, _)| given.get(*key).is_some());
    Some(match kind {
        _ if is_true(given.get(Key::SkipSignature)) => {
            "no credentials, as for a public container".into()
        }
        Some((key, kind)) => format!("{kind} in {}", given.origin(*key)),
        None if is_true(given.get(Key::UseEmulator)) => "the emulator's account key".into(),
        None if is_true(given.get(Key::UseAzureCli)) => "the sign-in of `az login`".into(),
        None => {
            given.first(&[Key::ClientId, Key::ObjectId, Key::MsiResourceId, Key::MsiEndpoint])?;
            MANAGED_IDENTITY.into()
        }
    })
}

fn site_identity(
    site: &HadoopSite,
    container: &str,
    host: &str,
) -> Result<Option<SiteIdentity>, Error> {
    // An account has a host for each connector, and the same credentials serve both.
    let hosts = [host.into(), host.replace(".dfs.", ".blob."), host.replace(".blob.", ".dfs.")];
    let get = |key: &str| {
        let own = hosts.iter().map(|host| format!("fs.azure.{key}.{host}"));
        site.first(&own.chain([format!("fs.azure.{key}")]).collect::<Vec<_>>())
    };
    let one = |kind, key, value: Option<String>| value.map(|it| (kind, vec![(key, Some(it))]));
    let signature = || -> Result<_, Error> {
        let fixed = [
            &format!("sas.fixed.token.{container}"),
            "sas.fixed.token",
            &format!("sas.{container}"),
        ];
        let token = fixed.into_iter().find_map(|key| get(key).transpose()).transpose()?;
        Ok(one("a shared access signature", Key::SasKey, token))
    };
    match get("account.auth.type")?.as_deref() {
        None | Some("SharedKey") => {
            // HDInsight stores the key encrypted, for a script on its own nodes to decrypt.
            let provider = get("account.keyprovider")?;
            let is_plain = provider.is_none_or(|class| class_name(&class) == "SimpleKeyProvider");
            match one("an account key", Key::AccessKey, get("account.key")?.filter(|_| is_plain)) {
                None => signature(),
                found => Ok(found),
            }
        }
        Some("SAS") => signature(),
        Some("OAuth") => oauth(&|key| get(&format!("account.{key}"))),
        Some(_) => Ok(None),
    }
}

fn oauth(
    get: &dyn Fn(&str) -> Result<Option<String>, Error>,
) -> Result<Option<SiteIdentity>, Error> {
    let client = (Key::ClientId, get("oauth2.client.id")?);
    Ok(Some(match class_name(&get("oauth.provider.type")?.unwrap_or_default()) {
        "ClientCredsTokenProvider" => {
            // The endpoint is AUTHORITY/TENANT/oauth2/token, or the same with v2.0.
            let endpoint = get("oauth2.client.endpoint")?.unwrap_or_default();
            let parts =
                endpoint.split_once("/oauth2/").and_then(|(start, _)| start.rsplit_once('/'));
            let (Some((host, tenant)), secret @ Some(_), Some(_)) =
                (parts, get("oauth2.client.secret")?, &client.1)
            else {
                return Ok(None);
            };
            let authority = [(Key::AuthorityHost, host), (Key::AuthorityId, tenant)];
            let authority = authority.map(|(key, value)| (key, Some(value.into())));
            ("a service principal", [[client, (Key::ClientSecret, secret)], authority].concat())
        }
        "WorkloadIdentityTokenProvider" => {
            let default = || "/var/run/secrets/azure/tokens/azure-identity-token".into();
            let file =
                (Key::FederatedTokenFile, Some(get("oauth2.token.file")?.unwrap_or_else(default)));
            (
                "a workload identity",
                vec![client, file, (Key::AuthorityId, get("oauth2.msi.tenant")?)],
            )
        }
        "MsiTokenProvider" => {
            ("a managed identity", vec![client, (Key::MsiEndpoint, get("oauth2.msi.endpoint")?)])
        }
        _ => return Ok(None),
    }))
}

#[test]
fn each_account_has_its_own_credentials() {
    let site = HadoopSite::of(&[
        ("fs.azure.account.key.plain.blob.core.windows.net", "key"),
        ("fs.azure.account.key.hidden.dfs.core.windows.net", "ciphertext"),
        (
            "fs.azure.account.keyprovider.hidden.dfs.core.windows.net",
            "a.ShellDecryptionKeyProvider",
        ),
        ("fs.azure.sas.lake.signed.blob.core.windows.net", "sig=1"),
        ("fs.azure.account.auth.type.app.dfs.core.windows.net", "OAuth"),
        ("fs.azure.account.oauth.provider.type", "a.ClientCredsTokenProvider"),
        ("fs.azure.account.oauth2.client.id", "id"),
        ("fs.azure.account.oauth2.client.secret", "secret"),
        (
            "fs.azure.account.oauth2.client.endpoint",
            "https://login.example.com/tenant/oauth2/v2.0/token",
        ),
    ]);
    let values = |account| {
        let found =
            site_identity(&site, "lake", &format!("{account}.dfs.core.windows.net")).unwrap();
        Vec::from_iter(found.into_iter().flat_map(|it| it.1).filter_map(|it| it.1)).join(" ")
    };
    let expected = ["key", "", "sig=1", "id secret https://login.example.com tenant", ""];
    assert_eq!(["plain", "hidden", "signed", "app", "other"].map(values), expected);
}
