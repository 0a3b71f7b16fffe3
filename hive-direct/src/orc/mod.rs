//! ORC files, through the `orc-rust` crate.

mod schema;
mod statistics;
mod stripe;

use std::io::{self, Read};

use bytes::{Buf, Bytes};
use hive_planner::{Bounds, Group, Matching, Rules};
use orc_rust::compression::{Compression, Decompressor};
use orc_rust::proto::{
    CalendarKind, ColumnStatistics, CompressionKind, Footer, Metadata, PostScript,
};
use orc_rust::reader::ChunkReader;
use orc_rust::reader::metadata::{FileMetadata, read_metadata};
use prost::Message;

use crate::Problem;
use crate::convert::Stored;
use crate::error::undecodable;
use crate::file::{Batches, DataFile};
use crate::storage::{Blob, Chunks};

/// What the library asks for first, however short the footer.
const FIRST_READ: u64 = 16 << 10;

pub(crate) struct OrcFile {
    blob: Blob,
    metadata: FileMetadata,
    /// The library's own form of these cannot tell a missing figure from 0.
    statistics: Metadata,
    footer: Footer,
    writer_version: u32,
    columns: Vec<(String, Stored)>,
    matching: Matching,
    server_zone: Option<String>,
}

impl OrcFile {
    pub(crate) fn open(blob: Blob, rules: &Rules) -> Result<OrcFile, Problem> {
        let refused = |reason: &str| Err(Problem::Refused(reason.into()));
        let (mut chunks, tail) = Chunks::tail(&blob, |end| {
            let (script, length) = postscript(end)?;
            let needed = length
                .saturating_add(script.footer_length())
                .saturating_add(script.metadata_length());
            Ok(needed.max(FIRST_READ.min(blob.size())))
        })?;
        let (script, length) = postscript(&tail)?;
        if CompressionKind::try_from(script.compression.unwrap_or_default()).is_err() {
            return refused("a file uses an unknown codec");
        }
        if script.version != [0, 12] {
            return refused("a file is not in version 0.12 of ORC");
        }
        let metadata = read_metadata(&mut chunks)
            .map_err(undecodable("its footer, or text in it that is not UTF-8"))?;
        let footer_end = tail.len() - length as usize;
        let footer_start = footer_end - script.footer_length() as usize;
        let statistics_start = footer_start - script.metadata_length() as usize;
        let footer: Footer = decode(tail.slice(footer_start..footer_end), metadata.compression())?;
        let statistics =
            decode(tail.slice(statistics_start..footer_start), metadata.compression())?;
        if footer.encryption.is_some() {
            return refused("a file is encrypted");
        }

        let is_proleptic =
            footer.calendar.map(|kind| kind == CalendarKind::ProlepticGregorian as i32);
        let columns = schema::members(
            metadata.root_data_type().children(),
            rules,
            rules.orc_dates(is_proleptic),
        );
        let matching = schema::matching(&columns, rules)?;
        let (writer_version, server_zone) =
            (script.writer_version(), rules.time_zone().map(String::from));
        Ok(OrcFile {
            blob,
            footer,
            metadata,
            statistics,
            writer_version,
            columns,
            matching,
            server_zone,
        })
    }

    fn stripe_statistics(&self, stripe: usize, id: usize) -> Option<&ColumnStatistics> {
        self.statistics.stripe_stats.get(stripe)?.col_stats.get(id)
    }
}

impl DataFile for OrcFile {
    fn columns(&self) -> (&[(String, Stored)], Matching) {
        (&self.columns, self.matching)
    }

    fn group(&self, index: usize) -> Option<Group> {
        let stripe = self.metadata.stripe_metadatas().get(index)?;
        Some(Group { index, rows: stripe.number_of_rows(), bytes: stripe.data_length() })
    }

    fn bounds(&self, group: usize, root: usize) -> Bounds {
        let column = self.metadata.root_data_type().children()[root].data_type();
        // Without a row index, Java leaves a stripe's statistics as they began: no value, no NULL.
        let is_indexed = self.metadata.row_index_stride().is_some_and(|stride| stride > 0);
        let found = self.stripe_statistics(group, column.column_index()).filter(|_| is_indexed);
        found.map_or(Bounds::ANY, |found| statistics::bounds(found, column, self.writer_version))
    }

    /// Each stripe names its writer's zone, but they differ only in files that were concatenated.
    fn check(&self, groups: &[Group], roots: &[usize]) -> Result<(), Problem> {
        let children = self.metadata.root_data_type().children();
        for column in roots.iter().map(|root| &children[*root]) {
            let mut ids = column.data_type().all_indices().into_iter();
            if let Some(why) = ids.find_map(|id| statistics::misread(&self.footer, id)) {
                return Err(Problem::Refused(format!("column `{}`: {why}", column.name())));
            }
        }
        match groups.first().filter(|_| self.has_timestamps(roots)) {
            Some(first) => self.zone_of(&self.stripe_footer(first.index)?).map(drop),
            None => Ok(()),
        }
    }

    fn read(&self, group: usize, roots: &[usize]) -> Result<Batches, Problem> {
        self.read_stripe(group, roots)
    }
}

impl ChunkReader for Chunks {
    type T = bytes::buf::Reader<Bytes>;

    fn len(&self) -> u64 {
        self.size()
    }

    fn get_read(&self, start: u64) -> io::Result<Self::T> {
        Ok(self.from(start).reader())
    }

    fn get_bytes(&self, start: u64, length: u64) -> io::Result<Bytes> {
        self.get(start, length)
    }
}

/// With its length, which counts the file's last byte.
fn postscript(end: &[u8]) -> Result<(PostScript, u64), Problem> {
    let parse = || {
        let (length, rest) = end.split_last()?;
        let script =
            PostScript::decode(rest.get(rest.len().checked_sub((*length).into())?..)?).ok()?;
        (script.magic() == "ORC").then_some((script, u64::from(*length) + 1))
    };
    parse().ok_or(Problem::Refused("a file is not ORC, or is not finished".into()))
}

fn decode<T: Message + Default>(
    bytes: Bytes,
    compression: Option<Compression>,
) -> Result<T, Problem> {
    let mut plain = Vec::new();
    let read = Decompressor::new(bytes, compression, Vec::new()).read_to_end(&mut plain);
    read.ok().and_then(|_| T::decode(&plain[..]).ok()).ok_or(Problem::Undecodable("a footer"))
}
