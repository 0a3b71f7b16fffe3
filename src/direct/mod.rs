//! The direct route: plan from the catalog and the files' footers, then read the files.

mod catalog;

pub(crate) use hive_direct::is_time_zone;
use hive_direct::{Order, Problem, Storage, StorageOptions};
use hive_planner::DirectScan;
use hs2_auth::Interrupt;

use crate::channel::Sender;
use crate::error::Failure;
use crate::planning::{Attempt, Wanted};
use crate::settings::Settings;
use crate::worker::Threads;
use crate::{Error, ErrorKind};

pub(crate) fn plan(
    wanted: &Wanted,
    settings: &Settings,
    interrupt: &Interrupt,
) -> Result<Attempt, Failure> {
    let catalog::Described { mut scan, location, folders } =
        match catalog::describe(wanted, settings, interrupt) {
            Ok(described) => described,
            Err(catalog::Halt::Refused(refusals)) => return Ok(Err(refusals)),
            Err(catalog::Halt::Failed(failure)) => return Err(failure),
        };
    let refusals =
        hive_direct::inspect(&mut scan, &location, folders, &storage(settings, interrupt));
    let refusals = refusals.map_err(|error| failure(error, interrupt))?;
    Ok(if refusals.is_empty() { Ok(scan) } else { Err(refusals) })
}

pub(crate) fn read(
    scan: &DirectScan,
    threads: Threads,
    settings: &Settings,
    sender: &Sender,
) -> Result<(), Failure> {
    sender.begin(hive_arrow::schema(&scan.fetched[..scan.wanted], settings.arrow)?.into());
    let order = if threads == Threads::One { Order::Fixed } else { Order::Any };
    let storage = storage(settings, sender.interrupt());
    hive_direct::read(scan, &storage, settings.arrow, order, &|batch| sender.send(batch).is_ok())
        .map_err(|error| failure(error, sender.interrupt()))
}

pub(crate) fn is_storage_key(key: &str) -> bool {
    StorageOptions::knows(key)
}

fn storage(settings: &Settings, interrupt: &Interrupt) -> Storage {
    let mut options = StorageOptions::default();
    options.local_files = settings.local_files;
    options.settings = settings.storage.clone();
    options.patience = settings.timeouts.reply;
    let interrupt = interrupt.clone();
    Storage::new(options, move || interrupt.check().is_err())
}

fn failure(error: hive_direct::Error, interrupt: &Interrupt) -> Failure {
    let kind = match (&error.problem, interrupt.check()) {
        (Problem::Stopped, Err(cause)) => return cause.into(),
        (Problem::Refused(_), _) => ErrorKind::Unsupported,
        (Problem::Value(..), _) => ErrorKind::Conversion,
        _ => ErrorKind::Storage,
    };
    Error::new(kind, error).into()
}
