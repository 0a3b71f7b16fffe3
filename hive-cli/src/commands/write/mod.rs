//! `hive-reader write`, which writes Parquet and Arrow files into a table.

mod source;

use std::io::{self, IsTerminal, Write as _};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};
use hive_reader::{ErrorKind, TableState, Write, WriteHandle};

use crate::args::{self, switch, value};
use crate::failure::Failure;
use crate::watcher::Watcher;

const TICK: Duration = Duration::from_millis(100);

pub(crate) fn arguments() -> [Arg; 4] {
    [
        Arg::new("files")
            .value_name("FILE")
            .required(true)
            .num_args(1..)
            .value_parser(value_parser!(PathBuf))
            .value_hint(ValueHint::AnyPath)
            .help("Parquet or Arrow files, or folders of them, whose columns match the table's by name"),
        value("mode", "MODE", "What becomes of the table's rows [default: append]").value_parser(
            PossibleValuesParser::new([
                "append".into(),
                "create".into(),
                "overwrite".into(),
                clap::builder::PossibleValue::new("overwrite_partitions")
                    .alias("overwrite-partitions"),
            ]),
        ),
        value("partition-by", "KEYS", "A new table's partition keys, with commas between them")
            .value_delimiter(',')
            .action(ArgAction::Append),
        switch("allow-empty", "Let an overwrite have no rows"),
    ]
}

pub(super) fn run(write: Write, matches: &ArgMatches) -> Result<(), Failure> {
    let mode = args::text(matches, "mode").and_then(|mode| mode.parse().ok()).unwrap_or_default();
    let keys =
        matches.get_many::<String>("partition-by").into_iter().flatten().map(|key| key.trim());
    let write = write.mode(mode).partition_by(keys);
    let write = if matches.get_flag("allow-empty") { write.allow_empty() } else { write };
    let files: Vec<&PathBuf> = matches.get_many("files").into_iter().flatten().collect();
    let (watcher, handle) = (Watcher::new()?, write.handle());
    let outcome = std::thread::scope(|scope| {
        let writing = scope.spawn(|| write_files(write, &files));
        watch(&watcher, &handle, || writing.is_finished());
        writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    let rows = outcome.map_err(|failure| match (watcher.signal(), failure) {
        (Some(signal), Failure::Read(error)) if error.kind() == ErrorKind::Cancelled => {
            Failure::Other(128 + signal, error.to_string())
        }
        (_, Failure::Other(code, message)) => {
            Failure::Other(code, format!("{message}; {}", TableState::Unchanged))
        }
        (_, failure) => failure,
    })?;
    // The rows are published, so the command must succeed. Otherwise a scheduler would run it again.
    let _ = writeln!(io::stdout(), "wrote {rows} rows");
    Ok(())
}

fn write_files(write: Write, paths: &[&PathBuf]) -> Result<u64, Failure> {
    let files = source::sources(paths.iter().copied())?;
    // Every file is opened first, so that a bad one fails before anything is staged.
    let mut schema = None;
    for file in &files {
        let own = file.batches()?.next().transpose()?.map(|empty| empty.schema());
        schema = schema.or(own);
    }
    let mut writer = write.start(schema.as_ref().ok_or(Failure::usage("no file was given"))?)?;
    for file in &files {
        for batch in file.batches()? {
            writer.write(&batch?).inspect_err(|error| {
                if files.len() > 1 && error.kind() != ErrorKind::Cancelled {
                    let _ = writeln!(
                        io::stderr(),
                        "hive-reader: in {}, counting rows from the first file:",
                        file.path.display()
                    );
                }
            })?;
        }
    }
    Ok(writer.finish()?)
}

/// Shows the progress on a terminal, and cancels the write after a signal.
fn watch(watcher: &Watcher, handle: &WriteHandle, has_ended: impl Fn() -> bool) {
    let mut terminal = Some(io::stderr()).filter(IsTerminal::is_terminal);
    while !has_ended() {
        watcher.signal().iter().for_each(|_| handle.cancel());
        let progress = handle.progress();
        let done =
            progress.fraction.map(|done| format!(", {:.0}%", done * 100.0)).unwrap_or_default();
        let line = format!("\r\x1b[K{} {} rows{done}\r", progress.phase.name(), progress.rows);
        let _ = terminal.as_mut().map(|terminal| terminal.write_all(line.as_bytes()));
        std::thread::sleep(TICK);
    }
    let _ = terminal.map(|mut terminal| terminal.write_all(b"\x1b[K"));
}
