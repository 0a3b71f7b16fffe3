//! The one statement that puts the staged rows into the table, and what its failure means.

use std::cell::Cell;

use hive_client::{Overlay, Session};
use hive_model::{ErrorKind, TableState};

use crate::encode::MARKER;
use crate::layout::Selection;
use crate::partitions::Stale;
use crate::target::Definition;
use crate::verify::NO_VECTORS;
use crate::{Error, Link, WriteHandle, WritePhase, sql};

/// Each partition that a statement empties is a branch of its job, which costs some of the 120
/// counters that Tez allows.
const MAX_BRANCHES: usize = 10;
const MAX_DROPS: usize = 100;
/// Hive's default for the partitions that one task may fill.
const DEFAULT_PARTITION_LIMIT: usize = 100;

pub(crate) struct Publication<'a> {
    pub(crate) definition: &'a Definition,
    pub(crate) selection: &'a Selection,
    /// The temporary table that holds the rows, as SQL.
    pub(crate) source: &'a str,
    /// The caller's own `PARTITION` clause, in place of one that lists the keys.
    pub(crate) partition_clause: Option<&'a str>,
    pub(crate) settings: &'a Overlay,
    pub(crate) overwrites: bool,
    /// Whether Hive should take the rows one by one. Hive 3's vectorized Parquet reader fails on a
    /// text column of nothing but NULLs, and times must go the way that their samples went.
    pub(crate) avoids_vectors: bool,
    pub(crate) has_rows: bool,
    pub(crate) partition_count: usize,
    pub(crate) stale: &'a [Stale],
}

/// A failure of the final statement.
pub(crate) struct Failure {
    pub(crate) error: Error,
    /// Whether the statement may still be running on the server.
    pub(crate) may_run: bool,
}

