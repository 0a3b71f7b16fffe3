//! Which files under a location are the table's, by Hive's rules.

use hive_planner::Rules;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::error::Error;
use crate::storage::{Directory, Entry, FileVersion, Storage};

/// Directories that nest deeper than this are taken for a loop of links.
const MAX_DEPTH: usize = 32;
/// These directories show that a plain table's record stands for a table format's files.
const OTHER_FORMATS: [(&str, &str); 2] = [("_delta_log", "Delta"), (".hoodie", "Hudi")];
/// Hive's ORC reader gives directories with these prefixes a meaning in any table.
const TRANSACTIONAL: [&str; 3] = ["base_", "delta_", "delete_delta_"];
/// What Hive escapes in a partition's value, of the signs that are common there.
const HIVE_ESCAPES: &AsciiSet =
    &CONTROLS.add(b':').add(b'#').add(b'%').add(b'=').add(b'\'').add(b'"').add(b'?').add(b'*');

/// Which subdirectories of a location Hive reads.
#[derive(Clone, Copy)]
pub(crate) enum Subfolders<'a> {
    All,
    /// Those that the server's settings allow. Any other is refused.
    ByRules(&'a Rules),
}

impl<'a> From<&'a Rules> for Subfolders<'a> {
    fn from(rules: &'a Rules) -> Subfolders<'a> {
        Subfolders::ByRules(rules)
    }
}

/// What is at a table's or a partition's location.
pub(super) fn find_location(
    storage: &Storage,
    location: &str,
    rules: &Rules,
) -> Result<Entry, Error> {
    let refused = |reason: &str| Err(Error::refused(reason).at(location));
    let location = location.trim_end_matches('/');
    if rules.has_hive() && location.contains(['*', '?', '[', '{', '\\']) {
        return refused("Hive may take the location for a pattern");
    }
    if rules.has_hive() && location.rsplit('/').next().is_some_and(is_hidden) {
        return refused("the location's own name is a hidden one");
    }
    find(storage, location)
}

/// Whether a location that is missing names a folder once its escapes are removed, or Hive's added.
pub(super) fn exists_under_other_escapes(storage: &Storage, location: &str) -> bool {
    let escape = |part: &str| match part.split_once('=') {
        Some((key, value)) => format!("{key}={}", utf8_percent_encode(value, HIVE_ESCAPES)),
        None => part.into(),
    };
    let escaped = location.split('/').map(escape).collect::<Vec<_>>().join("/");
    [percent_decode_str(location).decode_utf8_lossy().into_owned(), escaped]
        .iter()
        .any(|other| other != location && matches!(storage.find(other), Ok(Entry::Directory(_))))
}

/// The data files in and under `folder`, in the order of their paths. `listing` is what is directly
/// inside it.
pub(crate) fn collect(
    storage: &Storage,
    folder: &str,
    listing: Directory,
    subfolders: Subfolders,
) -> Result<Vec<(String, FileVersion)>, Error> {
    let mut files = Vec::new();
    descend(storage, folder, listing, subfolders, 0, &mut files)?;
    files.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(files)
}

/// The paths of the data files among the `files` of `folder`, in order.
pub(crate) fn directly_inside(
    folder: &str,
    mut files: Vec<(String, FileVersion)>,
) -> Vec<(String, FileVersion)> {
    files.retain(is_data);
    files.sort_by(|a, b| a.0.cmp(&b.0));
    files.into_iter().map(|(name, version)| (format!("{folder}/{name}"), version)).collect()
}

/// Whether a directory has a data file, or a subdirectory that may have one.
pub(crate) fn has_data(listing: &Directory) -> bool {
    listing.files.iter().any(is_data) || listing.directories.iter().any(|name| !is_hidden(name))
}

pub(crate) fn find(storage: &Storage, location: &str) -> Result<Entry, Error> {
    let found = storage.find(location).map_err(|error| error.at(location))?;
    if let Entry::Directory(Directory { directories, .. }) = &found
        && let Some((_, format)) =
            OTHER_FORMATS.iter().find(|(marker, _)| directories.iter().any(|name| name == marker))
    {
        let reason = format!("the folder holds a {format} table, whose files are not its rows");
        return Err(Error::refused(reason).at(location));
    }
    Ok(found)
}

/// See [`Storage::is_empty_directory`].
pub(crate) fn is_empty_directory(storage: &Storage, location: &str) -> Result<bool, Error> {
    storage.is_empty_directory(location).map_err(|error| error.at(location))
}

fn descend(
    storage: &Storage,
    folder: &str,
    listing: Directory,
    subfolders: Subfolders,
    depth: usize,
    files: &mut Vec<(String, FileVersion)>,
) -> Result<(), Error> {
    files.extend(directly_inside(folder, listing.files));
    for name in listing.directories.iter().filter(|name| !is_hidden(name)) {
        let path = format!("{folder}/{name}");
        let refused = |reason: &str| Err(Error::refused(reason).at(&path));
        if TRANSACTIONAL.iter().any(|prefix| name.starts_with(prefix)) {
            return refused("a subfolder is named as in a transactional table");
        }
        let is_unread =
            matches!(subfolders, Subfolders::ByRules(rules) if !rules.reads_subfolder(name));
        if is_unread || depth == MAX_DEPTH {
            return refused(
                "there is a subfolder, which Hive is not known to read; it does on Tez, or with \
                 the hiveconf mapreduce.input.fileinputformat.input.dir.recursive=true",
            );
        }
        match find(storage, &path)? {
            Entry::Directory(inner) => {
                descend(storage, &path, inner, subfolders, depth + 1, files)?
            }
            Entry::Missing if is_empty_directory(storage, &path)? => {}
            _ => return Err(Error::changed().at(&path)),
        }
    }
    Ok(())
}

fn is_data((name, version): &(String, FileVersion)) -> bool {
    !is_hidden(name) && version.size > 0
}

pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '_'])
}
