//! Casts an array of scalars to another Arrow type, unless that would change a value.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, StringArray};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

/// Why [`cast_exactly`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastError {
    /// One of the values would be wrapped, rounded or cut.
    Value,
    /// The two types hold different kinds of value.
    Types,
}

/// Casts between the layouts of text, of bytes, of dates and of times of day, and between numbers.
pub fn cast_exactly(given: &ArrayRef, wanted: &DataType) -> Result<ArrayRef, CastError> {
    use DataType::*;
    let cast = |array: &dyn Array, to: &DataType| {
        cast_with_options(array, to, &CastOptions { safe: false, ..CastOptions::default() })
            .map_err(|_| CastError::Value)
    };
    // A narrower type holds the values if they come back from it unchanged.
    let checked = || {
        let narrow = cast(given, wanted)?;
        let is_exact = *cast(&narrow, given.data_type())? == **given;
        is_exact.then_some(narrow).ok_or(CastError::Value)
    };
    let is_bytes =
        |kind: &DataType| matches!(kind, Binary | LargeBinary | BinaryView | FixedSizeBinary(_));
    let is_decimal = |kind: &DataType| {
        matches!(kind, Decimal32(..) | Decimal64(..) | Decimal128(..) | Decimal256(..))
    };
    match (given.data_type(), wanted) {
        (from, to) if from == to => Ok(given.clone()),
        // Arrow's cast keeps a slice's offsets, which overflow when it lies beyond the first 2 GiB.
        (LargeUtf8, Utf8) => {
            let texts = given.as_string::<i64>();
            let length = texts.value_offsets()[texts.len()] - texts.value_offsets()[0];
            i32::try_from(length).map_err(|_| CastError::Value)?;
            Ok(Arc::new(StringArray::from_iter(texts)))
        }
        (from, to) if is_bytes(from) && is_bytes(to) => cast(&cast(given, &LargeBinary)?, to),
        (from, to)
            if (from.is_string() && to.is_string()) || (from.is_integer() && to.is_integer()) =>
        {
            cast(given, to)
        }
        (Float16 | Float32, Float32 | Float64) => cast(given, wanted),
        (from, to) if (from.is_floating() || is_decimal(from)) && to.is_integer() => checked(),
        (Date64, Date32) | (Time32(_) | Time64(_), Time64(_)) | (Float64, Float32) => checked(),
        (from, to)
            if (from.is_integer() && to.is_floating())
                || ((from.is_integer() || is_decimal(from)) && is_decimal(to)) =>
        {
            checked()
        }
        _ => Err(CastError::Types),
    }
}
