//! Gives a batch the table's columns and types, or fails. No value is rounded, cut or made NULL.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{
    Array, ArrayRef, FixedSizeBinaryArray, ListArray, MapArray, RecordBatch, StructArray,
    new_null_array,
};
use arrow_buffer::OffsetBuffer;
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{DataType, Field, Fields, SchemaRef, TimeUnit};
use hive_arrow::{CastError, cast_exactly};
use iceberg::arrow::schema_to_arrow_schema;
use iceberg::spec::Schema;
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;
use uuid::Uuid;

use crate::Error;

const UNFIT: &str = "a value does not fit the table's type exactly";
const NULL: &str = "a value is NULL, and the table requires one";

/// What becomes of a timestamp that has finer digits than its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// The write fails.
    Exact,
    /// The finer digits are dropped.
    Truncate,
}

pub(crate) struct Conformer {
    table: Schema,
    arrow: SchemaRef,
    precision: Precision,
}

impl Conformer {
    pub(crate) fn new(table: &Schema, precision: Precision) -> Result<Conformer, Error> {
        let arrow = schema_to_arrow_schema(table).map_err(Error::of_definition)?.into();
        Ok(Conformer { table: table.clone(), arrow, precision })
    }

    /// The schema of the batches that [`apply`](Conformer::apply) returns.
    pub(crate) fn schema(&self) -> &SchemaRef {
        &self.arrow
    }

    pub(crate) fn apply(&self, batch: &RecordBatch) -> Result<RecordBatch, Error> {
        let columns = self.members(&batch.clone().into(), self.arrow.fields(), "")?;
        let with_nulls = |(column, field): &(&ArrayRef, &Arc<Field>)| {
            !field.is_nullable() && column.null_count() > 0
        };
        if let Some((_, field)) = columns.iter().zip(self.arrow.fields()).find(with_nulls) {
            return Err(Error::Value(field.name().clone(), NULL));
        }
        RecordBatch::try_new(self.arrow.clone(), columns)
            .map_err(|error| Error::Columns(error.to_string()))
    }

    fn members(
        &self,
        given: &StructArray,
        wanted: &Fields,
        prefix: &str,
    ) -> Result<Vec<ArrayRef>, Error> {
        let mut sources = vec![None; wanted.len()];
        for (field, column) in given.fields().iter().zip(given.columns()) {
            let (name, lower) = (field.name(), field.name().to_lowercase());
            let in_any_case =
                || wanted.iter().position(|field| field.name().to_lowercase() == lower);
            let index = wanted.find(name).map(|(index, _)| index).or_else(in_any_case);
            let index = index.ok_or_else(|| {
                Error::Columns(format!("the table has no column `{prefix}{name}`"))
            })?;
            if sources[index].replace(column).is_some() {
                return Err(Error::Columns(format!("the data has column `{prefix}{name}` twice")));
            }
        }
        let member = |(source, field): (Option<&ArrayRef>, &Arc<Field>)| {
            let name = format!("{prefix}{}", field.name());
            let id = field.metadata().get(PARQUET_FIELD_ID_META_KEY).and_then(|id| id.parse().ok());
            let has_default = id
                .and_then(|id| self.table.field_by_id(id))
                .is_some_and(|own| own.write_default.is_some());
            match source {
                Some(column) => self.column(column, field.data_type(), &name),
                None if field.is_nullable() && !has_default => {
                    Ok(new_null_array(field.data_type(), given.len()))
                }
                None => Err(Error::Columns(format!(
                    "the data lacks column `{name}`, which is required or has a default"
                ))),
            }
        };
        sources.into_iter().zip(wanted).map(member).collect()
    }

