//! The `doctor` command's report.

use hive_reader::Hive;

use crate::args::Flags;
use crate::failure::{Failure, describe};
use crate::output::Output;

/// Prints a line for each step. It fails as a read would, if no server opened a session.
pub(crate) fn run(hive: &Hive, flags: &Flags) -> Result<(), Failure> {
    let (mut lines, mut works, mut last_error) = (Vec::new(), false, None);
    for check in hive.doctor() {
        works |= check.step == "session" && check.outcome.is_ok();
        lines.push(match check.outcome {
            Ok(found) => format!("ok    {:<9}  {found}", check.step),
            Err(error) => {
                format!("FAIL  {:<9}  {}", check.step, describe(last_error.insert(error)))
            }
        });
    }
    Output::write_text(flags, &lines.join("\n"))?;
    last_error.filter(|_| !works).map_or(Ok(()), |error| Err(Failure::already_shown(&error)))
}
