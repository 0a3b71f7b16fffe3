//! The direct route in a build without it.

use hive_client::{Handover, Interrupt, Lease, Options};
use hive_model::{ErrorKind, Partition, Table, TableRecord};
use hive_planner::{Decision, DirectScan, Order, Planned, Refusal, ScanRequest};

use crate::context::Context;
use crate::error::Error;
use crate::execution::Sender;

const ABSENT: &str = "this build lacks the `direct` feature";

#[derive(Clone, Debug)]
pub(crate) struct DirectRoute;

impl DirectRoute {
    pub(crate) fn new(_: &Options) -> DirectRoute {
        DirectRoute
    }

    pub(crate) fn decide(
        &self,
        request: &ScanRequest,
        _: &Options,
        _: &Interrupt,
        _: &dyn Fn(),
    ) -> Result<(Decision, Handover, Option<Lease>), Error> {
        Ok((Decision::fall_back(request, vec![Refusal::new(ABSENT)])?, Handover::default(), None))
    }

    pub(crate) fn read(
        &self,
        _: &DirectScan,
        _: Order,
        _: &Context,
        _: Option<&Lease>,
        _: &Sender,
    ) -> Result<(), Error> {
        Err(Error::new(ErrorKind::Unsupported, ABSENT))
    }

    pub(crate) fn identities(&self, _: &Planned, _: &Interrupt) -> Vec<String> {
        Vec::new()
    }

    pub(crate) fn configured_identities(&self, _: &Interrupt) -> Vec<Result<String, Error>> {
        Vec::new()
    }

    pub(crate) fn describe(
        &self,
        _: &TableRecord,
        listed: Result<Table, Error>,
        _: &Interrupt,
    ) -> Result<Table, Error> {
        listed
    }

    pub(crate) fn partitions(
        &self,
        _: &TableRecord,
        _: &Interrupt,
    ) -> Option<Result<Vec<Partition>, Error>> {
        None
    }
}

pub(crate) fn is_storage_key(_: &str) -> bool {
    true
}

pub(crate) fn is_time_zone(_: &str) -> bool {
    true
}
