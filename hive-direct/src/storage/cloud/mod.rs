//! Makes the client of a bucket or a container, and decides whom it acts as.
//!
//! Storage options win over variables, and both win over the cluster's site files. Each cloud's own
//! defaults, such as an instance's role, come last.

mod azure;
mod given;
mod google;
mod redirect;
mod s3;
mod s3a;
mod silence;

use std::collections::BTreeSet;
use std::time::Duration;

use object_store::RetryConfig;

use super::hadoop_site::{self, HadoopSite};
use super::object::Bucket;
use super::options::StorageOptions;
use crate::error::Error;

pub(super) use self::google::login_file as google_login_file;
pub(super) use self::s3::PROFILE_OPTIONS;

/// A store's client.
#[derive(Clone)]
pub(super) struct Connection {
    pub(super) bucket: Bucket,
    /// The source of the client's credentials, in words that may be shown.
    pub(super) identity: String,
}

/// What every cloud's client is made from.
struct Inputs<'a> {
    options: &'a StorageOptions,
    site: HadoopSite,
    should_stop: &'a dyn Fn() -> bool,
}

pub(super) fn connect(
    scheme: &str,
    authority: &str,
    options: &StorageOptions,
    should_stop: &dyn Fn() -> bool,
) -> Result<Connection, Error> {
    // Both S3's client and Azure's take this key, so a table's location would decide who gets it.
    if options.settings.keys().any(|key| key.eq_ignore_ascii_case("token")) {
        return Err(Error::refused(
            "the storage option `token` does not say which store may see it; name it \
             aws_session_token or azure_storage_token",
        ));
    }
    hadoop_site::check_named(options)?;
    let inputs = Inputs { options, site: HadoopSite::for_object_stores(options), should_stop };
    match scheme {
        "s3" | "s3a" | "s3n" => s3::connect(scheme, authority, &inputs),
        "gs" => google::connect(authority, &inputs),
        "abfs" | "abfss" | "wasb" | "wasbs" => azure::connect(authority, &inputs),
        _ => Err(Error::refused(format!("{scheme}: locations are not read directly"))),
    }
}

/// The scheme and authority of each store for which credentials are set up. The authority is
/// [`ANY`] where they are for all of a cloud. No metadata service is asked.
pub(super) fn configured(
    options: &StorageOptions,
    should_stop: &dyn Fn() -> bool,
) -> BTreeSet<(&'static str, String)> {
    let inputs = Inputs { options, site: HadoopSite::for_object_stores(options), should_stop };
    let under = |scheme, names: Vec<String>| names.into_iter().map(move |name| (scheme, name));
    under("s3a", s3::configured(&inputs))
        .chain(under("gs", google::configured(&inputs)))
        .chain(under("abfs", azure::configured(&inputs)))
        .collect()
}

/// Stands for any bucket or container.
const ANY: &str = "*";

impl Inputs<'_> {
    /// A site file that cannot be read may name another identity, unless the user has chosen one.
    fn check_site(&self, has_own_identity: bool) -> Result<(), Error> {
        match self.site.check() {
            Err(error) if has_own_identity => log::warn!("a site file is passed over: {error}"),
            other => other?,
        }
        Ok(())
    }
}

fn retries() -> RetryConfig {
    RetryConfig { max_retries: 5, retry_timeout: Duration::from_secs(60), ..Default::default() }
}

/// Makes a closure for `map_err` that drops a builder's message, which can quote a setting's value.
fn invalid<'a>(cloud: &'a str, identity: &'a str) -> impl Fn(object_store::Error) -> Error + 'a {
    move |_| {
        Error::storage(format!("the settings for {cloud} are incomplete or invalid ({identity})"))
    }
}

/// The last part of a Java class's name.
fn class_name(class: &str) -> &str {
    class.trim().rsplit('.').next().unwrap_or_default()
}

fn is_true(value: Option<impl AsRef<str>>) -> bool {
    let words = ["true", "1", "on", "yes", "y"];
    value.is_some_and(|value| words.iter().any(|word| value.as_ref().eq_ignore_ascii_case(word)))
}
