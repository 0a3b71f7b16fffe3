//! Decodes a column that is not nested from the library's pages, in the two encodings that nearly
//! every file uses: plain, and by a dictionary.
//!
//! It is quicker than the library's decoder in three ways. It copies only the selected values, it
//! converts them as it copies, and it reads a dictionary only once a selected page needs it.

mod fixed;
mod hybrid;
mod text;

use arrow_array::ArrayRef;
use arrow_buffer::{BooleanBuffer, NullBuffer, NullBufferBuilder};
use arrow_schema::DataType;
use bytes::{Buf, Bytes};
use parquet::basic::{Encoding, Type as Physical};
use parquet::column::page::{Page, PageReader};
use parquet::file::metadata::ColumnChunkMetaData;

use self::hybrid::Hybrid;
use self::text::Text;
use super::pages::{Pages, count_pages};
use crate::format::reader::MAX_BATCH_ROWS;

/// If at most one value in this many is picked, unpacking only those is quicker than unpacking all.
const FEW_PICKS: usize = 5;

/// An engine prepares a dictionary anew for each batch, so a larger one would save it nothing.
const MAX_COMPACT_DICTIONARY_BYTES: i64 = 32 << 10;

/// What a batch may be, besides an array of the library's type for the column.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Plain,
    /// Text may be views of its dictionary.
    Views,
    /// Text may stay a dictionary, and decimals may be `Decimal64`.
    Compact,
}

/// Why a batch could not be decoded here.
pub(super) enum Stop {
    /// A page has an encoding that only the library decodes.
    OtherEncoding,
    Damaged,
}

/// Collects the values of one batch that are not NULL. Each method returns `None` for damaged data.
trait Values: Send {
    fn set_dictionary(&mut self, page: Bytes, count: usize) -> Option<()>;

    /// Starts a batch of this many rows.
    fn reserve(&mut self, rows: usize);

    fn push_entries(&mut self, indices: &[u32]) -> Option<()>;

    /// Consumes `count` plain values, and keeps those at `picks`, or else all of them.
    fn push_plain(&mut self, data: &mut Bytes, count: usize, picks: Option<&[u32]>) -> Option<()>;

    fn finish(&mut self, nulls: Option<NullBuffer>) -> Option<ArrayRef>;
}

pub(super) struct FlatColumn {
    pages: Pages,
    reader: Box<dyn PageReader>,
    values: Box<dyn Values>,
    has_dictionary: bool,
    page: DataPage,
    /// The next row of `page`, and the first row after it, counted from the row group's start.
    row: usize,
    page_end: usize,
    /// Room for a run of levels or indices, and for the places of the picked values among them.
    decoded: Vec<u32>,
    picked: Vec<u32>,
}

#[derive(Default)]
struct DataPage {
    /// The definition levels of an optional column, where 1 is a value and 0 a NULL.
    levels: Option<Hybrid>,
    indices: Option<Hybrid>,
    plain: Bytes,
}

impl FlatColumn {
    /// Whether [`FlatColumn::new`] takes this chunk, which the library would give as `data_type`.
    pub(super) fn decodes(chunk: &ColumnChunkMetaData, data_type: &DataType) -> bool {
        values(chunk, data_type, Form::Plain).is_some()
    }

    /// Returns `None` for a column whose type only the library decodes.
    pub(super) fn new(pages: &Pages, data_type: &DataType, form: Form) -> Option<FlatColumn> {
        let values = values(&pages.chunk, data_type, form)?;
        Some(FlatColumn {
            pages: pages.clone(),
            reader: pages.open().ok()?,
            values,
            has_dictionary: false,
            page: DataPage::default(),
            row: 0,
            page_end: 0,
            decoded: Vec::new(),
            picked: Vec::new(),
        })
    }

    /// The entries of the column's dictionary.
    pub(super) fn into_entries(mut self) -> Option<ArrayRef> {
        let count = self.load_dictionary()?;
        self.values.push_entries(&Vec::from_iter(0..count))?;
        self.values.finish(None)
    }

