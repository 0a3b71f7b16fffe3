//! The options of bulk ingestion, which is a write in the connection's session.

use adbc_core::error::{Result, Status};
use hive_reader::{IfExists, Session, Write, WriteMode};

use crate::connection::check_catalog;
use crate::error::{self, not_implemented, translate};
use crate::objects::quote;
use crate::options;

/// What starts the name of each of these options.
pub(crate) const PREFIX: &str = "adbc.ingest.";

#[derive(Default)]
pub(crate) struct Ingestion {
    pub(crate) table: Option<String>,
    database: Option<String>,
    /// ADBC's default is to create the table.
    appends: bool,
    if_exists: IfExists,
}

impl Ingestion {
    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match (key.trim_start_matches(PREFIX), value) {
            ("target_table", _) => self.table = Some(value.into()),
            ("target_db_schema", _) => self.database = (!value.is_empty()).then(|| value.into()),
            ("target_catalog", _) => check_catalog(value)?,
            ("temporary", "false") => {}
            ("temporary", _) => {
                return not_implemented("create a temporary table first, and append to it");
            }
            ("mode", _) => {
                (self.appends, self.if_exists) = match value.trim_start_matches("adbc.ingest.mode.")
                {
                    "create" => (false, IfExists::Fail),
                    "append" => (true, IfExists::Fail),
                    "replace" => (false, IfExists::Replace),
                    "create_append" => (false, IfExists::Append),
                    _ => {
                        return Err(error::new(
                            Status::InvalidArguments,
                            "there is no such mode of ingestion",
                        ));
                    }
                }
            }
            _ => return options::unknown(key),
        }
        Ok(())
    }

    /// The write, if a table has been named. The database is then forgotten, because a driver
    /// manager sets it only for a call that has one, and would send a later call's rows there.
    pub(crate) fn take_write(&mut self, session: &Session) -> Result<Option<Write>> {
        let Some(table) = &self.table else { return Ok(None) };
        let database = self.database.take();
        let name =
            database.iter().chain([table]).map(|part| quote(part)).collect::<Vec<_>>().join(".");
        let mode = if self.appends { WriteMode::Append } else { WriteMode::Create };
        Ok(Some(session.write(&name).map_err(translate)?.mode(mode).if_exists(self.if_exists)))
    }
}
