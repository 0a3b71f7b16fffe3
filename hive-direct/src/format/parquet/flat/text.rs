//! Collects text and bytes. A batch that is wholly from a dictionary of UTF-8 can be views of it,
//! or keys into it.

use std::mem;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, BinaryArray, DictionaryArray, StringArray, StringViewArray, UInt32Array,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::DataType;
use arrow_select::take::take;
use bytes::{Buf, Bytes};

use super::{Form, Values, are_below, spread};

/// A short value is copied as a block of this size, which takes no call and no unpredictable branch.
const BLOCK: usize = 48;
/// With more entries than this for each of a batch's rows, its values are copied one by one.
const ENTRIES_PER_ROW: usize = 4;
/// No more than this is allocated for a batch before its values have shown that they need it.
const MAX_RESERVED_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Text {
    form: Form,
    dictionary: Option<Dictionary>,
    /// The dictionary's indices for the values that follow those in `cells`.
    indices: Vec<u32>,
    cells: Cells,
    rows: usize,
    /// What a row took in the last batch of plain values, from which the next is sized.
    row_bytes: f32,
}

struct Dictionary {
    page: Bytes,
    /// Where each entry's length is in the page, and last where the entries end.
    places: Vec<u32>,
    /// The entries as an array, in the form that is wanted. It is made once a batch has many of them.
    entries: Option<ArrayRef>,
}

#[derive(Default)]
struct Cells {
    bytes: Vec<u8>,
    /// Where each value starts.
    starts: Vec<i32>,
}

impl Text {
    pub(super) fn new(form: Form) -> Text {
        Text { form, ..Text::default() }
    }

    fn copy_entries(&mut self) -> Option<()> {
        if let Some(dictionary) = self.dictionary.as_ref() {
            self.cells.reserve(self.rows, self.row_bytes);
            for index in self.indices.drain(..) {
                let (start, end) =
                    (dictionary.places[index as usize] + 4, dictionary.places[index as usize + 1]);
                self.cells.push(&dictionary.page[start as usize..], (end - start) as usize)?;
            }
        }
        Some(())
    }
}

impl Dictionary {
    fn len(&self) -> usize {
        self.places.len() - 1
    }

    fn to_array(&self, form: Form) -> Option<ArrayRef> {
        let mut cells = Cells::default();
        cells.reserve(self.len(), self.page.len() as f32 / self.len() as f32);
        cells.push_plain(&mut self.page.clone(), self.len(), None)?;
        let bytes = cells.finish(None)?;
        let text = (form != Form::Plain).then(|| StringArray::try_from_binary(bytes.clone()).ok());
        Some(match text.flatten() {
            Some(text) if form == Form::Views => Arc::new(StringViewArray::from(&text)),
            Some(text) => Arc::new(text),
            None => Arc::new(bytes),
        })
    }
}

impl Values for Text {
    fn set_dictionary(&mut self, page: Bytes, count: usize) -> Option<()> {
        let (mut places, mut rest) = (Vec::with_capacity(count.min(page.len()) + 1), &page[..]);
        for _ in 0..count {
            places.push((page.len() - rest.len()) as u32);
            let (length, bytes) = rest.split_first_chunk()?;
            rest = bytes.get(u32::from_le_bytes(*length) as usize..)?;
        }
        places.push((page.len() - rest.len()).try_into().ok()?);
        self.dictionary = Some(Dictionary { page, places, entries: None });
        Some(())
    }

    fn reserve(&mut self, rows: usize) {
        self.rows = rows;
    }

    fn push_entries(&mut self, indices: &[u32]) -> Option<()> {
        are_below(indices, self.dictionary.as_ref()?.len()).then_some(())?;
        self.indices.reserve_exact(self.rows.saturating_sub(self.indices.len()));
        self.indices.extend_from_slice(indices);
        Some(())
    }