impl Publication<'_> {
    /// Sends the statement once, and waits for its end.
    pub(crate) fn run(&self, link: &mut Link, handle: &WriteHandle) -> Result<(), Failure> {
        let unsent = |error| Failure { error, may_run: false };
        let Some(sql) = self.statement().map_err(unsent)? else { return Ok(()) };
        let mut session = link.lend().map_err(unsent)?;
        self.prepare(&mut session).map_err(unsent)?;
        handle.enter(WritePhase::Publishing, None);
        let is_sent = Cell::new(false);
        let mark_sent = || {
            handle.interrupt().check()?;
            is_sent.set(true);
            Ok(())
        };
        let (outcome, is_accepted) = match session.execute_after(&sql, self.settings, mark_sent) {
            Ok(operation) => {
                let ended = operation.wait(|_, status| {
                    handle.enter(WritePhase::Publishing, status.fraction);
                    Ok(())
                });
                (ended.map(drop), true)
            }
            Err(error) => (Err(error), false),
        };
        let Err(error) = outcome else { return Ok(()) };
        if !is_sent.get() {
            return Err(unsent(error.into()));
        }
        let state = self.state_after(&error, is_accepted);
        // Without the operation's handle, only closing the whole session stops the statement.
        let is_stopped = state == TableState::Unchanged || (is_accepted && session.close().is_ok());
        drop(session);
        let may_run = !is_stopped && !link.close();
        let said = error.server_error().map(|server| server.message().reveal());
        let is_constraint = said.is_some_and(|said| said.contains("DataConstraintViolationError"));
        let note = is_constraint.then_some("a row breaks a NOT NULL or CHECK constraint");
        let error = note.into_iter().fold(Error::from(error).leaving(state), Error::noting);
        Err(Failure { error, may_run })
    }

    /// Removes what is left of the partitions that the rows are not in.
    pub(crate) fn remove_stale(&self, link: &mut Link) -> Result<(), Error> {
        // Files that outlived their partition would come back with the next write to it.
        let keeps_files = self.stale.iter().any(|stale| stale.keeps_files);
        for group in self.to_empty().chunks(MAX_BRANCHES).skip(1).filter(|_| keeps_files) {
            link.run(&format!("FROM {} {}", self.source, self.emptying(group)))?;
        }
        for group in self.stale.chunks(MAX_DROPS) {
            let names: Vec<_> = group.iter().map(|stale| stale.to_drop.as_str()).collect();
            link.run(&format!(
                "ALTER TABLE {} DROP IF EXISTS {}",
                self.definition.name.quoted(),
                names.join(", ")
            ))?;
        }
        Ok(())
    }

    fn statement(&self) -> Result<Option<String>, Error> {
        let (definition, source) = (self.definition, self.source);
        let partition = match (self.partition_clause, definition.keys()) {
            (Some(own), _) => format!(" {own}"),
            (None, []) => String::new(),
            (None, keys) => {
                format!(" PARTITION ({})", sql::names(keys.iter().map(|key| &key.name))?)
            }
        };
        let is_selected =
            |name: &String| self.selection.iter().any(|(selected, _)| selected == name);
        let columns =
            match definition.stored_columns().iter().all(|column| is_selected(&column.name)) {
                true => String::new(),
                false => format!(" ({})", sql::names(self.selection.iter().map(|(name, _)| name))?),
            };
        let verb = if self.overwrites { "OVERWRITE" } else { "INTO" };
        let (table, values) = (definition.name.quoted(), self.values(self.selection.len()));
        let insert = format!("INSERT {verb} TABLE {table}{partition}{columns} SELECT {values}");
        let fills = self.has_rows || (self.overwrites && definition.key_count == 0);
        Ok(match self.to_empty().chunks(MAX_BRANCHES).next() {
            Some(group) if fills => {
                Some(format!("FROM {source} {insert} {}", self.emptying(group)))
            }
            Some(group) => Some(format!("FROM {source} {}", self.emptying(group))),
            None => fills.then(|| format!("{insert} FROM {source}")),
        })
    }

    fn values(&self, count: usize) -> String {
        self.selection[..count].iter().map(|(_, sql)| sql.as_str()).collect::<Vec<_>>().join(", ")
    }

    fn to_empty(&self) -> Vec<&str> {
        self.stale.iter().filter_map(|stale| stale.to_empty.as_deref()).collect()
    }

    /// Branches that overwrite each of these partitions with no rows.
    fn emptying(&self, partitions: &[&str]) -> String {
        let (table, values) =
            (self.definition.name.quoted(), self.values(self.definition.stored_columns().len()));
        let branch = |partition| {
            format!(
                "INSERT OVERWRITE TABLE {table} {partition} SELECT {values} WHERE {MARKER} IS NULL"
            )
        };
        partitions.iter().map(branch).collect::<Vec<_>>().join(" ")
    }

    /// Changes the settings that the statement needs. A lasting session gets its own back later.
    fn prepare(&self, session: &mut Session) -> Result<(), Error> {
        // Where the server forbids one of these, it refuses the statement and names the setting.
        if self.definition.key_count > 0 {
            session.override_setting(("hive.exec.dynamic.partition", "true"))?;
            session.override_setting(("hive.exec.dynamic.partition.mode", "nonstrict"))?;
        }
        if self.partition_count > DEFAULT_PARTITION_LIMIT {
            session.override_setting(("hive.exec.max.dynamic.partitions", "100000"))?;
            session.override_setting(("hive.exec.max.dynamic.partitions.pernode", "100000"))?;
        }
        // A direct insert that is stopped leaves a `-tmp` folder of manifests in the table, which
        // Hive 4 then takes for data, so that every read fails.
        if self.definition.is_transactional {
            session.override_setting(("hive.acid.direct.insert.enabled", "false"))?;
        }
        let is_nested = self.definition.columns.iter().any(|column| column.hive_type.is_nested());
        let is_by_rows =
            (is_nested || self.avoids_vectors) && session.override_setting(NO_VECTORS)?;
        if is_nested && !is_by_rows {
            return Err(Error::unsupported(
                "Hive's vectorized reader loses NULLs inside nested values, and the server does not \
                 allow hive.vectorized.execution.enabled=false",
            ));
        }
        Ok(())
    }

    fn state_after(&self, error: &hive_client::Error, is_accepted: bool) -> TableState {
        let Some(server) = error.server_error() else { return TableState::Unknown };
        let is_uncompiled = !is_accepted
            || error.kind() == ErrorKind::Forbidden
            || server.sql_state().is_some_and(|state| state.starts_with("42"));
        let is_in_job = [
            "from org.apache.hadoop.hive.ql.exec.tez.TezTask",
            "from org.apache.hadoop.hive.ql.exec.mr.MapRedTask",
        ]
        .iter()
        .any(|task| server.message().reveal().contains(task));
        // Other tables may be written in place, as on S3, or by one job after another.
        if is_uncompiled || (is_in_job && self.definition.is_transactional) {
            TableState::Unchanged
        } else {
            TableState::Unknown
        }
    }
}
