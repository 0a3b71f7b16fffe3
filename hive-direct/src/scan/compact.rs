//! Gives columns in the compact forms that files store: text as a dictionary, and a decimal in 64
//! bits. An engine such as DuckDB works on those forms, and would otherwise undo our expanding them.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal64Type, Decimal128Type};
use arrow_array::{ArrayRef, DictionaryArray, UInt32Array};
use arrow_schema::{DataType, Field};
use hive_planner::DirectScan;

use crate::convert::{ConversionError, text_as};
use crate::error::{Error, undecodable};
use crate::panics::catch_in_file;
use crate::task::TaskOpener;

/// The positions of the output columns that the scan's first row group stores in a compact form. A
/// stream has one schema, so the other row groups are made to follow.
pub(super) fn choose(scan: &DirectScan, opener: &dyn TaskOpener) -> Result<Vec<usize>, Error> {
    let first = scan.tasks().iter().find_map(|task| Some((task, *task.row_groups.first()?)));
    let Some((task, row_group)) = first else { return Ok(Vec::new()) };
    catch_in_file(&opener.reported_path(task), || opener.open(task)?.compact_columns(row_group))
}

/// The compact form of a field of text or decimals.
pub(super) fn field(field: &Field) -> Field {
    field.clone().with_data_type(match *field.data_type() {
        DataType::Decimal128(precision, scale) => DataType::Decimal64(precision, scale),
        _ => DataType::Dictionary(DataType::UInt32.into(), DataType::Utf8.into()),
    })
}

/// Gives a column the field's type, in whichever form it was decoded.
pub(super) fn as_field(array: ArrayRef, field: &Field) -> Result<ArrayRef, Error> {
    Ok(match (array.data_type(), field.data_type()) {
        (DataType::Dictionary(..), _) => array,
        // Each row gets an entry of its own, because finding repeats costs more than it would save.
        (_, DataType::Dictionary(..)) => {
            let text = text_as(array, &field.clone().with_data_type(DataType::Utf8))?;
            let keys = UInt32Array::new((0..text.len() as u32).collect(), text.nulls().cloned());
            Arc::new(DictionaryArray::try_new(keys, text).map_err(undecodable("its text"))?)
        }
        (DataType::Decimal64(..), target) => {
            Arc::new(array.as_primitive::<Decimal64Type>().clone().with_data_type(target.clone()))
        }
        (DataType::Decimal128(..), target @ DataType::Decimal64(..)) => {
            let overflow = |_| Error::conversion(field.name(), ConversionError::Overflow);
            let wide = array.as_primitive::<Decimal128Type>();
            let narrow = wide.try_unary::<_, Decimal64Type, _>(i64::try_from).map_err(overflow)?;
            Arc::new(narrow.with_data_type(target.clone()))
        }
        _ => text_as(array, field)?,
    })
}
