//! Copies variable-length values into one contiguous Arrow buffer, without a call for each value.

use std::hint::select_unpredictable;

use arrow_array::{Array, BinaryArray, StringArray, StringViewArray};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};

use crate::Problem;

/// Short values are copied as a block of this many bytes. A copy of fixed size takes a few
/// instructions, while a copy of the value's own size takes a call and an unpredictable branch.
const BLOCK: usize = 48;
/// The longest value that an Arrow view stores inline, after its length.
const INLINE: usize = 12;
/// Copying a buffer of less than this takes no time beside the values that come from it.
const SMALL_BUFFER: usize = 4096;

pub(crate) struct Packer {
    values: Vec<u8>,
    offsets: Vec<i32>,
    end: usize,
}

impl Packer {
    /// Makes room for `cells` values that take at most `size` bytes in total.
    pub(crate) fn new(cells: usize, size: usize) -> Result<Packer, Problem> {
        i32::try_from(size).map_err(|_| Problem::TooLarge)?;
        let mut offsets = Vec::with_capacity(cells + 1);
        offsets.push(0);
        Ok(Packer { values: vec![0; size + BLOCK], offsets, end: 0 })
    }

    /// Appends the first `length` bytes of `bytes` as one value. Later bytes may be copied too, but
    /// the next value overwrites them.
    #[inline(always)]
    pub(crate) fn push(&mut self, bytes: &[u8], length: usize) {
        match bytes.first_chunk::<BLOCK>().filter(|_| length <= BLOCK) {
            Some(block) => self.push_block(block, length),
            None => self.push_block(&bytes[..length], length),
        }
    }

    #[inline(always)]
    fn push_block(&mut self, block: &[u8], length: usize) {
        self.values[self.end..][..block.len()].copy_from_slice(block);
        self.end += length;
        self.offsets.push(self.end as i32);
    }

    pub(crate) fn finish(mut self, nulls: Option<NullBuffer>) -> BinaryArray {
        self.values.truncate(self.end);
        BinaryArray::new(OffsetBuffer::new(self.offsets.into()), self.values.into(), nulls)
    }
}

/// Converts `Utf8View` to `Utf8`. This is faster than Arrow's cast, which makes a call for each
/// value.
pub fn without_views(text: &StringViewArray) -> Result<StringArray, Problem> {
    let lengths = text.views().iter().map(|view| *view as u32 as usize);
    let offsets = match text.nulls() {
        None => offsets_of(text.len(), lengths)?,
        // The view of a NULL row may repeat another row's value, so its length counts as zero.
        Some(nulls) => offsets_of(
            text.len(),
            lengths.zip(nulls).map(|(length, is_valid)| length * usize::from(is_valid)),
        )?,
    };
    let size = offsets[text.len()] as usize;
    let mut values = vec![0; size + BLOCK];
    // A small dictionary's last entries would otherwise be too near its end to be copied as blocks.
    let padded = |buffer: &Buffer| match buffer.len() < SMALL_BUFFER {
        true => Buffer::from_vec([&buffer[..], &[0; BLOCK]].concat()),
        false => buffer.clone(),
    };
    let buffers: Vec<_> = text.data_buffers().iter().map(padded).collect();
    let (views, first) = (text.views(), buffers.first().map_or(&[][..], Buffer::as_slice));
    let rows = views.iter().zip(offsets.array_windows());
    match buffers.len() {
        0 => rows.for_each(|(view, [start, _])| {
            values[*start as usize..][..16].copy_from_slice(&(view >> 32).to_le_bytes());
        }),
        count => rows.enumerate().for_each(|(row, (view, [start, end]))| {
            let (length, index) = ((end - start) as usize, (view >> 64) as u32 as usize);
            let buffer = if count > 1 && length > INLINE { &buffers[index] } else { first };
            // Short and long values alternate at random, so their source is chosen without a branch.
            let source = select_unpredictable(length <= INLINE, views.inner().as_slice(), buffer);
            let at = select_unpredictable(length <= INLINE, 16 * row + 4, (view >> 96) as usize);
            let (bytes, room) = (&source[at..], &mut values[*start as usize..]);
            match bytes.first_chunk::<BLOCK>().filter(|_| length <= BLOCK) {
                Some(block) => room[..BLOCK].copy_from_slice(block),
                None => copy_exactly(room, &bytes[..length]),
            }
        }),
    }
    values.truncate(size);
    StringArray::try_new(OffsetBuffer::new(offsets.into()), values.into(), text.nulls().cloned())
        .map_err(|_| Problem::NotUtf8)
}

/// If this were inlined, the compiler would merge it with the copy of a block, and so make a call to
/// `memcpy` for every value.
#[inline(never)]
fn copy_exactly(room: &mut [u8], bytes: &[u8]) {
    room[..bytes.len()].copy_from_slice(bytes);
}

fn offsets_of(rows: usize, lengths: impl Iterator<Item = usize>) -> Result<Vec<i32>, Problem> {
    let (mut offsets, mut end) = (vec![0; rows + 1], 0);
    for (offset, length) in offsets[1..].iter_mut().zip(lengths) {
        end += length;
        *offset = end as i32;
    }
    i32::try_from(end).map(|_| offsets).map_err(|_| Problem::TooLarge)
}