    /// Reads `count` rows from `start` on, or only those at the offsets `picks`, which ascend. Each
    /// call must start after the rows of the last.
    pub(super) fn read(
        &mut self,
        start: usize,
        count: usize,
        picks: Option<&[u32]>,
    ) -> Result<ArrayRef, Stop> {
        let rows = picks.map_or(count, <[u32]>::len);
        let (mut nulls, mut done) = (NullBufferBuilder::new(rows), 0);
        self.values.reserve(rows);
        while done < rows {
            let offset = picks.map_or(done, |picks| picks[done] as usize);
            self.seek(start + offset)?;
            let end = count.min(self.page_end - start);
            let in_page = picks.map(|picks| {
                let rest = &picks[done..];
                &rest[..rest.partition_point(|pick| (*pick as usize) < end)]
            });
            // Decoding stops at the last pick, since the rest of the page may never be needed.
            let end = in_page.and_then(<[u32]>::last).map_or(end, |last| *last as usize + 1);
            let in_page = in_page.map(|picks| (picks, offset as u32));
            self.decode(end - offset, in_page, &mut nulls).ok_or(Stop::Damaged)?;
            done = nulls.len();
        }
        self.values.finish(nulls.finish()).ok_or(Stop::Damaged)
    }

    /// Moves on to `row`. A page that lies wholly before it is not decompressed.
    fn seek(&mut self, row: usize) -> Result<(), Stop> {
        while self.page_end <= row {
            self.row = self.page_end;
            let next = self.reader.peek_next_page().ok().flatten().ok_or(Stop::Damaged)?;
            let rows = if next.is_dict { Some(0) } else { next.num_rows.or(next.num_levels) };
            self.page_end =
                rows.and_then(|rows| self.row.checked_add(rows)).ok_or(Stop::Damaged)?;
            match self.page_end <= row {
                true => self.reader.skip_next_page().map_err(|_| Stop::Damaged)?,
                false => self.load_page()?,
            }
        }
        while self.row < row {
            let count = (row - self.row).min(MAX_BATCH_ROWS);
            self.decode(count, Some((&[], 0)), &mut NullBufferBuilder::new(0))
                .ok_or(Stop::Damaged)?;
        }
        Ok(())
    }

    fn load_page(&mut self) -> Result<(), Stop> {
        // The last page is released first, so that its memory can be used again.
        self.page = DataPage::default();
        let page = self.reader.get_next_page().ok().flatten();
        let page = page.filter(|page| page.num_values() as usize == self.page_end - self.row);
        let page = page.ok_or(Stop::Damaged)?;
        let (mut data, is_optional) =
            (page.buffer().clone(), self.pages.chunk.column_descr().max_def_level() > 0);
        let (before, length) = match page {
            Page::DataPage { .. } if !is_optional => (0, 0),
            Page::DataPage { def_level_encoding: Encoding::RLE, .. } => {
                (0, data.try_get_u32_le().map_err(|_| Stop::Damaged)?)
            }
            Page::DataPageV2 { rep_levels_byte_len, def_levels_byte_len, .. } => {
                (rep_levels_byte_len, def_levels_byte_len)
            }
            _ => return Err(Stop::OtherEncoding),
        };
        let end = (before as usize).checked_add(length as usize).filter(|end| *end <= data.len());
        let levels = data.split_to(end.ok_or(Stop::Damaged)?).slice(before as usize..);
        self.page = DataPage {
            levels: Hybrid::new(levels, 1).filter(|_| is_optional),
            ..DataPage::default()
        };
        match page.encoding() {
            Encoding::PLAIN => self.page.plain = data,
            // A page that has only NULLs may be empty, and its column may have no dictionary.
            Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY => {
                if let Ok(width) = data.try_get_u8() {
                    self.page.indices = Some(Hybrid::new(data, width).ok_or(Stop::Damaged)?);
                }
            }
            _ => return Err(Stop::OtherEncoding),
        }
        Ok(())
    }

    /// Returns the number of its entries.
    fn load_dictionary(&mut self) -> Option<u32> {
        let page = self.pages.open().ok()?.get_next_page().ok()??;
        let is_plain = matches!(page.encoding(), Encoding::PLAIN | Encoding::PLAIN_DICTIONARY);
        self.has_dictionary = page.is_dictionary_page() && is_plain;
        self.has_dictionary.then_some(())?;
        self.values.set_dictionary(page.buffer().clone(), page.num_values() as usize)?;
        Some(page.num_values())
    }

