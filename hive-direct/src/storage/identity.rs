//! Says whom a store is read as.

use std::collections::BTreeSet;

use super::cloud;
use super::handle::Storage;
use super::location::split_location;
use crate::error::Error;

impl Storage {
    /// A line for each object store that `locations` are in, with the source of its credentials. It
    /// holds no secret. A store that cannot be reached is left out.
    pub fn identities<'a>(&self, locations: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let root = |location| {
            let mounted = self.mounted(location).ok()?;
            let (scheme, authority, _) = split_location(&mounted)?;
            (!["file", "hdfs"].contains(&scheme))
                .then(|| (scheme.to_string(), authority.to_string()))
        };
        let roots: BTreeSet<_> = locations.into_iter().filter_map(root).collect();
        roots
            .iter()
            .filter_map(|(scheme, authority)| self.identity(scheme, authority).ok())
            .collect()
    }

    /// The same for each store that the options, the environment or the site files have credentials
    /// for. Credentials for AWS are fetched, but no store and no instance's metadata is asked.
    pub fn configured_identities(&self) -> Vec<Result<String, Error>> {
        let roots = cloud::configured(self.options(), &|| self.check_interrupt().is_err());
        roots.iter().map(|(scheme, authority)| self.identity(scheme, authority)).collect()
    }

    fn identity(&self, scheme: &str, authority: &str) -> Result<String, Error> {
        let root = format!("{scheme}://{authority}");
        let connection = self.connect(scheme, authority).map_err(|error| error.at(&root))?;
        Ok(format!("{root} with {}", connection.identity))
    }
}
