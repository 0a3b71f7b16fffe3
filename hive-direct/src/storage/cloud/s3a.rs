//! Reads the settings of Hadoop's S3A connector for one bucket.

use std::net::Ipv4Addr;

use hive_aws::{Credentials, Role};
use object_store::ClientConfigKey;
use object_store::aws::AmazonS3ConfigKey as Key;

use super::{class_name, is_true};
use crate::error::Error;
use crate::storage::hadoop_site::HadoopSite;

const PROVIDERS: &str = "aws.credentials.provider";
const KEY_PROVIDERS: [&str; 2] =
    ["SimpleAWSCredentialsProvider", "TemporaryAWSCredentialsProvider"];
/// Each of these says whom requests are made as, for all buckets or after `bucket.NAME.`.
pub(super) const IDENTITY_KEYS: [&str; 2] = ["access.key", "assumed.role.arn"];

pub(super) struct S3a<'a> {
    /// This is `None` if the cluster reads the location with another connector.
    site: Option<&'a HadoopSite>,
    bucket: &'a str,
}

/// Whom the site files say to act as. The default leaves it to AWS's standard chain.
#[derive(Default)]
pub(super) struct SiteIdentity {
    pub(super) is_anonymous: bool,
    pub(super) keys: Option<Credentials>,
    pub(super) role: Option<Role>,
}

impl<'a> S3a<'a> {
    pub(super) fn new(site: &'a HadoopSite, scheme: &str, bucket: &'a str) -> Result<Self, Error> {
        // EMR reads `s3:` with a connector of its own, and `fs.s3a.*` may be for another store.
        let class = site.get(&format!("fs.{scheme}.impl"))?.unwrap_or_default();
        let is_s3a = scheme == "s3a" || class_name(&class) == "S3AFileSystem";
        Ok(S3a { site: is_s3a.then_some(site), bucket })
    }

    pub(super) fn identity(&self) -> Result<SiteIdentity, Error> {
        let (mut identity, mut providers) = (SiteIdentity::default(), self.classes(PROVIDERS)?);
        if providers.first().is_some_and(|it| it == "AssumedRoleCredentialProvider") {
            identity.role = Some(self.role()?);
            providers = self.classes("assumed.role.credentials.provider")?;
        }
        if providers.is_empty() {
            identity.keys = self.keys(self.get("session.token")?)?;
        }
        let mut wants_only_keys = !providers.is_empty();
        let takes_keys = providers.is_empty()
            || providers.iter().any(|name| KEY_PROVIDERS.contains(&name.as_str()));
        for provider in providers {
            identity.keys = match (provider.as_str(), self.get("session.token")?) {
                ("SimpleAWSCredentialsProvider", _) => self.keys(None)?,
                ("TemporaryAWSCredentialsProvider", token @ Some(_)) => self.keys(token)?,
                ("TemporaryAWSCredentialsProvider", None) => None,
                // The variables have been tried already.
                ("EnvironmentVariableCredentialsProvider", _) => None,
                ("AnonymousAWSCredentialsProvider", _) => {
                    return Ok(SiteIdentity { is_anonymous: true, ..identity });
                }
                _ => {
                    wants_only_keys = false;
                    break;
                }
            };
            if identity.keys.is_some() {
                break;
            }
        }
        // The default profile or the machine's role would be another identity than the cluster's.
        let has_own_store = self.get("security.credential.provider.path")?.is_some();
        if identity.keys.is_none() && (wants_only_keys || (has_own_store && takes_keys)) {
            return Err(Error::storage(
                "the site files have S3A sign in with keys that they do not hold, and a .jceks \
                 store is not read; set AWS_PROFILE or the AWS_* keys, or give the storage option \
                 site_file=none",
            ));
        }
        Ok(identity)
    }

