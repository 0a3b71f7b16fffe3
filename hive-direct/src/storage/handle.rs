//! [`Storage`], which sends each call to the store that its location names.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use hive_model::PerProcess;

use super::buckets::Buckets;
use super::cloud::Connection;
use super::entry::Entry;
use super::footer_cache::FooterCache;
use super::hadoop_site::HadoopSite;
use super::location::split_location;
use super::options::StorageOptions;
use super::runtime::LazyRuntime;
use super::{hdfs, local, object, viewfs};
use crate::error::Error;

/// The HDFS client has no timeout of its own, and does not pass over a NameNode that is silent.
const NAMENODE_TIMEOUT: Duration = Duration::from_secs(30);

/// The way to every store: local disk, object stores and HDFS.
///
/// Keep one for as long as its options hold, and take a handle for each read from
/// [`with_interrupt`](Storage::with_interrupt). The handles share a runtime, the object stores'
/// clients, and up to 32 MiB of footers. A `Storage` may be used and dropped inside a caller's tokio
/// runtime. In a forked child it starts afresh.
#[derive(Clone)]
pub struct Storage {
    options: Arc<StorageOptions>,
    should_stop: Arc<dyn Fn() -> bool + Send + Sync>,
    uses_cached_footers: bool,
    per_read: Arc<PerProcess<PerRead>>,
    shared: Arc<PerProcess<Shared>>,
}

#[derive(Default)]
struct Shared {
    buckets: Buckets,
    footers: FooterCache,
    runtime: LazyRuntime,
}

#[derive(Default)]
struct PerRead {
    /// The stores by scheme and authority. An HDFS client is never shared with another read, since
    /// it stays signed in after the ticket cache changes, and not every kind of cache can be watched.
    stores: Mutex<HashMap<String, Store>>,
    /// `hdfs-native` pools DataNode connections for the whole process, and a forked child would hang
    /// on one that it inherited. A connection fails at once if its runtime has ended, so HDFS has a
    /// runtime that ends with the read.
    hdfs_runtime: LazyRuntime,
    site: OnceLock<HadoopSite>,
    /// The sources of the object stores' credentials, for errors to name.
    identities: Mutex<BTreeSet<String>>,
}

