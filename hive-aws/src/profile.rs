//! The profile in `~/.aws/config` and `~/.aws/credentials`.

use aws_config::profile::ProfileSet;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_types::os_shim_internal::{Env, Fs};
use aws_types::service_config::ServiceConfigKey;
use hive_model::ErrorKind;

use crate::settings::variable;
use crate::{Error, Settings};

/// STS and SSO answer here for callers that have set no region.
const DEFAULT_REGION: &str = "us-east-1";

pub(crate) struct Profile {
    pub(crate) name: String,
    all: ProfileSet,
}

impl Profile {
    pub(crate) async fn load(settings: &Settings) -> Result<Profile, Error> {
        let name = settings.named_profile().unwrap_or("default".into());
        crate::files::check(&name)?;
        let (disk, variables, files) = (Fs::real(), Env::real(), Default::default());
        let all = aws_config::profile::load(&disk, &variables, &files, Some(name.clone().into()));
        let all = all.await.map_err(|error| Error::from_source("AWS's files", &error))?;
        Ok(Profile { name, all })
    }

    /// AWS's command fails on a misspelt profile. Its library would go on to the instance's role.
    pub(crate) fn check_exists(&self) -> Result<(), Error> {
        if self.name == "default" || self.all.get_profile(&self.name).is_some() {
            return Ok(());
        }
        let message = format!(
            "the AWS profile `{}` is in neither ~/.aws/config nor ~/.aws/credentials",
            self.name
        );
        Err(Error::new(ErrorKind::Authentication, message))
    }

    /// AWS's command takes such a profile's keys, or its process, by the file that each is in. Its
    /// library always takes the process.
    pub(crate) fn check_one_source(&self) -> Result<(), Error> {
        let has = |key| self.all.get(key).is_some();
        if has("aws_access_key_id") && has("credential_process") && !self.has_role() {
            let message = format!(
                "the AWS profile `{}` has both keys and a credential_process; remove one",
                self.name
            );
            return Err(Error::new(ErrorKind::Authentication, message));
        }
        Ok(())
    }

    pub(crate) fn has_role(&self) -> bool {
        self.all.get("role_arn").is_some()
    }

    /// Whether the profile names a source of credentials, and not just a region or the like.
    pub(crate) fn has_credentials(&self) -> bool {
        self.kind().is_some()
    }

    pub(crate) fn source(&self) -> String {
        format!("the profile `{}` ({})", self.name, self.kind().unwrap_or_default())
    }

    pub(crate) fn uses_sso(&self) -> bool {
        self.all.get("sso_session").or(self.all.get("sso_start_url")).is_some()
    }

    /// The region that was chosen, without asking the instance.
    pub(crate) fn region(&self, settings: &Settings) -> Option<String> {
        let in_variables = || variable("AWS_REGION").or_else(|| variable("AWS_DEFAULT_REGION"));
        let in_profile = || self.all.get("region").map(String::from);
        settings.region.clone().or_else(in_variables).or_else(in_profile)
    }

    pub(crate) fn region_for_sts(&self, settings: &Settings) -> Region {
        Region::new(self.region(settings).unwrap_or(DEFAULT_REGION.into()))
    }

    pub(crate) async fn sdk_config(&self, settings: &Settings) -> SdkConfig {
        let loader = aws_config::defaults(BehaviorVersion::latest()).profile_name(&self.name);
        loader.region(self.region_for_sts(settings)).no_credentials().load().await
    }

    pub(crate) async fn endpoint(&self, settings: &Settings, service: &str) -> Option<String> {
        let key = ServiceConfigKey::builder().service_id(service).env("AWS_ENDPOINT_URL");
        let key = key.profile("endpoint_url").build().ok()?;
        let endpoint = self.sdk_config(settings).await.service_config()?.load_config(key);
        endpoint.filter(|url| !url.trim().is_empty())
    }

    fn kind(&self) -> Option<String> {
        let has = |key| self.all.get(key).is_some();
        Some(match self.all.get("role_arn") {
            Some(arn) => format!("the role {arn}"),
            None if self.uses_sso() => "SSO".into(),
            None if has("login_session") => "aws login".into(),
            None if has("credential_process") => "credential_process".into(),
            None if has("credential_source") => "credential_source".into(),
            None if has("aws_access_key_id") || has("aws_secret_access_key") => "keys".into(),
            None => return None,
        })
    }
}
