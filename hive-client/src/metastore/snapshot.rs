//! Locks a transactional table for a read, and takes its snapshot.

use std::collections::BTreeSet;
use std::thread;
use std::time::{Duration, Instant};

use hive_model::{
    LockedTable, Partition, PartitionScope, TableName, TableRecord, TransactionSnapshot, ValidIds,
};
use hs2_auth::Interrupt;
use hs2_proto::metastore::generated as wire;

use super::Metastore;
use super::lease::Lease;
use super::lock::{LOCK_TIMEOUT, MAX_POLL_INTERVAL, host_name};
use super::retrying::{AttemptError, MAX_ATTEMPTS};
use super::table_name::{database_and_table, subject};
use crate::{Cause, Error, ServerError};

const AGENT: &str = "hive-reader";
/// How long the reply to `open_txns` is awaited after a cancellation. Without the reply's id, the
/// transaction could not be ended.
const OPENING_GRACE: Duration = Duration::from_secs(2);

impl Metastore {
    /// Opens a transaction, takes shared locks on the table and on the partitions that `keep`
    /// accepts, and gives the committed state that they protect. It waits for up to 7 minutes for
    /// a writer's exclusive lock.
    pub fn lock_for_read(
        &mut self,
        record: &TableRecord,
        scope: PartitionScope,
        keep: &dyn Fn(&Partition) -> bool,
    ) -> Result<(Lease, LockedTable), Error> {
        let name = &record.name;
        let mut locked = self.kept_partition_names(record, scope, keep)?.0;
        for _ in 0..MAX_ATTEMPTS {
            let lease = self.open_transaction(name)?;
            self.lock_shared(&lease, name, &locked)?;
            let snapshot = self.snapshot(&lease, name)?;
            // A write in the snapshot may have added partitions since they were first listed.
            let (names, total_partitions) = self.kept_partition_names(record, scope, keep)?;
            let known: BTreeSet<_> = locked.iter().collect();
            if names.iter().all(|name| known.contains(name)) {
                let partitions = self.partitions_named(record, &names)?;
                return Ok((lease, LockedTable { snapshot, partitions, total_partitions }));
            }
            // A second request in this transaction could queue behind a writer that waits for the
            // first, so the transaction is replaced.
            locked = names;
        }
        let summary = format!("partitions keep being added to {}", subject(name));
        Err(ServerError::from_summary(Cause::Conflict, &summary).into())
    }

    fn open_transaction(&mut self, name: &TableName) -> Result<Lease, Error> {
        let interrupt: Interrupt = self.client.interrupt.clone();
        interrupt.check()?;
        let mut client = self.client.clone_unconnected(&interrupt.with_grace(OPENING_GRACE));
        let user = client.config.user.clone();
        let request = wire::OpenTxnRequest::new(1, user, host_name(), AGENT.to_string());
        // If a reply is lost, its transaction holds no lock and expires after `hive.txn.timeout`.
        let opened = client.call(&wire::OpenTxnsArgs::new(request), "a new transaction")?;
        let id = opened.txn_ids.first().ok_or(hs2_proto::Error::Malformed("no transaction"))?;
        Ok(Lease::new(*id, &subject(name), &client))
    }

    /// Hive 3's cleaner heeds only a lock on the very partition that it is cleaning, so each one is
    /// locked as well as the table.
    fn lock_shared(
        &mut self,
        lease: &Lease,
        name: &TableName,
        partitions: &[String],
    ) -> Result<(), Error> {
        let (database, table) = database_and_table(name);
        let component = |partition: Option<&String>| wire::LockComponent {
            type_: wire::LockType::SHARED_READ,
            level: partition.map_or(wire::LockLevel::TABLE, |_| wire::LockLevel::PARTITION),
            dbname: database.clone(),
            tablename: Some(table.clone()),
            partitionname: partition.cloned(),
            // Without this, the metastore would record the transaction as a write to the table.
            operation_type: Some(wire::DataOperationType::SELECT),
            is_transactional: Some(true),
        };
        let components = [None].into_iter().chain(partitions.iter().map(Some)).map(component);
        let (id, user) = (lease.transaction_id(), self.client.config.user.clone());
        let request =
            wire::LockRequest::new(components.collect(), id, user, host_name(), AGENT.to_string());
        let subject = format!("the shared lock on {}", subject(name));
        // The request is not repeated, because a second lock could wait for ever as described above.
        let mut lock = match self.client.call_once(&wire::LockArgs::new(request), &subject) {
            Ok(lock) => lock,
            Err(AttemptError::Definite(error) | AttemptError::ReplyLost(error)) => {
                return Err(error);
            }
        };
        let (started, mut pause) = (Instant::now(), Duration::from_millis(20));
        while lock.state == wire::LockState::WAITING && started.elapsed() < LOCK_TIMEOUT {
            thread::sleep(pause);
            pause = MAX_POLL_INTERVAL.min(pause * 3 / 2);
            let check = wire::CheckLockArgs::new(wire::CheckLockRequest::new(lock.lockid, id));
            lock = self.client.call(&check, &subject)?;
        }
        if lock.state == wire::LockState::ACQUIRED {
            return Ok(());
        }
        let summary = format!("timed out waiting for {subject}; see SHOW LOCKS");
        Err(ServerError::from_summary(Cause::TimedOut, &summary).into())
    }

