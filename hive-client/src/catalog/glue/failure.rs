//! Turns Glue's failures into errors, and tells which of them are worth another attempt.

use hive_model::ErrorKind;
use hs2_auth::Interrupt;
use serde_json::Value;

use super::http::Reply;
use crate::{Cause, Error, ServerError};

/// The codes with which AWS asks a client to slow down or to come back later.
const TRANSIENT: [&str; 10] = [
    "FederationSourceRetryableException",
    "InternalServiceException",
    "OperationTimeoutException",
    "RequestLimitExceeded",
    "RequestThrottledException",
    "RequestTimeout",
    "ResourceNotReadyException",
    "Throttling",
    "ThrottlingException",
    "TooManyRequestsException",
];
const REJECTED_CREDENTIALS: [&str; 9] = [
    "ExpiredToken",
    "ExpiredTokenException",
    "IncompleteSignatureException",
    "InvalidClientTokenId",
    "InvalidSignatureException",
    "MissingAuthenticationTokenException",
    "RequestExpired",
    "SignatureDoesNotMatch",
    "UnrecognizedClientException",
];

/// The error in a reply to `action` on `subject`, which was signed by the identity from `source`.
/// It has the cause `Unavailable` if a later attempt may succeed.
pub(super) fn of_reply(reply: &Reply, action: &str, subject: &str, source: &str) -> Error {
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let code = code(reply, &body).map_or(format!("HTTP {}", reply.status), String::from);
    let (cause, summary) = match code.as_str() {
        // The message of such a failure may quote the request, with the session's token.
        code if REJECTED_CREDENTIALS.contains(&code) => {
            let problem = format!("Glue rejected the credentials from {source} ({code})");
            return Error::Other(ErrorKind::Authentication, problem);
        }
        "PermissionTypeMismatchException" => {
            return Error::Unsupported(format!("Lake Formation filters {subject}"));
        }
        "EntityNotFoundException" => (Cause::NotFound, format!("{subject} not found in Glue")),
        "AccessDeniedException" | "AccessDenied" => (
            Cause::Forbidden,
            format!(
                "glue:{action} on {subject} is denied to {source}, by IAM or by Lake Formation"
            ),
        ),
        "GlueEncryptionException" => {
            (Cause::Forbidden, format!("{source} cannot use the KMS key that encrypts {subject}"))
        }
        code if TRANSIENT.contains(&code) || matches!(reply.status, 429 | 500 | 502..=504) => {
            (Cause::Unavailable, format!("Glue kept answering {code} to {action} on {subject}"))
        }
        code => (Cause::Other, format!("Glue answered {code} to {action} on {subject}")),
    };
    let message = body["Message"].as_str().or(body["message"].as_str()).unwrap_or_default();
    ServerError::from_summary(cause, &summary).with_message(message.into()).into()
}

/// `hive-aws` knows only that it was told to stop, and `interrupt` knows why.
pub(super) fn from_aws(error: hive_aws::Error, interrupt: &Interrupt) -> Error {
    interrupt.check().map_or_else(Error::from, |()| Error::Other(error.kind(), error.to_string()))
}

/// AWS's JSON protocol allows a namespace before a code and a URL after it.
fn code<'a>(reply: &'a Reply, body: &'a Value) -> Option<&'a str> {
    let text = reply.error_type.as_deref().or(body["__type"].as_str()).or(body["code"].as_str())?;
    let code = text.split(':').next()?.rsplit('#').next()?;
    let is_word = (1..=64).contains(&code.len()) && code.chars().all(|c| c.is_ascii_alphanumeric());
    is_word.then_some(code)
}
