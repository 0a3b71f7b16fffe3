//! The subcommands, and the dispatch to them.

mod catalog;
mod doctor;
pub(crate) mod export;
#[cfg(feature = "iceberg")]
pub(crate) mod iceberg;
pub(crate) mod metastore;
mod read;
pub(crate) mod run;
mod token;
mod verify;
pub(crate) mod write;

use std::path::PathBuf;

use arrow_array::RecordBatch;
use clap::ArgMatches;
use hive_reader::{Builder, Plan};

use crate::args::{self, Flags};
use crate::connection;
use crate::failure::Failure;
use crate::output::{self, Format, Output};

/// Runs the subcommand `name`. `action` is its nested subcommand, or empty if it has none.
pub(crate) fn run(
    name: &str,
    action: &str,
    matches: &ArgMatches,
    flags: &Flags,
) -> Result<(), Failure> {
    let builder = connection::configure(flags)?;
    let hive = builder.clone().build()?;
    let table = args::text(matches, "table").unwrap_or_default();
    let listing = |batch: RecordBatch| Output::open(flags)?.write(batch.schema(), [Ok(batch)]);
    match name {
        "query" => {
            output::check_not_input(flags, matches.get_one::<PathBuf>("file").into_iter())?;
            let query = read::query(&hive, matches)?;
            read::write_rows(flags, || query.start())
        }
        "run" => run::run(&hive, flags, matches),
        "read" => {
            let scan = read::scan(hive.table(table)?, matches)?;
            read::write_rows(flags, || scan.start())
        }
        "export" => export::run(read::scan(hive.table(table)?, matches)?, matches, flags),
        "write" => write::run(hive.write(table)?, matches),
        "explain" => {
            let scan = read::scan(hive.table(table)?, matches)?;
            let as_json =
                matches.get_flag("json") || matches!(flags.last("format"), Some(Format::Jsonl));
            let explain = |plan: Plan| if as_json { plan.explain_json() } else { plan.explain() };
            Output::write_text(flags, &read::inspect_plan(scan, explain)??)
        }
        "verify" if matches.contains_id("limit") => {
            Err(Failure::usage("each route may choose other rows under --limit; use --where"))
        }
        "verify" => {
            let scan = |overrides: verify::Overrides| {
                let add =
                    |builder: Builder, (key, value): &(&str, &str)| builder.option(key, value);
                let hive = match overrides {
                    [] => hive.clone(),
                    _ => overrides.iter().fold(builder.clone(), add).build()?,
                };
                Ok(read::scan(hive.table(table)?, matches)?)
            };
            verify::run(scan, flags)
        }
        "doctor" => {
            let table = args::text(matches, "table")
                .map(|name| read::scan(hive.table(name)?, matches))
                .transpose()?;
            doctor::run(&hive, table, flags)
        }
        "metastore" => metastore::run(&hive, flags, action, matches),
        #[cfg(feature = "iceberg")]
        "iceberg" => iceberg::run(&hive, flags, action, matches),
        "token" => token::run(&hive, matches),
        "describe" => listing(catalog::columns(&hive.describe(table)?)?),
        "databases" => listing(catalog::names("database", hive.databases()?)?),
        "tables" => listing(catalog::names("table", hive.tables(args::text(matches, "db"))?)?),
        _ => listing(catalog::partitions(&hive.describe(table)?, &hive.partitions(table)?)?),
    }
}
