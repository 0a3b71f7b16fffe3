//! The cluster's settings for Hadoop's clients, from its site files.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use hive_model::SiteFile;

use super::StorageOptions;
use crate::error::Error;

/// The storage option that names a `hive-site.xml`. The value `none` keeps every site file away from
/// the object stores.
pub(super) const SITE_FILE: &str = "site_file";
/// The storage option that the option `hive_site` sets. Unlike [`SITE_FILE`], its file may be missing,
/// since a worker need not have the driver's files.
pub(super) const HIVE_SITE: &str = "hive_site";

/// The site files' properties, under any Hadoop keys among the storage options.
pub(super) struct HadoopSite {
    file: SiteFile,
    options: StorageOptions,
    /// Why a file could not be read. Each store decides whether it can do without.
    problem: Option<Error>,
}

impl HadoopSite {
    pub(super) fn load(options: &StorageOptions) -> HadoopSite {
        let mut file = SiteFile::default();
        let mut add = |path: &Path| {
            let added = match fs::read(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
                Err(error) => Err(error.to_string()),
                Ok(contents) => file.add(&contents, path, |included| fs::read(included)),
            };
            added.err().map(|why| Error::storage(format!("in {}, {why}", path.display())))
        };
        let problems: Vec<_> = paths(options).iter().filter_map(|path| add(path)).collect();
        let problem = check_named(options).err().or(problems.into_iter().next());
        HadoopSite { file, options: options.clone(), problem }
    }

    /// The settings for an object store, which are none if the user has turned them off.
    pub(super) fn for_object_stores(options: &StorageOptions) -> HadoopSite {
        match options.settings.get(SITE_FILE).is_some_and(|path| path.reveal() == "none") {
            true => {
                HadoopSite { file: SiteFile::default(), options: options.clone(), problem: None }
            }
            false => HadoopSite::load(options),
        }
    }

    #[cfg(test)]
    pub(super) fn of(properties: &[(&str, &str)]) -> HadoopSite {
        let pair = |(key, value): &(&str, &str)| {
            (key.to_string(), hive_model::Redacted::new(value.to_string()))
        };
        let options = StorageOptions {
            settings: properties.iter().map(pair).collect(),
            ..Default::default()
        };
        HadoopSite { file: SiteFile::default(), options, problem: None }
    }

    /// Fails if a file could not be read, and so may hold a setting that is not seen.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.problem.clone().map_or(Ok(()), Err)
    }

    /// A setting's value. Hadoop's clients take an empty one as unset.
    pub(super) fn get(&self, key: &str) -> Result<Option<String>, Error> {
        if let Some(value) = self.options.settings.get(key) {
            return Ok(Some(value.reveal().clone()));
        }
        let in_files = |why| Error::storage(format!("in the site files, {why}"));
        Ok(self.file.value(key).map_err(in_files)?.filter(|value| !value.is_empty()))
    }

    /// The value of the first of `keys` that is set.
    pub(super) fn first(&self, keys: &[impl AsRef<str>]) -> Result<Option<String>, Error> {
        keys.iter().find_map(|key| self.get(key.as_ref()).transpose()).transpose()
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.file.keys().chain(self.options.settings.keys().map(String::as_str))
    }
}

/// Fails if the user has named a site file that is not there. It may be what names the store.
pub(super) fn check_named(options: &StorageOptions) -> Result<(), Error> {
    match named(options) {
        Some(path) if !Path::new(path).is_file() => {
            Err(Error::storage(format!("the storage option site_file names no file: {path}")))
        }
        _ => Ok(()),
    }
}

fn named(options: &StorageOptions) -> Option<&str> {
    options.settings.get(SITE_FILE).map(|path| &**path.reveal()).filter(|path| *path != "none")
}

/// The files in the order that Hive loads them, so that the later ones win.
pub(super) fn paths(options: &StorageOptions) -> Vec<PathBuf> {
    let hive_site = named(options).or(options.settings.get(HIVE_SITE).map(|it| &**it.reveal()));
    let hive_site = hive_site.map(PathBuf::from);
    // A file of variables that was saved on Windows leaves a CR on each.
    let variable = |name| {
        let value = env::var(name).ok()?;
        Some(value.trim()).filter(|path| !path.is_empty()).map(PathBuf::from)
    };
    let in_home = || Some(variable("HADOOP_HOME")?.join("etc/hadoop"));
    let beside = || Some(hive_site.as_ref()?.parent()?.into());
    let folder = variable("HADOOP_CONF_DIR").or_else(in_home).or_else(beside);
    let hadoop = folder.iter().flat_map(|it| [it.join("core-site.xml"), it.join("hdfs-site.xml")]);
    hadoop.chain(hive_site).collect()
}
