//! The `hive-reader` command. It is a library so that the Python wheel can include it too. It uses
//! the facade, and none of the crates below that.
//!
//! ```text
//! hive-reader read sales.orders --where "day = '2026-01-31'" -o orders.parquet
//! ```

mod args;
mod commands;
mod connection;
mod failure;
mod grammar;
mod help;
mod input;
mod options;
mod output;
mod terminal;
mod watcher;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::ArgMatches;

use crate::args::Flags;
use crate::failure::Failure;

/// Runs the command and returns its exit code. The first of `arguments` is the program's name.
///
/// This installs signal handlers and a logger, and may exit the process, so it should be the last
/// thing that a program calls.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    // Windows's older console prints the progress line's escape sequences unless it is asked to
    // obey them.
    #[cfg(windows)]
    anstyle_query::windows::enable_ansi_colors();
    let matches = grammar::command()
        .get_matches_from(arguments.into_iter().map(grammar::escape_leading_comment));
    let outcome = run(&matches);
    // Inside the wheel there is no Rust runtime to flush standard output at exit. An error here is
    // ignored, because a successful command has already flushed.
    let _ = io::stdout().flush();
    outcome.map_or_else(Failure::report, |()| 0)
}

fn run(root: &ArgMatches) -> Result<(), Failure> {
    let (name, matches) = root.subcommand().ok_or(Failure::usage("no command was given"))?;
    let (action, matches) = matches.subcommand().unwrap_or(("", matches));
    let flags = Flags([root, matches]);
    if name == "completions" {
        let mut script = Vec::new();
        if let Some(shell) = matches.get_one::<clap_complete::Shell>("shell") {
            clap_complete::generate(*shell, &mut grammar::grammar(), "hive-reader", &mut script);
        }
        return Ok(io::stdout().write_all(&script).and_then(|()| io::stdout().flush())?);
    }
    if name == help::CONNECTION_TOPIC {
        return Err(Failure::usage(
            "`connection` is no command; see `hive-reader help connection`",
        ));
    }
    start_log(&flags);
    commands::run(name, action, matches, &flags)
}

/// Logs only this project's crates. Other crates log what they parse, which may include rows or
/// credentials.
fn start_log(flags: &Flags) {
    let (mut logger, mut level) = (env_logger::Builder::new(), log::LevelFilter::Trace);
    if !flags.is_set("verbose") {
        level = log::LevelFilter::Warn;
        logger.format(|out, record| {
            let message = terminal::escape_lines(&record.args().to_string());
            writeln!(out, "hive-reader: warning: {message}")
        });
    }
    logger.filter_module("hive_", level).filter_module("hs2_", level).init();
}