    /// Hive's own readers ignore the transactions that opened after theirs. This snapshot is of the
    /// moment after the locks were granted, so it includes a writer that they had to wait for.
    fn snapshot(&mut self, lease: &Lease, name: &TableName) -> Result<TransactionSnapshot, Error> {
        let open = self.client.call(&wire::GetOpenTxnsArgs::new(), "the open transactions")?;
        let (database, table) = database_and_table(name);
        let full_name = format!("{database}.{table}").to_lowercase();
        let request =
            wire::GetValidWriteIdsRequest::new(vec![full_name.clone()], valid_txn_list(&open));
        let reply = self.client.call(&wire::GetValidWriteIdsArgs::new(request), &subject(name))?;
        let ids = reply.tbl_valid_write_ids.into_iter().next();
        let ids = ids.ok_or(hs2_proto::Error::Malformed("the reply has no write ids"))?;

        // Under `metastore.txn.use.minhistorywriteid`, Hive 4's cleaner heeds only this record.
        let oldest_needed =
            ids.min_open_write_id.unwrap_or(ids.write_id_high_water_mark.saturating_add(1));
        let write_ids = Some([(full_name, oldest_needed)].into());
        let history = wire::AddWriteIdsToMinHistoryArgs::new(lease.transaction_id(), write_ids);
        match self.client.call(&history, &subject(name)) {
            Err(Error::Protocol(error)) if error.is_unknown_method() => {}
            other => other?,
        }
        Ok(TransactionSnapshot {
            write_ids: ValidIds::new(ids.write_id_high_water_mark, ids.invalid_write_ids),
            min_open_write_id: ids.min_open_write_id,
            transactions: ValidIds::new(open.txn_high_water_mark, open.open_txns),
        })
    }
}

/// Writes the form that Hive's `ValidReadTxnList` reads: the high water mark, the least open
/// transaction, the open ones and the aborted ones.
fn valid_txn_list(reply: &wire::GetOpenTxnsResponse) -> String {
    let with_state = |is_aborted: bool| {
        let bit =
            |at: usize| reply.aborted_bits.get(at / 8).is_some_and(|it| it >> (at % 8) & 1 == 1);
        let ids = reply.open_txns.iter().enumerate().filter(|(at, _)| bit(*at) == is_aborted);
        ids.map(|(_, id)| *id).collect::<BTreeSet<_>>()
    };
    let join = |ids: &BTreeSet<i64>| ids.iter().map(i64::to_string).collect::<Vec<_>>().join(",");
    let (open, aborted) = (with_state(false), with_state(true));
    let min_open = open.first().unwrap_or(&i64::MAX);
    format!("{}:{min_open}:{}:{}", reply.txn_high_water_mark, join(&open), join(&aborted))
}

#[test]
fn the_bits_tell_aborted_transactions_from_open_ones() {
    let reply = wire::GetOpenTxnsResponse::new(30, (11..=20).collect(), None, vec![0b101, 0b10]);
    assert_eq!(valid_txn_list(&reply), "30:12:12,14,15,16,17,18,19:11,13,20");
    let reply = wire::GetOpenTxnsResponse::new(7, Vec::new(), None, Vec::new());
    assert_eq!(valid_txn_list(&reply), format!("7:{}::", i64::MAX));
}
