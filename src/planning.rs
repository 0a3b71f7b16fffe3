//! The order of planning: the direct route if it is asked for and passes, and otherwise one query.

use hive_client::Session;
use hive_model::TableName;
use hive_planner::{DirectScan, Hs2Scan, Planned, Refusal, Request, Route, TableFormat, Version};
use hs2_auth::Interrupt;

use crate::error::Failure;
use crate::settings::Settings;
use crate::{Error, ErrorKind, connect, placeholder};

/// A table, and what is wanted of it.
#[derive(Clone, Debug)]
pub(crate) struct Wanted {
    pub(crate) name: TableName,
    pub(crate) request: Request,
    pub(crate) route: Route,
    pub(crate) version: Version,
}

/// A plan for the files, or the reasons to go through HiveServer2: none if that was the wish.
pub(crate) type Attempt = Result<DirectScan, Vec<Refusal>>;

/// The plan, and why it is not direct.
pub(crate) fn plan(
    wanted: &Wanted,
    settings: &Settings,
) -> Result<(Planned, Vec<Refusal>), Failure> {
    let interrupt = settings.interrupt();
    match try_direct(wanted, settings, &interrupt)? {
        Ok(direct) => Ok((Planned::Direct(direct), Vec::new())),
        Err(refusals) => {
            let session = &mut connect::open(settings, &interrupt, &[])?;
            let scan = through_hs2(session, wanted, &refusals, settings)
                .map_err(|failure| failure.on(session))?;
            Ok((Planned::Hs2(scan), refusals))
        }
    }
}

/// A refusal is an error where there is no other route to take.
pub(crate) fn try_direct(
    wanted: &Wanted,
    settings: &Settings,
    interrupt: &Interrupt,
) -> Result<Attempt, Failure> {
    let is_earlier = wanted.version != Version::Latest;
    match wanted.route {
        Route::Hs2 if is_earlier => {
            return Err(Error::invalid(
                "an earlier snapshot is read from the files; use the route direct",
            )
            .into());
        }
        Route::Hs2 => return Ok(Err(Vec::new())),
        _ => {}
    }
    let attempt = crate::direct::plan(wanted, settings, interrupt)?;
    match &attempt {
        Err(refusals)
            if wanted.route == Route::Direct || is_earlier || settings.hosts.is_empty() =>
        {
            let reasons: Vec<_> = refusals.iter().map(ToString::to_string).collect();
            let problem =
                format!("`{}` cannot be read directly: {}", wanted.name, reasons.join("; and "));
            let detail = refusals.iter().find_map(Refusal::detail);
            return Err(Error::new(ErrorKind::Unsupported, problem).quoting(detail).into());
        }
        Err(refusals) => refusals.iter().for_each(|refusal| log::debug!("not direct: {refusal}")),
        Ok(_) => log::debug!("reading `{}` from its files", wanted.name),
    }
    Ok(attempt)
}

pub(crate) fn through_hs2(
    session: &mut Session,
    wanted: &Wanted,
    refusals: &[Refusal],
    settings: &Settings,
) -> Result<Hs2Scan, Failure> {
    let Wanted { name, request, .. } = wanted;
    let mut table = session.describe(name)?;
    if let Some(format) = placeholder::record(session, &table)?.as_ref().and_then(TableFormat::of) {
        return Err(placeholder::refusal(name, format, refusals));
    }
    // Only pushdown cares. An init file may have chosen another database than the one looked in.
    if request.predicate.is_some() && (name.database().is_some() || settings.init.is_empty()) {
        table.is_base_table = session.is_base_table(name)?;
    }
    Ok(hive_planner::plan(&table, session.server()?, request)?)
}
