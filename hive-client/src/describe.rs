//! Reads the rows of a plain `DESCRIBE`: the columns, then sections under `#` headings, of which
//! one lists the partition keys again.

use hive_model::Column;

use crate::Error;

pub(crate) fn columns(rows: &[Vec<String>]) -> Result<Vec<Column>, Error> {
    let unreadable = || {
        Error::Unsupported(
            "DESCRIBE did not answer with names, types and comments; \
             set hive.ddl.output.format=text for the session"
                .into(),
        )
    };
    let mut columns: Vec<Column> = Vec::new();
    let mut section = "";
    for row in rows {
        let [name, type_name, comment] = &row[..] else {
            return Err(unreadable());
        };
        match (section, name.trim(), type_name.trim()) {
            (_, "", _) | (_, "# col_name", "data_type") => {}
            (_, heading, "") if heading.starts_with('#') => section = heading,
            ("", _, "") => return Err(unreadable()),
            ("", name, type_name) => {
                let mut column = Column::new(name.to_lowercase(), type_name);
                column.comment = Some(unescape(comment.trim())).filter(|text| !text.is_empty());
                columns.push(column);
            }
            ("# Partition Information", name, _) => {
                let key = columns.iter_mut().find(|column| column.name == name.to_lowercase());
                key.ok_or_else(unreadable)?.is_partition_key = true;
            }
            _ => {}
        }
    }
    if columns.is_empty() { Err(unreadable()) } else { Ok(columns) }
}

/// Hive writes a comment or a property as a Java string's inside.
pub(crate) fn unescape(text: &str) -> String {
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let code = escape.get(1..5).and_then(|digits| u16::from_str_radix(digits, 16).ok());
        let (unit, length) = match (escape.bytes().next(), code) {
            (Some(b'u'), Some(code)) => (code, 5),
            (Some(b'n'), _) => (0x0a, 1),
            (Some(b'r'), _) => (0x0d, 1),
            (Some(b't'), _) => (0x09, 1),
            (Some(same @ (b'"' | b'\\')), _) => (same.into(), 1),
            _ => (b'\\'.into(), 0),
        };
        units.push(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}