    /// Consumes the page's next `rows` rows. `picks` has the offsets of those to keep, and the offset
    /// that the first of these rows has.
    fn decode(
        &mut self,
        rows: usize,
        picks: Option<(&[u32], u32)>,
        nulls: &mut NullBufferBuilder,
    ) -> Option<()> {
        self.row += rows;
        let validity = self.read_levels(rows)?;
        let count = validity.as_ref().map_or(rows, BooleanBuffer::count_set_bits);
        self.picked.clear();
        match (picks, validity) {
            (None, None) => nulls.append_n_non_nulls(rows),
            (None, Some(validity)) => nulls.append_buffer(&NullBuffer::new(validity)),
            (Some((picks, first)), None) => {
                nulls.append_n_non_nulls(picks.len());
                self.picked.extend(picks.iter().map(|pick| pick - first));
            }
            (Some((picks, first)), Some(validity)) => {
                let (mut row, mut values) = (0, 0);
                for pick in picks.iter().map(|pick| (pick - first) as usize) {
                    values += self.decoded[row..pick].iter().sum::<u32>();
                    row = pick;
                    nulls.append(validity.value(pick));
                    self.picked.extend(validity.value(pick).then_some(values));
                }
            }
        }
        let Some(indices) = self.page.indices.as_mut().filter(|_| count > 0) else {
            return self.values.push_plain(
                &mut self.page.plain,
                count,
                picks.map(|_| &self.picked[..]),
            );
        };
        if picks.is_some() && self.picked.len() <= count / FEW_PICKS {
            indices.pick(count, &mut self.picked)?;
        } else {
            self.decoded.resize(self.decoded.len().max(count), 0);
            indices.fill(&mut self.decoded[..count])?;
            self.picked.iter_mut().for_each(|pick| *pick = self.decoded[*pick as usize]);
        }
        if picks.is_some() && self.picked.is_empty() {
            return Some(());
        }
        if !self.has_dictionary {
            self.load_dictionary()?;
        }
        self.values.push_entries(if picks.is_some() {
            &self.picked
        } else {
            &self.decoded[..count]
        })
    }

    /// Gives a bit for each of the next rows, unless none is NULL. The levels are left in `decoded`.
    fn read_levels(&mut self, rows: usize) -> Option<Option<BooleanBuffer>> {
        let Some(levels) = &mut self.page.levels else { return Some(None) };
        if levels.skip_repeats(1, rows)? {
            return Some(None);
        }
        self.decoded.resize(self.decoded.len().max(rows), 0);
        let decoded = &mut self.decoded[..rows];
        levels.fill(decoded)?;
        are_below(decoded, 2)
            .then(|| Some(BooleanBuffer::collect_bool(rows, |row| decoded[row] == 1)))
    }
}

/// Whether [`Form::Compact`] would suit this chunk, as far as the footer shows.
pub(super) fn is_compact(chunk: &ColumnChunkMetaData, data_type: &DataType) -> bool {
    let is_small =
        |start| chunk.data_page_offset().saturating_sub(start) <= MAX_COMPACT_DICTIONARY_BYTES;
    FlatColumn::decodes(chunk, data_type)
        && match data_type {
            DataType::Binary => {
                chunk.dictionary_page_offset().is_some_and(is_small)
                    && count_pages(chunk).is_none_or(|(_, plain)| plain == 0)
            }
            _ => fixed::narrow_decimals(chunk.column_descr(), data_type).is_some(),
        }
}

fn values(
    chunk: &ColumnChunkMetaData,
    data_type: &DataType,
    form: Form,
) -> Option<Box<dyn Values>> {
    let is_rare = |encoding| {
        use Encoding::{
            BYTE_STREAM_SPLIT, DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY, DELTA_LENGTH_BYTE_ARRAY,
        };
        matches!(
            encoding,
            BYTE_STREAM_SPLIT | DELTA_BINARY_PACKED | DELTA_BYTE_ARRAY | DELTA_LENGTH_BYTE_ARRAY
        )
    };
    match (chunk.column_type(), data_type) {
        // Some writers do not list every encoding, so each page is checked too.
        _ if chunk.encodings().any(is_rare) => None,
        (Physical::BYTE_ARRAY, DataType::Binary) => Some(Box::new(Text::new(form))),
        _ if form == Form::Compact
            && let Some(narrow) = fixed::narrow_decimals(chunk.column_descr(), data_type) =>
        {
            Some(narrow)
        }
        _ => fixed::values(chunk.column_descr(), data_type),
    }
}

/// This has no early exit, so that it compiles to vector instructions.
fn are_below(values: &[u32], limit: usize) -> bool {
    let limit = u32::try_from(limit).unwrap_or(u32::MAX);
    values.iter().fold(true, |all, value| all & (*value < limit))
}

/// Moves the values to the rows that are not NULL. A NULL row holds 0.
fn spread<T: Copy + Default>(values: Vec<T>, nulls: Option<&NullBuffer>) -> Vec<T> {
    let Some(nulls) = nulls else { return values };
    let mut spread = vec![T::default(); nulls.len()];
    nulls.valid_indices().zip(values).for_each(|(row, value)| spread[row] = value);
    spread
}
