//! Lines of JSON, as Hive's `JsonSerDe` and HCatalog's read them.
//!
//! [`parser`] makes a tree of a line, and [`nested`] pairs it with the table's columns. A simple
//! value is converted by [`coercing`] for Hive 4, and by [`strict`] for earlier releases.

mod cell;
mod coercing;
mod doubles;
mod nested;
mod parser;
mod patterns;
mod strict;
mod strings;

use hive_planner::{JsonProfile, ScanSpec};

use self::cell::Cell;
use self::nested::Members;
use self::parser::{Json, RepeatedKeys};
use super::text::parse::Release;
use super::text::{Column, Lines, RowDecoder};
use crate::error::Error;

/// Everything that decides what a JSON value means to one SerDe of one release.
struct Dialect<'a> {
    profile: &'a JsonProfile,
    release: Release,
    /// Whether the server is known to run on a Java before 19, as Hive does until 4.2.
    is_old_java: bool,
}

struct Decoder<'a> {
    dialect: Dialect<'a>,
    columns: Members<'a>,
    has_hive: bool,
}

pub(super) fn decoder<'a>(
    spec: &ScanSpec,
    profile: &'a JsonProfile,
) -> Result<Box<dyn RowDecoder + 'a>, Error> {
    let is_old_java = spec.rules().version().is_none_or(|version| version < [4, 2, 0]);
    let dialect = Dialect { profile, release: Release::of(spec)?, is_old_java };
    let (columns, has_hive) = (Members::new(&profile.columns), spec.rules().has_hive());
    Ok(Box::new(Decoder { dialect, columns, has_hive }))
}

impl RowDecoder for Decoder<'_> {
    fn decode(&mut self, lines: Lines, columns: &mut [Column]) -> Result<(), Error> {
        for line in lines.iter() {
            let line = (!line.is_empty()).then(|| strings::to_utf_8(line));
            let row = self.row(line.as_deref())?;
            for Column { field, position, builder } in columns.iter_mut() {
                let appended = row.get(*position).unwrap_or(&Cell::Null).append_to(builder);
                appended.map_err(|reason| Error::conversion(&field.name, reason))?;
            }
        }
        Ok(())
    }
}

impl Decoder<'_> {
    /// Converts every column, since Hive fails on a bad value even in one that is not read. A row
    /// of NULLs may have no cells.
    fn row<'l>(&self, line: Option<&'l [u8]>) -> Result<Vec<Cell<'l>>, Error> {
        let profile = self.dialect.profile;
        let Some(line) = line else {
            return match (profile.allows_empty_lines, profile.coerces) {
                (true, _) => Ok(Vec::new()),
                (_, true) => Err(Error::undecodable(
                    "a line of JSON is empty, and text.null.empty.line is not set",
                )),
                // These releases parse the whole buffer, with what earlier lines left in it.
                (_, false) => Err(Error::undecodable(
                    "a line of JSON is empty, for which Hive before 4 may repeat an earlier row",
                )),
            };
        };
        let repeated_keys = if profile.coerces { RepeatedKeys::Merged } else { RepeatedKeys::Kept };
        let (value, rest) = parser::parse(line, repeated_keys).map_err(Error::undecodable)?;
        // Firehose writes a whole file so, unless it is told to end each record with a line break.
        if !self.has_hive && rest.contains(&b'{') {
            return Err(Error::undecodable(
                "a line of JSON has several objects; each needs a line",
            ));
        }
        match value {
            Json::Null if profile.coerces && !profile.is_hcatalog => Ok(Vec::new()),
            Json::Object(entries) => {
                self.columns.convert(entries, &self.dialect).map_err(|(column, fault)| match column
                {
                    Some(name) => Error::conversion(name, fault),
                    None => Error::undecodable(fault),
                })
            }
            _ => Err(Error::undecodable("a line of JSON is not an object")),
        }
    }
}
