//! What a caller may choose in place of the environment.

use std::env;

use crate::Credentials;

/// The caller's choices. The default leaves everything to AWS's standard chain.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Fixed keys, in place of the chain.
    pub keys: Option<Credentials>,
    /// A profile. Like the AWS command's `--profile`, it wins over keys in variables.
    pub profile: Option<String>,
    /// A region, in place of the variables' and the profile's.
    pub region: Option<String>,
    /// A role to assume with the credentials that were found.
    pub role: Option<Role>,
}

/// A role that STS is asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Role {
    /// The role's ARN.
    pub arn: String,
    /// The name that CloudTrail shows for the session.
    pub session_name: Option<String>,
    /// The external id that the role's trust policy asks for.
    pub external_id: Option<String>,
    /// A policy in JSON that narrows the role's rights.
    pub policy: Option<String>,
    /// The URL of STS.
    pub sts_endpoint: Option<String>,
    /// The region that requests to that URL are signed for.
    pub sts_region: Option<String>,
}

impl Settings {
    /// The profile that these settings or the variables name, if any.
    pub fn named_profile(&self) -> Option<String> {
        let in_variables = || variable("AWS_PROFILE").or_else(|| variable("AWS_DEFAULT_PROFILE"));
        self.profile.clone().or_else(in_variables)
    }
}

/// A variable's value, less the CR that a file of variables from Windows leaves. A blank one counts
/// as unset, as it does for AWS's tools.
pub(crate) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_string()).filter(|value| !value.is_empty())
}
