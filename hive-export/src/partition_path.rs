//! Names a partition's folder, so that Hive, DuckDB and pyarrow all read its values back.

use std::path::PathBuf;

use hive_reader::{ErrorKind, Partition};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::error::Error;

/// The longest name that common file systems allow.
const MAX_NAME_BYTES: usize = 255;
/// Separators, escapes, and the signs of a pattern to Hive's `MSCK` or of a URL's query to DuckDB.
const MISREAD_IN_KEY: &str = "/\\:=%{[?";
/// What Hive's `FileUtils.escapePathName` escapes.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'\'')
    .add(b'*')
    .add(b'/')
    .add(b':')
    .add(b'=')
    .add(b'?')
    .add(b'\\')
    .add(b'{')
    .add(b'[')
    .add(b']')
    .add(b'^');
/// Hive escapes these too on Windows, which forbids most of them in a name.
const ESCAPED_ON_WINDOWS: &AsciiSet = &ESCAPED.add(b' ').add(b'<').add(b'>').add(b'|');

/// The partition's folder, relative to the export's. Every part holds `=` and no separator, so the
/// path cannot lead outside.
pub(crate) fn of(partition: &Partition) -> Result<PathBuf, Error> {
    let name = |(key, value): &(String, String)| {
        check_key(key)?;
        // DuckDB takes the word for NULL.
        let is_null = value.eq_ignore_ascii_case("null");
        let name =
            format!("{key}={}", if is_null { escape_with_first(value) } else { escape(value) });
        let problem = format!(
            "a value of partition key `{key}` needs a folder name of over {MAX_NAME_BYTES} bytes; \
             leave that partition out with a filter"
        );
        Some(name)
            .filter(|name| name.len() <= MAX_NAME_BYTES)
            .ok_or(Error::Stopped(ErrorKind::Unsupported, problem))
    };
    partition.values.iter().map(name).collect()
}

/// A key cannot be escaped, because Hive and DuckDB unescape only values. So one that readers would
/// misread as it is has no folder name.
fn check_key(key: &str) -> Result<(), Error> {
    let problem = match key.chars().find(|c| c.is_control() || MISREAD_IN_KEY.contains(*c)) {
        _ if key.starts_with(['_', '.']) => {
            "starts with `_` or `.`, so Hive and pyarrow would skip its folders".into()
        }
        Some(c) => format!("holds {c:?}, which readers would misread in a folder's name"),
        None => return Ok(()),
    };
    let way_out = "read the table into one Parquet file instead, or export a view of it";
    Err(Error::stopped(
        ErrorKind::Unsupported,
        format!("partition key `{key}` {problem}; {way_out}"),
    ))
}

/// Characters outside ASCII stay as they are, because Hive reads each `%XX` as a whole character.
fn escape(text: &str) -> String {
    let escaped = if cfg!(windows) { ESCAPED_ON_WINDOWS } else { ESCAPED };
    let character = |c: char| match c.is_ascii() {
        true => utf8_percent_encode(c.encode_utf8(&mut [0]), escaped).to_string(),
        false => c.to_string(),
    };
    let name: String = text.chars().map(character).collect();
    match name.strip_suffix('.') {
        // Windows drops a name's last dots.
        Some(start) if cfg!(windows) => format!("{start}%2E"),
        _ => name,
    }
}

/// The text must start with an ASCII character.
fn escape_with_first(text: &str) -> String {
    format!("%{:02X}{}", text.as_bytes()[0], escape(&text[1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(key: &str, value: &str) -> Result<PathBuf, Error> {
        of(&Partition::new(vec![(key.into(), value.into())]))
    }

    #[test]
    fn a_value_is_one_folder_that_hive_reads_back() {
        let cases = [
            ("k", "../../etc", "k=..%2F..%2Fetc"),
            ("k", "..", "k=.."),
            ("k", "a=b%41\n\0 é", "k=a%3Db%2541%0A%00 é"),
            ("k", "Null", "k=%4Eull"),
            ("k_#1", "_/", "k_#1=_%2F"),
        ];
        for (key, value, expected) in cases {
            assert_eq!(path(key, value).unwrap(), PathBuf::from(expected));
            assert_eq!(
                Partition::from_name(expected).unwrap().values,
                [(key.into(), value.into())]
            );
        }
    }

    #[test]
    fn a_key_that_readers_would_skip_or_misread_is_refused_by_name() {
        for key in ["_k", ".k", "a/../../k", "a=b", "a%41", "a[0]", "a?", "a\n"] {
            let error = path(key, "1").unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            assert!(error.to_string().contains(&format!("partition key `{key}`")), "{error}");
        }
    }

    #[test]
    fn a_name_that_no_file_system_takes_is_refused() {
        assert!(path("k", &"x".repeat(253)).is_ok());
        assert_eq!(path("k", &"/".repeat(85)).unwrap_err().kind(), ErrorKind::Unsupported);
    }
}
