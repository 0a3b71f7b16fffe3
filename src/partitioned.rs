//! A table's read, cut into one read for each partition.

use hive_model::{Answer, Column, Partition, TableFormat, TableKind};
use hive_planner::{PartitionParts, Version};

use crate::planning::today;
use crate::{Error, Hive, Scan};

/// One read for each partition that a [`Scan`] may match. Together they give each of its rows once.
#[derive(Debug)]
pub struct PartitionScans {
    scan: Scan,
    table: String,
    parts: PartitionParts,
}

impl Scan {
    /// Lists the table's partitions, and cuts this read by them. Each part is a read of its own,
    /// with its own snapshot and its own limit. A view, a table with no partition keys, and an
    /// Iceberg, Delta or Hudi table are one part.
    pub fn by_partition(mut self) -> Result<PartitionScans, Error> {
        // Every part must see the same `current_date`, even if midnight passes.
        let settled =
            today::settle(&self.request, &self.context, &self.context.options.interrupt());
        self.request = settled.map_err(|error| self.context.report(error))?.into_owned();
        let (hive, name) = (Hive { context: self.context.clone() }, &self.request.name);
        let mut table = hive.describe(&name.quoted())?;
        let has_keys = table.columns.iter().any(|column| column.is_partition_key);
        let listed = has_keys.then(|| {
            hive.ask_catalog(|catalog| match catalog.resolve(name, None)?.record {
                // The catalog need not list every partition that these have rows in.
                Answer::Given(record)
                    if TableFormat::of(&record).is_some()
                        || TableKind::of(&record) == TableKind::View =>
                {
                    Ok(None)
                }
                _ => catalog.partition_names(name).map(Some),
            })
        });
        let partitions = listed.transpose()?.flatten().unwrap_or_else(|| {
            table.columns.iter_mut().for_each(|column| column.is_partition_key = false);
            Vec::new()
        });
        let parts = hive_planner::by_partition(&table, &partitions, &self.request.selection)?;
        let table = name.or_in(self.context.options.database()).to_string();
        let mut scan = self.select(parts.columns.iter().map(|column| &column.name));
        if !parts.keys.is_empty() {
            scan.context = scan.context.with_fixed_timestamps();
        }
        Ok(PartitionScans { scan, table, parts })
    }
}

impl PartitionScans {
    /// The table's name, with its database.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The columns that each read gives, which leave out the [keys](PartitionScans::keys).
    pub fn columns(&self) -> &[Column] {
        &self.parts.columns
    }

    /// The partition keys.
    pub fn keys(&self) -> &[Column] {
        &self.parts.keys
    }

    /// The scan's limit.
    pub fn limit(&self) -> Option<u64> {
        self.scan.request.selection.limit
    }

    /// The filter, limit and snapshot that choose rows within a partition, as text that is the same
    /// in every release. Unlike `Debug`, it holds the filter's literals.
    pub fn row_choice(&self) -> Vec<(&'static str, String)> {
        let version = match self.scan.request.version {
            Version::Latest => None,
            Version::Id(id) => Some(("snapshot", id.to_string())),
            Version::At(milliseconds) => Some(("as_of", milliseconds.to_string())),
        };
        let filter = self.parts.row_filter.clone().map(|filter| ("filter", filter));
        let limit = self.limit().map(|rows| ("limit", rows.to_string()));
        [filter, limit, version].into_iter().flatten().collect()
    }

    /// Each partition's values. A value has one spelling, so `k=007` is `7` if `k` is an integer.
    pub fn partitions(&self) -> impl ExactSizeIterator<Item = &Partition> {
        self.parts.parts.iter().map(|(partition, _)| partition)
    }

    /// The read of the partition at this position. Where there are keys, every read has the
    /// timestamp unit of the options, whatever its rows hold, so that all have one schema.
    pub fn scan(&self, index: usize) -> Option<Scan> {
        let mut scan = self.scan.clone();
        self.parts.narrow(index, &mut scan.request.selection)?;
        Some(scan)
    }
}
