//! The direct route in a build without it.

use hive_model::{Partition, Table, TableRecord};
use hive_planner::{DirectScan, Refusal};
use hs2_auth::Interrupt;

use crate::channel::Sender;
use crate::error::Failure;
use crate::planning::{Attempt, Wanted};
use crate::settings::Settings;
use crate::worker::Threads;
use crate::{Error, ErrorKind};

const ABSENT: &str = "this build lacks the `direct` feature";

pub(crate) fn plan(_: &Wanted, _: &Settings, _: &Interrupt) -> Result<Attempt, Failure> {
    Ok(Err(vec![Refusal::new(ABSENT)]))
}

pub(crate) fn read(_: &DirectScan, _: Threads, _: &Settings, _: &Sender) -> Result<(), Failure> {
    Err(Error::new(ErrorKind::Unsupported, ABSENT).into())
}

pub(crate) fn describe(
    _: &TableRecord,
    listed: Result<Table, Error>,
    _: &Settings,
) -> Result<Table, Failure> {
    Ok(listed?)
}

pub(crate) fn partitions(_: &TableRecord, _: &Settings) -> Option<Result<Vec<Partition>, Failure>> {
    None
}

pub(crate) fn is_storage_key(_: &str) -> bool {
    true
}

pub(crate) fn is_time_zone(_: &str) -> bool {
    true
}
