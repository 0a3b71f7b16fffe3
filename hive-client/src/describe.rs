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

/// Hive writes a comment as a Java string's inside.
fn unescape(comment: &str) -> String {
    let piece = |text: &str| {
        text.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t").replace("\\\"", "\"")
    };
    comment.split("\\\\").map(piece).collect::<Vec<_>>().join("\\")
}
