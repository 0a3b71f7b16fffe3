//! Reads values that arrive as text, driven by their declared type.
//!
//! Nested text resembles JSON but is not: map keys are values of any primitive type, `NaN` and
//! intervals are bare, and a union is `{tag:value}`. There is never whitespace between tokens.

use arrow_array::ArrayRef;
use hive_model::HiveType;
use hs2_proto::Column;

use crate::error::Fault;
use crate::{Options, Problem, containers, job, scalars, types};

/// The text that is left of a nested cell.
pub(crate) type Text<'a, 'b> = &'a mut &'b [u8];

/// Collects one array's worth of values.
pub(crate) trait Sink: Send {
    /// Takes one value, which is not `null`, off the front of nested text.
    fn value(&mut self, text: Text) -> Result<(), Problem>;

    /// Adds a NULL.
    fn null(&mut self);

    /// Hands over the values, and starts afresh.
    fn finish(&mut self) -> Result<ArrayRef, Problem>;

    /// Takes one value or `null`.
    fn member(&mut self, text: Text) -> Result<(), Problem> {
        if eat(text, b"null") {
            self.null();
            return Ok(());
        }
        self.value(text)
    }

    /// Adds a whole cell of a result.
    fn cell(&mut self, cell: Option<&[u8]>) -> Result<(), Problem> {
        let mut text = cell.unwrap_or(b"null");
        self.member(&mut text)?;
        if text.is_empty() { Ok(()) } else { Err(Problem::Invalid("nested value")) }
    }

    /// Converts a whole column of a result.
    fn column(&mut self, column: Column) -> Result<ArrayRef, Fault> {
        for (row, cell) in column.cells().enumerate() {
            self.cell(cell).map_err(|problem| Fault(Some(row), problem))?;
        }
        Ok(self.finish()?)
    }
}

/// What to make of inner values that a job may have blurred.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    Accept,
    Refuse,
}

pub(crate) fn new(
    hive_type: &HiveType,
    options: Options,
    doubt: Doubt,
) -> Result<Box<dyn Sink>, Problem> {
    let data_type = types::data_type(hive_type, options)?;
    if !hive_type.is_nested() {
        return scalars::new(hive_type, data_type, options);
    }
    let child = |child: &HiveType| {
        let sink = new(child, options, doubt)?;
        Ok(if doubt == Doubt::Refuse { job::refuse_blurred(child, sink) } else { sink })
    };
    containers::new(
        data_type,
        hive_type.children().into_iter().map(child).collect::<Result<_, _>>()?,
    )
}

pub(crate) fn eat(text: Text, token: &[u8]) -> bool {
    text.strip_prefix(token).map(|rest| *text = rest).is_some()
}

/// Takes an unquoted value, which holds `colons` colons of its own.
pub(crate) fn bare<'b>(text: Text<'_, 'b>, mut colons: usize) -> &'b [u8] {
    let ends = |byte: &u8| match byte {
        b':' if colons > 0 => {
            colons -= 1;
            false
        }
        byte => b",:]}".contains(byte),
    };
    let (token, rest) = text.split_at(text.iter().position(ends).unwrap_or(text.len()));
    *text = rest;
    token
}

/// Takes a quoted value that holds no escape.
pub(crate) fn quoted<'b>(text: Text<'_, 'b>) -> Option<&'b [u8]> {
    let inner = text.strip_prefix(b"\"")?;
    let end = inner.iter().position(|byte| *byte == b'"')?;
    *text = &inner[end + 1..];
    Some(&inner[..end])
}
