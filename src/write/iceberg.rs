//! A write to an Iceberg table, which is one commit of its own data files.

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use hive_model::{ErrorKind, TableState, WriteMode};
use hive_write::{Request, WriteHandle, WritePhase, first_failing_row};

use crate::context::Context;
use crate::{Destination, Error, Iceberg, IcebergWriter, Reached};

#[derive(Debug)]
pub(super) struct Commit {
    iceberg: Iceberg,
    destination: Destination,
    writer: IcebergWriter,
    request: Request,
    handle: WriteHandle,
}

impl Commit {
    pub(super) fn start(
        context: &Context,
        request: Request,
        schema: &Schema,
        handle: WriteHandle,
    ) -> Result<Commit, Error> {
        let problem = match &request {
            Request { template: Some(_), .. } => {
                Some("whose rows a statement's parameters cannot give")
            }
            _ if !context.options.has_metastore() => {
                Some("which is written through the metastore; set the option metastore")
            }
            _ if !request.partition_by.is_empty() => {
                Some("which has its own partition fields; leave partition_by out")
            }
            _ => None,
        };
        if let Some(problem) = problem {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("`{}` is an Iceberg table, {problem}", request.table),
            ));
        }
        let iceberg = Iceberg::under(context.clone(), handle.interrupt());
        let destination = iceberg.prepare(&request.table.quoted())?;
        if request.mode == WriteMode::OverwritePartitions {
            iceberg.commit_as(&destination, &[], request.mode)?;
        }
        let writer = iceberg.writer(&destination)?;
        writer.check(schema)?;
        handle.enter(WritePhase::Staging, None);
        Ok(Commit { iceberg, destination, writer, request, handle })
    }

    pub(super) fn write(&mut self, batch: &RecordBatch) -> Result<(), Error> {
        self.writer.write(batch).map_err(|error| {
            if error.kind() != ErrorKind::Conversion {
                return error;
            }
            let check = |offset, length| self.writer.check_values(&batch.slice(offset, length));
            let row = first_failing_row(batch.num_rows(), |offset, length| {
                check(offset, length).is_err()
            });
            let place = format!("row {}", self.handle.progress().rows + row as u64 + 1);
            check(row, 1).err().map_or(error, |error| error.within(place))
        })?;
        self.handle.add_rows(batch.num_rows() as u64);
        Ok(())
    }

    pub(super) fn finish(self) -> Result<u64, Error> {
        self.request.check_row_count(self.handle.progress().rows)?;
        let files = [self.writer.finish()?];
        self.handle.enter(WritePhase::Publishing, None);
        match self.iceberg.commit_as(&self.destination, &files, self.request.mode) {
            Ok(committed) => Ok(committed.rows),
            Err(error) if error.reached() != Reached::NotSent => {
                Err(error.leaving(TableState::Unknown))
            }
            Err(error) => {
                self.iceberg.discard(&self.destination, &files[0]);
                Err(error)
            }
        }
    }
}
