//! Why a table's files will not be read.

use std::fmt;

use hive_model::Redacted;

/// One reason against the direct route. `Display` masks the partition values in its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    reason: String,
    place: Option<Redacted>,
    detail: Option<Redacted>,
}

impl Refusal {
    /// A refusal for `reason`, which must hold no row value.
    pub fn new(reason: impl Into<String>) -> Refusal {
        Refusal { reason: reason.into(), place: None, detail: None }
    }

    /// Records the path or partition at which the problem was found.
    pub fn at(self, place: &str) -> Refusal {
        Refusal { place: Some(Redacted::new(place.into())), ..self }
    }

    /// Attaches a library's own message, which may quote values.
    pub fn with_detail(self, detail: Redacted) -> Refusal {
        Refusal { detail: Some(detail), ..self }
    }

    /// The library's own message if one is attached, or else the path if `Display` masks it.
    pub fn detail(&self) -> Option<&Redacted> {
        let is_masked = |place: &&Redacted| place.reveal().contains('=');
        self.detail.as_ref().or(self.place.as_ref().filter(is_masked))
    }

    /// The reason with its path unmasked.
    pub fn reveal(&self) -> String {
        match &self.place {
            Some(place) => format!("{} (at {})", self.reason, place.reveal()),
            None => self.reason.clone(),
        }
    }

    /// Adds the refusal to `all`, unless that already has the same reason for another path.
    pub fn add_to(self, all: &mut Vec<Refusal>) {
        if !all.iter().any(|earlier| earlier.reason == self.reason) {
            all.push(self);
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        self.place.iter().try_for_each(|place| write!(f, " (at {})", masked_path(place.reveal())))
    }
}

/// A path without its partition values, which are row values.
pub fn masked_path(path: &str) -> String {
    let part = |part: &str| part.split_once('=').map_or(part.into(), |(key, _)| format!("{key}=*"));
    path.split('/').map(part).collect::<Vec<String>>().join("/")
}
