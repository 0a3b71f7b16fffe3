//! `verify`: one table on both routes, compared in bounded memory.

use std::hash::RandomState;

use arrow_schema::SchemaRef;
use hive_reader::{Error, Route, Scan};

use crate::args::Flags;
use crate::digest::Digest;
use crate::failure::Failure;
use crate::output::Output;
use crate::watch::Watch;

pub(crate) fn run(scan: Scan, flags: &Flags) -> Result<(), Failure> {
    let key = RandomState::new();
    // The files come first, so that a table that is refused costs no query.
    let (direct_schema, direct) = digest(scan.clone().route(Route::Direct), &key)?;
    let (schema, served) = digest(scan.route(Route::Hs2), &key)?;
    if (&schema, &served) == (&direct_schema, &direct) {
        return Output::write_text(flags, &format!("equal: {} rows", served.rows));
    }
    let columns = schema.fields().iter().zip(served.columns.iter().zip(&direct.columns));
    let differing =
        columns.filter(|(_, (a, b))| a != b).map(|(field, _)| format!("`{}`", field.name()));
    let detail = match differing.collect::<Vec<_>>().join(", ") {
        _ if schema != direct_schema => "the columns are not the same".into(),
        _ if served.rows != direct.rows => {
            format!("HiveServer2 gives {} rows, and the files {}", served.rows, direct.rows)
        }
        names if names.is_empty() => "the same values are in other rows".into(),
        names => format!("both have {} rows, with other values in {names}", served.rows),
    };
    Err(Failure::different(format!(
        "the routes differ: {detail}. A write during the comparison, or a row filter or mask on \
         the server, would explain that"
    )))
}

fn digest(scan: Scan, key: &RandomState) -> Result<(SchemaRef, Digest), Failure> {
    let mut watch = Watch::new()?;
    let execution = scan.start()?;
    watch.follow(&execution)?;
    let found = execution.into_reader().and_then(|reader| {
        let (schema, mut digest) = (reader.schema(), Digest::default());
        for batch in reader {
            digest.add(&batch.map_err(Error::from)?, key);
        }
        Ok((schema, digest))
    });
    found.map_err(|error| watch.signal().map_or(error.into(), Failure::signalled))
}
