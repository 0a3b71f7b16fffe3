//! Decodes the filter's columns first, so that the others are decoded only for the rows that pass.

use arrow_buffer::{BooleanBuffer, BooleanBufferBuilder};
use arrow_schema::Schema;
use hive_model::{Field, Filter, HiveType, member_path};
use hive_planner::RowGroup;

use super::DataFile;
use crate::convert::Converter;
use crate::error::Error;
use crate::format::{Batch, Batches};
use crate::mapping::{ColumnSource, StoredRows, convert_columns};
use crate::task::Output;

/// Over a network, fetching every column of this many rows is quicker than a second round trip.
const FEW_REMOTE_ROWS: u64 = 32_768;
/// About how many times longer text or a nested value takes to decode than a number.
const VARIABLE_WIDTH_COST: usize = 4;

impl<'a> DataFile<'a> {
    /// Whether two passes over this many rows are likely to beat one. An output column that the
    /// filter tests is decoded in both, so such columns must not be the larger part of the work.
    pub(super) fn filters_late(&self, filter: &Filter, candidates: u64) -> bool {
        let tested = self.tested_paths(filter);
        let (mut twice, mut once) = (0, 0);
        for (at, (source, field)) in
            self.fetched().take(self.spec.output_columns().len()).enumerate()
        {
            let hive_type = &field.hive_type;
            let cost = match source {
                ColumnSource::Constant(_) => 0,
                _ if hive_type.is_text()
                    || hive_type.is_nested()
                    || *hive_type == HiveType::Binary =>
                {
                    VARIABLE_WIDTH_COST
                }
                _ => 1,
            };
            *(if tested.iter().any(|path| *path == [at]) { &mut twice } else { &mut once }) += cost;
        }
        twice <= once && (candidates > FEW_REMOTE_ROWS || !self.file.file().is_remote())
    }

    /// Gives a bit for each row of the row group, which is set if the row is among the `candidates`,
    /// matches no equality delete, and passes the filter. It stops once the scan's limit is reached.
    pub(super) fn passing_rows(
        &self,
        row_group: RowGroup,
        filter: &Filter,
        candidates: Option<BooleanBuffer>,
        output: &Output,
    ) -> Result<BooleanBuffer, Error> {
        let tested = self.tested_columns(filter);
        let fields = tested.iter().map(|(at, ..)| output.fetched_schema.fields()[*at].clone());
        let schema = Schema::new(fields.collect::<Vec<_>>());
        let sources = tested.iter().map(|(_, source, _)| source);
        let sources: Vec<_> = sources.chain(self.deletes.compared_columns()).collect();
        let (Batches { batches, writer_zone }, column_indices) =
            self.read_stored(row_group, &sources, &[], candidates.as_ref())?;
        let converter = Converter { options: output.options, writer_zone };

        let (mut passed, mut count) = (BooleanBufferBuilder::new(0), 0);
        for batch in batches {
            self.file.file().check_interrupt()?;
            let (Batch { arrays, rows }, live) =
                self.deletes.apply_equalities(batch?, &column_indices)?;
            let stored =
                StoredRows { column_indices: &column_indices, arrays: &arrays, count: rows };
            let columns = tested.iter().map(|(_, source, field)| (source, *field));
            let arrays = convert_columns(columns, &schema, &stored, &converter)?;
            let passing = Batch { arrays, rows }.passing_rows(&schema, filter)?;
            count += passing.count_set_bits() as u64;
            passed.append_buffer(&live.map_or(passing.clone(), |live| spread(&passing, &live)));
            if self.spec.limit().is_some_and(|limit| count >= limit) {
                break;
            }
        }
        Ok(match candidates {
            Some(candidates) => spread(&passed.finish(), &candidates),
            None => {
                passed.resize(row_group.rows as usize);
                passed.finish()
            }
        })
    }

    /// For each test, the index of its fetched column, followed by the path to its member.
    fn tested_paths(&self, filter: &Filter) -> Vec<Vec<usize>> {
        let path = |field: &Field| member_path(self.spec.fetched(), &field.name);
        filter.fields().into_iter().filter_map(path).collect()
    }

    /// The index, source and field of each fetched column that `filter` tests. A struct's source
    /// gives only the tested members.
    pub(super) fn tested_columns(&self, filter: &Filter) -> Vec<(usize, ColumnSource, &'a Field)> {
        let paths = self.tested_paths(filter);
        let mut tested = Vec::new();
        for (at, (source, field)) in self.sources.iter().zip(self.spec.fetched()).enumerate() {
            let members: Vec<_> =
                paths.iter().filter_map(|path| path.strip_prefix(&[at])).collect();
            let source = match source {
                _ if members.is_empty() => continue,
                ColumnSource::Column(index, how) => how
                    .of_members(&members)
                    .map_or(ColumnSource::Constant(None), |how| ColumnSource::Column(*index, how)),
                constant => constant.clone(),
            };
            tested.push((at, source, field));
        }
        tested
    }
}

/// Puts each of `bits` in the place of a set bit of `places`, in order. Every other bit is unset.
fn spread(bits: &BooleanBuffer, places: &BooleanBuffer) -> BooleanBuffer {
    let (mut spread, mut taken) = (BooleanBufferBuilder::new(places.len()), 0);
    for (start, end) in places.set_slices() {
        let count = (end - start).min(bits.len() - taken);
        spread.resize(start);
        let first = bits.offset() + taken;
        spread.append_packed_range(first..first + count, bits.values());
        taken += count;
    }
    spread.resize(places.len());
    spread.finish()
}
