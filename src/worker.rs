//! One read, from opening the session to closing it, on the read's own thread.

use hive_arrow::Decoder;
use hive_client::{Cursor, Fetch, Operation, Session, Status};
use hive_model::{Field, Filter, HiveType, Server};
use hive_planner::{Declared, Hs2Scan, Refusal, Script, Statement};

use crate::channel::Sender;
use crate::error::Failure;
use crate::fetch_size::FetchSize;
use crate::planning::{self, Wanted};
use crate::settings::Settings;
use crate::{Error, ErrorKind, Phase, direct, safeguards};

/// What to read.
pub(crate) enum Work {
    /// The caller's SQL, with the columns that the caller declared, and any session that it is in.
    Query(Script, Option<Vec<Field>>, Option<crate::Session>),
    Table(Wanted),
    Split(Box<Hs2Scan>),
}

/// How many threads read files. One gives the same batches each time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Threads {
    One,
    All,
}

/// What is done to rows after decoding.
struct Shape<'a> {
    filter: Option<&'a Filter>,
    /// How many leading columns are delivered.
    columns: usize,
    limit: Option<u64>,
}

struct Worker<'a> {
    settings: &'a Settings,
    sender: &'a Sender,
    /// The session, if it lasts beyond this read.
    lasting: Option<&'a crate::Session>,
}

pub(crate) fn run(work: Work, settings: &Settings, sender: Sender) {
    let report = |outcome: Result<(), Failure>| {
        sender.finish(outcome.map_err(|Failure(error)| error.under(settings)))
    };
    let mut refusals = Vec::new();
    let table = match &work {
        Work::Query(script, declared, Some(lasting)) => {
            // The connection is given back first, so that the next statement finds it free.
            return report(lasting.lend(sender.interrupt()).and_then(|mut session| {
                sender.update(|progress| progress.phase = Phase::Compiling);
                let worker = Worker { settings, sender: &sender, lasting: Some(lasting) };
                worker
                    .query(&mut session, script, declared.clone())
                    .map_err(|failure| failure.on(&session))
            }));
        }
        Work::Query(script, ..) => script.sole_table(),
        Work::Split(scan) => Some(scan.table.name.clone()),
        Work::Table(wanted) => match planning::try_direct(wanted, settings, sender.interrupt()) {
            Ok(Ok(scan)) => return report(direct::read(&scan, Threads::All, settings, &sender)),
            Ok(Err(reasons)) => {
                refusals = reasons;
                Some(wanted.name.clone())
            }
            Err(failure) => return report(Err(failure)),
        },
    };
    match safeguards::open(settings, sender.interrupt(), table.as_ref()) {
        Err(failure) => report(Err(failure)),
        // The consumer hears the outcome first, and the session closes after that.
        Ok(mut session) => {
            sender.update(|progress| progress.phase = Phase::Compiling);
            let outcome = Worker { settings, sender: &sender, lasting: None }.read(
                &mut session,
                work,
                &refusals,
            );
            report(outcome.map_err(|failure| failure.on(&session)));
        }
    }
}

