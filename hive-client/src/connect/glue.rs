//! The check of Glue, which says where it is and who asks.

use crate::catalog::Glue;
use crate::{Error, Options, Records};

/// Lists the databases. Returns `None` if the options name no Glue.
pub(super) fn check(options: &Options) -> Option<Result<String, Error>> {
    let list = |mut glue: Glue| {
        let (whereabouts, count) = (glue.whereabouts()?, glue.databases()?.len());
        Ok(format!("{whereabouts}, lists {count} databases"))
    };
    Some(Glue::of(options, &options.interrupt()).transpose()?.and_then(list))
}
