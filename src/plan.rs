//! A planned read, and its parts.

use arrow_schema::SchemaRef;
use hive_arrow::Decoder;
use hive_model::Predicate;
use hive_planner::{Planned, Refusal, Route};

use crate::error::Failure;
use crate::planning::{self, Wanted};
use crate::settings::Settings;
use crate::worker::{Threads, Work};
use crate::{Error, Execution, Hive, Reader, direct};

/// A read that is planned from metadata, with its route fixed. No data query has run.
#[derive(Debug)]
pub struct Plan {
    planned: Planned,
    refusals: Vec<Refusal>,
    schema: SchemaRef,
    split_size: u64,
}

/// A part of a [`Plan`], to be read with [`Hive::read_split`] here or in another process.
///
/// A split of the direct route pins its files, so each read of it gives the same batches or fails.
/// A split of the other route is a query, and each read of it is a new one.
#[derive(Debug)]
pub struct Split(Planned);

impl Plan {
    pub(crate) fn new(wanted: &Wanted, settings: &Settings) -> Result<Plan, Failure> {
        let (planned, refusals) = planning::plan(wanted, settings)?;
        let schema = hive_arrow::schema(planned.columns(), settings.arrow)?.into();
        if let Planned::Hs2(scan) = &planned {
            // Columns that cannot be read are refused now.
            Decoder::new(&scan.fetched, settings.arrow)?;
        }
        Ok(Plan { planned, refusals, schema, split_size: settings.split_size })
    }

    /// The schema that every batch will have.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// [`Route::Hs2`] or [`Route::Direct`].
    pub fn route(&self) -> Route {
        if let Planned::Direct(_) = self.planned { Route::Direct } else { Route::Hs2 }
    }

    /// The route, every reason why it is not direct, what is pushed down, and the SQL or the files
    /// kept, one fact a line. Unlike `Debug`, this shows the filter's literals and whole paths.
    pub fn explain(&self) -> String {
        self.planned.explain(&self.refusals).to_string()
    }

    /// The same facts as one JSON object.
    pub fn explain_json(&self) -> String {
        self.planned.explain(&self.refusals).to_json()
    }

    /// The parts to read, which together give every row once. A query is always one split, and so
    /// is a read with a limit. Files are cut by `split_size`, and give no split if none is kept.
    pub fn into_splits(self) -> Vec<Split> {
        self.planned.split(self.split_size).into_iter().map(Split).collect()
    }
}

impl Split {
    /// For another process, of this release or a later one. The bytes hold paths and the filter's
    /// literals, and no credential.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The reverse of [`to_bytes`](Split::to_bytes). Whoever wrote the bytes chooses the table or
    /// the files that will be read with your credentials.
    pub fn from_bytes(bytes: &[u8]) -> Result<Split, Error> {
        Planned::from_bytes(bytes).map(Split).map_err(|error| Failure::from(error).0)
    }

    /// The length of the row groups or stripes that it reads from, all columns counted. A query
    /// has none.
    pub fn file_bytes(&self) -> Option<u64> {
        if let Planned::Direct(scan) = &self.0 { Some(scan.bytes()) } else { None }
    }

    /// For engines that push work down after planning: the split with only these of its columns,
    /// and only the rows that pass `filter` too, which may test any of its columns. `None` if its
    /// partitions have no such row.
    pub fn narrow(
        self,
        columns: &[String],
        filter: Option<Predicate>,
    ) -> Result<Option<Split>, Error> {
        Ok(match self.0.narrow(columns, filter).map_err(|error| Failure::from(error).0)? {
            Planned::Direct(scan) if scan.pieces.is_empty() => None,
            narrower => Some(Split(narrower)),
        })
    }
}

impl Hive {
    /// Reads a split, on one core. It fails if the table's columns, or the split's files, have
    /// changed since it was planned.
    pub fn read_split(&self, split: Split) -> Result<Reader, Error> {
        self.start_split(split)?.into_reader()
    }

    /// Starts that on a thread of its own, and returns at once.
    pub fn start_split(&self, split: Split) -> Result<Execution, Error> {
        match split.0 {
            Planned::Hs2(scan) => Execution::start(self, Work::Split(scan.into())),
            Planned::Direct(scan) => Execution::spawn(self, move |settings, sender| {
                let outcome = direct::read(&scan, Threads::One, settings, &sender);
                sender.finish(outcome.map_err(|Failure(error)| error.under(settings)));
            }),
        }
    }

    /// The options for [`Builder::build_for_splits`](crate::Builder::build_for_splits) under which
    /// a worker reads this one's direct splits. `None` if a `storage_option` is named like a secret.
    pub fn split_options(&self) -> Option<Vec<(&'static str, String)>> {
        self.settings.split_options()
    }
}
