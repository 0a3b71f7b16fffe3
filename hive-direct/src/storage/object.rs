//! S3, Google Cloud Storage and Azure, through `object_store`.

use std::collections::HashSet;
use std::error::Error as _;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::path::Path;
use object_store::{Attribute, GetOptions, ListResult, ObjectMeta, ObjectStore, ObjectStoreExt};

use super::{Directory, Entry, FileVersion};
use crate::error::Error;

/// A large range is cut into requests of this size, since one connection alone is slow.
const REQUEST_BYTES: u64 = 8 << 20;
/// The pages of one row in a table of ordinary width then take one round trip.
pub(super) const REQUESTS_AT_ONCE: usize = 32;
/// How many entries S3 puts in one page of a listing.
const PAGE_ENTRIES: usize = 1000;

const ODD_KEY: &str = "a doubled slash, a part `.` or `..`, or a control character";

pub(super) type Bucket = Arc<dyn ObjectStore>;

pub(super) async fn find(bucket: Bucket, path: String, scheme: String) -> Result<Entry, Error> {
    let path = key(&path)?;
    let mut found = bucket.list_with_delimiter(Some(&path)).await.map_err(failed)?;
    if scheme.starts_with("s3") {
        check_end(&bucket, &path, &found.objects, &found.common_prefixes).await?;
    } else if scheme != "gs" {
        resolve_folder_blobs(&bucket, &mut found).await?;
    }
    let name = |path: &Path| path.filename().unwrap_or_default().to_string();
    let inside = found.objects.iter().filter(|object| object.location != path);
    let listing = Directory {
        files: inside.map(|object| (name(&object.location), version_of(object))).collect(),
        directories: found.common_prefixes.iter().map(name).collect(),
    };
    if found.objects.is_empty() && listing.directories.is_empty() && !path.as_ref().is_empty() {
        match bucket.head(&path).await {
            Ok(object) if object.size > 0 => return Ok(Entry::File(version_of(&object))),
            Ok(_) => {}
            Err(object_store::Error::NotFound { .. }) => return Ok(Entry::Missing),
            Err(error) => return Err(failed(error)),
        }
    }
    Ok(Entry::Directory(listing))
}

/// Hadoop marks a folder in Azure with an empty blob of its name, and only that blob's metadata tells
/// an empty folder from an empty file. It matters, since an empty base replaces a table's older rows.
async fn resolve_folder_blobs(bucket: &Bucket, found: &mut ListResult) -> Result<(), Error> {
    let folders: HashSet<_> = found.common_prefixes.iter().cloned().collect();
    let empty = found.objects.iter().filter(|it| it.size == 0 && !folders.contains(&it.location));
    let empty: Vec<_> = empty.map(|object| object.location.clone()).collect();
    let marked = |path: Path| async move {
        let options = GetOptions { head: true, ..GetOptions::default() };
        let attributes = match bucket.get_opts(&path, options).await {
            // Writers' scratch files come and go.
            Err(object_store::Error::NotFound { .. }) => return Ok(None),
            other => other.map_err(failed)?.attributes,
        };
        let has = |key: &'static str| attributes.get(&Attribute::Metadata(key.into())).is_some();
        Ok::<_, Error>((has("hdi_isfolder") || has("asv_isfolder")).then_some(path))
    };
    let marked = stream::iter(empty).map(marked).buffered(REQUESTS_AT_ONCE).try_collect::<Vec<_>>();
    found.common_prefixes.extend(marked.await?.into_iter().flatten());
    let folders: HashSet<_> = found.common_prefixes.iter().collect();
    found.objects.retain(|object| object.size > 0 || !folders.contains(&object.location));
    Ok(())
}

/// Whether the parent's listing shows this directory. An empty directory shows nowhere else in Azure's
/// hierarchical namespace, or when it is marked by a `_$folder$` object, as on EMR.
pub(super) async fn is_in_parent(bucket: Bucket, path: String) -> Result<bool, Error> {
    let path = path.trim_matches('/');
    if size(bucket.clone(), format!("{path}_$folder$")).await.is_ok_and(|size| size.is_some()) {
        return Ok(true);
    }
    let (parent, path) = (key(path.rsplit_once('/').unwrap_or_default().0)?, key(path)?);
    // A user may have the right to list a table's directory and not its parent.
    let siblings = bucket.list_with_delimiter(Some(&parent)).await;
    Ok(siblings.is_ok_and(|siblings| siblings.common_prefixes.contains(&path)))
}

