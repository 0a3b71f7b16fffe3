//! One session's cookies. They go back to one address and path only, so no attribute scopes them.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MAX_COOKIES: usize = 64;

/// A gateway may route by any cookie, so all are kept. An expired one does no harm, because the
/// credentials go with it.
#[derive(Default)]
pub(crate) struct CookieJar(Mutex<BTreeMap<String, String>>);

impl CookieJar {
    /// Takes a `Set-Cookie` header's value.
    pub(super) fn store(&self, header: &str) {
        let mut parts = header.split(';').map(str::trim);
        let Some((name, value)) = parts.next().and_then(|pair| pair.split_once('=')) else {
            return;
        };
        let mut jar = self.lock();
        jar.remove(name);
        let is_removal =
            value.is_empty() || parts.any(|part| part.eq_ignore_ascii_case("max-age=0"));
        if !is_removal && jar.len() < MAX_COOKIES {
            jar.insert(name.into(), value.into());
        }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
