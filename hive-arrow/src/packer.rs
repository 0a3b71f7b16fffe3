//! Cells of bytes, copied end to end.

use arrow_array::{Array, BinaryArray, StringArray, StringViewArray};
use arrow_buffer::{NullBuffer, OffsetBuffer};

use crate::Problem;

/// A copy of this fixed size is a few instructions. One of a short cell's own size is a call, and
/// a branch that is hard to predict.
const BLOCK: usize = 48;
/// The longest value that a view holds itself, after its length.
const INLINE: usize = 12;

pub(crate) struct Packer {
    values: Vec<u8>,
    offsets: Vec<i32>,
    end: usize,
}

impl Packer {
    /// For cells of at most `size` bytes in all.
    pub(crate) fn new(cells: usize, size: usize) -> Result<Packer, Problem> {
        i32::try_from(size).map_err(|_| Problem::TooLarge)?;
        let mut offsets = Vec::with_capacity(cells + 1);
        offsets.push(0);
        Ok(Packer { values: vec![0; size + BLOCK], offsets, end: 0 })
    }

    /// Adds the first `length` bytes. Those after them may be copied too, and are overwritten.
    #[inline(always)]
    pub(crate) fn push(&mut self, bytes: &[u8], length: usize) {
        match bytes.first_chunk::<BLOCK>().filter(|_| length <= BLOCK) {
            Some(block) => self.values[self.end..][..BLOCK].copy_from_slice(block),
            None => self.values[self.end..][..length].copy_from_slice(&bytes[..length]),
        }
        self.end += length;
        self.offsets.push(self.end as i32);
    }

    pub(crate) fn finish(mut self, nulls: Option<NullBuffer>) -> BinaryArray {
        self.values.truncate(self.end);
        BinaryArray::new(OffsetBuffer::new(self.offsets.into()), self.values.into(), nulls)
    }
}

/// The same text as `Utf8`. Arrow's own cast makes a call for each value.
pub fn without_views(text: &StringViewArray) -> Result<StringArray, Problem> {
    // The view under a NULL may be another row's.
    let length = |row: usize| if text.is_null(row) { 0 } else { text.views()[row] as u32 as usize };
    let mut packer = Packer::new(text.len(), (0..text.len()).map(length).sum())?;
    let views = text.views().inner().as_slice();
    for (row, view) in text.views().iter().enumerate() {
        let (at, length) = (16 * row, length(row));
        let bytes = match length <= INLINE {
            true => &views[at + 4..],
            false => &text.data_buffers()[(view >> 64) as u32 as usize][(view >> 96) as usize..],
        };
        packer.push(bytes, length);
    }
    StringArray::try_from_binary(packer.finish(text.nulls().cloned())).map_err(|_| Problem::NotUtf8)
}
