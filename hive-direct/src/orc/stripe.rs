//! Reads one stripe.
//!
//! The library panics on some writers' time zones, and applies others unlike Java. So it is given
//! the stripe's footer without the zone, and the conversion applies that afterwards.

use std::ops::Range;
use std::{io, iter};

use arrow_array::ArrayRef;
use bytes::Bytes;
use orc_rust::array_decoder::{ArrayBatchDecoder, array_decoder_factory};
use orc_rust::error::OrcError;
use orc_rust::projection::ProjectionMask;
use orc_rust::proto::StripeFooter;
use orc_rust::reader::ChunkReader;
use orc_rust::schema::RootDataType;
use orc_rust::stripe::{Stripe, StripeMetadata};
use prost::Message;

use super::{OrcFile, decode, schema};
use crate::Problem;
use crate::convert::{Era, Zone};
use crate::error::undecodable;
use crate::file::{Batches, batch_rows};
use crate::storage::Chunks;

/// A guess at how much compression saves, which a stripe does not record.
const COMPRESSION_RATIO: u64 = 4;
/// The library copies each stream that it opens. Opening the columns in this many turns keeps most
/// of a stripe from being held twice. Each turn parses the stripe's footer again.
const TURNS: usize = 16;

impl OrcFile {
    pub(super) fn read_stripe(&self, index: usize, roots: &[usize]) -> Result<Batches, Problem> {
        let place = &self.metadata.stripe_metadatas()[index];
        let mut footer = self.stripe_footer(index)?;
        let zone = self.has_timestamps(roots).then(|| self.zone_of(&footer)).transpose()?;
        footer.writer_timezone = None;

        let wanted = self.project(roots);
        let ranges = streams(place, &footer, &wanted);
        let bytes: u64 = ranges.iter().map(|range| range.end - range.start).sum();
        // A dictionary can make long text very small.
        let text = |id| self.stripe_statistics(index, id)?.string_statistics.as_ref()?.sum;
        let ids = wanted.children().iter().flat_map(|column| column.data_type().all_indices());
        let bytes =
            ids.filter_map(text).fold(bytes * COMPRESSION_RATIO, u64::saturating_add_signed);
        let (mut unread, most) =
            (place.number_of_rows(), batch_rows(place.number_of_rows(), bytes));

        // A store is asked for everything at once.
        let whole = self.blob.is_remote().then(|| Chunks::fetch(&self.blob, ranges)).transpose()?;
        let encoded = self.encode(&footer);
        let mut decoders = Vec::new();
        for turn in roots.chunks(roots.len().div_ceil(TURNS)) {
            let wanted = self.project(turn);
            let fetch = || Chunks::fetch(&self.blob, streams(place, &footer, &wanted));
            let data = whole.clone().map_or_else(fetch, Ok)?;
            let mut source = Source { place, footer: encoded.clone(), data };
            let stripe =
                Stripe::new(&mut source, &self.metadata, &wanted, place).map_err(failed)?;
            for column in stripe.columns() {
                let data_type = schema::decoded_type(column.data_type());
                decoders.push(array_decoder_factory(column, &data_type, &stripe).map_err(failed)?);
            }
        }
        let arrays = iter::from_fn(move || {
            let rows = unread.min(most as u64) as usize;
            unread -= rows as u64;
            (rows > 0).then(|| decoders.iter_mut().map(|each| next(each.as_mut(), rows)).collect())
        });
        Ok(Batches { arrays: Box::new(arrays), zone })
    }

    fn project(&self, roots: &[usize]) -> RootDataType {
        let root = self.metadata.root_data_type();
        let ids = roots.iter().map(|index| root.children()[*index].data_type().column_index());
        root.project(&ProjectionMask::roots(root, ids))
    }

    fn encode(&self, footer: &StripeFooter) -> Bytes {
        let mut footer = footer.encode_to_vec();
        if self.metadata.compression().is_some() {
            // The header of a block that was left uncompressed.
            footer.splice(..0, (footer.len() as u32 * 2 + 1).to_le_bytes()[..3].to_vec());
        }
        footer.into()
    }

    pub(super) fn has_timestamps(&self, roots: &[usize]) -> bool {
        roots.iter().any(|root| self.columns[*root].1.has_timestamps())
    }

    pub(super) fn stripe_footer(&self, index: usize) -> Result<StripeFooter, Problem> {
        let place = &self.metadata.stripe_metadatas()[index];
        let start = place.footer_offset();
        let range = start..start.saturating_add(place.footer_length());
        decode(Chunks::fetch(&self.blob, vec![range])?.from(start), self.metadata.compression())
    }

    pub(super) fn zone_of(&self, footer: &StripeFooter) -> Result<Zone, Problem> {
        let zone = match footer.writer_timezone() {
            "" => Zone::of_server(self.server_zone.as_deref(), Era::Legacy),
            name => Zone::named(name, Era::Legacy),
        };
        zone.map_err(|why| Problem::Refused(format!("a timestamp column: {why}")))
    }
}

/// Where the data of these columns lies.
fn streams(
    place: &StripeMetadata,
    footer: &StripeFooter,
    wanted: &RootDataType,
) -> Vec<Range<u64>> {
    let (mut ranges, mut offset) = (Vec::new(), place.offset());
    for stream in &footer.streams {
        let range = offset..offset.saturating_add(stream.length());
        offset = range.end;
        if wanted.contains_column_index(stream.column() as usize) && !is_index(place, range.start) {
            ranges.push(range);
        }
    }
    ranges
}

fn next(decoder: &mut dyn ArrayBatchDecoder, rows: usize) -> Result<ArrayRef, Problem> {
    let array = Some(decoder.next_batch(rows, None).map_err(failed)?);
    array.filter(|array| array.len() == rows).ok_or(Problem::Undecodable("a column ends early"))
}

fn failed(error: OrcError) -> Problem {
    undecodable("a stripe, or text in it that is not UTF-8, or a map with a NULL key")(error)
}

/// The library reads the row indexes of its columns, though nothing here uses them.
fn is_index(place: &StripeMetadata, offset: u64) -> bool {
    offset < place.offset() + place.index_length()
}

struct Source<'a> {
    place: &'a StripeMetadata,
    footer: Bytes,
    data: Chunks,
}

impl ChunkReader for Source<'_> {
    type T = io::Empty;

    fn len(&self) -> u64 {
        self.data.size()
    }

    fn get_read(&self, _: u64) -> io::Result<io::Empty> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn get_bytes(&self, start: u64, length: u64) -> io::Result<Bytes> {
        match (start, length) == (self.place.footer_offset(), self.place.footer_length()) {
            true => Ok(self.footer.clone()),
            false if is_index(self.place, start) => Ok(Bytes::new()),
            false => self.data.get(start, length),
        }
    }
}
