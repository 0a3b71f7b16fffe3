//! From the environment, the URL and the flags, in rising order of precedence, to a server.

use std::path::PathBuf;
use std::{env, fs};

use hive_reader::Hive;

use crate::args::{Flags, flag_options};
use crate::failure::Failure;

pub(crate) fn configure(flags: &Flags) -> Result<Hive, Failure> {
    let mut builder = Hive::builder();
    if let Some(password) = variable("HIVE_PASSWORD")? {
        builder = builder.option("password", password);
    }
    let url = flags.last::<String>("url").cloned().or(variable("HIVE_URL")?);
    builder = builder.url(&url.ok_or(Failure::usage("name the server with --url or HIVE_URL"))?);

    if let Some(path) = flags.last::<PathBuf>("password-file") {
        let unreadable = |error| Failure::usage(format!("cannot read the password file: {error}"));
        let text = fs::read_to_string(path).map_err(unreadable)?;
        let password =
            text.trim_start_matches('\u{feff}').lines().next().filter(|line| !line.is_empty());
        builder = builder.option(
            "password",
            password.ok_or(Failure::usage("the password file's first line is empty"))?,
        );
    }
    for option in flag_options() {
        for value in flags.all::<String>(option.name()) {
            builder = builder.option(option.name(), value);
        }
    }
    Ok(builder.build()?)
}

fn variable(name: &str) -> Result<Option<String>, Failure> {
    match env::var(name) {
        Err(env::VarError::NotUnicode(_)) => Err(Failure::usage(format!("{name} is not UTF-8"))),
        other => Ok(other.ok().filter(|value| !value.is_empty())),
    }
}