    fn push_plain(&mut self, data: &mut Bytes, count: usize, picks: Option<&[u32]>) -> Option<()> {
        // Before any batch has shown a row's size, this page's mean is taken for it.
        let page_mean = data.len() as f32 / count.max(1) as f32;
        let row_bytes =
            if self.row_bytes > 0.0 { self.row_bytes } else { page_mean.min(BLOCK as f32) };
        self.cells.reserve(self.rows, row_bytes);
        self.copy_entries()?;
        self.cells.push_plain(data, count, picks)
    }

    fn finish(&mut self, nulls: Option<NullBuffer>) -> Option<ArrayRef> {
        if let Some(dictionary) = &mut self.dictionary
            && self.cells.starts.is_empty()
            && self.indices.len() > dictionary.len() / ENTRIES_PER_ROW
        {
            let entries = dictionary.entries.take().or_else(|| dictionary.to_array(self.form))?;
            let indices = spread(mem::take(&mut self.indices), nulls.as_ref());
            let indices = UInt32Array::try_new(indices.into(), nulls).ok()?;
            let entries = dictionary.entries.insert(entries);
            return match entries.data_type() {
                DataType::Utf8 => {
                    Some(Arc::new(DictionaryArray::try_new(indices, entries.clone()).ok()?))
                }
                _ => take(entries, &indices, None).ok(),
            };
        }
        self.copy_entries()?;
        self.row_bytes = self.cells.bytes.len() as f32 / self.rows.max(1) as f32;
        Some(Arc::new(mem::take(&mut self.cells).finish(nulls)?))
    }
}

impl Cells {
    /// Makes room for a batch, unless that has been done.
    fn reserve(&mut self, rows: usize, row_bytes: f32) {
        if self.starts.capacity() == 0 {
            let expected = (row_bytes * rows as f32) as usize;
            self.bytes.reserve_exact((expected + expected / 32).min(MAX_RESERVED_BYTES) + BLOCK);
            self.starts.reserve_exact(rows + 1);
        }
    }

    /// Appends the first `length` of `bytes`, which has at least that many.
    #[inline(always)]
    fn push(&mut self, bytes: &[u8], length: usize) -> Option<()> {
        let start = self.bytes.len();
        match bytes.first_chunk::<BLOCK>().filter(|_| length <= BLOCK) {
            Some(block) => {
                self.bytes.extend_from_slice(block);
                self.bytes.truncate(start + length);
            }
            None => self.bytes.extend_from_slice(bytes.get(..length)?),
        }
        self.starts.push(start.try_into().ok()?);
        Some(())
    }

    /// Consumes `count` values that each follow their length, and appends those at `picks`.
    fn push_plain(&mut self, data: &mut Bytes, count: usize, picks: Option<&[u32]>) -> Option<()> {
        let mut rest = &data[..];
        // Gives the next value's length, and the bytes from its start to the page's end.
        let mut next = || {
            let (length, bytes) = rest.split_first_chunk()?;
            let length = u32::from_le_bytes(*length) as usize;
            rest = bytes.get(length..)?;
            Some((bytes, length))
        };
        // Local copies can stay in registers.
        let (mut cells, mut position) = (mem::take(self), 0);
        match picks {
            None => (0..count)
                .try_for_each(|_| next().and_then(|(bytes, length)| cells.push(bytes, length)))?,
            Some(picks) => {
                for pick in picks.iter().map(|pick| *pick as usize) {
                    (position..pick).try_for_each(|_| next().map(drop))?;
                    next().and_then(|(bytes, length)| cells.push(bytes, length))?;
                    position = pick + 1;
                }
                (position..count).try_for_each(|_| next().map(drop))?;
            }
        }
        *self = cells;
        data.advance(data.len() - rest.len());
        Some(())
    }

    fn finish(mut self, nulls: Option<NullBuffer>) -> Option<BinaryArray> {
        self.starts.push(self.bytes.len().try_into().ok()?);
        let offsets = match &nulls {
            None => self.starts,
            Some(nulls) => {
                let mut values = 0;
                let start = |is_valid| {
                    values += usize::from(is_valid);
                    self.starts[values]
                };
                [0].into_iter().chain(nulls.iter().map(start)).collect()
            }
        };
        BinaryArray::try_new(OffsetBuffer::new(offsets.into()), self.bytes.into(), nulls).ok()
    }
}
