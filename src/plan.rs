//! A planned read, and its splits.

use arrow_schema::SchemaRef;
use hive_arrow::Decoder;
use hive_client::{Interrupt, Lease, Purpose};
use hive_model::Predicate;
use hive_planner::{Order, Planned, Refusal, Route, ScanRequest};

use crate::context::Context;
use crate::{Error, Execution, hs2, planning};

/// A read that is planned from metadata, with its route fixed. No data query has run.
///
/// A direct plan of a transactional table holds a [`Lease`], which its splits share.
#[derive(Debug)]
pub struct Plan {
    planned: Planned,
    refusals: Vec<Refusal>,
    identities: Vec<String>,
    schema: SchemaRef,
    split_size: u64,
    lease: Option<Lease>,
}

/// A part of a [`Plan`], to be read with [`Hive::read_split`](crate::Hive::read_split) here or in another process.
///
/// A split of the direct route pins its files, so each read of it gives the same batches or fails.
/// A split of the other route is a query, and each read of it is a new one.
#[derive(Debug)]
pub struct Split(Planned, Option<Lease>);

impl Plan {
    pub(crate) fn new(
        request: &ScanRequest,
        context: &Context,
        interrupt: &Interrupt,
    ) -> Result<Plan, Error> {
        let (planned, refusals, lease) = planning::plan(request, context, interrupt)?;
        let schema = hive_arrow::schema(planned.columns(), context.arrow)?.into();
        if let Planned::Hs2(scan) = &planned {
            // Columns that cannot be read are refused now.
            Decoder::new(&scan.fetched, context.arrow)?;
        }
        let split_size = context.options.read().split_size;
        let identities = context.direct.identities(&planned, interrupt);
        Ok(Plan { planned, refusals, identities, schema, split_size, lease })
    }

    /// The schema that every batch will have.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// The Hive type of each column of the schema, as DDL writes it.
    pub fn hive_types(&self) -> Vec<String> {
        self.planned.columns().iter().map(|field| field.hive_type.to_string()).collect()
    }

    /// [`Route::Hs2`] or [`Route::Direct`].
    pub fn route(&self) -> Route {
        self.planned.route()
    }

    /// The locks that keep Hive's cleaner from a transactional table's files. Splits lose them as
    /// bytes, so keep this until every worker is done.
    pub fn lease(&self) -> Option<Lease> {
        self.lease.clone()
    }

    /// Each object store that a direct read goes to, and the source of its credentials.
    pub fn storage_identities(&self) -> &[String] {
        &self.identities
    }

    /// The route, every reason why it is not direct, what is pushed down, and the SQL or the files
    /// kept, one fact a line. Unlike `Debug`, this shows the filter's literals and whole paths.
    pub fn explain(&self) -> String {
        self.planned.explain(&self.refusals).with_identities(&self.identities).to_string()
    }

    /// The facts of [`Plan::explain`] as one JSON object.
    pub fn explain_json(&self) -> String {
        self.planned.explain(&self.refusals).with_identities(&self.identities).to_json()
    }

    /// The splits to read, which together give every row once. A query is always one split, and so
    /// is a read with a limit. Files are cut by `split_size`, and give no split if none is kept.
    pub fn into_splits(self) -> Vec<Split> {
        let splits = self.planned.split(self.split_size).into_iter();
        splits.map(|split| Split(split, self.lease.clone())).collect()
    }
}

impl Split {
    /// Serializes the split for another process, of this release or a later one. The bytes hold
    /// paths and the filter's literals, and no credential.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The reverse of [`to_bytes`](Split::to_bytes). Whoever wrote the bytes chooses the table or
    /// the files that will be read with your credentials.
    pub fn from_bytes(bytes: &[u8]) -> Result<Split, Error> {
        Ok(Split(Planned::from_bytes(bytes)?, None))
    }

    /// The length of the row groups or stripes that it reads from, all columns counted. A query
    /// has none.
    pub fn file_bytes(&self) -> Option<u64> {
        if let Planned::Direct(scan) = &self.0 { Some(scan.bytes()) } else { None }
    }

    /// Keeps only these columns, and only the rows that also pass `filter`, for engines that push
    /// work down after planning. The filter may test any of the split's columns. The result is
    /// `None` if the split's partitions have no such row.
    pub fn narrow(
        self,
        columns: &[String],
        filter: Option<Predicate>,
    ) -> Result<Option<Split>, Error> {
        Ok(Some(Split(self.0.narrow(columns, filter)?, self.1)).filter(|split| !split.0.is_empty()))
    }

    pub(crate) fn start(self, context: &Context) -> Result<Execution, Error> {
        // Every split of a plan must have the plan's schema, whatever its own rows are.
        context.with_fixed_timestamps().spawn(move |context, sender| match self.0 {
            Planned::Hs2(scan) => {
                let session =
                    context.options.connect_for(&[Purpose::TableQuery], sender.interrupt());
                hs2::read_in(session, context, sender, |session| {
                    hs2::read_split(session, &scan, context, sender)
                });
            }
            Planned::Direct(scan) => context.read_files(&scan, Order::Fixed, self.1, sender),
        })
    }
}