impl Worker<'_> {
    fn read(&self, session: &mut Session, work: Work, refusals: &[Refusal]) -> Result<(), Failure> {
        match work {
            Work::Query(script, declared, _) => self.query(session, &script, declared),
            Work::Table(wanted) => {
                let scan = planning::through_hs2(session, &wanted, refusals, self.settings)?;
                self.scan(session, &scan)
            }
            Work::Split(scan) => {
                // A result's metadata shows neither nested types nor columns that only Hive tests.
                let now = session.describe(&scan.table.name)?;
                let layout =
                    |column: &hive_model::Column| (column.name.clone(), column.type_name.clone());
                if !now.columns.iter().map(layout).eq(scan.table.columns.iter().map(layout)) {
                    let problem = format!(
                        "table `{}` changed after the read was planned; plan it again",
                        now.name
                    );
                    return Err(Error::new(ErrorKind::SchemaMismatch, problem).into());
                }
                self.scan(session, &scan)
            }
        }
    }

    fn query(
        &self,
        session: &mut Session,
        script: &Script,
        declared: Option<Vec<Field>>,
    ) -> Result<(), Failure> {
        if let Some(fields) = &declared {
            // A schema that cannot be read is refused before the statement runs.
            Decoder::new(fields, self.settings.arrow)?;
            if fields.iter().any(|field| field.hive_type.contains(&HiveType::is_text)) {
                hive_planner::check_nested_text(fields, session.server()?)?;
            }
        }
        if let Some(problem) = script.unfit_for_hive_2
            && matches!(session.server()?, Server::Hive { major: ..3 })
        {
            return Err(Error::new(ErrorKind::Unsupported, problem).into());
        }
        for statement in &script.preamble {
            session.run(statement.sql.reveal()).map_err(|error| located(error, statement))?;
        }
        let is_suspect = self.lasting.is_some_and(|lasting| lasting.is_suspect_after(script));
        // Otherwise a session with an unsafe setting could not be mended.
        if !["set", "reset"].contains(&&*script.main.verb()) {
            safeguards::audit(session, |key| {
                is_suspect || self.settings.may_set(key) || script.may_set(key)
            })?;
        }
        let qualified = session.refused().contains(&safeguards::QUALIFIED_NAMES);

        let mut cursor = self
            .execute(session, script.main.sql.reveal())
            .map_err(|error| located(error, &script.main))?;
        let mut fields = if cursor.has_result() { cursor.columns()? } else { Vec::new() };
        for field in fields.iter_mut().filter(|_| qualified) {
            field.name = field.name.split_once('.').map_or(&*field.name, |(_, name)| name).into();
        }
        hive_planner::distinct_names(&mut fields);
        if let Some(declared) = declared {
            hive_planner::check_result(&declared, &fields, Declared::ByCaller)?;
            fields = declared;
        }
        let limit = fields.is_empty().then_some(0);
        self.deliver(
            cursor,
            Decoder::new(&fields, self.settings.arrow)?,
            Shape { filter: None, columns: fields.len(), limit },
        )
    }

    fn scan(&self, session: &mut Session, scan: &Hs2Scan) -> Result<(), Failure> {
        let mut decoder = Decoder::new(&scan.fetched, self.settings.arrow)?;
        safeguards::audit(session, |key| self.settings.may_set(key))?;
        let exact = !self.settings.accept_blurred_nested;
        if exact && scan.should_avoid_job() && session.server()?.is_hive() {
            safeguards::avoid_job(session)?;
        }
        if scan.should_avoid_optimiser() {
            session.run("SET hive.cbo.enable=false")?;
        }

        let mut cursor = self.execute(session, scan.sql.reveal())?;
        hive_planner::check_result(&scan.fetched, &cursor.columns()?, Declared::ByCatalog)?;
        if exact && cursor.ran_job() {
            decoder.refuse_blurred()?;
        }
        for (column, count) in &scan.member_counts {
            decoder.repair_with(*column, *count)?;
        }
        self.deliver(
            cursor,
            decoder,
            Shape { filter: scan.residual.as_ref(), columns: scan.wanted, limit: scan.limit },
        )
    }

    /// Sends the one data statement and waits for its result.
    fn execute<'s>(
        &self,
        session: &'s mut Session,
        sql: &str,
    ) -> Result<Cursor<'s>, hive_client::Error> {
        self.sender.mark_sent()?;
        let operation = session.execute(sql)?;
        self.sender.update(|progress| progress.phase = Phase::Running);
        operation.wait(|operation: &mut Operation, status: Status| {
            self.sender.update(|progress| {
                progress.phase = if status.queued { Phase::Queued } else { Phase::Running };
                progress.fraction = status.fraction.or(progress.fraction);
            });
            if self.settings.server_log {
                self.sender.log(operation.log()?);
            }
            Ok(())
        })
    }

    fn deliver(&self, cursor: Cursor, mut decoder: Decoder, shape: Shape) -> Result<(), Failure> {
        let kept: Vec<usize> = (0..shape.columns).collect();
        let schema = decoder.schema().project(&kept).map_err(Error::from)?.into();
        if kept.is_empty() && self.lasting.is_some() {
            // The statement is done, so its connection is freed before anyone hears of that.
            self.sender.begin_at_end(schema);
            return Ok(());
        }
        self.sender.begin(schema);
        let mut left = shape.limit.unwrap_or(u64::MAX);
        let mut size = FetchSize::new(self.settings.fetch_size, self.settings.limits.reply_bytes);
        let mut in_flight = if left > 0 { Some(cursor.request(size.rows())?) } else { None };
        while let Some(fetch) = in_flight.take().filter(|_| left > 0) {
            let Some((rows, cursor)) = fetch.receive()? else { break };
            // The server makes the next batches while this one is decoded and consumed.
            let wanted = shape.filter.map_or(left.saturating_sub(rows.rows() as u64), |_| u64::MAX);
            if wanted > 0 {
                size.observe(rows.rows(), rows.byte_size());
                in_flight = Some(cursor.request_ahead(size.rows(), size.in_flight(wanted))?);
            }
            let mut batch = decoder.decode(&rows)?;
            drop(rows);
            if let Some(filter) = shape.filter {
                batch = hive_arrow::filter_batch(&batch, filter)?;
            }
            let count = left.min(batch.num_rows() as u64);
            left -= count;
            if count > 0 {
                let batch = batch.project(&kept).map_err(Error::from)?.slice(0, count as usize);
                self.sender.send(batch).inspect_err(|_| {
                    in_flight
                        .take()
                        .filter(|_| self.lasting.is_some())
                        .into_iter()
                        .for_each(Fetch::abandon)
                })?;
            }
        }
        Ok(())
    }
}

/// Makes a position in a server's error refer to the file that the statement came from.
fn located(mut error: hive_client::Error, statement: &Statement) -> hive_client::Error {
    if let hive_client::Error::Server(error) = &mut error {
        error.relocate(statement.line, statement.column);
    }
    error
}
