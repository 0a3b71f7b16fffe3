//! Reads one stripe.
//!
//! The library panics on some writers' time zones, and applies others unlike Java. So it is given
//! the stripe's footer without the zone, and the conversion applies that afterwards.

use std::io;
use std::sync::Arc;

use arrow_schema::{Field, Schema};
use bytes::Bytes;
use orc_rust::array_decoder::NaiveStripeDecoder;
use orc_rust::projection::ProjectionMask;
use orc_rust::proto::StripeFooter;
use orc_rust::reader::ChunkReader;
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

impl OrcFile {
    pub(super) fn read_stripe(&self, index: usize, roots: &[usize]) -> Result<Batches, Problem> {
        let (place, root) =
            (&self.metadata.stripe_metadatas()[index], self.metadata.root_data_type());
        let ids = roots.iter().map(|index| root.children()[*index].data_type().column_index());
        let wanted = root.project(&ProjectionMask::roots(root, ids));
        let mut footer = self.stripe_footer(index)?;
        let zone = self.has_timestamps(roots).then(|| self.zone_of(&footer)).transpose()?;
        footer.writer_timezone = None;

        let (mut ranges, mut offset) = (Vec::new(), place.offset());
        for stream in &footer.streams {
            let range = offset..offset.saturating_add(stream.length());
            offset = range.end;
            if wanted.contains_column_index(stream.column() as usize)
                && !is_index(place, range.start)
            {
                ranges.push(range);
            }
        }
        let bytes: u64 = ranges.iter().map(|range| range.end - range.start).sum();
        let mut footer = footer.encode_to_vec();
        if self.metadata.compression().is_some() {
            // The header of a block that was left uncompressed.
            footer.splice(..0, (footer.len() as u32 * 2 + 1).to_le_bytes()[..3].to_vec());
        }
        let mut source =
            Source { place, footer: footer.into(), data: Chunks::fetch(&self.blob, ranges)? };

        let field = |column: &orc_rust::schema::NamedColumn| {
            Field::new(column.name(), schema::decoded_type(column.data_type()), true)
        };
        let schema = Arc::new(Schema::new(wanted.children().iter().map(field).collect::<Vec<_>>()));
        // A dictionary can make long text very small.
        let text = |id| self.stripe_statistics(index, id)?.string_statistics.as_ref()?.sum;
        let ids = wanted.children().iter().flat_map(|column| column.data_type().all_indices());
        let bytes =
            ids.filter_map(text).fold(bytes * COMPRESSION_RATIO, u64::saturating_add_signed);
        let rows = batch_rows(place.number_of_rows(), bytes);
        let failed =
            undecodable("a stripe, or text in it that is not UTF-8, or a map with a NULL key");
        let decoder = Stripe::new(&mut source, &self.metadata, &wanted, place)
            .and_then(|stripe| NaiveStripeDecoder::new(stripe, schema, rows))
            .map_err(&failed)?;
        let arrays = decoder.map(move |batch| Ok(batch.map_err(&failed)?.into_parts().1));
        Ok(Batches { arrays: Box::new(arrays), zone })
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