    fn column(&self, given: &ArrayRef, wanted: &DataType, name: &str) -> Result<ArrayRef, Error> {
        use DataType::*;
        let fault = |why| move |_| Error::Value(name.into(), why);
        let cast = |array: &dyn Array, to: &DataType| {
            cast_with_options(array, to, &CastOptions { safe: false, ..CastOptions::default() })
                .map_err(fault(UNFIT))
        };
        match (given.data_type(), wanted) {
            (Null, _) => Ok(new_null_array(wanted, given.len())),
            (Dictionary(_, values), _) => self.column(&cast(given, values)?, wanted, name),
            (RunEndEncoded(_, values), _) => {
                self.column(&cast(given, values.data_type())?, wanted, name)
            }
            (Struct(_), Struct(fields)) => {
                let members = self.members(given.as_struct(), fields, &format!("{name}."))?;
                Ok(Arc::new(
                    StructArray::try_new(fields.clone(), members, given.nulls().cloned())
                        .map_err(fault(NULL))?,
                ))
            }
            (List(_), List(element)) => {
                let list = given.as_list::<i32>();
                let (offsets, values) = in_use(list.offsets(), list.values());
                let values = self.column(&values, element.data_type(), name)?;
                Ok(Arc::new(
                    ListArray::try_new(element.clone(), offsets, values, list.nulls().cloned())
                        .map_err(fault(NULL))?,
                ))
            }
            (
                LargeList(element)
                | FixedSizeList(element, _)
                | ListView(element)
                | LargeListView(element),
                List(_),
            ) => self.column(&cast(given, &List(element.clone()))?, wanted, name),
            (Map(..), Map(entry, _)) if let Struct(pair) = entry.data_type() => {
                let map = given.as_map();
                let ((offsets, keys), (_, values)) =
                    (in_use(map.offsets(), map.keys()), in_use(map.offsets(), map.values()));
                let parts = vec![
                    self.column(&keys, pair[0].data_type(), name)?,
                    self.column(&values, pair[1].data_type(), name)?,
                ];
                let entries =
                    StructArray::try_new(pair.clone(), parts, None).map_err(fault(NULL))?;
                Ok(Arc::new(
                    MapArray::try_new(entry.clone(), offsets, entries, map.nulls().cloned(), false)
                        .map_err(fault(NULL))?,
                ))
            }
            (from, to) if from == to => Ok(given.clone()),
            (Timestamp(from, zone), Timestamp(to, wanted_zone))
                if zone.is_some() == wanted_zone.is_some() =>
            {
                let (from, to) = (per_second(from), per_second(to));
                let ticks = cast(given, &Int64)?.as_primitive::<Int64Type>().try_unary::<_, Int64Type, _>(|ticks| match from > to {
                    true if self.precision == Precision::Exact && ticks % (from / to) != 0 => Err(Error::Value(
                        name.into(),
                        "a timestamp has finer digits than the table's type; timestamp_truncate=true drops them",
                    )),
                    true => Ok(ticks.div_euclid(from / to)),
                    false => ticks.checked_mul(to / from).ok_or(Error::Value(name.into(), UNFIT)),
                })?;
                cast(&ticks, wanted)
            }
            (from, FixedSizeBinary(16)) if from.is_string() => {
                let parse = |text: &str| {
                    Uuid::parse_str(text)
                        .map_err(|_| Error::Value(name.into(), "a value is not a UUID"))
                };
                let texts = cast(given, &Utf8)?;
                let ids = texts
                    .as_string::<i32>()
                    .iter()
                    .map(|text| text.map(parse).transpose())
                    .collect::<Result<Vec<_>, _>>()?;
                Ok(Arc::new(
                    FixedSizeBinaryArray::try_from_sparse_iter_with_size(ids.into_iter(), 16)
                        .map_err(fault(UNFIT))?,
                ))
            }
            (from, to) => cast_exactly(given, to).map_err(|error| {
                let show = |kind: &DataType| {
                    if kind.is_nested() { "a nested type".into() } else { kind.to_string() }
                };
                match error {
                    CastError::Value => Error::Value(name.into(), UNFIT),
                    CastError::Types => Error::Columns(format!(
                        "column `{name}` is {} in the data, and {} in the table",
                        show(from),
                        show(to)
                    )),
                }
            }),
        }
    }
}

/// Keeps only the values that a slice's offsets cover, so that no other row's value can fail the
/// write.
fn in_use(offsets: &OffsetBuffer<i32>, values: &ArrayRef) -> (OffsetBuffer<i32>, ArrayRef) {
    let (first, last) = (offsets[0], offsets[offsets.len() - 1]);
    (
        OffsetBuffer::from_lengths(offsets.lengths()),
        values.slice(first as usize, (last - first) as usize),
    )
}

pub(crate) fn per_second(unit: &TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}
