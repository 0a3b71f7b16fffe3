//! Why no credentials could be had.

use std::{fmt, iter};

use hive_model::ErrorKind;

/// After any of these, a message of AWS's library quotes a reply or a program's output.
const QUOTATION_STARTS: [&str; 5] = ["\n", ". Stderr:", ", could not parse", ", found", " {"];

/// A failure that names the source of credentials, and never holds a secret.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// The class of failure. It is [`ErrorKind::Cancelled`] only when the caller asked to stop.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into() }
    }

    pub(crate) fn from_source(source: &str, error: &(dyn std::error::Error + 'static)) -> Error {
        let message = format!("no AWS credentials came from {source}: {}", reason(error));
        Error::new(ErrorKind::Authentication, message)
    }
}

/// The service's error code, or else the start of the innermost cause. The rest is left out, since
/// STS may quote a signed request with its token, and a credential process may print anything.
fn reason(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = iter::successors(Some(error), |cause| cause.source()).last();
    let text = innermost.unwrap_or(error).to_string();
    if let Some(rest) = text.strip_prefix("Error { code: \"") {
        return format!("the service answered {}", rest.split('"').next().unwrap_or_default());
    }
    let end = QUOTATION_STARTS.iter().filter_map(|start| text.find(start)).min();
    text[..end.unwrap_or(text.len())].trim_end_matches(':').into()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
