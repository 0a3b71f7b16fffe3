//! Runs the caller's statements, after checking that the session's settings cannot lose rows.

use std::sync::atomic::Ordering;

use hive_model::sql::Statement;

use super::kyuubi;
use crate::hs2::catalog::MARK_PARTITION_KEYS;
use crate::hs2::text_rows::text_rows;
use crate::{Error, Operation, Overlay, Session};

/// If either of these settings has another value, a Tez job on Hive 4 returns no rows and no error.
pub(super) const ROW_LOSS_GUARDS: [(&str, &str); 2] = [
    ("hive.server2.thrift.resultset.serialize.in.tasks", "false"),
    ("hive.query.result.fileformat", "SequenceFile"),
];
/// Turning this setting off stops Hive from qualifying a result's column names, as in `orders.id`.
const UNQUALIFIED_NAMES: (&str, &str) = ("hive.resultset.use.unique.column.names", "false");

/// What a session will be used for. Each setting costs a round trip, so a session is given only
/// those that its purposes need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Running the caller's own statements.
    Statements,
    /// Running a planned query over one table. The plan supplies the column names, so the server's
    /// names do not matter.
    TableQuery,
}

impl Purpose {
    /// Returns the settings that a session needs for all of these purposes.
    pub(crate) fn preferences(purposes: &[Purpose]) -> Vec<(&'static str, &'static str)> {
        let of = |purpose: &Purpose| match purpose {
            Purpose::Statements => [&ROW_LOSS_GUARDS[..], &[UNQUALIFIED_NAMES]].concat(),
            Purpose::TableQuery => ROW_LOSS_GUARDS.to_vec(),
        };
        purposes.iter().flat_map(of).chain([MARK_PARTITION_KEYS]).collect()
    }
}

impl Session {
    /// Runs a statement to its end and ignores any result.
    pub fn run(&mut self, sql: &str) -> Result<(), Error> {
        self.execute(sql)?.wait(|_, _| Ok(())).map(drop)
    }

    /// Runs a query over a table that has no header lines, and returns its few rows of strings. A
    /// NULL is an empty string.
    pub fn strings(&mut self, sql: &str) -> Result<Vec<Vec<String>>, Error> {
        text_rows(self.execute_after(sql, &Overlay::new(), || Ok(()))?)
    }

    /// Sends one statement, exactly as given, and returns once the server has compiled it. It fails
    /// without sending if a setting of the session would make the server lose rows.
    pub fn execute(&mut self, sql: &str) -> Result<Operation<'_>, Error> {
        if Statement::verbatim(sql.into()).is_query() {
            self.guard_header_lines(sql)?;
        }
        self.execute_after(sql, &Overlay::new(), || Ok(()))
    }

    /// Like [`Session::execute`], but leaves header lines to the caller. It calls `before_sending`
    /// just before the statement is sent, which is the last moment at which it has certainly not run.
    pub fn execute_after(
        &mut self,
        sql: &str,
        overlay: &Overlay,
        before_sending: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Operation<'_>, Error> {
        self.check_overlay(overlay)?;
        let statement = Statement::verbatim(sql.into());
        let verb = statement.verb();
        let may_undo_safeguard = match &*verb {
            "reset" => true,
            "set" | "" => guarded_keys().any(|key| statement.may_set(key)),
            _ => false,
        };
        self.needs_audit.fetch_or(may_undo_safeguard, Ordering::SeqCst);
        // These statements skip the check. They read no table, and the user needs them to correct
        // an unsafe setting.
        if !["set", "reset", "use"].contains(&&*verb) {
            self.audit()?;
        }
        self.undo_overrides()?;
        before_sending()?;
        let operation = self.send_statement(sql, overlay)?;
        operation.session.release_overrides();
        Ok(operation)
    }

    /// Whether the server qualifies a result's column names, as in `orders.id`, and refused to turn
    /// that off.
    pub(crate) fn qualifies_column_names(&self) -> bool {
        self.refused.contains(&UNQUALIFIED_NAMES.0)
    }

    /// Prepares a session that has just opened, by applying Kyuubi's safeguards and running the
    /// init file.
    pub(crate) fn initialise(&mut self) -> Result<(), Error> {
        kyuubi::apply_safe_settings(self)?;
        for statement in self.config.init.clone() {
            let place = format!("init_file, line {}", statement.line);
            self.run_unguarded(statement.sql.reveal()).map_err(|error| error.within(place))?;
        }
        kyuubi::audit(self)
    }

    /// Fails if the server's rules or the user's own settings would let the session lose rows.
    fn audit(&mut self) -> Result<(), Error> {
        let may_be_unsafe = self.needs_audit.load(Ordering::SeqCst)
            || guarded_keys().any(|key| self.config.may_set(key));
        for (key, safe) in ROW_LOSS_GUARDS {
            let is_refused = self.refused.contains(&key);
            if !(is_refused || may_be_unsafe) || !self.server()?.is_hive() {
                continue;
            }
            if !self.has_setting(key, safe)? && !self.has_setting("hive.execution.engine", "mr")? {
                let remedy = if is_refused {
                    "the server does not allow setting it"
                } else {
                    "leave it unset"
                };
                return Err(Error::Unsupported(format!(
                    "a Tez job can silently return no rows unless {key}={safe}; {remedy}"
                )));
            }
        }
        if may_be_unsafe { kyuubi::audit(self) } else { Ok(()) }
    }
}

fn guarded_keys() -> impl Iterator<Item = &'static str> {
    let kyuubi_keys = kyuubi::RESULT_SETTINGS.map(|(key, ..)| key);
    ROW_LOSS_GUARDS.map(|(key, _)| key).into_iter().chain(kyuubi_keys)
}
