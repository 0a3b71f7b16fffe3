//! The client of an S3 bucket.

use std::sync::Arc;

use async_trait::async_trait;
use hive_aws::{Credentials, Identity, Role, Settings};
use hive_model::ErrorKind;
use object_store::CredentialProvider;
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key, AwsCredential};

use super::given::Given;
use super::s3a::{self, S3a};
use super::{ANY, Connection, Inputs, invalid, is_true, redirect, retries};
use crate::error::Error;

/// The names of the storage option that chooses a profile.
pub(in crate::storage) const PROFILE_OPTIONS: [&str; 2] = ["aws_profile", "profile"];
/// A bucket elsewhere says where it is, in its first reply.
const FIRST_GUESS: &str = "us-east-1";
/// AWS's library takes these only from variables, so `object_store` serves them as options.
const ROLE_OPTIONS: [(Key, &str); 3] = [
    (Key::WebIdentityTokenFile, "a web identity"),
    (Key::ContainerCredentialsRelativeUri, "the container's role"),
    (Key::ContainerCredentialsFullUri, "the container's role"),
];

/// Who signs the requests.
enum Signer {
    Nobody,
    Aws,
    /// One of `object_store`'s own providers, with its description.
    ObjectStore(String),
}

pub(super) fn connect(scheme: &str, bucket: &str, inputs: &Inputs) -> Result<Connection, Error> {
    let given = Given::<Key>::new("AWS_", inputs.options);
    let s3a = S3a::new(&inputs.site, scheme, bucket)?;
    s3a.check_encryption()?;
    let (signer, settings) = choose_signer(&given, &s3a, inputs)?;
    let (is_named, has_keys) = (settings.named_profile().is_some(), settings.keys.is_some());
    let identity = Identity::new(settings);

    // The default profile's endpoint and region go with its own credentials, and not with others.
    let uses_profile = is_named || (!has_keys && matches!(signer, Signer::Aws));
    let in_profile = |ask: &dyn Fn() -> hive_aws::Pending<Option<String>>| match uses_profile {
        true => ask().wait(inputs.should_stop).map_err(from_aws),
        false => Ok(None),
    };
    let mut endpoint = given.first(&[Key::S3Endpoint, Key::Endpoint]).map(String::from);
    let mut from_site = if endpoint.is_none() { s3a.store()? } else { Vec::new() };
    let site_has =
        |wanted| from_site.iter().rfind(|(key, _)| *key == wanted).map(|it| it.1.clone());
    let (site_endpoint, mut site_region) = (site_has(Key::Endpoint), site_has(Key::Region));
    if endpoint.is_none() && (is_named || site_endpoint.is_none()) {
        endpoint = in_profile(&|| identity.endpoint("S3"))?;
        if endpoint.is_some() {
            (from_site, site_region) = (Vec::new(), None);
        }
    }
    let region = match given.first(&[Key::Region, Key::DefaultRegion]).or(site_region.as_deref()) {
        Some(region) => region.into(),
        None => in_profile(&|| identity.configured_region())?.unwrap_or(FIRST_GUESS.into()),
    };

    let site_settings = from_site.iter().map(|(key, value)| (*key, value.as_str()));
    let mut builder = site_settings
        .chain(given.all())
        .fold(AmazonS3Builder::new(), |builder, (key, value)| builder.with_config(key, value));
    if let Some(endpoint) = endpoint {
        // `object_store` panics on what is no URL.
        let has_scheme =
            ["http://", "https://"].iter().any(|it| endpoint.to_lowercase().starts_with(it));
        if !has_scheme || !endpoint.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::storage(
                "S3's endpoint must start with http:// or https://, and have no space or line end",
            ));
        }
        builder = builder.with_config(Key::S3Endpoint, endpoint);
    } else if site_endpoint.is_none() && region.starts_with("cn-") {
        let host = format!("https://s3.{region}.amazonaws.com.cn");
        builder = builder.with_endpoint(host).with_virtual_hosted_style_request(false);
    }
    let identity = match signer {
        Signer::Nobody => {
            builder = builder.with_skip_signature(true);
            "no credentials, as for a public bucket".into()
        }
        Signer::ObjectStore(source) => source,
        Signer::Aws => {
            let first = identity.credentials().wait(inputs.should_stop).map_err(from_aws)?;
            builder = builder.with_credentials(Arc::new(Provider(identity)));
            first.source().into()
        }
    };
    let connector = redirect::Connector::new(&region);
    let builder = builder.with_bucket_name(bucket).with_region(region).with_retry(retries());
    let store = builder.with_http_connector(connector.clone()).build();
    let store = store.map_err(invalid("S3", &identity))?;
    connector.sign_with(store.credentials());
    Ok(Connection { bucket: Arc::new(store), identity })
}

/// The buckets that the site files give an identity of their own, and [`ANY`] if the rest have one.
pub(super) fn configured(inputs: &Inputs) -> Vec<String> {
    let bucket = |key: &str| {
        let rest = key.strip_prefix("fs.s3a.")?;
        let start = s3a::IDENTITY_KEYS.iter().find_map(|key| rest.strip_suffix(key))?;
        Some(
            if start.is_empty() {
                ANY
            } else {
                start.strip_prefix("bucket.")?.strip_suffix('.')?
            }
            .into(),
        )
    };
    let mut buckets: Vec<String> = inputs.site.keys().filter_map(bucket).collect();
    let given = Given::<Key>::new("AWS_", inputs.options);
    let is_set_up = own_signer(&given, inputs).map_or(true, |(signer, settings)| {
        signer.is_some()
            || Identity::new(settings).is_set_up().wait(inputs.should_stop).unwrap_or(true)
    });
    buckets.extend(is_set_up.then(|| ANY.into()));
    buckets
}

