//! A row group's page index, bloom filters and dictionaries, from the writers that get them right.
//!
//! The rows do not depend on an index, so one that cannot be decoded is left unused.

use std::slice;
use std::sync::Arc;

use arrow_array::ArrayRef;
use hive_model::Value;
use hive_planner::Bounds;
use parquet::basic::Type as Physical;
use parquet::bloom_filter::Sbbf;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::page_index::column_index::ColumnIndexMetaData;
#[allow(deprecated, reason = "its successor reads the index of every row group and column")]
use parquet::file::page_index::index_reader::{read_columns_indexes, read_offset_indexes};
use parquet::file::page_index::offset_index::PageLocation;

use super::flat::{FlatColumn, Form};
use super::pages::{Pages, Source, count_pages, extent};
use super::{ParquetFile, statistics};
use crate::error::Error;
use crate::format::reader::{BloomFilter, Leaf, Spans};
use crate::storage::{Region, RegionPlan};

/// For each writer whose indexes are used, its first major and minor version that is trusted.
const TRUSTED_WRITERS: [(&str, [u32; 2]); 3] = [
    // Release 1.11 brought the page index, and 1.12 bloom filters.
    ("parquet-mr version ", [1, 11]),
    // Release 12 was the first with a page index, and 13 the first in which pyarrow could write it.
    ("parquet-cpp-arrow version ", [13, 0]),
    // Earlier releases marked some pages as all NULL wrongly, or cut a page's greatest text short.
    ("parquet-rs version ", [55, 0]),
];
/// The size of a bloom filter whose length the footer leaves out, as parquet-mr makes it by default.
const USUAL_BLOOM_FILTER_BYTES: u64 = 1 << 20;
/// Over a network, a shorter column is fetched in about the time that its dictionary would take.
const MIN_REMOTE_CHUNK_BYTES: u64 = 1 << 20;

impl ParquetFile {
    /// Where each data page of a leaf lies, if a sound offset index says.
    #[allow(deprecated, reason = "see the import")]
    pub(super) fn page_locations(
        &self,
        group: usize,
        leaf: usize,
    ) -> Result<Option<Vec<PageLocation>>, Error> {
        let Some(source) = self.page_index(group, &[])? else { return Ok(None) };
        let row_group = self.metadata.metadata().row_group(group);
        let chunk = row_group.column(leaf);
        let index = read_offset_indexes(&source, slice::from_ref(chunk)).ok().flatten();
        let pages = index.and_then(|mut all| all.pop()).map(|index| index.page_locations);
        Ok(pages.filter(|pages| is_sound(pages, chunk, row_group.num_rows())))
    }

    #[allow(deprecated, reason = "see the import")]
    pub(super) fn read_page_bounds(
        &self,
        group: usize,
        leaves: &[Leaf],
    ) -> Result<Vec<Spans<Bounds>>, Error> {
        let leaves: Vec<usize> = leaves.iter().map(|leaf| self.leaf_index(*leaf)).collect();
        let Some(source) = self.page_index(group, &leaves)? else {
            return Ok(vec![Vec::new(); leaves.len()]);
        };
        let row_group = self.metadata.metadata().row_group(group);
        let spans = |leaf: &usize| {
            let (chunk, pages) = (row_group.column(*leaf), self.page_locations(group, *leaf)?);
            let index = read_columns_indexes(&source, slice::from_ref(chunk)).ok().flatten();
            let index = index
                .and_then(|mut all| all.pop())
                .filter(|it| !matches!(it, ColumnIndexMetaData::NONE));
            let Some((pages, index)) =
                pages.zip(index).filter(|(pages, index)| pages.len() as u64 == index.num_pages())
            else {
                return Ok(Vec::new());
            };
            let span = |(at, page): (usize, &PageLocation)| {
                let end =
                    pages.get(at + 1).map_or(row_group.num_rows(), |next| next.first_row_index);
                let rows = (end - page.first_row_index) as u64;
                (
                    page.first_row_index as u64,
                    statistics::page_bounds(chunk, &index, at, rows, self.writer()),
                )
            };
            Ok(pages.iter().enumerate().map(span).collect())
        };
        leaves.iter().map(spans).collect()
    }

