//! `hive-reader iceberg`, which creates Iceberg tables and appends the rows of local files to them.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, ValueHint, value_parser};
use hive_reader::{Appended, Hive, Iceberg, NewIcebergTable, Reached};

use crate::args::{Flags, all, pairs, path, table, value};
use crate::failure::Failure;
use crate::input;
use crate::output::{self, Output};
use crate::watcher::Watcher;

/// Defines the subcommand. `action` makes a nested subcommand that accepts the shared flags.
pub(crate) fn command(action: impl Fn(&'static str, &'static str) -> Command) -> Command {
    let files = |help| {
        let files = Arg::new("files").value_name("FILE").num_args(1..).help(help);
        files.value_parser(value_parser!(PathBuf)).value_hint(ValueHint::FilePath)
    };
    let repeated =
        |name, placeholder, help| value(name, placeholder, help).action(ArgAction::Append);
    Command::new("iceberg")
        .about("Create an Iceberg table in the metastore, or append to one")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            action("create", "Create a table, from Parquet or Arrow files or empty")
                .args([
                    table(),
                    files("The first gives the columns, and all give rows"),
                    path("like", "Take this file's columns, and none of its rows"),
                    value(
                        "schema",
                        "COLUMNS",
                        "The columns of an empty table: 'id bigint, day date'",
                    ),
                    repeated("partition-by", "FIELDS", "Such as 'region, day(t), bucket(16, id)'"),
                    value("location", "PATH", "Its folder [default: one in its database's]"),
                    value("comment", "TEXT", "Its comment"),
                    repeated("column-comment", "KEY=VALUE", "A column's comment; may be repeated"),
                    repeated("property", "KEY=VALUE", "A table property; may be repeated"),
                ])
                .group(ArgGroup::new("columns").args(["files", "like", "schema"]).required(true)),
            action("append", "Add every row of Parquet or Arrow files in one commit, or none")
                .args([table(), files("Their columns are matched by name").required(true)]),
            action("unlock", "Release the lock of a writer that has died").args([
                table(),
                Arg::new("lock")
                    .value_name("LOCK_ID")
                    .required(true)
                    .value_parser(value_parser!(i64))
                    .help("As an append that timed out names it"),
            ]),
        ])
}

pub(crate) fn run(
    hive: &Hive,
    flags: &Flags,
    action: &str,
    matches: &ArgMatches,
) -> Result<(), Failure> {
    let name = matches.get_one::<String>("table").map_or("", String::as_str);
    if let Ok(Some(lock_id)) = matches.try_get_one::<i64>("lock") {
        return Ok(hive.iceberg().unlock(name, *lock_id)?);
    }
    let files: Vec<&PathBuf> = matches.get_many("files").into_iter().flatten().collect();
    // The inputs and the output are opened first, so that a bad path fails before anything is
    // created or written.
    let schemas = files
        .iter()
        .map(|file| Ok(input::open(file)?.schema()))
        .collect::<Result<Vec<_>, Failure>>()?;
    output::check_not_input(flags, files.iter().copied())?;
    let report = (!files.is_empty()).then(|| Output::open_text(flags)).transpose()?;
    let (iceberg, is_new) = (hive.iceberg(), action == "create");
    if is_new {
        let schema = match (matches.get_one::<String>("schema"), matches.get_one::<PathBuf>("like"))
        {
            (Some(columns), _) => hive.arrow_schema(columns)?,
            (_, Some(file)) => input::open(file)?.schema(),
            _ => schemas.first().cloned().ok_or(Failure::usage("no file was given"))?,
        };
        iceberg.create(&define(NewIcebergTable::new(name, schema), matches)?)?;
    }
    let Some(report) = report else { return Ok(()) };
    let appended =
        cancel_on_signal(&iceberg, || append(&iceberg, name, &files)).inspect_err(|_| {
            if is_new {
                eprintln!("hive-reader: the table was created; `iceberg append` can add its rows");
            }
        })?;
    let snapshot = appended.snapshot_id.map(|id| format!(" as snapshot {id}")).unwrap_or_default();
    let summary = format!("appended: {} rows in {} files{snapshot}", appended.rows, appended.files);
    // The rows are committed, so the command must succeed from here on. Otherwise a scheduler would
    // retry it and add them twice.
    if let Err(error) = report(&summary) {
        let _ = writeln!(
            io::stderr(),
            "hive-reader: the rows were added, but the output cannot be written ({error}); {summary}"
        );
    }
    Ok(())
}

fn define(mut table: NewIcebergTable, matches: &ArgMatches) -> Result<NewIcebergTable, Failure> {
    table = all(matches, "location").fold(table, |table, path| table.location(path));
    table = all(matches, "comment").fold(table, |table, text| table.comment(text));
    for (key, value) in pairs(matches, "property")? {
        table = table.property(key, value);
    }
    for (column, comment) in pairs(matches, "column-comment")? {
        table = table.column_comment(column, comment);
    }
    Ok(table.partition_by(all(matches, "partition-by")))
}

fn append(iceberg: &Iceberg, table: &str, files: &[&PathBuf]) -> Result<Appended, Failure> {
    let destination = iceberg.prepare(table)?;
    let mut writer = iceberg.writer(&destination)?;
    for file in files {
        writer.check(&input::open(file)?.schema())?;
    }
    for file in files {
        for batch in input::open(file)? {
            // Arrow's own message is dropped because it could quote a value.
            writer.write(&batch.map_err(|_| input::unreadable(file, &"it is damaged"))?)?;
        }
    }
    Ok(iceberg.commit(&destination, &[writer.finish()?])?)
}

/// Runs `work`. The first signal cancels it instead of ending the process, so that it can release
/// its table lock.
fn cancel_on_signal<T>(
    iceberg: &Iceberg,
    work: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    let watcher = Watcher::new()?;
    let outcome = watcher.cancelling(|| iceberg.cancel(), work);
    outcome.map_err(|failure| match &failure {
        // This error takes priority over the signal, because the commit may have been made.
        Failure::Read(error) if error.reached() != Reached::NotSent => failure,
        _ => watcher.signal().map_or(failure, Failure::signalled),
    })
}