impl PerRead {
    fn identities(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.identities.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
pub(super) enum Store {
    Local,
    Object(object::Bucket),
    Hdfs(hdfs_native::Client),
}

impl Storage {
    /// Makes a storage that connects to each store when it is first needed. Every wait, and every
    /// read, ends soon after `should_stop` returns `true`.
    pub fn new(
        options: StorageOptions,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Storage {
        Storage {
            options: options.into(),
            should_stop: Arc::new(should_stop),
            uses_cached_footers: false,
            per_read: Arc::default(),
            shared: Arc::default(),
        }
    }

    /// A cheap handle for one read, which obeys `should_stop` in place of this storage's own check.
    ///
    /// The handle uses the credentials that are current when it first reaches a store. It takes over
    /// an object store's client only if that is under a minute old, no request has failed since, and
    /// neither the environment nor a file of credentials has changed. It signs in to HDFS anew.
    pub fn with_interrupt(
        &self,
        should_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Storage {
        Storage { should_stop: Arc::new(should_stop), per_read: Arc::default(), ..self.clone() }
    }

    /// The storage's private runtime.
    pub fn runtime(&self) -> Result<tokio::runtime::Handle, Error> {
        self.shared.get().runtime.handle()
    }

    /// A handle that takes footers from the cache. Planning only fills the cache, so that it still
    /// finds a file that is missing or forbidden while another route can be chosen.
    pub(crate) fn with_cached_footers(&self) -> Storage {
        Storage { uses_cached_footers: true, ..self.clone() }
    }

    /// A handle that may use this machine's disk, for a path that the user gave.
    pub(super) fn with_local_files(&self) -> Storage {
        let mut options = StorageOptions::clone(&self.options);
        options.local_files = true;
        Storage { options: options.into(), ..self.clone() }
    }

    pub(crate) fn options(&self) -> &StorageOptions {
        &self.options
    }

    pub(crate) fn check_interrupt(&self) -> Result<(), Error> {
        if (self.should_stop)() { Err(Error::stopped()) } else { Ok(()) }
    }

    /// Runs a library's `future` on the private runtime, and waits unless asked to stop.
    pub(crate) fn wait<T: Send + 'static>(
        &self,
        future: impl Future<Output = T> + Send + 'static,
    ) -> Result<T, Error> {
        let runtime = &self.shared.get().runtime;
        runtime.wait(&*self.should_stop, self.options.timeout, async { Ok(future.await) })
    }

    /// Makes a blocking call about `location` from asynchronous code.
    pub(crate) async fn call_async<T: Send + 'static>(
        &self,
        location: &str,
        call: impl FnOnce(&Storage, &str) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (storage, owned) = (self.clone(), location.to_string());
        let answer = self.runtime()?.spawn_blocking(move || call(&storage, &owned)).await;
        let answer = answer.unwrap_or_else(|_| Err(Error::storage("its client failed")));
        answer.map_err(|error| error.at(location))
    }

    /// A file's length, or `None` if there is no such file.
    pub(crate) fn size(&self, location: &str) -> Result<Option<u64>, Error> {
        self.check_interrupt()?;
        match self.store(location)? {
            (Store::Local, path) => local::size(&path),
            (Store::Object(bucket), path) => self.wait_for_bucket(object::size(bucket, path)),
            (Store::Hdfs(client), path) => self.wait_for_hdfs(hdfs::size(client, path)),
        }
    }

    pub(crate) fn find(&self, location: &str) -> Result<Entry, Error> {
        self.check_interrupt()?;
        match self.store(location)? {
            (Store::Local, path) => local::find(&path),
            (Store::Object(bucket), path) => {
                let mounted = self.mounted(location)?;
                let (scheme, ..) = split_location(&mounted).unwrap_or_default();
                self.wait_for_bucket(object::find(bucket, path, scheme.into()))
            }
            (Store::Hdfs(client), path) => self.wait_for_hdfs(hdfs::find(client, path)),
        }
    }

    /// Whether a location that [`find`](Storage::find) calls missing is an empty directory. This lists
    /// the parent, so ask only where the answer matters.
    pub(crate) fn is_empty_directory(&self, location: &str) -> Result<bool, Error> {
        match self.store(location)? {
            (Store::Object(bucket), path) => {
                self.wait_for_bucket(object::is_in_parent(bucket, path))
            }
            _ => Ok(false),
        }
    }

    /// The store that `location` is in, and the path within it.
    pub(super) fn store(&self, location: &str) -> Result<(Store, String), Error> {
        let location = self.mounted(location)?;
        let Some((scheme, authority, path)) = split_location(&location) else {
            return Err(Error::refused("the location names no file system"));
        };
        let (root, per_read) = (format!("{scheme}://{authority}"), self.per_read.get());
        let mut stores = per_read.stores.lock().unwrap_or_else(PoisonError::into_inner);
        let store = match (stores.get(&root), scheme) {
            (Some(store), _) => store.clone(),
            (_, "file") if self.options.local_files && authority.is_empty() => Store::Local,
            (_, "file") => {
                return Err(Error::refused(
                    "a file: location is on the server's disk; if that is mounted here at the same \
                     path, set local_files=true",
                ));
            }
            (_, "hdfs") => {
                let runtime = &per_read.hdfs_runtime;
                let client =
                    hdfs::connect(authority, &self.options, self.site(), runtime.handle()?)?;
                let timeout = NAMENODE_TIMEOUT.min(self.options.timeout);
                runtime.wait(&*self.should_stop, timeout, hdfs::probe(client.clone()))?;
                Store::Hdfs(client)
            }
            _ => {
                let Connection { bucket, identity } = self.connect(scheme, authority)?;
                per_read.identities().insert(identity);
                Store::Object(bucket)
            }
        };
        Ok((stores.entry(root).or_insert(store).clone(), path.into()))
    }

    /// The location itself, or for `viewfs:` the one that it is mounted from.
    pub(super) fn mounted<'a>(&self, location: &'a str) -> Result<Cow<'a, str>, Error> {
        Ok(match split_location(location) {
            Some(("viewfs", table, path)) => viewfs::resolve(self.site(), table, path)?.into(),
            _ => location.into(),
        })
    }

    pub(super) fn connect(&self, scheme: &str, authority: &str) -> Result<Connection, Error> {
        self.shared.get().buckets.connect(scheme, authority, &self.options, &*self.should_stop)
    }

    fn site(&self) -> &HadoopSite {
        self.per_read.get().site.get_or_init(|| HadoopSite::load(&self.options))
    }

    pub(super) fn wait_for_bucket<T: Send + 'static>(
        &self,
        request: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        let Shared { runtime, buckets, .. } = self.shared.get();
        let answer = runtime.wait(&*self.should_stop, self.options.timeout, request);
        // The client may hold a revoked token or a dead connection.
        if answer.as_ref().is_err_and(Error::is_store_failure) {
            buckets.clear();
        }
        answer.map_err(|error| {
            let identities = self.per_read.get().identities();
            error.using(&Vec::from_iter(identities.iter().map(String::as_str)).join(" or "))
        })
    }

    pub(super) fn wait_for_hdfs<T: Send + 'static>(
        &self,
        request: impl Future<Output = Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        self.per_read.get().hdfs_runtime.wait(&*self.should_stop, self.options.timeout, request)
    }

    pub(super) fn footers(&self) -> &FooterCache {
        &self.shared.get().footers
    }

    pub(super) fn uses_cached_footers(&self) -> bool {
        self.uses_cached_footers
    }

    /// A handle for cleaning up, which goes on after a request to stop but waits only briefly.
    pub(super) fn for_cleanup(&self) -> Storage {
        let mut options = StorageOptions::clone(&self.options);
        options.timeout = options.timeout.min(Duration::from_secs(10));
        Storage { options: options.into(), should_stop: Arc::new(|| false), ..self.clone() }
    }

    /// Hadoop's umask, for a new file in HDFS.
    pub(super) fn umask(&self) -> Result<u32, Error> {
        super::umask::configured(self.site())
    }
}

impl fmt::Debug for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Storage").field("options", &self.options).finish_non_exhaustive()
    }
}
