//! From a fetch's rows to a record batch.

use std::fmt;
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::SchemaRef;
use hive_model::Field;
use hs2_proto::{Column, ColumnKind, RowSet};

use crate::error::Fault;
use crate::job::Repair;
use crate::sink::{self, Doubt, Sink};
use crate::{Error, Options, Problem, native};

/// Converts the batches of one result, in order. After an error it must not be used again.
pub struct Decoder {
    fields: Vec<Field>,
    options: Options,
    schema: SchemaRef,
    conversions: Vec<Conversion>,
    doubt: Doubt,
    rows_seen: u64,
}

enum Conversion {
    Native(native::Convert),
    Parsed(Box<dyn Sink>),
    /// Parsed with the help of the column at this index, which counts each value's members.
    Counted(Box<dyn Sink>, Repair, usize),
}

impl Decoder {
    /// A decoder for a result with these columns. It fails if a type cannot be read exactly.
    pub fn new(fields: &[Field], options: Options) -> Result<Decoder, Error> {
        let conversion = |field: &Field| match native::conversion(&field.hive_type) {
            Some(convert) => Ok(Conversion::Native(convert)),
            None => parser(field, options, Doubt::Accept).map(Conversion::Parsed),
        };
        Ok(Decoder {
            schema: Arc::new(crate::schema(fields, options)?),
            conversions: fields.iter().map(conversion).collect::<Result<_, _>>()?,
            fields: fields.to_vec(),
            options,
            doubt: Doubt::Accept,
            rows_seen: 0,
        })
    }

    /// For rows that come from a job: makes a nested value that [the job may have blurred] an
    /// error, unless [`repair_with`](Decoder::repair_with) settles it. Call this first.
    ///
    /// [the job may have blurred]: hive_model::HiveType::blurs_in_job
    pub fn refuse_blurred(&mut self) -> Result<(), Error> {
        self.doubt = Doubt::Refuse;
        for (field, conversion) in self.fields.iter().zip(&mut self.conversions) {
            if field.hive_type.is_nested() {
                *conversion = Conversion::Parsed(parser(field, self.options, Doubt::Refuse)?);
            }
        }
        Ok(())
    }

    /// Says that the int column at `count` is 1 exactly where the nested column at `column` has one
    /// member. That restores the values that a job blurs at the top level.
    ///
    /// # Panics
    /// If `column` is not the index of a field.
    pub fn repair_with(&mut self, column: usize, count: usize) -> Result<(), Error> {
        let field = &self.fields[column];
        let sink = parser(field, self.options, self.doubt)?;
        self.conversions[column] = Conversion::Counted(sink, Repair::new(&field.hive_type), count);
        Ok(())
    }

    /// The schema of every batch.
    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    /// Converts the next rows.
    pub fn decode(&mut self, rows: &RowSet) -> Result<RecordBatch, Error> {
        let columns: Vec<Column> = rows.columns().collect();
        let last = self.fields.last().map_or("", |field| &field.name);
        if columns.len() != self.fields.len() {
            let missing = self.fields.get(columns.len()).map_or(last, |field| &field.name);
            return Err(Error::new(missing, Problem::WrongColumns));
        }
        let mut arrays = Vec::with_capacity(columns.len());
        for ((conversion, column), field) in
            self.conversions.iter_mut().zip(&columns).zip(&self.fields)
        {
            let array = conversion.run(*column, &columns, self.doubt);
            let array = array.map(|array| crate::in_form(array, self.options));
            arrays.push(array.map_err(|Fault(row, problem)| Error {
                row: row.map(|row| self.rows_seen + row as u64 + 1),
                ..Error::new(&field.name, problem)
            })?);
        }
        self.rows_seen += rows.rows() as u64;
        RecordBatch::try_new(self.schema(), arrays)
            .map_err(|_| Error::new(last, Problem::WrongColumns))
    }
}

impl Conversion {
    fn run(&mut self, column: Column, all: &[Column], doubt: Doubt) -> Result<ArrayRef, Fault> {
        let (sink, repair, counts) = match self {
            Conversion::Native(convert) => return convert(column),
            Conversion::Parsed(sink) => {
                native::require(column, ColumnKind::String)?;
                return sink.column(column);
            }
            Conversion::Counted(sink, repair, at) => (sink, repair, all.get(*at)),
        };
        let counts = *counts.ok_or(Problem::WrongColumns)?;
        native::require(column, ColumnKind::String)
            .and(native::require(counts, ColumnKind::I32))?;
        for (row, (mut cell, count)) in
            column.cells().zip(counts.values().as_chunks().0).enumerate()
        {
            if i32::from_be_bytes(*count) == 1 && !counts.is_null(row) {
                match repair.apply(cell) {
                    None if doubt == Doubt::Refuse => {
                        return Err(Fault(Some(row), Problem::Blurred));
                    }
                    repaired => cell = repaired.or(cell),
                }
            }
            sink.cell(cell).map_err(|problem| Fault(Some(row), problem))?;
        }
        Ok(sink.finish()?)
    }
}

fn parser(field: &Field, options: Options, doubt: Doubt) -> Result<Box<dyn Sink>, Error> {
    sink::new(&field.hive_type, options, doubt).map_err(|problem| Error::new(&field.name, problem))
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").field("fields", &self.fields).finish_non_exhaustive()
    }
}
