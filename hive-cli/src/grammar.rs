//! The command line's grammar: every subcommand and flag, with its help text.

use std::ffi::OsString;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command, ValueHint, value_parser};
use hive_reader::{OPTIONS, OptionInfo};

use crate::args::{path, switch, table, value};
use crate::failure::EXIT_CODES;
use crate::options::flag_name;
use crate::{commands, help, output};

/// Returns the grammar with its help laid out.
pub(crate) fn command() -> Command {
    help::arrange(grammar(), connection())
}

/// Returns the grammar with no shared flag hidden, so that a shell can complete them all.
pub(crate) fn grammar() -> Command {
    let command =
        |name, about| Command::new(name).about(about).args_override_self(true).args(shared());
    let shell = Arg::new("shell")
        .value_name("SHELL")
        .required(true)
        .value_parser(value_parser!(clap_complete::Shell));
    Command::new("hive-reader")
        .about(
            "Reads Apache Hive tables and queries into Arrow, Parquet, CSV, JSON Lines and Excel",
        )
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args_override_self(true)
        .after_help(EXIT_CODES)
        .args(shared())
        .subcommands([
            command("query", "Run one SQL statement").args(query()),
            command("run", "Run every statement of a beeline script, in one session")
                .args(commands::run::arguments()),
            command("read", "Read a table or view").arg(table()).args(scan()),
            command(
                "export",
                "Copy a table to partition folders of Parquet, and resume if stopped",
            )
            .arg(table())
            .args(commands::export::arguments())
            .args(scan()),
            command("write", "Write Parquet or Arrow files into a table, with one statement")
                .arg(table())
                .args(commands::write::arguments()),
            command("explain", "Show how `read` would run, without running it")
                .arg(table())
                .args(scan())
                .arg(switch("json", "As one JSON object")),
            command("verify", "Read a table through HiveServer2 and from its files, and compare")
                .arg(table())
                .args(scan().map(|arg| {
                    let is_irrelevant =
                        ["limit", "route", "snapshot", "as-of"].contains(&arg.get_id().as_str());
                    arg.hide(is_irrelevant)
                })),
            command("describe", "List a table's columns").arg(table()),
            command("databases", "List the databases"),
            command("tables", "List a database's tables and views")
                .arg(Arg::new("db").value_name("DB")),
            command("partitions", "List a table's partitions").arg(table()),
            command("doctor", "Connect step by step, and name the step that fails")
                .arg(
                    table()
                        .required(false)
                        .help("A table whose storage to check too, as a direct read would"),
                )
                .args(scan().map(|arg| {
                    let is_irrelevant = arg.get_id() != "where";
                    arg.hide(is_irrelevant).requires("table")
                })),
            command("token", "Fetch, renew or cancel a delegation token, signed in with Kerberos")
                .args([
                    Arg::new("action")
                        .value_name("ACTION")
                        .required(true)
                        .value_parser(["fetch", "renew", "cancel"]),
                    path("path", "The token's file, or - for standard output or input")
                        .long(None)
                        .required(true),
                ]),
            commands::metastore::command(command),
            #[cfg(feature = "iceberg")]
            commands::iceberg::command(command),
            Command::new("completions").about("Print a shell's completion script").arg(shell),
        ])
}

/// Puts a space before SQL that starts with a `--` comment, so that clap does not parse it as a
/// flag.
pub(crate) fn escape_leading_comment(argument: OsString) -> OsString {
    let is_flag = |text: &str| {
        text.split_once('=').is_some_and(|(name, _)| !name.contains(char::is_whitespace))
    };
    match argument.to_str() {
        Some(text) if text.starts_with("--") && text.contains('\n') && !is_flag(text) => {
            format!(" {text}").into()
        }
        _ => argument,
    }
}

fn query() -> [Arg; 3] {
    [
        Arg::new("sql")
            .value_name("SQL")
            .required_unless_present("file")
            .help("The statement, after any SET and USE"),
        path("file", "Read the SQL from a file, or - for standard input")
            .short('f')
            .conflicts_with("sql"),
        value(
            "schema",
            "COLUMNS",
            "The result's columns, which types nested ones: 'id int, tags array<string>'",
        ),
    ]
}

fn scan() -> [Arg; 6] {
    [
        value("columns", "A,B", "Only these columns, in this order")
            .value_delimiter(',')
            .action(ArgAction::Append),
        value(
            "where",
            "CONDITION",
            "Only rows that pass, such as \"day >= '2026-01-01' AND id IN (1, 2)\"",
        )
        .allow_hyphen_values(true)
        .action(ArgAction::Append),
        value("limit", "ROWS", "At most this many rows, counted after --where")
            .value_parser(value_parser!(u64)),
        value("route", "ROUTE", "Where the rows come from [default: hs2]")
            .value_parser(PossibleValuesParser::new(["hs2", "auto", "direct"])),
        value("snapshot", "ID", "An Iceberg snapshot or a Delta version, on the direct route")
            .allow_negative_numbers(true)
            .value_parser(value_parser!(i64)),
        value("as-of", "TIME", "The Iceberg snapshot of a time such as '2026-01-31 09:30:00Z'")
            .conflicts_with("snapshot"),
    ]
}

fn shared() -> impl Iterator<Item = Arg> {
    let file = path(
        "output",
        "Write here, replacing the file only on success; its extension sets the format",
    );
    let verbose = switch("verbose", "Log each step to standard error, without SQL or values");
    let output =
        [file.short('o')].into_iter().chain(output::arguments()).chain([verbose.short('v')]);
    output.map(|arg| arg.help_heading(help::OUTPUT_HEADING)).chain(connection())
}

fn connection() -> impl Iterator<Item = Arg> {
    let url = value(
        "url",
        "URL",
        "jdbc:hive2://host:port/database or hive://user@host:port/database [env: HIVE_URL]",
    );
    let option = |option: &'static OptionInfo| {
        let arg = Arg::new(option.name())
            .long(flag_name(option))
            .help(option.help())
            .value_name(option.value());
        match option.value() {
            "true|false" => arg.num_args(0..=1).require_equals(true).default_missing_value("true"),
            "KEY=VALUE" => arg.action(ArgAction::Append),
            "FILE" => arg.value_hint(ValueHint::FilePath),
            "SECRET" => {
                path(option.name(), "").long(format!("{}-file", flag_name(option))).help(format!(
                    "{}, on this file's first line [env: {}]",
                    option.help(),
                    option.variable()
                ))
            }
            _ => arg,
        }
    };
    let connection = [url].into_iter().chain(OPTIONS.iter().map(option));
    connection.map(|arg| arg.help_heading(help::CONNECTION_HEADING))
}

#[test]
fn the_grammar_is_consistent() {
    command().debug_assert();
}
