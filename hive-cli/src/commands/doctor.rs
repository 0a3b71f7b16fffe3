//! `hive-reader doctor`, which connects step by step and reports each step.

use hive_reader::{Error, Hive, Plan, Route, Scan};

use super::read::inspect_plan;
use crate::args::Flags;
use crate::failure::{Failure, describe};
use crate::output::Output;

/// Prints a line for each step. After a fatal failure, the exit code is the one that a read would
/// have had.
pub(crate) fn run(hive: &Hive, table: Option<Scan>, flags: &Flags) -> Result<(), Failure> {
    let (mut lines, mut failure) = (Vec::new(), None);
    for check in hive.doctor() {
        lines.push(line(check.step, &check.outcome));
        if let (Err(error), true) = (&check.outcome, check.is_fatal) {
            let server = if check.step == "metastore" { "metastore" } else { "server" };
            failure = Some(Failure::already_shown(error, &format!("no {server} could be used")));
        }
    }
    if table.is_none() {
        lines.extend(hive.storage_identities().iter().map(|outcome| line("identity", outcome)));
    }
    if let Some(scan) = table.filter(|_| failure.is_none()) {
        let outcome = inspect_plan(scan.route(Route::Direct), storage)?;
        let identities = outcome.iter().flat_map(|(identities, _)| identities.clone());
        lines.extend(identities.map(|identity| line("identity", &Ok(identity))));
        let outcome = outcome.map(|(_, found)| found);
        lines.push(line("storage", &outcome));
        let summary = "the table's files cannot be read directly";
        failure = outcome.err().map(|error| Failure::already_shown(&error, summary));
    }
    Output::write_text(flags, &lines.join("\n"))?;
    failure.map_or(Ok(()), Err)
}

/// Planning a direct read checks storage, since it lists the table's files and opens their footers.
fn storage(plan: Plan) -> (Vec<String>, String) {
    let identities = plan.storage_identities().to_vec();
    let bytes: u64 = plan.into_splits().iter().filter_map(|split| split.file_bytes()).sum();
    (identities, format!("the table's files were listed and opened: {bytes} bytes to read"))
}

fn line(step: &str, outcome: &Result<String, Error>) -> String {
    match outcome {
        Ok(found) => format!("ok    {step:<9}  {found}"),
        Err(error) => format!("FAIL  {step:<9}  {}", describe(error)),
    }
}
