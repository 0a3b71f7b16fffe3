//! Has Hive read what was staged, before any of it is published.

use hive_client::Session;
use hive_model::{ErrorKind, HiveType};

use crate::encode::{MARKER, WITNESS, WITNESS_TEXT};
use crate::layout::Layout;
use crate::stage::TemporaryTables;
use crate::{Error, Link, sql};

pub(crate) const NO_VECTORS: (&str, &str) = ("hive.vectorized.execution.enabled", "false");

/// Fails unless Hive finds exactly `rows` rows in `table`, and reads its timestamps as written.
pub(crate) fn check_count(
    link: &mut Link,
    table: &str,
    layout: &Layout,
    rows: u64,
) -> Result<(), Error> {
    let witness = if layout.has_timestamps() {
        format!("CAST(max({WITNESS}) AS string)")
    } else {
        "''".into()
    };
    let answer = link
        .lend()?
        .strings(&format!("SELECT CAST(count({MARKER}) AS string), {witness} FROM {table}"))?;
    match &answer.concat()[..] {
        [count, _] if *count != rows.to_string() => Err(Error::new(
            ErrorKind::Storage,
            format!(
                "Hive finds {count} of the {rows} staged rows; staging must name a folder that Hive \
                 sees at the same path"
            ),
        )),
        [_, time] if layout.has_timestamps() && time != WITNESS_TEXT => Err(Error::unsupported(
            "this server moves the timestamps of staged Parquet files to another zone; set \
             hive.parquet.timestamp.skip.conversion=true",
        )),
        [_, _] => Ok(()),
        _ => Err(Error::new(ErrorKind::Protocol, "the count of the staged rows did not come back")),
    }
}

/// Writes the `samples` in the table's file format, and fails if one comes back changed.
pub(crate) fn try_samples(
    link: &mut Link,
    tables: &mut TemporaryTables,
    samples: &str,
    layout: &Layout,
) -> Result<(), Error> {
    let zoned = HiveType::TimestampWithLocalTimeZone;
    // Older releases and some formats have no zoned type, so it is declared only where it is used.
    let (declared, selected, compared) = match layout.columns.iter().any(|it| it.hive_type == zoned)
    {
        true => (
            format!(", an_instant {zoned}"),
            format!(", CAST(IF(expected LIKE '%UTC', expected, NULL) AS {zoned})"),
            format!(", IF(an_instant = CAST(expected AS {zoned}), expected, NULL)"),
        ),
        false => Default::default(),
    };
    let columns = sql::columns(&crate::encode::sample_columns())?;
    // These two SerDes cannot declare the trial's table, and keep a time as plain text does.
    let format = match layout.format.holds_only_strings() || layout.format.is_multi_delimited() {
        true => "STORED AS TEXTFILE".into(),
        false => sql::stored_as(&layout.format),
    };
    let patterns = layout.format.timestamp_formats().map(hive_planner::literal::string);
    let format = patterns.iter().fold(format, |format, patterns| {
        format!("{format} TBLPROPERTIES ('timestamp.formats'={patterns})")
    });
    let trial = tables.create(link, "TABLE", &format!("({columns}{declared}) {format}"))?;
    unvectorized(link)?.run(&format!(
        "INSERT INTO TABLE {trial} SELECT column_index, row_index, expected, a_date, a_time{selected} FROM {samples}"
    ))?;
    let changed = unvectorized(link)?.strings(&format!(
        "SELECT CAST(column_index AS string), CAST(row_index AS string) FROM {trial} \
         WHERE coalesce(CAST(a_date AS string), CAST(a_time AS string){compared}, '') <> expected LIMIT 1000"
    ))?;
    let place = |row: &Vec<String>| {
        Some((row.get(1)?.parse::<u64>().ok()?, row.first()?.parse::<usize>().ok()?))
    };
    match changed.iter().map(|row| place(row).unwrap_or_default()).min() {
        None => Ok(()),
        Some((row, column)) => Err(Error::value(
            layout.columns.get(column).map_or("", |column| &column.name),
            row,
            "this server does not read the date or time back from the table's file format as it was \
             written, as happens to an hour that its zone skips, and to some before 1970",
        )),
    }
}

/// Hive's vectorized operators take old dates for another calendar's.
fn unvectorized(link: &mut Link) -> Result<Session, Error> {
    let mut session = link.lend()?;
    session.override_setting(NO_VECTORS)?;
    Ok(session)
}
