//! Checks that a Hudi table's files are whole. The crate reads on with what is left of them.

use std::collections::HashMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use hudi::error::CoreError;
use hudi::file_group::file_slice::FileSlice;
use serde::Deserialize;

use super::Hudi;
use crate::{Error, workers};

const CHECKSUM: &str = "hoodie.table.checksum";
const REQUESTS_AT_ONCE: usize = 16;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Commit {
    partition_to_write_stats: Option<HashMap<String, Vec<WriteStat>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WriteStat {
    file_id: Option<String>,
    path: Option<String>,
    file_size_in_bytes: Option<i64>,
}

/// Fails if `hoodie.properties` is cut short or damaged.
///
/// Every table of a version that is read has a checksum. It covers only the table's name, so a last
/// line other than the checksum's must also have its line end.
pub(super) fn check_properties(text: &str) -> Result<(), Error> {
    let pairs = || text.lines().filter_map(|line| line.split_once('='));
    let value = |wanted: &str| {
        pairs().rfind(|(key, _)| key.trim() == wanted).map(|(_, value)| unescape(value.trim()))
    };
    let [database, table] = ["hoodie.database.name", "hoodie.table.name"].map(value);
    let name = format!("{}.{}", database.unwrap_or_default(), table.unwrap_or_default());
    if value(CHECKSUM) != Some(crc32fast::hash(name.as_bytes()).to_string()) {
        return Err(Error::undecodable("hoodie.properties lacks a valid hoodie.table.checksum"));
    }
    if !text.ends_with('\n') && !text.lines().last().is_some_and(|line| line.starts_with(CHECKSUM))
    {
        return Err(Error::undecodable("hoodie.properties ends in the middle of a line"));
    }
    Ok(())
}

/// Fails if a file that a commit wrote for one of these slices is missing, or a log is shorter than
/// it was. The crate would give the rows as they were before that commit.
pub(super) fn check_slices(hudi: &Hudi, slices: &[FileSlice]) -> Result<(), Error> {
    let by_group: HashMap<_, _> =
        slices.iter().map(|slice| ((&*slice.partition_path, slice.file_id()), slice)).collect();
    let mut least_sizes = HashMap::<String, u64>::new();
    for (instant, commit) in commits(hudi)? {
        for (partition, stats) in commit.partition_to_write_stats.into_iter().flatten() {
            for WriteStat { file_id, path, file_size_in_bytes } in stats {
                let Some((id, path)) = file_id.zip(path) else { continue };
                let Some(slice) = by_group.get(&(&*partition, &*id)) else { continue };
                // Older files may have been cleaned away, and the slice's own base file is opened.
                let is_log = path.rsplit('/').next().is_some_and(|name| name.contains(".log."));
                let is_needed = match is_log {
                    true => !hudi.is_read_optimized && *instant >= *slice.creation_instant_time(),
                    false => *instant > *slice.creation_instant_time(),
                };
                if is_needed {
                    let size = file_size_in_bytes.filter(|_| is_log).unwrap_or_default().max(0);
                    let least = least_sizes.entry(path).or_default();
                    *least = (size as u64).max(*least);
                }
            }
        }
    }
    let (root, storage) = (&hudi.root, &hudi.access.storage);
    let check = |(path, least): (String, u64)| match storage.size(&format!("{root}/{path}"))? {
        Some(size) if size >= least => Ok(()),
        Some(_) => Err(Error::undecodable("a Hudi log is shorter than its commit says")),
        None => Err(Error::changed()),
    };
    workers::map(least_sizes.into_iter().collect(), REQUESTS_AT_ONCE, check).into_iter().collect()
}

/// The commits on the active timeline, each with its instant.
fn commits(hudi: &Hudi) -> Result<Vec<(String, Commit)>, Error> {
    let timeline = std::sync::Arc::new(hudi.table.timeline.clone());
    let reads = timeline.completed_commits.clone().into_iter().map(move |instant| {
        let timeline = timeline.clone();
        async move {
            let commit = match timeline.get_instant_metadata_in_json(&instant).await {
                Err(error @ CoreError::Storage(_)) => return Err(error),
                // Hudi takes an empty file for a commit that wrote nothing.
                json => json.ok().and_then(|json| serde_json::from_str(&json).ok()),
            };
            Ok((instant.timestamp, commit.unwrap_or_default()))
        }
    });
    let all = stream::iter(reads.collect::<Vec<_>>()).buffered(REQUESTS_AT_ONCE).try_collect();
    hudi.access.wait("its Hudi timeline", all)
}

/// Undoes the escapes that Java's `Properties.store` puts in a name.
fn unescape(text: &str) -> String {
    let (mut units, mut rest) = (Vec::new(), text.chars());
    while let Some(next) = rest.next() {
        let escaped = if next == '\\' { rest.next() } else { None };
        match escaped {
            Some('u') => {
                units.extend(u16::from_str_radix(&String::from_iter(rest.by_ref().take(4)), 16))
            }
            _ => units.extend(&*escaped.unwrap_or(next).encode_utf16(&mut [0; 2])),
        }
    }
    String::from_utf16_lossy(&units)
}

#[test]
fn the_checksum_is_of_the_unescaped_name() {
    let checksum = crc32fast::hash(".é:1".as_bytes());
    let text = format!("#Saved\nhoodie.table.name=\\u00E9\\:1\n{CHECKSUM}={checksum}");
    assert!(check_properties(&text).is_ok());
    assert!(check_properties(&text.replace(":1", ":2")).is_err());
}