/// A store with only version 1 of S3's listings gives no continuation token, so its first page looks
/// like the last. After exactly one full page we therefore ask what follows its last entry. Such a
/// store ignores that too, and starts again from the top.
async fn check_end(
    bucket: &Bucket,
    path: &Path,
    objects: &[ObjectMeta],
    directories: &[Path],
) -> Result<(), Error> {
    let last = objects.iter().map(|object| &object.location).chain(directories).max();
    let Some(last) = last.filter(|_| objects.len() + directories.len() == PAGE_ENTRIES) else {
        return Ok(());
    };
    let next = bucket.list_with_offset(Some(path), last).try_next().await.map_err(failed)?;
    let is_listed = |next: &Path| {
        next == last
            || (next > last && directories.iter().any(|directory| next.prefix_matches(directory)))
    };
    match next {
        Some(next) if !is_listed(&next.location) => Err(Error::refused(format!(
            "the store's listing stops after {PAGE_ENTRIES} entries; it must support ListObjectsV2"
        ))),
        _ => Ok(()),
    }
}

pub(super) async fn size(bucket: Bucket, path: String) -> Result<Option<u64>, Error> {
    match bucket.head(&key(&path)?).await {
        Err(object_store::Error::NotFound { .. }) => Ok(None),
        other => Ok(Some(other.map_err(failed)?.size)),
    }
}

/// Reads byte ranges, and fails unless each comes from the `planned` version. It also returns the
/// tag of the version that was read, if anything was.
pub(super) async fn read(
    bucket: Bucket,
    path: String,
    planned: FileVersion,
    ranges: Vec<Range<u64>>,
) -> Result<(Vec<Bytes>, Option<String>), Error> {
    let (bucket, path, planned, tag) = (&bucket, &key(&path)?, &planned, &OnceLock::new());
    let request = |range: Range<u64>| async move {
        let options = GetOptions { range: Some(range.into()), ..GetOptions::default() };
        let reply = bucket.get_opts(path, options).await.map_err(|error| match error {
            object_store::Error::NotFound { .. } => Error::changed(),
            other => failed(other),
        })?;
        let found = version_of(&reply.meta);
        if !planned.matches(&found) {
            return Err(Error::changed());
        }
        tag.get_or_init(|| found.tag);
        reply.bytes().await.map_err(failed)
    };
    let cut = |range: &Range<u64>| {
        let part = |start: u64| start..range.end.min(start + REQUEST_BYTES);
        range.clone().step_by(REQUEST_BYTES as usize).map(part).collect::<Vec<_>>()
    };
    let parts: Vec<_> = ranges.iter().map(cut).collect();
    let replies = stream::iter(parts.concat()).map(request).buffered(REQUESTS_AT_ONCE);
    let replies: Vec<Bytes> = replies.try_collect().await?;
    let mut replies = replies.into_iter();
    let join = |parts: &Vec<_>| match &replies.by_ref().take(parts.len()).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        all => all.concat().into(),
    };
    Ok((parts.iter().map(join).collect(), tag.get().cloned()))
}

/// The object's key for a path. `Path::from` would encode the `%` in a partition's directory a
/// second time.
pub(super) fn key(path: &str) -> Result<Path, Error> {
    Path::parse(path).map_err(|_| Error::refused(format!("the path has {ODD_KEY}")))
}

/// A listing and a reply may quote the tag differently, and give times of different precision.
fn version_of(object: &ObjectMeta) -> FileVersion {
    let tag = match &object.e_tag {
        Some(tag) => tag.trim_matches('"').into(),
        None => object.last_modified.timestamp().to_string(),
    };
    FileVersion { size: object.size, tag }
}

/// Keeps only the innermost cause. The outer ones quote the URL, and a reply's body quotes keys and
/// signatures.
pub(crate) fn failed(error: object_store::Error) -> Error {
    if let Some(ours) = Error::find_in_sources(&error) {
        return ours;
    }
    let mut cause = error.source().unwrap_or(&error);
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    let text = cause.to_string();
    let code = text.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
    let start = text.split(['<', '{', '"', '/']).next().unwrap_or_default();
    Error::storage(match (start, code) {
        _ if text.contains("scheme is not allowed") => {
            "its endpoint has no TLS; give the storage option allow_http=true".into()
        }
        _ if matches!(error, object_store::Error::InvalidPath { .. }) => {
            format!("an object's key has {ODD_KEY}")
        }
        _ if text.contains("redirect without LOCATION") => {
            "the bucket is in another region, which S3 did not name; set AWS_REGION".into()
        }
        (start, Some(code)) => format!("{start}{code}"),
        (start, None) => start.trim_end_matches([' ', ':']).into(),
    })
}
