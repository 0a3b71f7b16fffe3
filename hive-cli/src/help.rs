//! Lays out `--help`. Each command shows an example and then its own flags. The connection's flags,
//! which every command accepts, are listed once, under `help connection`.

use clap::{Arg, Command};

pub(crate) const OUTPUT_HEADING: &str = "Output";
pub(crate) const CONNECTION_HEADING: &str = "Connection and reading";
/// The subcommand that exists only to be the subject of `help connection`.
pub(crate) const CONNECTION_TOPIC: &str = "connection";

const POINTER: &str = "\
The server comes from --url or HIVE_URL. For signing in, TLS, timeouts and the other flags that
every command takes, see `hive-reader help connection`.";

/// What a command prints, which decides the output flags that its help shows.
#[derive(Clone, Copy, PartialEq)]
enum Prints {
    Rows,
    Text,
    Nothing,
}

/// Each command's words, what it prints, and the arguments of its examples, one to a line.
const PAGES: &[(&str, Prints, &str)] = &[
    (
        "",
        Prints::Rows,
        "--url jdbc:hive2://hs2.example.com:10000/sales read orders -o orders.parquet\n\
         run daily.sql --hivevar day=2026-01-31",
    ),
    (
        "query",
        Prints::Rows,
        "\"SELECT region, sum(total) FROM orders GROUP BY region\" -o sums.xlsx",
    ),
    ("run", Prints::Rows, "daily.sql --hivevar day=2026-01-31 > report.csv"),
    (
        "read",
        Prints::Rows,
        "orders --columns id,total --where \"day = '2026-01-31'\" -o day.parquet",
    ),
    (
        "export",
        Prints::Nothing,
        "orders out/orders --where \"day >= '2026-01-01'\" --jobs 4 --resume",
    ),
    (
        "write",
        Prints::Nothing,
        "scores day.parquet --mode overwrite_partitions --staging hdfs:///tmp/ana",
    ),
    ("explain", Prints::Text, "orders --where \"day = '2026-01-31'\" --route auto"),
    ("verify", Prints::Text, "orders --where \"day = '2026-01-31'\""),
    ("describe", Prints::Rows, "sales.orders"),
    ("databases", Prints::Rows, "--no-header"),
    ("tables", Prints::Rows, "sales"),
    ("partitions", Prints::Rows, "sales.orders --format jsonl"),
    ("doctor", Prints::Text, "--url jdbc:hive2://hs2.example.com:10000/sales"),
    ("token", Prints::Nothing, "fetch hive.token"),
    ("metastore", Prints::Nothing, "show sales.orders --metastore thrift://hms.example.com:9083"),
    ("metastore show", Prints::Rows, "sales.orders"),
    (
        "metastore create-table",
        Prints::Nothing,
        "events --schema 'id bigint' --stored-as parquet --location s3a://lake/events",
    ),
    ("metastore create-view", Prints::Nothing, "ids 'SELECT id FROM orders' --schema 'id bigint'"),
    ("metastore drop-table", Prints::Nothing, "sales.events"),
    ("metastore create-database", Prints::Nothing, "staging --location s3a://lake/staging"),
    ("metastore drop-database", Prints::Nothing, "staging"),
    ("iceberg", Prints::Nothing, "append sales.events monday.parquet"),
    ("iceberg create", Prints::Text, "sales.events monday.parquet --partition-by 'day(t)'"),
    ("iceberg append", Prints::Text, "sales.events tuesday.parquet wednesday.parquet"),
    ("iceberg unlock", Prints::Nothing, "sales.events 4711"),
    (
        "completions",
        Prints::Nothing,
        "bash > ~/.local/share/bash-completion/completions/hive-reader",
    ),
];

