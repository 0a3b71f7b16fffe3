//! A planned read as bytes: JSON with a `format` number. It holds the request and no SQL, so a
//! reader binds the filter and writes the query afresh.
//!
//! Users keep these bytes. Format 2 is format 1 with more fields, each of which may be absent. A
//! split that needs none of them is written as format 1, which older workers can read.

use std::sync::Arc;

use hive_model::{Column, FileFormat, Properties, Server, Table, TableFormat, Value};
use serde::{Deserialize, Serialize};

use super::Planned;
use super::stored_acid::Transactions;
use super::stored_encoding::Encoding;
use super::stored_filter::{self, Step, flatten, unflatten};
use super::stored_snapshot::{decode_deletes, decode_snapshot, encode_deletes, encode_snapshot};
use crate::direct::partition::PartitionLocation;
use crate::direct::rules::Rules;
use crate::direct::scan::DirectScan;
use crate::direct::spec::ScanSpec;
use crate::direct::task::{FileTask, RowGroup};
use crate::error::Error;
use crate::hs2::scan::plan;
use crate::request::Request;

const LATEST_FORMAT: u64 = 2;
const MAX_NESTING: usize = 128;

#[derive(Deserialize)]
struct Header {
    format: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u64,
    table: String,
    is_base_table: bool,
    /// Each column's name and type, and whether it is a partition key.
    table_columns: Vec<(String, String, bool)>,
    columns: Vec<String>,
    filter: Vec<Step>,
    limit: Option<u64>,
    max_nesting: usize,
    route: Source,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Source {
    Hive {
        major: u32,
    },
    Spark,
    OtherServer,
    Direct {
        from_server: bool,
        settings: Properties,
        files: Vec<File>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        transactions: Option<Transactions>,
    },
    Snapshot {
        #[serde(with = "TableFormatForm")]
        format: TableFormat,
        id: Option<String>,
        state: String,
        files: Vec<SnapshotFile>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TableFormat", rename_all = "snake_case")]
enum TableFormatForm {
    Iceberg,
    Delta,
    Hudi,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SnapshotFile {
    path: String,
    size: u64,
    constants: Vec<(String, Option<String>)>,
    changes: Option<String>,
    groups: Vec<(usize, u64, u64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    folder: String,
    partition: Vec<String>,
    is_orc: bool,
    described: Option<usize>,
    path: String,
    size: u64,
    version: String,
    /// The index, rows and bytes of each row group.
    groups: Vec<(usize, u64, u64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
}

impl Planned {
    /// Encodes the read. The bytes hold paths and the filter's literals, but no credential.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (table, request, route) = match self {
            Planned::Hs2(scan) => {
                let source = match scan.server {
                    Server::Hive { major } => Source::Hive { major },
                    Server::Spark => Source::Spark,
                    Server::Other => Source::OtherServer,
                };
                (&scan.table, &scan.request, source)
            }
            Planned::Direct(scan) => {
                let (spec, tasks) = (scan.spec(), scan.tasks().iter());
                let source = match scan.snapshot() {
                    Some(snapshot) => Source::Snapshot {
                        format: snapshot.format,
                        id: snapshot.id.clone(),
                        state: encode_snapshot(snapshot),
                        files: tasks.map(SnapshotFile::of).collect(),
                    },
                    None => {
                        let Rules { from_server, settings } = spec.rules().clone();
                        Source::Direct {
                            from_server,
                            settings,
                            files: tasks.map(File::of).collect(),
                            transactions: scan
                                .write_ids()
                                .map(|ids| Transactions::of(ids, scan.tasks())),
                        }
                    }
                };
                (spec.table(), spec.request(), source)
            }
        };
        let column = |column: &Column| {
            (column.name.clone(), column.type_name.clone(), column.is_partition_key)
        };
        let mut filter = Vec::new();
        request.predicate.iter().for_each(|predicate| flatten(predicate, &mut filter));
        let is_old_filter = filter.iter().all(|it| stored_filter::is_known_to_format_1(it, table));
        let stored = Stored {
            format: if is_old_filter { self.format_needed() } else { 2 },
            table: table.name.quoted(),
            is_base_table: table.is_base_table,
            table_columns: table.columns.iter().map(column).collect(),
            columns: self.columns().iter().map(|field| field.name.clone()).collect(),
            filter,
            limit: request.limit,
            max_nesting: request.max_nesting,
            route,
        };
        // Serialising these types cannot fail, and a reader would reject empty bytes.
        serde_json::to_vec(&stored).unwrap_or_default()
    }

    fn format_needed(&self) -> u64 {
        let Planned::Direct(scan) = self else { return 1 };
        let is_known_to_format_1 = |task: &FileTask| match task.format() {
            FileFormat::Parquet => true,
            FileFormat::Orc => scan.snapshot().is_none(),
            _ => false,
        };
        // A worker that reads only format 1 would apply a later Hive's rules.
        let is_old_hive = scan.spec().rules().version().is_some_and(|found| found < [3, 1, 2]);
        let is_plain = !is_old_hive && scan.write_ids().is_none();
        if is_plain && scan.tasks().iter().all(is_known_to_format_1) { 1 } else { 2 }
    }

    /// Decodes what [`to_bytes`](Planned::to_bytes) wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Planned, Error> {
        let Header { format } = serde_json::from_slice(bytes).map_err(|_| damaged())?;
        if !(1..=LATEST_FORMAT).contains(&format) {
            return Err(Error::Unsupported(format!(
                "the split has format {format}, and this release reads up to format \
                 {LATEST_FORMAT}; upgrade it"
            )));
        }
        let stored: Stored = serde_json::from_slice(bytes).map_err(|_| damaged())?;
        let column = |(name, type_name, is_key): (String, String, bool)| {
            let mut column = Column::new(name, type_name);
            column.is_partition_key = is_key;
            column
        };
        let columns = stored.table_columns.into_iter().map(column).collect();
        let mut table = Table::new(stored.table.parse().map_err(|_| damaged())?, columns);
        table.is_base_table = stored.is_base_table;
        let request = Request {
            columns: Some(stored.columns),
            predicate: unflatten(stored.filter).ok_or_else(damaged)?,
            limit: stored.limit,
            max_nesting: stored.max_nesting.min(MAX_NESTING),
            known_partitions: Vec::new(),
        };
        let server = match stored.route {
            Source::Hive { major } => Server::Hive { major },
            Source::Spark => Server::Spark,
            Source::OtherServer => Server::Other,
            Source::Direct { from_server, settings, files, transactions } => {
                let spec = ScanSpec::new(&table, &request, Rules { from_server, settings })?;
                let tasks = files.into_iter().map(|file| file.into_task(&spec));
                let mut tasks = tasks.collect::<Result<Vec<_>, _>>()?;
                let write_ids = transactions.map(|stored| stored.apply(&mut tasks)).transpose()?;
                return DirectScan::restore(spec, None, write_ids, tasks).map(Planned::Direct);
            }
            Source::Snapshot { format, id, state, files } => {
                let spec = ScanSpec::new(&table, &request, Rules::default())?;
                let tasks = files.into_iter().map(|file| file.into_task(&spec));
                let tasks = tasks.collect::<Result<_, _>>()?;
                let snapshot = decode_snapshot(format, id, &state)?;
                return DirectScan::restore(spec, Some(snapshot), None, tasks).map(Planned::Direct);
            }
        };
        plan(&table, server, &request).map(Planned::Hs2)
    }
}

impl File {
    fn of(task: &FileTask) -> File {
        let partition = &task.partition;
        File {
            folder: partition.location.clone(),
            partition: partition.values.clone(),
            is_orc: partition.format == FileFormat::Orc,
            described: partition.own_column_count,
            path: task.path.clone(),
            size: task.size,
            version: task.version.clone(),
            groups: to_triples(&task.row_groups),
            encoding: partition.serde.is_some().then(|| Encoding::of(task)),
        }
    }

    fn into_task(self, spec: &ScanSpec) -> Result<FileTask, Error> {
        let File { folder, partition, is_orc, described, path, size, version, groups, encoding } =
            self;
        let partition = Arc::new(PartitionLocation {
            location: folder,
            format: if is_orc { FileFormat::Orc } else { FileFormat::Parquet },
            serde: None,
            own_column_count: described,
            constants: Vec::new(),
            values: partition,
        });
        let row_groups = from_triples(groups);
        let task = FileTask { partition, path, size, version, row_groups, deletes: None };
        encoding.into_iter().try_fold(task, |task, encoding| encoding.apply(task, spec))
    }
}

impl SnapshotFile {
    fn of(task: &FileTask) -> SnapshotFile {
        let constant = |(name, value): &(String, Option<Value>)| {
            (name.clone(), value.as_ref().map(Value::store))
        };
        SnapshotFile {
            path: task.path.clone(),
            size: task.size,
            constants: task.partition.constants.iter().map(constant).collect(),
            changes: task.deletes.as_ref().map(encode_deletes),
            groups: to_triples(&task.row_groups),
            encoding: (task.format() != FileFormat::Parquet).then(|| Encoding::of(task)),
        }
    }

    fn into_task(self, spec: &ScanSpec) -> Result<FileTask, Error> {
        let SnapshotFile { path, size, constants, changes, groups, encoding } = self;
        let constant = |(name, stored): (String, Option<String>)| match stored {
            Some(stored) => Some((name, Some(Value::restore(&stored)?))),
            None => Some((name, None)),
        };
        let constants = constants.into_iter().map(constant).collect::<Option<_>>();
        let deletes = changes.as_deref().map(decode_deletes).transpose()?;
        let task = FileTask::in_snapshot(path, size, constants.ok_or_else(damaged)?, deletes);
        let task = FileTask { row_groups: from_triples(groups), ..task };
        encoding.into_iter().try_fold(task, |task, encoding| encoding.apply(task, spec))
    }
}

fn to_triples(row_groups: &[RowGroup]) -> Vec<(usize, u64, u64)> {
    row_groups.iter().map(|group| (group.index, group.rows, group.bytes)).collect()
}

fn from_triples(triples: Vec<(usize, u64, u64)>) -> Vec<RowGroup> {
    triples
        .into_iter()
        .map(|(index, rows, bytes)| RowGroup { index, offset: 0, rows, bytes })
        .collect()
}

/// Leaves out the parser's own message, which can quote a literal.
pub(super) fn damaged() -> Error {
    Error::Request("the bytes are not a split, or are damaged".into())
}
