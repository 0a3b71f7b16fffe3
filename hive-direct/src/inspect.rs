//! From folders to the pieces of files that a read needs, or to reasons why it cannot be made.

use std::sync::Arc;

use hive_planner::{DirectScan, Folder, Piece, Refusal};

use crate::error::guarded;
use crate::layout::Layout;
use crate::storage::{Found, Pin};
use crate::{Error, Problem, Storage, listing, workers};

/// Threads that mostly wait for a store.
const REMOTE_THREADS: usize = 32;
/// Folders or files between two chances to stop early.
const WAVE: usize = 512;

/// Fills in the scan's pieces from `folders`, of the table at `location`. Any refusals that it
/// returns mean that the scan must not be read. It fails only when asked to stop.
pub fn inspect(
    scan: &mut DirectScan,
    location: &str,
    folders: Vec<Folder>,
    storage: &Storage,
) -> Result<Vec<Refusal>, Error> {
    let mut refusals = Vec::new();
    let is_unpartitioned = matches!(&folders[..], [only] if only.location == location);
    let has_root = !is_unpartitioned
        && match listing::find(storage, location) {
            Ok(found) => !matches!(found, Found::Nothing),
            Err(error) => return Ok(vec![error.into_refusal()?]),
        };
    let inside = format!("{}/", location.trim_end_matches('/'));
    let threads = if Storage::is_remote(location) { REMOTE_THREADS } else { workers::cores() };
    // With no filter left, the footers tell when a limit is reached.
    let mut rows_left = scan.limit.filter(|_| scan.residual.is_none());
    let wave = if rows_left.is_some() { threads } else { WAVE };

    for folders in folders.into_iter().map(Arc::new).collect::<Vec<_>>().chunks(wave) {
        let list = |folder: Arc<Folder>| {
            let is_inside = folder.location.starts_with(&inside);
            files_of(scan, folder, has_root && is_inside, storage)
        };
        let files = sift(workers::map(folders.to_vec(), threads, list), &mut refusals)?.concat();
        for files in files.chunks(wave) {
            let look =
                |piece: Piece| guarded(&piece.path.clone(), || look_at(scan, piece, storage));
            let pieces = sift(workers::map(files.to_vec(), threads, look), &mut refusals)?;
            for (mut piece, groups) in pieces {
                scan.seen.files += 1;
                scan.seen.groups += groups;
                piece.groups.retain(|group| {
                    let is_needed = rows_left != Some(0);
                    rows_left = rows_left.map(|left| left.saturating_sub(group.rows));
                    is_needed
                });
                scan.pieces.extend((!piece.groups.is_empty()).then_some(piece));
            }
            if !refusals.is_empty() || rows_left == Some(0) {
                return Ok(refusals);
            }
        }
    }
    Ok(refusals)
}

/// Hive reads a missing folder as empty. Here it may as well mean the wrong disk or cluster, so it
/// counts as empty only inside a table's folder that does exist.
fn files_of(
    scan: &DirectScan,
    folder: Arc<Folder>,
    may_be_missing: bool,
    storage: &Storage,
) -> Result<Vec<Piece>, Error> {
    let files = listing::data_files(storage, &folder.location, &scan.rules)?;
    let missing =
        || Problem::Refused("the location does not exist here".into()).at(&folder.location);
    let piece = |(path, Pin { size, version })| Piece {
        folder: folder.clone(),
        path,
        size,
        version,
        groups: Vec::new(),
    };
    Ok(files
        .or(may_be_missing.then(Vec::new))
        .ok_or_else(missing)?
        .into_iter()
        .map(piece)
        .collect())
}

/// The piece with the groups that may hold a wanted row, and how many the file has.
fn look_at(
    scan: &DirectScan,
    mut piece: Piece,
    storage: &Storage,
) -> Result<(Piece, usize), Problem> {
    let layout = Layout::open(scan, &piece, storage)?;
    piece.groups = (0..).map_while(|index| layout.file.group(index)).collect();
    let total = piece.groups.len();
    piece.groups.retain(|group| group.rows > 0 && layout.may_match(group.index));
    layout.file.check(&piece.groups, &layout.roots)?;
    Ok((piece, total))
}

fn sift<T>(results: Vec<Result<T, Error>>, refusals: &mut Vec<Refusal>) -> Result<Vec<T>, Error> {
    let mut sound = Vec::new();
    for result in results {
        match result {
            Ok(value) => sound.push(value),
            Err(error) => error.into_refusal()?.add_to(refusals),
        }
    }
    Ok(sound)
}
