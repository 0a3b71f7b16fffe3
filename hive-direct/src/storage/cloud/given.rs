//! The settings that the user gave for one cloud, in storage options or in variables.

use std::collections::HashMap;
use std::env;
use std::hash::Hash;
use std::str::FromStr;

use crate::storage::StorageOptions;

/// Values by `object_store`'s keys, so that the several names of one setting are one.
pub(super) struct Given<Key> {
    options: HashMap<Key, String>,
    variables: HashMap<Key, String>,
    prefix: &'static str,
}

impl<Key: FromStr + Hash + Eq + Copy> Given<Key> {
    /// `prefix` starts the names of the cloud's variables. A blank variable counts as unset.
    pub(super) fn new(prefix: &'static str, options: &StorageOptions) -> Given<Key> {
        let parse =
            |name: &str, value: &str| Some((name.to_lowercase().parse().ok()?, value.into()));
        let variables = env::vars_os().filter_map(|(name, value)| {
            // A file of variables that was saved on Windows leaves a CR on each.
            let (name, value) = (name.to_str()?, value.to_str()?.trim());
            parse(name, value).filter(|_| name.starts_with(prefix) && !value.is_empty())
        });
        let options = options.settings.iter().filter_map(|(key, value)| parse(key, value.reveal()));
        Given { options: options.collect(), variables: variables.collect(), prefix }
    }

    pub(super) fn get(&self, key: Key) -> Option<&str> {
        self.first(&[key])
    }

    /// The value of the first of `keys` among the options, or else among the variables.
    pub(super) fn first(&self, keys: &[Key]) -> Option<&str> {
        let mut places = [&self.options, &self.variables].into_iter();
        places.find_map(|place| keys.iter().find_map(|key| place.get(key))).map(String::as_str)
    }

    pub(super) fn is_option(&self, key: Key) -> bool {
        self.options.contains_key(&key)
    }

    pub(super) fn forget_variable(&mut self, key: Key) {
        self.variables.remove(&key);
    }

    /// Where `key` is set, in words.
    pub(super) fn origin(&self, key: Key) -> String {
        match self.is_option(key) {
            true => "the storage options".into(),
            false => format!("the {}* variables", self.prefix),
        }
    }

    /// Every setting, with the options last so that they win.
    pub(super) fn all(&self) -> impl Iterator<Item = (Key, &str)> {
        self.variables.iter().chain(&self.options).map(|(key, value)| (*key, value.as_str()))
    }
}
