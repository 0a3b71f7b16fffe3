//! Fetching a finished operation's rows, each batch once.

use std::thread::sleep;
use std::time::Duration;

use hive_model::Field;
use hs2_proto::RowSet;
use hs2_proto::generated::{TFetchOrientation, TFetchResultsReq, TGetResultSetMetadataReq};

use crate::error::check;
use crate::rpc::Pending;
use crate::{Error, Operation, metadata};

/// Keeps a server that answers "nothing yet" at once from being asked in a tight loop.
const EMPTY_BATCH_PAUSE: Duration = Duration::from_millis(2);

/// The position in a result. A repeated fetch would skip rows, so each one consumes the cursor and
/// only success gives it back.
///
/// ```compile_fail,E0382
/// fn retry(cursor: hive_client::Cursor) {
///     while cursor.request(1000).is_err() {}
/// }
/// ```
#[derive(Debug)]
pub struct Cursor<'s>(Operation<'s>);

/// A fetch in flight. The server works on it while the caller does something else.
pub struct Fetch<'s> {
    pending: Pending,
    cursor: Cursor<'s>,
    rows: u32,
}

impl<'s> Cursor<'s> {
    pub(crate) fn new(operation: Operation<'s>) -> Cursor<'s> {
        Cursor(operation)
    }

    /// Whether the statement has a result. Fetching from one that has none is an error.
    pub fn has_result(&self) -> bool {
        self.0.has_result
    }

    /// Whether the rows come from a job's output rather than straight from the table.
    pub fn ran_job(&self) -> bool {
        self.0.ran_job
    }

    /// The result's columns, as the operation itself describes them. Nested ones are opaque.
    pub fn columns(&mut self) -> Result<Vec<Field>, Error> {
        let reply = self.0.session.call(&TGetResultSetMetadataReq::new(self.0.handle.clone()))?;
        check(&reply.status).map_err(|error| self.0.identify(error))?;
        let schema = reply.schema.ok_or(Error::malformed("the result has no schema"))?;
        schema.columns.iter().map(metadata::field).collect()
    }

    /// Asks for up to `rows` more rows, without waiting for them. The server may send fewer.
    pub fn request(self, rows: u32) -> Result<Fetch<'s>, Error> {
        // A request for no rows would get an answer that looks like the end.
        let most = rows.max(1).into();
        let request =
            TFetchResultsReq::new(self.0.handle.clone(), TFetchOrientation::FETCH_NEXT, most, 0);
        let pending = self.0.session.take_connection()?.send(&request)?;
        Ok(Fetch { pending, cursor: self, rows })
    }
}

impl<'s> Fetch<'s> {
    /// Waits for at least one row. `None` is the end of the result, and the operation is closed.
    pub fn receive(mut self) -> Result<Option<(RowSet, Cursor<'s>)>, Error> {
        loop {
            let Fetch { pending, mut cursor, rows } = self;
            let (connection, reply) = pending.receive_rows()?;
            cursor.0.session.connection = Some(connection);
            check(&reply.status).map_err(|error| cursor.0.identify(error))?;
            log::trace!("received {:?}", reply.rows);
            if reply.is_end() {
                return Ok(None);
            } else if reply.rows.rows() > 0 {
                return Ok(Some((reply.rows, cursor)));
            }
            sleep(EMPTY_BATCH_PAUSE);
            self = cursor.request(rows)?;
        }
    }
}

impl std::fmt::Debug for Fetch<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fetch").field("rows", &self.rows).finish_non_exhaustive()
    }
}