    pub(super) fn read_bloom_filter(
        &self,
        group: usize,
        leaf: Leaf,
    ) -> Result<Spans<BloomFilter>, Error> {
        let chunk = self.metadata.metadata().row_group(group).column(self.leaf_index(leaf));
        let start = chunk.bloom_filter_offset().and_then(|offset| u64::try_from(offset).ok());
        let Some(start) =
            start.filter(|start| *start < self.file.size() && self.has_trusted_writer())
        else {
            return Ok(Vec::new());
        };
        let length =
            chunk.bloom_filter_length().map_or(USUAL_BLOOM_FILTER_BYTES, |length| length as u64);
        if self.file.is_remote() && length > chunk.compressed_size() as u64 {
            return Ok(Vec::new());
        }
        let needed = start..start.saturating_add(length).min(self.file.size());
        let source =
            self.source(RegionPlan { extent: start..self.file.size(), needed: vec![needed] })?;
        let found = Sbbf::read_from_column_chunk(chunk, &source).ok().flatten();
        let Some(filter) = found.filter(|filter| filter.num_blocks() > 0) else {
            return Ok(Vec::new());
        };
        let physical = chunk.column_type();
        let may_hold = move |value: &Value| match (physical, value) {
            (Physical::INT32, Value::Int(value)) => {
                i32::try_from(*value).ok().is_none_or(|it| filter.check(&it))
            }
            (Physical::INT64, Value::Int(value)) => {
                i64::try_from(*value).ok().is_none_or(|it| filter.check(&it))
            }
            (Physical::BYTE_ARRAY, Value::Binary(bytes)) => filter.check(bytes),
            _ => true,
        };
        Ok(vec![(0, Box::new(may_hold))])
    }

    pub(super) fn read_dictionary(
        &self,
        group: usize,
        column_index: usize,
    ) -> Result<Option<ArrayRef>, Error> {
        let row_group = self.metadata.metadata().row_group(group);
        let (chunk, data_type) = (
            row_group.column(self.leaves[column_index].start),
            self.fields()[column_index].data_type(),
        );
        let (extent, data_start) = (extent(chunk), chunk.data_page_offset() as u64);
        let (length, entries) =
            (extent.end - extent.start, extent.start..data_start.min(extent.end));
        // A large dictionary takes about as long to search as the column itself.
        let is_worthwhile = entries.end.saturating_sub(entries.start) <= length / 4
            && (length >= MIN_REMOTE_CHUNK_BYTES || !self.file.is_remote());
        let holds_all = matches!(count_pages(chunk), Some((1.., 0))) && self.has_trusted_writer();
        if !(is_worthwhile && holds_all && FlatColumn::decodes(chunk, data_type)) {
            return Ok(None);
        }
        let source = self.source(RegionPlan { extent, needed: vec![entries] })?;
        let pages = Pages {
            chunk: chunk.clone().into(),
            rows: row_group.num_rows() as usize,
            source,
            locations: None,
        };
        Ok(FlatColumn::new(&pages, data_type, Form::Plain).and_then(FlatColumn::into_entries))
    }

    fn has_trusted_writer(&self) -> bool {
        TRUSTED_WRITERS.iter().any(|(name, first)| {
            let numbers =
                self.writer().strip_prefix(name).unwrap_or_default().split(['.', ' ', '-']);
            numbers.take(2).map_while(|number| number.parse::<u32>().ok()).ge(*first)
        })
    }

    /// The part of the file that has the row group's page index, if it has one that is trusted. The
    /// first call fetches the offsets of every column, and with them the bounds of these `leaves`.
    fn page_index(&self, group: usize, leaves: &[usize]) -> Result<Option<Source>, Error> {
        let fetch = || {
            let chunks = self.metadata.metadata().row_group(group).columns();
            let range = |offset: Option<i64>, length: Option<i32>| {
                let start = u64::try_from(offset?).ok()?;
                Some(start..start + u64::try_from(length?).ok()?)
                    .filter(|it| it.end <= self.file.size())
            };
            let bounds = leaves
                .iter()
                .map(|leaf| &chunks[*leaf])
                .filter_map(|it| range(it.column_index_offset(), it.column_index_length()));
            let offsets = chunks
                .iter()
                .filter_map(|it| range(it.offset_index_offset(), it.offset_index_length()));
            let mut needed: Vec<_> = bounds.chain(offsets).collect();
            needed.sort_by_key(|range| range.start);
            let plan = RegionPlan { extent: 0..self.file.size(), needed };
            (!plan.needed.is_empty() && self.has_trusted_writer())
                .then(|| self.source(plan))
                .transpose()
        };
        self.page_indexes[group].get_or_init(fetch).clone()
    }

    fn source(&self, plan: RegionPlan) -> Result<Source, Error> {
        let region = Region::open_all(&self.file, vec![plan])?.pop();
        Ok(Source(Arc::new(region.ok_or(Error::undecodable("an index"))?)))
    }
}

/// Whether the pages lie end to end in their chunk, and each has rows of the row group.
fn is_sound(pages: &[PageLocation], chunk: &ColumnChunkMetaData, rows: i64) -> bool {
    let (Some(first), Some(last), extent) = (pages.first(), pages.last(), extent(chunk)) else {
        return false;
    };
    let end = |page: &PageLocation| page.offset.saturating_add(page.compressed_page_size.into());
    first.first_row_index == 0
        && last.first_row_index < rows
        && u64::try_from(first.offset).is_ok_and(|offset| offset >= extent.start)
        && end(last) as u64 == extent.end
        && pages.iter().all(|page| page.compressed_page_size > 0)
        && pages
            .array_windows()
            .all(|[a, b]| a.first_row_index < b.first_row_index && end(a) == b.offset)
}
