//! Finds AWS credentials as AWS's own tools do, and refreshes them before they expire.
//!
//! The sources are `aws-config`'s: variables, profiles (keys, SSO, `credential_process` and assumed
//! roles), web identity, a container's role and an instance's role. This crate knows nothing of
//! Hive, S3 or Glue, and signs no request.
//!
//! ```
//! use hive_aws::{Credentials, Identity, Settings};
//!
//! let mut settings = Settings::default();
//! settings.keys = Some(Credentials::new("id", "secret", None, "keys from the example"));
//! let identity = Identity::new(settings);
//!
//! // Ask again for each request. In asynchronous code, write `.await` in place of `.wait(..)`.
//! let credentials = identity.credentials().wait(|| false)?;
//! assert_eq!(credentials.source(), "keys from the example");
//! # Ok::<(), hive_aws::Error>(())
//! ```

mod chain;
mod credentials;
mod error;
mod files;
mod identity;
mod pending;
mod profile;
mod settings;

pub use credentials::Credentials;
pub use error::Error;
pub use identity::Identity;
pub use pending::Pending;
pub use settings::{Role, Settings};
