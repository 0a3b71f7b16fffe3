//! Refuses the AWS files that AWS's library would read otherwise than AWS's command does.
//!
//! The library takes a file that it cannot read for an empty one, and passes over a heading that it
//! does not know. Either can leave a profile without its role, and so with another identity.

use std::path::PathBuf;
use std::{env, fs};

use hive_model::ErrorKind;

use crate::Error;
use crate::settings::variable;

const FILES: [(&str, &str); 2] =
    [("AWS_CONFIG_FILE", "~/.aws/config"), ("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials")];

pub(crate) fn check(profile: &str) -> Result<(), Error> {
    FILES.iter().try_for_each(|(name, default)| {
        let given = variable(name).unwrap_or(default.to_string());
        let path = match (given.strip_prefix("~/"), env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(&given),
        };
        let problem = match fs::read(path) {
            Ok(contents) => problem_in(&contents, profile),
            Err(_) => {
                given.contains('$').then(|| "is a path whose variable nothing has expanded".into())
            }
        };
        problem.map_or(Ok(()), |problem| {
            Err(Error::new(ErrorKind::Authentication, format!("{given} {problem}")))
        })
    })
}

fn problem_in(contents: &[u8], profile: &str) -> Option<String> {
    let Some(text) = str::from_utf8(contents).ok().filter(|text| !text.starts_with('\u{feff}'))
    else {
        return Some("must be saved as UTF-8 without a byte order mark".into());
    };
    let headings = text.lines().filter_map(|line| Some(line.strip_prefix('[')?.split_once(']')?.0));
    // Both the command and the library pass over `[name]` beside `[profile name]`.
    let has_prefixed = profile != "default" && text.contains(&format!("[profile {profile}]"));
    let headings = headings.filter(|heading| !has_prefixed || *heading != profile);
    let names = headings.map(|heading| heading.trim().trim_start_matches("profile ").trim());
    match names.filter(|name| name.trim_matches(['"', '\'']) == profile).collect::<Vec<_>>()[..] {
        [] => None,
        [only] if only == profile => None,
        [_] => Some(format!("has quotes around the profile `{profile}`; remove them")),
        _ => Some(format!("has the profile `{profile}` twice")),
    }
}

#[test]
fn a_file_that_could_hide_a_role_is_refused() {
    assert_eq!(problem_in(b"[default]\r\n[profile p] # note\r\n[profile pp]\n[p]", "p"), None);
    for contents in [
        &b"# Jos\xe9\n[profile p]\n"[..],
        b"\xff\xfe[\0",
        b"\xef\xbb\xbf[p]\n",
        b"[profile \"p\"]\n",
        b"[p]\n[p]\n",
    ] {
        assert!(problem_in(contents, "p").is_some(), "{contents:?}");
    }
}