    /// The settings of the store that the site files point to: its address, region and encryption.
    pub(super) fn store(&self) -> Result<Vec<(Key, String)>, Error> {
        let mut settings = self.address()?;
        settings.extend(self.get("endpoint.region")?.map(|region| (Key::Region, region)));
        if is_true(self.get("requester.pays.enabled")?) {
            settings.push((Key::RequestPayer, "true".into()));
        }
        let key = self.first(&["encryption.key", "server-side-encryption.key"]);
        let (kind, key_name) = match self.encryption()?.as_str() {
            "AES256" => ("AES256", ""),
            "SSE-KMS" => ("aws:kms", "sse_kms_key_id"),
            "DSSE-KMS" => ("aws:kms:dsse", "sse_kms_key_id"),
            "SSE-C" => ("sse-c", "sse_customer_key_base64"),
            _ => return Ok(settings),
        };
        // `object_store` does not export the type of these keys.
        settings.extend("server_side_encryption".parse().ok().zip(Some(kind.into())));
        settings.extend(key_name.parse().ok().zip(key?));
        Ok(settings)
    }

    /// The bytes of such objects are ciphertext, which a text table would take for rows.
    pub(super) fn check_encryption(&self) -> Result<(), Error> {
        match self.encryption()?.starts_with("CSE-") {
            true => {
                Err(Error::refused("the site files say that S3A encrypts objects on the client"))
            }
            false => Ok(()),
        }
    }

    fn encryption(&self) -> Result<String, Error> {
        let names = ["encryption.algorithm", "server-side-encryption-algorithm"];
        Ok(self.first(&names)?.unwrap_or_default().to_uppercase())
    }

    fn address(&self) -> Result<Vec<(Key, String)>, Error> {
        let Some(endpoint) = self.get("endpoint")? else { return Ok(Vec::new()) };
        let has_tls = self.get("connection.ssl.enabled")?.is_none_or(|it| is_true(Some(it)));
        let default_scheme = if has_tls { "https" } else { "http" };
        let (scheme, host) = endpoint.split_once("://").unwrap_or((default_scheme, &endpoint));
        let host = host.trim_end_matches('/');
        // AWS's own endpoints are left to the client, which can then follow a bucket to its region.
        if host == "s3.amazonaws.com" {
            return Ok(Vec::new());
        }
        let region = host.strip_prefix("s3.").and_then(|it| it.strip_suffix(".amazonaws.com"));
        if let Some(region) = region.filter(|region| !region.contains('.')) {
            return Ok(vec![(Key::Region, region.into())]);
        }
        let name = host.split([':', '/']).next().unwrap_or_default();
        let is_address = name.parse::<Ipv4Addr>().is_ok() || host.starts_with('[');
        let is_path_style = is_true(self.get("path.style.access")?)
            || is_address
            || self.bucket.contains(['.', '_']);
        let bucket = if is_path_style { String::new() } else { format!("{}.", self.bucket) };
        Ok(vec![
            (Key::Endpoint, format!("{scheme}://{bucket}{host}")),
            (Key::VirtualHostedStyleRequest, (!is_path_style).to_string()),
            (Key::Client(ClientConfigKey::AllowHttp), (scheme == "http").to_string()),
        ])
    }

    fn keys(&self, token: Option<String>) -> Result<Option<Credentials>, Error> {
        let own = format!("fs.s3a.bucket.{}.access.key", self.bucket);
        let is_own = self.site.is_some_and(|site| site.keys().any(|key| key == own));
        let source =
            format!("{} in the site files", if is_own { &own } else { "fs.s3a.access.key" });
        match (self.get("access.key")?, self.get("secret.key")?) {
            (Some(id), Some(secret)) => {
                Ok(Some(Credentials::new(&id, &secret, token.as_deref(), &source)))
            }
            (Some(_), None) => Err(Error::storage(format!(
                "{source} has no secret key beside it, and a .jceks store is not read"
            ))),
            (None, _) => Ok(None),
        }
    }

