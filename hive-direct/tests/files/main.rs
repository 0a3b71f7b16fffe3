//! Files as other writers make them, read with no server.
#![cfg(test)]

mod acid;
mod avro;
mod batch_sizes;
mod compact;
mod decoders;
mod indexes;
mod json;
mod members;
mod orc;
mod orc_writer;
mod parquet;
mod pruning;
mod text;
mod timestamps;

use std::fs;
use std::sync::Mutex;

use arrow_array::RecordBatch;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use hive_arrow::Options;
use hive_direct::{Order, Storage, StorageOptions};
use hive_model::{NewTable, TableRecord};
use hive_planner::{Decision, DirectScan, Request, Rules, ScanSpec, TableLayout, parse_predicate};
use tempfile::TempDir;

/// A table over a folder of its own, and how it is to be read.
struct Table {
    record: TableRecord,
    request: Request,
    options: Options,
    _folder: TempDir,
}

impl Table {
    fn new(format: &str, columns: &str, files: &[Vec<u8>]) -> Table {
        let folder = tempfile::Builder::new().prefix("files").tempdir().unwrap();
        for (index, bytes) in files.iter().enumerate() {
            fs::write(folder.path().join(index.to_string()), bytes).unwrap();
        }
        let location = format!("file:{}", folder.path().display());
        let record = NewTable::files("t", columns, format, &location).record("default").unwrap();
        Table { record, request: Request::default(), options: Options::default(), _folder: folder }
    }

    fn filter(&mut self, filter: &str) -> &mut Table {
        self.request.predicate = Some(parse_predicate(filter).unwrap());
        self
    }

    fn limit(&mut self, rows: u64) -> &mut Table {
        self.request.limit = Some(rows);
        self
    }

    /// The scan, or the first refusal.
    fn plan(&self) -> Result<DirectScan, String> {
        let table =
            hive_model::Table::new(self.record.name.clone(), self.record.columns().unwrap());
        let rules = Rules::from_user_settings([(Rules::TIME_ZONE.into(), "UTC".into())].into());
        let spec = ScanSpec::new(&table, &self.request, rules).unwrap();
        let layout = TableLayout::directory(&spec, &self.record, &[]).unwrap();
        let source = hive_direct::open_table(layout, None, &storage()).unwrap();
        let listing = hive_direct::list(&*source, &spec, &storage()).unwrap();
        match Decision::from_listing(spec, listing) {
            Decision::Direct(scan) => Ok(scan),
            Decision::Hs2(refusals) => Err(refusals[0].to_string()),
        }
    }

    /// Shows each batch to `look`. An error is one that came after planning.
    fn read_each(&self, look: impl FnMut(RecordBatch) + Send) -> Result<(), String> {
        let look = Mutex::new(look);
        let deliver = |batch| look.lock().map(|mut look| look(batch)).is_ok();
        hive_direct::read(&self.plan().unwrap(), &storage(), self.options, Order::Fixed, &deliver)
            .map_err(|error| error.to_string())
    }

    fn batches(&self) -> Result<Vec<RecordBatch>, String> {
        let mut batches = Vec::new();
        self.read_each(|batch| batches.push(batch)).map(|()| batches)
    }

    fn lines(&self) -> Vec<String> {
        self.batches().unwrap().iter().flat_map(lines).collect()
    }

    #[track_caller]
    fn is_refused(&self, words: &str) {
        let refusal = self.plan().expect_err(words);
        assert!(refusal.contains(words), "{refusal}");
    }

    #[track_caller]
    fn fails(&self, words: &str) {
        let error = self.batches().expect_err(words);
        assert!(error.contains(words), "{error}");
    }
}

fn storage() -> Storage {
    let mut options = StorageOptions::default();
    options.local_files = true;
    Storage::new(options, || false)
}

fn lines(batch: &RecordBatch) -> Vec<String> {
    let options = FormatOptions::new().with_null("NULL");
    let columns = batch.columns().iter().map(|column| ArrayFormatter::try_new(column, &options));
    let columns: Vec<_> = columns.map(Result::unwrap).collect();
    let cells =
        |row| columns.iter().map(|column| column.value(row).to_string()).collect::<Vec<_>>();
    (0..batch.num_rows()).map(|row| cells(row).join(" | ")).collect()
}
