//! Reads a task that is one data file: prunes it, applies its deletes and converts its columns.

mod indexes;
mod late;

use std::mem;

use arrow_buffer::BooleanBuffer;
use arrow_schema::DECIMAL64_MAX_PRECISION;
use hive_model::{Field, HiveType, member_path};
use hive_planner::{Bounds, Deletes, FileTask, RowGroup, ScanSpec};

use crate::convert::{Conversion, ConversionError, Converter};
use crate::deletes::DeleteFilter;
use crate::error::Error;
use crate::format::{Batch, Batches, FileReader, Leaf, Projection, batch_rows};
use crate::mapping::{ColumnSource, StoredRows, column_indices, convert_columns};
use crate::task::{Output, Pruned, TaskBatches, TaskReader};

pub(crate) struct DataFile<'a> {
    spec: &'a ScanSpec,
    task: &'a FileTask,
    file: Box<dyn FileReader>,
    /// The source of each fetched column.
    sources: Vec<ColumnSource>,
    deletes: DeleteFilter<'a>,
    /// The file's columns that are fetched or that deletes compare, in the file's order.
    column_indices: Vec<usize>,
    /// The position in the file of each row group's first row.
    first_rows: Vec<u64>,
}

/// Where the column or the member that a test names comes from.
enum Tested<'a> {
    Known(Bounds),
    /// The index of the file's column, the path into it, and the conversion there.
    Stored(usize, Vec<usize>, &'a Conversion),
}

