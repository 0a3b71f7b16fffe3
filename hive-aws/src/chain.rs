//! AWS's standard chain. It is walked here, so that the source has a name and so that a source that
//! is set up but broken is an error, where the library's own chain may go on to another identity.

use aws_config::Region;
use aws_config::ecs::EcsCredentialsProvider;
use aws_config::imds::credentials::ImdsCredentialsProvider;
use aws_config::profile::ProfileFileCredentialsProvider;
use aws_config::provider_config::ProviderConfig;
use aws_config::sts::AssumeRoleProvider;
use aws_config::web_identity_token::WebIdentityTokenCredentialsProvider;
use aws_credential_types::provider::ProvideCredentials;
use aws_credential_types::provider::error::CredentialsError;
use hive_model::ErrorKind;

use crate::profile::Profile;
use crate::settings::variable;
use crate::{Credentials, Error, Role, Settings};

/// One link of the chain. An identity keeps the link that it found first.
#[derive(Clone)]
pub(crate) enum Source {
    Keys(Credentials),
    Profile(String),
    WebIdentity,
    Container,
    Instance,
}

impl Source {
    pub(crate) fn choose(settings: &Settings) -> Result<Source, Error> {
        if let Some(keys) = fixed_keys(settings)? {
            return Ok(Source::Keys(keys));
        }
        let profile = Profile::load(settings)?;
        profile.check_exists()?;
        let is_set = |name| variable(name).is_some();
        let has_web_identity = is_set("AWS_WEB_IDENTITY_TOKEN_FILE");
        // As for AWS's command, a pod's web identity gives way only to a role or to `--profile`.
        let is_preferred = !has_web_identity || profile.has_role() || settings.profile.is_some();
        Ok(if profile.has_credentials() && is_preferred {
            Source::Profile(profile.name)
        } else if has_web_identity {
            Source::WebIdentity
        } else if is_set("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI")
            || is_set("AWS_CONTAINER_CREDENTIALS_FULL_URI")
        {
            Source::Container
        } else {
            Source::Instance
        })
    }

    /// Fetches new credentials. The profile is read anew, since tools write fresh keys into it.
    pub(crate) async fn fetch(&self, settings: &Settings) -> Result<Credentials, Error> {
        let mut settings = settings.clone();
        if let Source::Profile(name) = self {
            settings.profile = Some(name.clone());
        }
        let profile = Profile::load(&settings)?;
        let region = profile.region_for_sts(&settings);
        let config = ProviderConfig::without_region().with_region(Some(region));
        let base = match self {
            Source::Keys(keys) => keys.clone(),
            Source::Profile(_) => {
                let (name, file) = profile.for_library();
                let provider = ProfileFileCredentialsProvider::builder().configure(&config);
                let provider = provider.profile_name(name).profile_files(file).build();
                ask(provider, profile.source()).await.map_err(|error| match profile.advice() {
                    Some(advice) => Error::new(error.kind(), format!("{error}; {advice}")),
                    None => error,
                })?
            }
            Source::WebIdentity => {
                let provider = WebIdentityTokenCredentialsProvider::builder().configure(&config);
                let role = variable("AWS_ROLE_ARN").unwrap_or("of AWS_ROLE_ARN".into());
                ask(provider.build(), format!("a web identity (the role {role})")).await?
            }
            Source::Container => {
                let provider = EcsCredentialsProvider::builder().configure(&config);
                ask(provider.build(), "the container's role".into()).await?
            }
            Source::Instance => instance_role(&config).await?,
        };
        match &settings.role {
            Some(role) => assume(role, base, &profile, &settings).await,
            None => Ok(base),
        }
    }
}

/// The keys in the settings or in the variables, which need no file and no request.
pub(crate) fn fixed_keys(settings: &Settings) -> Result<Option<Credentials>, Error> {
    const NAMES: [&str; 2] = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"];
    if settings.keys.is_some() || settings.profile.is_some() {
        return Ok(settings.keys.clone());
    }
    match NAMES.map(variable) {
        [Some(id), Some(secret)] => {
            let token = variable("AWS_SESSION_TOKEN");
            Ok(Some(Credentials::new(
                &id,
                &secret,
                token.as_deref(),
                "keys in the AWS_* variables",
            )))
        }
        [None, None] => Ok(None),
        _ => {
            let message = format!("only one of {} is set", NAMES.join(" and "));
            Err(Error::new(ErrorKind::Authentication, message))
        }
    }
}

async fn ask(provider: impl ProvideCredentials, source: String) -> Result<Credentials, Error> {
    match provider.provide_credentials().await {
        Ok(keys) => Ok(Credentials::found(keys, source)),
        Err(error) => Err(Error::from_source(&source, &error)),
    }
}

async fn instance_role(config: &ProviderConfig) -> Result<Credentials, Error> {
    const SOURCE: &str = "the instance's role";
    match ImdsCredentialsProvider::builder().configure(config).build().provide_credentials().await {
        Ok(keys) => Ok(Credentials::found(keys, SOURCE.into())),
        Err(CredentialsError::CredentialsNotLoaded(_)) => Err(Error::new(
            ErrorKind::Authentication,
            "no AWS credentials were found in the variables, in a profile, or as a container's or \
             an instance's role; set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
        )),
        Err(error) => Err(Error::from_source(SOURCE, &error)),
    }
}

async fn assume(
    role: &Role,
    base: Credentials,
    profile: &Profile,
    settings: &Settings,
) -> Result<Credentials, Error> {
    let mut config = profile.sdk_config(settings).await;
    if let Some(url) = &role.sts_endpoint {
        let mut builder = config.into_builder().endpoint_url(url);
        builder.insert_origin("endpoint_url", aws_types::origin::Origin::shared_config());
        config = builder.build();
    }
    let mut provider = AssumeRoleProvider::builder(&role.arn).configure(&config);
    provider =
        role.sts_region.iter().fold(provider, |it, name| it.region(Region::new(name.clone())));
    provider = role.session_name.iter().fold(provider, |it, name| it.session_name(name));
    provider = role.external_id.iter().fold(provider, |it, id| it.external_id(id));
    provider = role.policy.iter().fold(provider, |it, policy| it.policy(policy));
    let source = format!("the role {}, assumed with {}", role.arn, base.source());
    ask(provider.build_from_provider(base.reveal().clone()).await, source).await
}