fn choose_signer(
    given: &Given<Key>,
    s3a: &S3a,
    inputs: &Inputs,
) -> Result<(Signer, Settings), Error> {
    let (signer, mut settings) = own_signer(given, inputs)?;
    inputs.check_site(signer.is_some())?;
    if let Some(signer) = signer {
        return Ok((signer, settings));
    }
    let site = s3a.identity()?;
    (settings.keys, settings.role) = (site.keys, site.role);
    Ok((if site.is_anonymous { Signer::Nobody } else { Signer::Aws }, settings))
}

/// The signer that the options or the variables name, if they name one.
fn own_signer(given: &Given<Key>, inputs: &Inputs) -> Result<(Option<Signer>, Settings), Error> {
    let mut settings = Settings::default();
    let profile = PROFILE_OPTIONS.iter().find_map(|key| inputs.options.settings.get(*key));
    settings.profile = profile.map(|name| name.reveal().clone());
    settings.region = given.first(&[Key::Region, Key::DefaultRegion]).map(String::from);
    if is_true(given.get(Key::SkipSignature)) {
        return Ok((Some(Signer::Nobody), settings));
    }
    if settings.profile.is_none() || given.is_option(Key::AccessKeyId) {
        settings.keys = match (given.get(Key::AccessKeyId), given.get(Key::SecretAccessKey)) {
            (None, None) => None,
            (Some(id), Some(secret)) => {
                let source = format!("keys in {}", given.origin(Key::AccessKeyId));
                // A token in the environment belongs to the environment's keys.
                let is_theirs = given.is_option(Key::Token) || !given.is_option(Key::AccessKeyId);
                let token = given.get(Key::Token).filter(|_| is_theirs);
                Some(Credentials::new(id, secret, token, &source))
            }
            _ => {
                return Err(Error::storage(
                    "S3 has an access key id or a secret key, and not both",
                ));
            }
        };
    }
    let role = ROLE_OPTIONS.iter().find(|(key, _)| given.is_option(*key));
    let has_own = settings.keys.is_some() || settings.profile.is_some();
    // `object_store` knows a role only as a web identity's, and would otherwise pass over it.
    if given.is_option(Key::RoleArn) && (has_own || given.get(Key::WebIdentityTokenFile).is_none())
    {
        // AWS's library would pass over these, and assume the role as someone else.
        if !has_own && (role.is_some() || given.get(Key::MetadataEndpoint).is_some()) {
            return Err(Error::storage(
                "role_arn cannot go with a container's or an instance's endpoint in the storage \
                 options; name that in AWS's own variable, such as AWS_EC2_METADATA_SERVICE_ENDPOINT",
            ));
        }
        let (mut role, get) = (Role::default(), |key| given.get(key).map(String::from));
        role.arn = get(Key::RoleArn).unwrap_or_default();
        (role.session_name, role.sts_endpoint) = (get(Key::RoleSessionName), get(Key::StsEndpoint));
        settings.role = Some(role);
    }
    let signer = if has_own || settings.role.is_some() {
        Some(Signer::Aws)
    } else if let Some((_, source)) = role {
        Some(Signer::ObjectStore(format!("{source} in the storage options")))
    } else if settings.named_profile().is_some() {
        Some(Signer::Aws)
    } else if let Some(source) = metadata_role(given) {
        Some(Signer::ObjectStore(source.into()))
    } else {
        given.get(Key::WebIdentityTokenFile).map(|_| Signer::Aws)
    };
    Ok((signer, settings))
}

/// The role that `object_store` finds, if it is given settings that AWS's library does not know.
fn metadata_role(given: &Given<Key>) -> Option<&'static str> {
    let has_options = [Key::RoleArn, Key::StsEndpoint].into_iter().any(|key| given.is_option(key));
    let role = ROLE_OPTIONS.iter().find(|(key, _)| given.get(*key).is_some());
    (has_options || given.first(&[Key::MetadataEndpoint, Key::ImdsV1Fallback]).is_some())
        .then(|| role.map_or("the instance's role", |(_, source)| source))
}

fn from_aws(error: hive_aws::Error) -> Error {
    match error.kind() {
        ErrorKind::Cancelled => Error::stopped(),
        _ => Error::storage(error.to_string()),
    }
}

/// `object_store` asks this before each request, so a long read outlives its first credentials.
#[derive(Debug)]
struct Provider(Identity);

#[async_trait]
impl CredentialProvider for Provider {
    type Credential = AwsCredential;

    async fn get_credential(&self) -> object_store::Result<Arc<AwsCredential>> {
        let failed =
            |error: Error| object_store::Error::Generic { store: "S3", source: error.into() };
        let credentials = self.0.credentials().await.map_err(from_aws).map_err(failed)?;
        let keys = credentials.reveal();
        // `object_store` panics on what a header cannot hold, such as a line end left by a script.
        let in_headers = [keys.access_key_id(), keys.session_token().unwrap_or_default()];
        if in_headers.iter().any(|text| text.contains(char::is_control)) {
            let reason = format!("a control character is in {}", credentials.source());
            return Err(failed(Error::storage(reason)));
        }
        Ok(Arc::new(AwsCredential {
            key_id: keys.access_key_id().into(),
            secret_key: keys.secret_access_key().into(),
            token: keys.session_token().map(String::from),
        }))
    }
}