    fn role(&self) -> Result<Role, Error> {
        let (mut role, get) = (Role::default(), |key| self.get(&format!("assumed.role.{key}")));
        role.arn =
            get("arn")?.ok_or(Error::storage("the site files lack fs.s3a.assumed.role.arn"))?;
        role.session_name = get("session.name")?;
        role.external_id = get("external.id")?;
        role.policy = get("policy")?;
        let url =
            |host: String| if host.contains("://") { host } else { format!("https://{host}") };
        role.sts_endpoint = get("sts.endpoint")?.map(url);
        role.sts_region = get("sts.endpoint.region")?;
        Ok(role)
    }

    fn classes(&self, key: &str) -> Result<Vec<String>, Error> {
        let list = self.get(key)?.unwrap_or_default();
        Ok(list.split(',').map(class_name).filter(|it| !it.is_empty()).map(String::from).collect())
    }

    fn get(&self, key: &str) -> Result<Option<String>, Error> {
        self.first(&[key])
    }

    /// The bucket's own value for any of `keys` wins over the general ones.
    fn first(&self, keys: &[&str]) -> Result<Option<String>, Error> {
        let own = keys.iter().map(|key| format!("fs.s3a.bucket.{}.{key}", self.bucket));
        let keys: Vec<_> = own.chain(keys.iter().map(|key| format!("fs.s3a.{key}"))).collect();
        self.site.map_or(Ok(None), |site| site.first(&keys))
    }
}

#[test]
fn the_store_is_addressed_as_s3a_would() {
    let site = HadoopSite::of(&[
        ("fs.s3a.endpoint", "store.example.com"),
        ("fs.s3a.bucket.flat.path.style.access", "true"),
        ("fs.s3a.bucket.aws.endpoint", "s3.eu-west-1.amazonaws.com"),
        ("fs.s3a.bucket.aws.server-side-encryption-algorithm", "SSE-KMS"),
        ("fs.s3a.encryption.key", "alias/lake"),
    ]);
    let values = |scheme, bucket| {
        let settings = S3a::new(&site, scheme, bucket).unwrap().store().unwrap();
        Vec::from_iter(settings.into_iter().map(|(_, value)| value)).join(" ")
    };
    assert_eq!(values("s3a", "lake"), "https://lake.store.example.com true false");
    assert_eq!(values("s3a", "flat"), "https://store.example.com false false");
    assert_eq!(values("s3a", "aws"), "eu-west-1 aws:kms alias/lake");
    assert_eq!(values("s3", "lake"), "");
}

#[test]
fn keys_are_used_only_by_a_provider_that_takes_them() {
    let token = |providers| {
        let site = HadoopSite::of(&[
            ("fs.s3a.access.key", "id"),
            ("fs.s3a.secret.key", "secret"),
            ("fs.s3a.session.token", "token"),
            ("fs.s3a.aws.credentials.provider", providers),
        ]);
        let keys = S3a::new(&site, "s3a", "lake").unwrap().identity().unwrap().keys?;
        Some(keys.reveal().session_token().is_some())
    };
    assert_eq!(token(""), Some(true));
    assert_eq!(
        token("a.EnvironmentVariableCredentialsProvider,\n b.SimpleAWSCredentialsProvider"),
        Some(false)
    );
    assert_eq!(token("a.InstanceProfileCredentialsProvider, b.SimpleAWSCredentialsProvider"), None);
}

#[test]
fn keys_that_are_elsewhere_are_not_replaced_by_another_identity() {
    let is_refused = |providers, store| {
        let site = HadoopSite::of(&[("fs.s3a.aws.credentials.provider", providers), (store, "x")]);
        S3a::new(&site, "s3a", "lake").unwrap().identity().is_err()
    };
    let (own, general) = (
        "fs.s3a.bucket.lake.security.credential.provider.path",
        "hadoop.security.credential.provider.path",
    );
    let either = "a.SimpleAWSCredentialsProvider,b.IAMInstanceCredentialsProvider";
    assert!(is_refused("a.SimpleAWSCredentialsProvider", general));
    assert!(is_refused("", own) && is_refused(either, own));
    assert!(!is_refused("", general) && !is_refused(either, general));
    assert!(!is_refused("b.IAMInstanceCredentialsProvider", own));
}
