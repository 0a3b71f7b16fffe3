//! Evaluates a filter on a batch.

use std::cmp::Ordering;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayAccessor, BooleanArray, RecordBatch};
use arrow_buffer::BooleanBuffer;
use arrow_schema::{DataType, TimeUnit};
use hive_model::{Field, Filter, HiveType, Test, Value};

use crate::{Error, Problem};

/// The rows of `batch` that pass `filter`, whose columns are found by name.
pub fn filter_batch(batch: &RecordBatch, filter: &Filter) -> Result<RecordBatch, Error> {
    let keep = BooleanArray::new(evaluate(batch, filter)?, None);
    arrow_select::filter::filter_record_batch(batch, &keep)
        .map_err(|_| Error::new("*", Problem::NoArrowType))
}

fn evaluate(batch: &RecordBatch, filter: &Filter) -> Result<BooleanBuffer, Error> {
    let rows = batch.num_rows();
    match filter {
        Filter::And(all) => all.iter().try_fold(BooleanBuffer::new_set(rows), |keep, part| {
            Ok(&keep & &evaluate(batch, part)?)
        }),
        Filter::Or(any) => any.iter().try_fold(BooleanBuffer::new_unset(rows), |keep, part| {
            Ok(&keep | &evaluate(batch, part)?)
        }),
        Filter::Test(field, test) => batch
            .column_by_name(&field.name)
            .and_then(|array| passes(array, field, test))
            .ok_or_else(|| Error::new(&field.name, Problem::WrongColumns)),
    }
}

fn passes(array: &dyn Array, field: &Field, test: &Test) -> Option<BooleanBuffer> {
    let valid = array
        .logical_nulls()
        .map_or_else(|| BooleanBuffer::new_set(array.len()), |nulls| nulls.into_inner());
    let passing = match (test, array.data_type()) {
        (Test::IsNull, _) => return Some(!&valid),
        (Test::IsNotNull, _) => return Some(valid),
        (_, DataType::Boolean) => {
            each(array, test, |row| Cell::Int(array.as_boolean().value(row).into()))
        }
        (_, DataType::Int8) => integers::<Int8Type>(array, test, 1),
        (_, DataType::Int16) => integers::<Int16Type>(array, test, 1),
        (_, DataType::Int32) => integers::<Int32Type>(array, test, 1),
        (_, DataType::Int64) => integers::<Int64Type>(array, test, 1),
        (_, DataType::Decimal128(..)) => integers::<Decimal128Type>(array, test, 1),
        (_, DataType::Date32) => integers::<Date32Type>(array, test, 1),
        (_, DataType::Timestamp(TimeUnit::Microsecond, _)) => {
            integers::<TimestampMicrosecondType>(array, test, 1000)
        }
        (_, DataType::Timestamp(TimeUnit::Nanosecond, _)) => {
            integers::<TimestampNanosecondType>(array, test, 1)
        }
        (_, DataType::Float32) => floats::<Float32Type>(array, test),
        (_, DataType::Float64) => floats::<Float64Type>(array, test),
        (_, DataType::Binary) => {
            let values = array.as_binary::<i32>();
            each(array, test, |row| Cell::Binary(values.value(row)))
        }
        (_, DataType::Utf8) => texts(array.as_string::<i32>(), field, test),
        (_, DataType::Utf8View) => texts(array.as_string_view(), field, test),
        _ => return None,
    };
    Some(&passing & &valid)
}

fn texts<'a>(
    array: impl ArrayAccessor<Item = &'a str>,
    field: &Field,
    test: &Test,
) -> BooleanBuffer {
    let padding: &[char] = if let HiveType::Char(_) = field.hive_type { &[' '] } else { &[] };
    each(&array, test, |row| Cell::Text(array.value(row).trim_end_matches(padding)))
}

fn integers<T: ArrowPrimitiveType<Native: Into<i128>>>(
    array: &dyn Array,
    test: &Test,
    factor: i128,
) -> BooleanBuffer {
    let values = array.as_primitive::<T>().values();
    each(array, test, |row| Cell::Int(values[row].into() * factor))
}

fn floats<T: ArrowPrimitiveType<Native: Into<f64>>>(
    array: &dyn Array,
    test: &Test,
) -> BooleanBuffer {
    let values = array.as_primitive::<T>().values();
    each(array, test, |row| Cell::Float(values[row].into()))
}

fn each<'a>(array: &dyn Array, test: &Test, cell: impl Fn(usize) -> Cell<'a>) -> BooleanBuffer {
    BooleanBuffer::collect_bool(array.len(), |row| {
        let cell = cell(row);
        let among =
            |values: &[Value]| values.binary_search_by(|value| cell.order(value).reverse()).is_ok();
        match (test, &cell) {
            (Test::Compare(comparison, value), _) => comparison.holds(cell.order(value)),
            (Test::In(values), _) => among(values),
            (Test::NotIn(values), _) => !among(values),
            (Test::Like(pattern), Cell::Text(text)) => pattern.matches(text),
            (Test::NotLike(pattern), Cell::Text(text)) => !pattern.matches(text),
            _ => false,
        }
    })
}

/// A borrowed [`Value`].
enum Cell<'a> {
    Int(i128),
    Float(f64),
    Text(&'a str),
    Binary(&'a [u8]),
}

impl Cell<'_> {
    #[inline]
    fn order(&self, value: &Value) -> Ordering {
        match (self, value) {
            (Cell::Int(a), Value::Int(b)) => a.cmp(b),
            (Cell::Float(a), Value::Float(b)) => Value::order_floats(*a, *b),
            (Cell::Text(a), Value::Text(b)) => (*a).cmp(b),
            (Cell::Binary(a), Value::Binary(b)) => (*a).cmp(b),
            // Binding gives a value its column's kind, so this cannot come from the planner.
            _ => Ordering::Less,
        }
    }
}
