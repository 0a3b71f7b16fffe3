//! The object store clients that reads share, and the rules for when a client is made anew.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs};

use super::cloud::{self, Connection};
use super::hadoop_site;
use super::options::StorageOptions;
use crate::error::Error;

/// A client may hold credentials from a source that cannot be watched, such as an instance's role.
const MAX_AGE: Duration = Duration::from_secs(60);
/// The variables that may name a file of credentials or certificates start with one of these.
const FILE_VARIABLES: [&str; 5] = ["AWS_", "AZURE_", "GOOGLE_", "SERVICE_ACCOUNT", "SSL_CERT_"];
/// The command-line tools of AWS and Azure record a login in these files, under the home directory.
const LOGIN_FILES: [&str; 3] = [".aws/config", ".aws/credentials", ".azure/azureProfile.json"];

#[derive(Default)]
pub(super) struct Buckets(Mutex<HashMap<String, Client>>);

struct Client {
    connection: Connection,
    created: Instant,
    credentials: u64,
}

impl Buckets {
    /// Reuses an earlier read's client, unless it is old or its credentials may have changed.
    pub(super) fn connect(
        &self,
        scheme: &str,
        authority: &str,
        options: &StorageOptions,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Connection, Error> {
        let (root, credentials) = (format!("{scheme}://{authority}"), fingerprint(options));
        let mut clients = self.lock();
        clients.retain(|_, it| it.credentials == credentials && it.created.elapsed() < MAX_AGE);
        if let Some(client) = clients.get(&root) {
            return Ok(client.connection.clone());
        }
        // Finding credentials can take long, and other reads must stay free to stop meanwhile.
        drop(clients);
        let connection = cloud::connect(scheme, authority, options, should_stop)?;
        let client =
            Client { connection: connection.clone(), created: Instant::now(), credentials };
        self.lock().insert(root, client);
        Ok(connection)
    }

    /// Makes later reads connect anew. Those under way keep the clients that they have.
    pub(super) fn clear(&self) {
        self.lock().clear();
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Client>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A hash that changes with the environment, and with any file that credentials may come from.
fn fingerprint(options: &StorageOptions) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut files: Vec<PathBuf> = options.settings.values().map(|it| it.reveal().into()).collect();
    files.extend(env::home_dir().iter().flat_map(|home| LOGIN_FILES.map(|name| home.join(name))));
    files.extend(hadoop_site::paths(options).into_iter().chain(cloud::google_login_file()));
    for (name, value) in env::vars_os() {
        (&name, &value).hash(&mut hasher);
        if FILE_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            files.push(value.into());
        }
    }
    // Most of these values are not paths at all, and so add nothing.
    for file in files.iter().filter_map(|path| fs::metadata(path).ok()).filter(|it| it.is_file()) {
        (file.len(), file.modified().ok()).hash(&mut hasher);
        #[cfg(unix)]
        (file.ino(), file.ctime(), file.ctime_nsec()).hash(&mut hasher);
    }
    hasher.finish()
}
