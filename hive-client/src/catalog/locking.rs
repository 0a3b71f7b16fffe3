//! Locking a transactional table that a catalog has resolved. Only the metastore can do that.

use hive_model::{Answer, LockedTable, PartitionRequest, TableKind};
use hs2_auth::Interrupt;

use super::hs2::summary;
use crate::{Error, Lease, Options};

impl Options {
    /// Locks the table for a read, as [`Metastore::lock_for_read`](crate::Metastore::lock_for_read)
    /// does. A metastore that fails counts as one that declines if HiveServer2 can still run a query.
    pub fn lock_for_read(
        &self,
        request: PartitionRequest<'_>,
        interrupt: &Interrupt,
    ) -> Result<(Answer<LockedTable>, Option<Lease>), Error> {
        let lock = || {
            let (mut metastore, resolved) = (self.metastore(interrupt)?, request.record);
            let (lease, locked) = metastore.lock_for_read(resolved, request.scope, request.keep)?;
            // The table may have been replaced while the lock was awaited, and HiveServer2 may have
            // another metastore.
            let stored = metastore.table(&resolved.name)?;
            if stored.storage.location != resolved.storage.location
                || TableKind::of(&stored) != TableKind::of(resolved)
            {
                let reason = "the metastore's table is not the one that was described, as its \
                              location or kind differs";
                return Ok((Answer::Declined(reason.into()), None));
            }
            Ok((Answer::Given(locked), Some(lease)))
        };
        let outcome: Result<_, Error> = lock();
        interrupt.check()?;
        outcome.or_else(|error| {
            let reason = format!("the metastore gave no snapshot: {}", summary(&error));
            self.has_server().then_some((Answer::Declined(reason), None)).ok_or(error)
        })
    }
}
