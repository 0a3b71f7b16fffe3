//! Reads `~/.aws/config` and `~/.aws/credentials` as AWS's command does.
//!
//! The command uses Python's `configparser`. AWS's library has another grammar, and passes over what
//! it does not know, such as a quoted name or a file that is not UTF-8. That can leave a profile
//! without its role, and so with another identity. No INI crate has Python's rule on indentation.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{env, fs};

use hive_model::ErrorKind;

use crate::Error;
use crate::settings::variable;

/// The sections of both files. Those of the config file have one space after their kind, and no
/// quotes, as in `profile my name`.
pub(crate) struct Files {
    pub(crate) config: BTreeMap<String, Section>,
    pub(crate) credentials: BTreeMap<String, Section>,
}

#[derive(Clone, Default)]
pub(crate) struct Section {
    /// A value with nested settings starts with a line end, and has one before each of them.
    pub(crate) values: BTreeMap<String, String>,
    /// What makes the section ambiguous. It matters only if the section is used.
    pub(crate) problem: Option<Error>,
}

impl Files {
    pub(crate) fn read() -> Result<Files, Error> {
        Ok(Files {
            config: read("AWS_CONFIG_FILE", "~/.aws/config", config_heading)?,
            credentials: read("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials", str::to_string)?,
        })
    }

    #[cfg(test)]
    pub(crate) fn of(config: &[u8], credentials: &[u8]) -> Result<Files, Error> {
        Ok(Files {
            config: parse(config, "config", config_heading)?,
            credentials: parse(credentials, "credentials", str::to_string)?,
        })
    }
}

fn read(
    variable_name: &str,
    default: &str,
    name_of: fn(&str) -> String,
) -> Result<BTreeMap<String, Section>, Error> {
    let given = variable(variable_name).unwrap_or(default.into());
    let path = match (given.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(&given),
    };
    let failed = |problem: String| Err(Error::new(ErrorKind::Authentication, problem));
    match fs::read(&path) {
        Ok(contents) => parse(&contents, &given, name_of),
        Err(error) if path.is_file() => failed(format!("{given} cannot be read: {error}")),
        Err(_) if given.contains('$') => {
            failed(format!("{given} is a path whose variable nothing has expanded"))
        }
        Err(_) => Ok(BTreeMap::new()),
    }
}

fn config_heading(heading: &str) -> String {
    match heading.split_once(char::is_whitespace) {
        Some((kind, name)) => format!("{kind} {}", name.trim().trim_matches(['"', '\''])),
        None if heading == "default" => "profile default".into(),
        None => heading.into(),
    }
}

/// No message quotes a line, since any may hold a secret.
fn parse(
    contents: &[u8],
    file: &str,
    name_of: fn(&str) -> String,
) -> Result<BTreeMap<String, Section>, Error> {
    let (mut sections, mut headings) = (BTreeMap::<String, Section>::new(), BTreeSet::new());
    // The last key is kept with its indentation, because a deeper line continues its value.
    let (mut name, mut last_key) = (None, None::<(String, usize)>);
    for (number, whole) in (1..).zip(encoding_rs::UTF_8.decode(contents).0.lines()) {
        let (line, indent) = (whole.trim(), whole.len() - whole.trim_start().len());
        let error =
            |what| Error::new(ErrorKind::Authentication, format!("{file}, line {number}: {what}"));
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        if let Some((heading, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            let name = name.insert(name_of(heading.trim())).clone();
            // Of two spellings of one name, such as `default` and `profile default`, the later wins.
            let problem = (!headings.insert(heading.to_string()))
                .then(|| error("the section is there twice"));
            sections.insert(name, Section { problem, ..Section::default() });
            last_key = None;
            continue;
        }
        let section = name.as_ref().and_then(|name| sections.get_mut(name));
        let section =
            section.ok_or_else(|| error("a heading such as [default] must come first"))?;
        let continued = last_key.as_ref().filter(|(_, own_indent)| indent > *own_indent);
        let problem = match continued.and_then(|(key, _)| section.values.get_mut(key)) {
            Some(value) if value.is_empty() || value.starts_with('\n') => {
                value.push_str(&format!("\n  {line}"));
                continue;
            }
            Some(_) => "it is indented, and so is a part of the value above it",
            None => match line.split_once(['=', ':']) {
                Some((key, value)) if is_key(key.trim()) => {
                    let (key, value) = (key.trim().to_lowercase(), value.trim());
                    last_key = Some((key.clone(), indent));
                    match section.values.insert(key, value.into()) {
                        Some(earlier) if earlier != value => "the key has had another value",
                        _ => continue,
                    }
                }
                _ => "it is not of the form key = value",
            },
        };
        section.problem.get_or_insert_with(|| error(problem));
    }
    // To `configparser`, this section has the defaults of all others.
    for (key, value) in sections.remove("DEFAULT").unwrap_or_default().values {
        for section in sections.values_mut() {
            section.values.entry(key.clone()).or_insert_with(|| value.clone());
        }
    }
    Ok(sections)
}

fn is_key(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_whitespace)
}
