//! Keys, with the name of their source.

use std::time::SystemTime;

use hive_model::Redacted;

/// One set of keys. `Debug` shows only where they came from.
#[derive(Clone, Debug)]
pub struct Credentials {
    keys: Redacted<aws_credential_types::Credentials>,
    source: String,
}

impl Credentials {
    /// Keys that never expire. `source` says where they came from, and must hold no secret.
    pub fn new(id: &str, secret: &str, token: Option<&str>, source: &str) -> Credentials {
        let token = token.map(String::from);
        let keys = aws_credential_types::Credentials::new(id, secret, token, None, "hive-reader");
        Credentials::found(keys, source.into())
    }

    /// Where the keys came from, in words that may be shown, such as "the profile `sales`".
    pub fn source(&self) -> &str {
        &self.source
    }

    /// When the keys stop working, if their source says.
    pub fn expiry(&self) -> Option<SystemTime> {
        self.reveal().expiry()
    }

    /// The keys. A clone converts into the identity that `aws-sigv4` signs with.
    pub fn reveal(&self) -> &aws_credential_types::Credentials {
        self.keys.reveal()
    }

    pub(crate) fn found(keys: aws_credential_types::Credentials, source: String) -> Credentials {
        Credentials { keys: Redacted::new(keys), source }
    }
}
