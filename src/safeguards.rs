//! Session settings that keep Hive from losing rows, and that let rows flow at once.

use hive_client::{HIVE_TABLE_TYPES, Session};
use hive_model::{Server, TableName};
use hs2_auth::Interrupt;

use crate::error::Failure;
use crate::options::Settings;
use crate::{Error, ErrorKind};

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
    let mut config = settings.client();
    config.preferences.extend(ROW_KEEPING);
    config.preferences.insert(QUALIFIED_NAMES, "false");

    // Whether the server allows a setting shows only by trying, and a statement gets one try. So
    // caching is turned off when the session opens, and the session is given up if that is unsafe.
    if let Some(name) = sole_table.filter(|_| !settings.hiveconf.contains_key(FETCH_CACHING)) {
        let mut streaming = config.clone();
        streaming.preferences.extend([(FETCH_CACHING, "false"), HIVE_TABLE_TYPES]);
        let mut session = Session::open(&streaming, interrupt)?;
        if session.refused().contains(&FETCH_CACHING) || session.is_external(name)? {
            return Ok(session);
        }
        log::debug!("`{name}` may be transactional, so fetch caching stays as the server has it");
    }
    Ok(Session::open(&config, interrupt)?)
}

/// Fails if the server's rules or the user's own settings leave the session able to lose rows.
pub(crate) fn audit(
    session: &mut Session,
    user_sets: impl Fn(&str) -> bool,
) -> Result<(), Failure> {
    for (key, safe) in ROW_KEEPING {
        if !(session.refused().contains(&key) || user_sets(key))
            || session.server()? == Server::Other
        {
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
