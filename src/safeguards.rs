//! Session settings that keep Hive from losing rows, and that let rows flow at once.

use hive_client::{HIVE_TABLE_TYPES, Session};
use hive_model::TableName;
use hive_planner::Statement;
use hs2_auth::Interrupt;

use crate::error::Failure;
use crate::settings::Settings;
use crate::{Error, ErrorKind, connect};

/// With any other value, a Tez job on Hive 4 returns no rows and no error.
const ROW_KEEPING: [(&str, &str); 2] = [
    ("hive.server2.thrift.resultset.serialize.in.tasks", "false"),
    ("hive.query.result.fileformat", "SequenceFile"),
];
/// On, it names columns `orders.id`.
pub(crate) const QUALIFIED_NAMES: &str = "hive.resultset.use.unique.column.names";
/// On, Hive 4 loads a plain `SELECT` into its heap before the first row. That is what keeps
/// compaction from removing a transactional table's files under the read.
const FETCH_CACHING: &str = "hive.fetch.task.caching";

/// Opens a session for a read of `sole_table`, or of who knows what.
pub(crate) fn open(
    settings: &Settings,
    interrupt: &Interrupt,
    sole_table: Option<&TableName>,
) -> Result<Session, Failure> {
    let always = [&ROW_KEEPING[..], &[(QUALIFIED_NAMES, "false")]].concat();

    // Whether the server allows a setting shows only by trying, and a statement gets one try. So
    // caching is turned off when the session opens, and the session is given up if that is unsafe.
    // An init file may choose another database, so under one the table is not known.
    if let Some(name) =
        sole_table.filter(|_| !settings.may_set(FETCH_CACHING) && settings.init.is_empty())
    {
        let streaming = [&always[..], &[(FETCH_CACHING, "false"), HIVE_TABLE_TYPES]].concat();
        let mut session = connect::open(settings, interrupt, &streaming)?;
        if session.refused().contains(&FETCH_CACHING) || session.is_external(name)? {
            return Ok(session);
        }
        log::debug!("`{name}` may be transactional, so fetch caching stays as the server has it");
    }
    connect::open(settings, interrupt, &always)
}

/// Fails if the server's rules or the user's own settings leave the session able to lose rows.
pub(crate) fn audit(
    session: &mut Session,
    user_sets: impl Fn(&str) -> bool,
) -> Result<(), Failure> {
    for (key, safe) in ROW_KEEPING {
        if !(session.refused().contains(&key) || user_sets(key)) || !session.server()?.is_hive() {
            continue;
        }
        let mut is = |key, value: &str| -> Result<bool, Failure> {
            Ok(session
                .setting(key)?
                .is_some_and(|found| found.reveal().trim().eq_ignore_ascii_case(value)))
        };
        if !is(key, safe)? && !is("hive.execution.engine", "mr")? {
            let problem = format!("a Tez job can silently return no rows unless {key}={safe}");
            let remedy = if user_sets(key) {
                "leave it unset"
            } else {
                "the server does not allow setting it"
            };
            return Err(Error::new(ErrorKind::Unsupported, format!("{problem}; {remedy}")).into());
        }
    }
    Ok(())
}

/// Whether a statement may change what [`audit`] checks.
pub(crate) fn may_be_undone_by(statement: &Statement) -> bool {
    match &*statement.verb() {
        "reset" => true,
        "set" | "" => ROW_KEEPING.iter().any(|(key, _)| statement.may_set(key)),
        _ => false,
    }
}

/// Asks Hive to read the table itself where it can, since a job blurs some nested values. The size
/// threshold for that stays the server's, and blurred values are caught if a job runs all the same.
pub(crate) fn avoid_job(session: &mut Session) -> Result<(), Failure> {
    // A cached result is an earlier job's, which this operation's status would not reveal.
    for setting in ["hive.fetch.task.conversion=more", "hive.query.results.cache.enabled=false"] {
        match session.run(&format!("SET {setting}")) {
            Err(hive_client::Error::Server(error)) => {
                log::debug!("going on without {setting}: {error}")
            }
            other => other?,
        }
    }
    Ok(())
}
