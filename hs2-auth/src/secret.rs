//! A password or token that only this crate can read.

use std::fmt;

/// A password or token. Once made, it cannot be printed, compared or read outside this crate.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// Wraps one.
    pub fn new(password: impl Into<String>) -> Secret {
        Secret(password.into())
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}