impl<'a> DataFile<'a> {
    pub(crate) fn new(
        spec: &'a ScanSpec,
        task: &'a FileTask,
        file: Box<dyn FileReader>,
        sources: Vec<ColumnSource>,
        deletes: DeleteFilter<'a>,
    ) -> DataFile<'a> {
        let column_indices = column_indices(sources.iter().chain(deletes.compared_columns()));
        let advance =
            |rows: &mut u64, group: RowGroup| Some(mem::replace(rows, *rows + group.rows));
        let first_rows = file.row_groups().scan(0, advance).collect();
        let mut file = DataFile { spec, task, file, sources, deletes, column_indices, first_rows };
        // Of a struct that is fetched only for the filter, no other member is ever needed.
        for (at, source, _) in spec.residual().map(|it| file.tested_columns(it)).unwrap_or_default()
        {
            if at >= spec.output_columns().len() {
                file.sources[at] = source;
            }
        }
        file
    }

    fn fetched(&self) -> impl Iterator<Item = (&ColumnSource, &Field)> {
        self.sources.iter().zip(self.spec.fetched())
    }

    fn tested(&self, field: &Field) -> Tested<'_> {
        let path = member_path(self.spec.fetched(), &field.name).unwrap_or_default();
        match path.split_first().map(|(at, members)| (&self.sources[*at], members)) {
            Some((ColumnSource::Constant(value), [])) => {
                Tested::Known(Bounds::constant(value.clone()))
            }
            Some((ColumnSource::Column(index, conversion), members))
                if !field.hive_type.is_nested()
                    && let Some((path, conversion)) = conversion.member(members) =>
            {
                Tested::Stored(*index, path, conversion)
            }
            _ => Tested::Known(Bounds::ANY),
        }
    }

    /// Whether rows whose stored values are within these statistics may pass the filter.
    fn may_match(&self, statistics: &dyn Fn(Leaf) -> Bounds) -> bool {
        self.spec.may_match(&self.task.partition, &|field| match self.tested(field) {
            Tested::Known(bounds) => bounds,
            Tested::Stored(index, path, conversion) => {
                let bounds = conversion.bounds(statistics((index, &path)));
                // Writers differ on whether a NULL struct counts as a NULL of its members.
                match path.is_empty() {
                    true => bounds,
                    false => Bounds { has_nulls: true, has_values: true, ..bounds },
                }
            }
        })
    }

    fn footer_may_match(&self, row_group: RowGroup) -> bool {
        self.may_match(&|(column, path)| self.file.bounds(row_group.index, column, path))
    }

    /// The rows that the indexes and the deletes by position leave. `None` is all of them.
    fn candidates(
        &self,
        row_group: RowGroup,
        output: &Output,
    ) -> Result<Option<BooleanBuffer>, Error> {
        let found = self.search_indexes(row_group, output)?;
        // Delete files may have to be fetched, so they are left alone if no row remains.
        if found.as_ref().is_some_and(|found| found.count_set_bits() == 0) {
            return Ok(found);
        }
        let live =
            self.deletes.selection(&*self.file, row_group, self.first_rows[row_group.index])?;
        Ok(found.into_iter().chain(live).reduce(|found, live| &found & &live))
    }

    /// Reads the stored values that `sources` need. It also returns the index of each array's column.
    fn read_stored(
        &self,
        row_group: RowGroup,
        sources: &[&ColumnSource],
        compact_columns: &[usize],
        selection: Option<&BooleanBuffer>,
    ) -> Result<(Batches<'_>, Vec<usize>), Error> {
        let is_string = |source: &&ColumnSource| {
            matches!(source, ColumnSource::Column(_, Conversion::Text { length: None, .. }))
        };
        let indices = column_indices(sources.iter().copied());
        let projection = Projection {
            column_indices: &indices,
            string_columns: &column_indices(sources.iter().copied().filter(is_string)),
            compact_columns,
            needs: &|column, path| sources.iter().any(|source| source.reads(column, path)),
            max_rows: self.max_rows(),
        };
        Ok((self.file.read(row_group, &projection, selection)?, indices))
    }

    /// The file's column for the fetched column at this position, if a compact form can hold its values.
    fn compactable(&self, at: usize) -> Option<usize> {
        let is_wide = matches!(self.spec.fetched()[at].hive_type, HiveType::Decimal { precision, .. } if precision > DECIMAL64_MAX_PRECISION);
        match &self.sources[at] {
            ColumnSource::Column(index, how) if how.keeps_compact_form() && !is_wide => {
                Some(*index)
            }
            _ => None,
        }
    }

    /// The file's columns to decode in a compact form. Filters and deletes cannot test that form, so
    /// unless they have been applied, their columns are left out.
    fn decoded_compact(&self, output: &Output, is_filtered: bool) -> Vec<usize> {
        let mut columns: Vec<_> =
            output.compact_columns.iter().filter_map(|at| self.compactable(*at)).collect();
        if !is_filtered && !columns.is_empty() {
            let tested = self.spec.residual().map(|it| self.tested_columns(it)).unwrap_or_default();
            let tested = tested.iter().map(|(_, source, _)| source);
            let tested = column_indices(tested.chain(self.deletes.compared_columns()));
            columns.retain(|index| !tested.contains(index));
        }
        columns.sort();
        columns
    }

    /// Refuses whatever the footers show would fail a read of `row_groups`.
    fn check_readable(&self, row_groups: &[RowGroup]) -> Result<(), Error> {
        self.file.check_decodable(row_groups, &self.column_indices)?;
        let zones = self.file.writer_zones(row_groups, &self.column_indices)?;
        for row_group in row_groups {
            self.deletes.check(*row_group, self.first_rows[row_group.index])?;
        }
        // The statistics may describe rows that have been deleted. A transactional table is checked
        // all the same, since HiveServer2 can read it instead.
        if !matches!(self.task.deletes, None | Some(Deletes::Deltas(_))) {
            return Ok(());
        }
        for (at, row_group) in row_groups.iter().enumerate() {
            for (source, field) in self.fetched() {
                let ColumnSource::Column(index, conversion) = source else { continue };
                let bounds = |path: &[usize]| self.file.bounds(row_group.index, *index, path);
                conversion
                    .precheck(&field.hive_type, zones.get(at), &mut Vec::new(), &bounds)
                    .map_err(|error| Error::refused_column(&field.name, error))?;
            }
        }
        Ok(())
    }

    fn check_as_planned(&self, row_group: RowGroup) -> Result<(), Error> {
        let is_same = self.file.row_group(row_group.index) == Some(row_group);
        is_same.then_some(()).ok_or_else(Error::changed)
    }

    /// The most rows in a batch, judged by what every row takes however little the file stores of it.
    fn max_rows(&self) -> usize {
        batch_rows(self.fetched().map(|(source, field)| source.min_bytes(field)).sum())
    }
}

