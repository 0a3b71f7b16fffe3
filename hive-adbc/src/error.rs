//! Converts the facade's errors to ADBC errors.

use std::ffi::c_char;

use adbc_core::error::{Error, Status};
use hive_reader::{ErrorKind, TableState};

pub(crate) fn translate(error: hive_reader::Error) -> Error {
    let status = match error.kind() {
        ErrorKind::InvalidInput | ErrorKind::Query => Status::InvalidArguments,
        ErrorKind::Connection | ErrorKind::Protocol | ErrorKind::Storage => Status::IO,
        ErrorKind::Authentication => Status::Unauthenticated,
        ErrorKind::Forbidden => Status::Unauthorized,
        ErrorKind::NotFound => Status::NotFound,
        ErrorKind::Conflict => Status::AlreadyExists,
        ErrorKind::Conversion | ErrorKind::SchemaMismatch => Status::InvalidData,
        ErrorKind::Unsupported => Status::NotImplemented,
        ErrorKind::Timeout => Status::Timeout,
        ErrorKind::Cancelled => Status::Cancelled,
        _ => Status::Internal,
    };
    let details = [
        ("hive.server_message", error.server_message()),
        ("hive.query_id", error.query_id()),
        ("hive.table_state", error.table_state().map(TableState::name)),
    ];
    let details = details.into_iter().filter_map(|(key, text)| Some((key.into(), text?.into())));
    let mut translated = new(status, &error);
    translated.details = Some(details.collect());
    for (slot, byte) in
        translated.sqlstate.iter_mut().zip(error.sql_state().unwrap_or_default().bytes())
    {
        *slot = byte as c_char;
    }
    translated
}

/// Replaces NUL characters in the message, because it is passed on as a C string.
pub(crate) fn new(status: Status, message: impl ToString) -> Error {
    Error::with_message_and_status(message.to_string().replace('\0', " "), status)
}

pub(crate) fn not_implemented<T>(message: impl ToString) -> Result<T, Error> {
    Err(new(Status::NotImplemented, message))
}