/// Gives `grammar` and its subcommands their examples, and hides the flags that are not their own.
pub(crate) fn arrange(grammar: Command, connection: impl Iterator<Item = Arg>) -> Command {
    let example = "Example:\n  hive-reader tables --url jdbc:hive2://hs2.example.com:10000/sales \
                   --auth ldap --ssl --user ana --password-file ~/.hive-password";
    let topic = Command::new(CONNECTION_TOPIC)
        .about("The flags that every command takes. They override the URL.")
        .help_template(format!("{{about}}\n\n{example}\n\n{{all-args}}"))
        .disable_help_flag(true)
        .arg(Arg::new("help").long("help").short('h').action(clap::ArgAction::Help).hide(true))
        .hide(true)
        .args(connection);
    page(grammar, "").subcommand(topic)
}

fn page(command: Command, words: &str) -> Command {
    let found = PAGES.iter().find(|(name, ..)| *name == words);
    let (prints, examples) = found.map_or((Prints::Rows, ""), |(_, prints, text)| (*prints, *text));
    let start = format!("hive-reader {words}");
    let examples: String =
        examples.lines().map(|line| format!("  {} {line}\n", start.trim_end())).collect();
    let after = match command.get_after_help() {
        Some(own) => format!("{POINTER}\n\n{own}"),
        None => POINTER.into(),
    };
    command
        // An example is part of the template, because clap would wrap it anywhere else.
        .help_template(format!(
            "{{about}}\n\nExample:\n{examples}\n{{usage-heading}} {{usage}}\n\n{{all-args}}{{after-help}}"
        ))
        .after_help(after)
        .mut_args(|arg| if is_shown(&arg, words, prints) { arg } else { arg.hide(true) })
        .mut_subcommands(|inner| {
            let words = format!("{words} {}", inner.get_name());
            page(inner, words.trim_start())
        })
}

fn is_shown(arg: &Arg, words: &str, prints: Prints) -> bool {
    match (arg.get_help_heading(), arg.get_id().as_str()) {
        (Some(OUTPUT_HEADING), "verbose") => true,
        (Some(OUTPUT_HEADING), "output") => prints != Prints::Nothing,
        (Some(OUTPUT_HEADING), _) => prints == Prints::Rows,
        (Some(CONNECTION_HEADING), "hivevar" | "hiveconf") => matches!(words, "query" | "run"),
        (Some(CONNECTION_HEADING), "staging") => words == "write",
        (Some(CONNECTION_HEADING), _) => false,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grammar;

    fn help(words: &[&str]) -> String {
        let arguments = [&["hive-reader"], words].concat();
        grammar::command().try_get_matches_from(arguments).unwrap_err().to_string()
    }

    /// Splits an example as a shell would, up to any redirection.
    fn shell_words(line: &str) -> Vec<String> {
        let (mut words, mut quote) = (vec![String::new()], None);
        for c in line.split(" > ").next().unwrap().trim().chars() {
            match (quote, c) {
                (None, '"' | '\'') => quote = Some(c),
                (Some(open), _) if open == c => quote = None,
                (None, ' ') => words.push(String::new()),
                _ => words.last_mut().unwrap().push(c),
            }
        }
        words
    }

    fn check_examples(text: &str) {
        let examples = text.split("\n\n").nth(1).unwrap().strip_prefix("Example:\n");
        for example in examples.unwrap_or_else(|| panic!("add a row to PAGES: {text}")).lines() {
            grammar::command().try_get_matches_from(shell_words(example)).unwrap();
        }
    }

    fn check(command: &Command, words: &[&str]) {
        let text = help(&[words, &["--help"]].concat());
        check_examples(&text);
        assert!(text.contains("help connection") && !text.contains("--keytab"), "{text}");
        for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set()) {
            check(inner, &[words, &[inner.get_name()]].concat());
        }
    }

    #[test]
    fn every_page_starts_with_an_example_that_parses_and_omits_the_connection() {
        check(&grammar::command(), &[]);
    }

    #[test]
    fn help_connection_lists_every_option() {
        let text = help(&["help", "connection"]);
        check_examples(&text);
        for option in hive_reader::OPTIONS {
            assert!(text.contains(&format!("--{}", crate::options::flag_name(option))), "{text}");
        }
    }
}
