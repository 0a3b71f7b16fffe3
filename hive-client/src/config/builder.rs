//! Collects a URL and options, and reads the files that they name.

use std::fs;
use std::path::Path;

use hive_model::sql::Statement;
use hive_model::{Redacted, SiteFile};

use super::options::Options;
use super::read::ReadOptions;
use super::{environment, site, url};
use crate::Error;

/// Collects a URL and options, in any order. Later values win.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct OptionsBuilder(Vec<Input>);

/// One URL or option that was given to a builder. It is kept as text, because a later option may
/// name a site file, and everything must then be applied again on top of that file's URL.
#[derive(Clone, Debug)]
enum Input {
    Url(Redacted),
    Option { key: Redacted, value: Redacted },
}

impl Options {
    /// Reads `jdbc:hive2://host:port/database;key=value`, as beeline takes it, or
    /// `hive://user@host:port/database?key=value`, or `thrift://host:port` or `glue://` for a
    /// metastore alone.
    pub fn from_url(url: &str) -> Result<Options, Error> {
        Options::builder().url(url).build()
    }

    /// Creates a builder with no URL and no options.
    pub fn builder() -> OptionsBuilder {
        OptionsBuilder::default()
    }
}

impl OptionsBuilder {
    /// Sets the servers, and any options, from a URL.
    pub fn url(mut self, url: &str) -> OptionsBuilder {
        self.0.push(Input::Url(Redacted::new(url.into())));
        self
    }

    /// Sets one of the [`OPTIONS`](crate::OPTIONS).
    pub fn option(mut self, key: &str, value: impl ToString) -> OptionsBuilder {
        let [key, value] = [key.into(), value.to_string()].map(Redacted::new);
        self.0.push(Input::Option { key, value });
        self
    }

    /// Whether any input so far is a secret or is named like one. Input that cannot be parsed
    /// counts as a secret, because it might be one. A delegation token does not count, because it
    /// is meant to be copied to workers.
    pub fn holds_secret(&self) -> bool {
        self.apply_to(Options::defaults()).map_or(true, |options| options.holds_secret())
    }

    /// Validates the input so far without reading any file, and fails at the first mistake. It
    /// returns the read options, which only the layers above this crate can validate further.
    pub fn check(&self) -> Result<ReadOptions, Error> {
        self.apply_to(Options::defaults()).map(|options| options.read)
    }

    /// Builds the options. This reads the site file and the init file, and takes a token from the
    /// environment if `auth` asks for one.
    pub fn build(self) -> Result<Options, Error> {
        let mut options = self.apply_to(Options::defaults())?;
        if let Some(path) = options.hive_site.clone() {
            let place = format!("in {}", path.display());
            let contents = read(&path)?;
            options = self
                .with_site_file(options, &contents, &path)
                .map_err(|error| error.within(place))?;
        }
        if cfg!(not(feature = "glue")) && options.metastore.glue.is_some() {
            let problem = "glue:// needs a build with the `glue` feature, which the full command and wheel have";
            return Err(Error::Unsupported(problem.into()));
        }
        options.warnings.drain(..).for_each(|warning| log::warn!("{warning}"));
        if let Some(path) = &options.init_file {
            options.init_statements = Statement::parse_init_file(&read(path)?)
                .map_err(|error| Error::invalid(format!("in {}, {error}", path.display())))?;
        }
        environment::fill_token(&mut options.security)?;
        options.security.profile()?;
        Ok(options)
    }

    fn with_site_file(
        &self,
        mut options: Options,
        contents: &[u8],
        path: &Path,
    ) -> Result<Options, Error> {
        let mut file = SiteFile::default();
        file.add(contents, path, |included| fs::read(included)).map_err(Error::Invalid)?;
        // As in beeline, the user's own choices win over the URL in the file.
        if !options.has_server()
            && let Some(beeline_url) = site::beeline_url(&file).map_err(Error::Invalid)?
        {
            let mut base = Options::defaults();
            url::apply(&beeline_url, &mut base)?;
            options = self.apply_to(base)?;
        }
        site::fill(&file, &mut options).map_err(Error::Invalid)?;
        // The stores read their own settings from the file, on this machine and on a worker.
        let absolute = std::path::absolute(path).unwrap_or(path.into()).display().to_string();
        options.read.storage_options.insert("hive_site".into(), Redacted::new(absolute));
        options.site_file = Some(Redacted::new(file.into()));
        Ok(options)
    }

    fn apply_to(&self, mut options: Options) -> Result<Options, Error> {
        for given in &self.0 {
            match given {
                Input::Url(url) => url::apply(url.reveal(), &mut options)?,
                Input::Option { key, value } => options.set(key.reveal(), value.reveal())?,
            }
        }
        Ok(options)
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    fs::read(path)
        .map_err(|error| Error::invalid(format!("cannot read {}: {error}", path.display())))
}

#[test]
fn a_splits_worker_shows_errors_as_its_planner_does() {
    let planner = Options::builder().option("show_server_message", true).build().unwrap();
    let pairs = planner.for_split_worker().unwrap();
    let worker = pairs.iter().fold(Options::builder(), |all, (key, value)| all.option(key, value));
    let read = worker.check().unwrap();
    assert!(read.show_server_message && read.timestamp_unit.is_some());
}
