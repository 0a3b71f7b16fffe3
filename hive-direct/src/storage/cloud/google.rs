//! The client of a bucket in Google Cloud Storage, with the settings of Hadoop's connector for it.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use object_store::ClientConfigKey;
use object_store::gcp::{GoogleCloudStorageBuilder, GoogleConfigKey as Key};
use serde_json::json;

use super::given::Given;
use super::{ANY, Connection, Inputs, invalid, is_true, retries, silence};
use crate::error::Error;
use crate::storage::hadoop_site::HadoopSite;

const PUBLIC: &str = "no credentials, as for a public bucket";

/// A kind of credentials in words, and its setting.
type SiteIdentity = (String, (Key, String));

pub(super) fn connect(bucket: &str, inputs: &Inputs) -> Result<Connection, Error> {
    let given = Given::<Key>::new("GOOGLE_", inputs.options);
    let own = own_identity(&given);
    inputs.check_site(own.is_some())?;
    let site = if own.is_none() { site_identity(&inputs.site)? } else { None };
    let (from_site, setting) = site.unzip();
    let identity = own.or(from_site).unwrap_or_else(|| match has_login() {
        true => "the sign-in of `gcloud auth application-default login`".into(),
        false => "the machine's service account".into(),
    });

    let mut settings = Vec::from_iter(setting);
    if let Some(url) =
        inputs.site.get("fs.gs.storage.root.url")?.filter(|_| given.get(Key::BaseUrl).is_none())
    {
        let is_plain = url.starts_with("http:").to_string();
        settings.push((Key::Client(ClientConfigKey::AllowHttp), is_plain));
        settings.push((Key::BaseUrl, url.trim_end_matches('/').into()));
    }
    settings.extend(env::var("SERVICE_ACCOUNT").ok().map(|path| (Key::ServiceAccount, path)));
    let settings = settings.iter().map(|(key, value)| (*key, value.as_str())).chain(given.all());
    let builder = settings.fold(GoogleCloudStorageBuilder::new(), |builder, (key, value)| {
        builder.with_config(key, value)
    });
    let builder = builder.with_bucket_name(bucket).with_retry(retries());
    let store = builder.with_http_connector(silence::Connector).build();
    let store = store.map_err(invalid("Google Cloud Storage", &identity))?;
    Ok(Connection { bucket: Arc::new(store), identity })
}

pub(super) fn configured(inputs: &Inputs) -> Vec<String> {
    let is_set_up = own_identity(&Given::new("GOOGLE_", inputs.options)).is_some()
        || site_identity(&inputs.site).map_or(true, |found| found.is_some())
        || has_login();
    Vec::from_iter(is_set_up.then(|| ANY.into()))
}

/// Where `gcloud` keeps the application default credentials.
pub(in crate::storage) fn login_file() -> Option<PathBuf> {
    let (variable, folder) =
        if cfg!(windows) { ("APPDATA", "gcloud") } else { ("HOME", ".config/gcloud") };
    Some(
        Path::new(&env::var_os(variable)?)
            .join(folder)
            .join("application_default_credentials.json"),
    )
}

fn has_login() -> bool {
    login_file().is_some_and(|file| file.exists())
}

fn own_identity(given: &Given<Key>) -> Option<String> {
    if is_true(given.get(Key::SkipSignature)) {
        return Some(PUBLIC.into());
    }
    let described =
        |(key, kind)| given.get(key).map(|_| format!("{kind} in {}", given.origin(key)));
    let account = "a service account's key";
    [(Key::ServiceAccountKey, account), (Key::ServiceAccount, account)]
        .into_iter()
        .find_map(described)
        .or_else(|| env::var_os("SERVICE_ACCOUNT").map(|_| format!("{account} in SERVICE_ACCOUNT")))
        .or_else(|| described((Key::ApplicationCredentials, "the application credentials")))
}

fn site_identity(site: &HadoopSite) -> Result<Option<SiteIdentity>, Error> {
    let get =
        |key: &str| site.first(&[format!("fs.gs.auth.{key}"), format!("google.cloud.auth.{key}")]);
    let has_no_account = get("service.account.enable")?.is_some_and(|it| !is_true(Some(it)));
    match get("type")?.as_deref() {
        Some("UNAUTHENTICATED") => {}
        None if has_no_account && is_true(get("null.enable")?) => {}
        None | Some("SERVICE_ACCOUNT_JSON_KEYFILE") if !has_no_account => {
            return service_account(&get);
        }
        _ => return Ok(None),
    }
    Ok(Some((PUBLIC.into(), (Key::SkipSignature, "true".into()))))
}

fn service_account(
    get: &dyn Fn(&str) -> Result<Option<String>, Error>,
) -> Result<Option<SiteIdentity>, Error> {
    let get = |key| get(&format!("service.account.{key}"));
    if let (Some(email), Some(id), Some(key)) =
        (get("email")?, get("private.key.id")?, get("private.key")?)
    {
        let key = key.replace("\\n", "\n");
        let key = json!({"client_email": email, "private_key_id": id, "private_key": key});
        let source = format!("the service account {email} in the site files");
        return Ok(Some((source, (Key::ServiceAccountKey, key.to_string()))));
    }
    // A copy of the cluster's site files may name a key that is only on the cluster's nodes.
    let file = get("json.keyfile")?.filter(|path| Path::new(path).exists());
    Ok(file.map(|path| {
        (format!("the key in {path}, which the site files name"), (Key::ServiceAccount, path))
    }))
}

#[test]
fn a_key_file_is_used_only_where_it_exists_and_is_asked_for() {
    let (file, key) =
        (tempfile::NamedTempFile::new().unwrap(), "google.cloud.auth.service.account.json.keyfile");
    let path = file.path().to_str().unwrap();
    let setting =
        |properties: &[_]| site_identity(&HadoopSite::of(properties)).unwrap().map(|it| it.1);
    assert_eq!(setting(&[(key, path)]), Some((Key::ServiceAccount, path.into())));
    assert_eq!(setting(&[(key, "/absent.json")]), None);
    assert_eq!(setting(&[(key, path), ("fs.gs.auth.type", "COMPUTE_ENGINE")]), None);
}