impl TaskReader for DataFile<'_> {
    fn prune(&self) -> Result<Pruned, Error> {
        let kept = self.file.row_groups().filter(|it| it.rows > 0 && self.footer_may_match(*it));
        let kept: Vec<_> = kept.collect();
        self.check_readable(&kept)?;
        Ok(Pruned { kept, total: self.first_rows.len() })
    }

    fn too_precise_columns(
        &self,
        row_group: RowGroup,
        output: &Output,
    ) -> Result<Vec<usize>, Error> {
        self.check_as_planned(row_group)?;
        let fetched = self.spec.fetched();
        let may_be_too_precise = |at: &usize| match &self.sources[*at] {
            ColumnSource::Column(_, conversion) => conversion.can_give_nanoseconds(),
            ColumnSource::Constant(value) => {
                value.is_some() && fetched[*at].hive_type.has_timestamps()
            }
        };
        let mut columns: Vec<_> = (0..fetched.len()).filter(may_be_too_precise).collect();
        if columns.is_empty() {
            return Ok(columns);
        }
        let column_indices = &column_indices(columns.iter().map(|at| &self.sources[*at]));
        let projection =
            Projection { max_rows: self.max_rows(), ..Projection::whole(column_indices) };
        // A selection of the first batch lets the rest of the row group go unfetched.
        let first_rows =
            BooleanBuffer::collect_bool(row_group.rows as usize, |row| row < projection.max_rows);
        let Batches { mut batches, writer_zone } =
            self.file.read(row_group, &projection, Some(&first_rows))?;
        let Some(batch) = batches.next().transpose()? else { return Ok(Vec::new()) };
        // One row is enough to try a constant.
        let rows = StoredRows { column_indices, arrays: &batch.arrays, count: 1 };
        let converter = Converter { options: output.options, writer_zone };
        // Any other error is left for the read itself to report.
        columns.retain(|at| {
            let target = output.fetched_schema.field(*at).data_type();
            let converted = self.sources[*at].try_convert(&fetched[*at], target, &rows, &converter);
            matches!(converted, Err(ConversionError::Arrow(hive_arrow::Problem::TimestampDigits)))
        });
        Ok(columns)
    }

    fn compact_columns(&self, row_group: RowGroup) -> Result<Vec<usize>, Error> {
        self.check_as_planned(row_group)?;
        let is_compact = |at: &usize| {
            self.compactable(*at).is_some_and(|index| self.file.is_compact(row_group.index, index))
        };
        Ok((0..self.spec.output_columns().len()).filter(is_compact).collect())
    }

    fn read<'a>(
        &'a self,
        row_group: RowGroup,
        output: &'a Output,
    ) -> Result<TaskBatches<'a>, Error> {
        self.check_as_planned(row_group)?;
        // A split may have been narrowed since its row groups were chosen.
        if !self.footer_may_match(row_group) {
            self.file.file().check_unchanged()?;
            return Ok(TaskBatches::fetched(std::iter::empty()));
        }
        let mut selection = self.candidates(row_group, output)?;
        let candidates = selection.as_ref().map_or(row_group.rows, |it| it.count_set_bits() as u64);
        let late_filter =
            self.spec.residual().filter(|filter| self.filters_late(filter, candidates));
        let mut sources: Vec<_> = self.sources.iter().collect();
        if let Some(filter) = late_filter {
            selection = Some(self.passing_rows(row_group, filter, selection, output)?);
            sources.truncate(self.spec.output_columns().len());
        }
        let converted = sources.len();
        sources.extend(self.deletes.compared_columns().filter(|_| late_filter.is_none()));
        let compact = self.decoded_compact(output, late_filter.is_some());
        let (Batches { batches, writer_zone }, column_indices) =
            self.read_stored(row_group, &sources, &compact, selection.as_ref())?;
        let converter = Converter { options: output.options, writer_zone };
        let batches = batches.map(move |batch| {
            let Batch { arrays, rows } = match late_filter {
                Some(_) => batch?,
                None => self.deletes.apply_equalities(batch?, &column_indices)?.0,
            };
            let stored =
                StoredRows { column_indices: &column_indices, arrays: &arrays, count: rows };
            let columns = self.fetched().take(converted);
            let arrays = convert_columns(columns, &output.fetched_schema, &stored, &converter)?;
            Ok(Batch { arrays, rows })
        });
        Ok(TaskBatches { batches: Box::new(batches), is_filtered: late_filter.is_some() })
    }
}
