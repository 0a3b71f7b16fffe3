//! The chosen profile, with the one source of credentials that AWS's command would take from it.

use std::collections::BTreeMap;

use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_runtime::env_config::file::{EnvConfigFileKind, EnvConfigFiles};
use aws_types::service_config::ServiceConfigKey;
use hive_model::ErrorKind;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::files::{Files, Section};
use crate::settings::variable;
use crate::{Error, Settings};

/// STS and SSO answer here for callers that have set no region.
const DEFAULT_REGION: &str = "us-east-1";
/// What AWS's library does not allow in the name of a section.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'_')
    .remove(b'-')
    .remove(b'/')
    .remove(b'.')
    .remove(b'@')
    .remove(b':')
    .remove(b'+');

const WEB_IDENTITY: &[&str] = &["web_identity_token_file"];
const SSO: &[&str] =
    &["sso_account_id", "sso_role_name", "sso_session", "sso_start_url", "sso_region"];
const KEYS: &[&str] =
    &["aws_access_key_id", "aws_secret_access_key", "aws_session_token", "aws_security_token"];
const LOGIN: &[&str] = &["login_session"];
const PROCESS: &[&str] = &["credential_process"];

type Values = BTreeMap<String, String>;

pub(crate) struct Profile {
    pub(crate) name: String,
    /// The profile, and then each `source_profile` in turn. It is empty if there is no such profile.
    chain: Vec<(String, Values)>,
    /// The `sso-session` and `services` sections that the chain names, under their headings.
    others: BTreeMap<String, Values>,
}

impl Profile {
    pub(crate) fn load(settings: &Settings) -> Result<Profile, Error> {
        Profile::of(settings.named_profile().unwrap_or("default".into()), &Files::read()?)
    }

    fn of(name: String, files: &Files) -> Result<Profile, Error> {
        let (mut chain, mut others) = (Vec::<(String, Values)>::new(), BTreeMap::new());
        let mut next = Some(name.clone());
        // The library reports a source that is missing, or a loop.
        while let Some(name) = next.take().filter(|next| chain.iter().all(|it| it.0 != *next))
            && let Some(values) = with_one_source(&name, files)?
        {
            for (key, kind) in [("sso_session", "sso-session"), ("services", "services")] {
                let Some(named) = values.get(key) else { continue };
                let section = checked(files.config.get(&format!("{kind} {named}")))?;
                others.extend(section.map(|it| (format!("{kind} {}", escaped(named)), it.clone())));
            }
            next = values.get("source_profile").cloned();
            chain.push((name, values));
        }
        Ok(Profile { name, chain, others })
    }

    /// AWS's command fails on a misspelt profile. Its library would go on to the instance's role.
    pub(crate) fn check_exists(&self) -> Result<(), Error> {
        if self.name == "default" || !self.chain.is_empty() {
            return Ok(());
        }
        let message = format!(
            "the AWS profile `{0}` is in neither ~/.aws/config, as [profile {0}], nor \
             ~/.aws/credentials, as [{0}]",
            self.name
        );
        Err(Error::new(ErrorKind::Authentication, message))
    }

    /// What to try if the library fails on this profile.
    pub(crate) fn advice(&self) -> Option<&'static str> {
        let all = |key| self.chain.iter().filter_map(move |(_, values)| values.get(key));
        Some(if all("mfa_serial").chain(all("login_session")).next().is_some() {
            "an MFA code and `aws login` are not supported, so name a profile that has \
             `credential_process = aws configure export-credentials --profile NAME`"
        } else if all("sso_session").any(|name| escaped(name) != *name) {
            "rename the sso-session with only letters, digits and hyphens, and log in again"
        } else if all("sso_role_name").next().is_some() {
            "try `aws sso login`"
        } else if all("credential_process").next().is_some() {
            "its output is not shown, so run it to see why; it must print AWS's JSON, with any \
             Expiration as in RFC 3339"
        } else {
            return None;
        })
    }

    pub(crate) fn has_role(&self) -> bool {
        self.get("role_arn").is_some()
    }

    /// Whether the profile names a source of credentials, and not just a region or the like.
    pub(crate) fn has_credentials(&self) -> bool {
        self.kind().is_some()
    }

    pub(crate) fn source(&self) -> String {
        format!("the profile `{}` ({})", self.name, self.kind().unwrap_or_default())
    }

    /// The region that was chosen, without asking the instance.
    pub(crate) fn region(&self, settings: &Settings) -> Option<String> {
        let in_variables = || variable("AWS_REGION").or_else(|| variable("AWS_DEFAULT_REGION"));
        let in_profile = || self.get("region").map(String::from);
        settings.region.clone().or_else(in_variables).or_else(in_profile)
    }

    pub(crate) fn region_for_sts(&self, settings: &Settings) -> Region {
        Region::new(self.region(settings).unwrap_or(DEFAULT_REGION.into()))
    }

    /// The name and the file under which AWS's library finds this profile.
    pub(crate) fn for_library(&self) -> (String, EnvConfigFiles) {
        let file = EnvConfigFiles::builder().with_contents(EnvConfigFileKind::Config, self.text());
        (escaped(&self.name), file.build())
    }

    pub(crate) async fn sdk_config(&self, settings: &Settings) -> SdkConfig {
        let ((name, file), loader) =
            (self.for_library(), aws_config::defaults(BehaviorVersion::latest()));
        let loader = loader.profile_name(name).profile_files(file);
        loader.region(self.region_for_sts(settings)).no_credentials().load().await
    }

    pub(crate) async fn endpoint(&self, settings: &Settings, service: &str) -> Option<String> {
        let key = ServiceConfigKey::builder().service_id(service).env("AWS_ENDPOINT_URL");
        let key = key.profile("endpoint_url").build().ok()?;
        let endpoint = self.sdk_config(settings).await.service_config()?.load_config(key);
        endpoint.map(|url| url.trim().to_string()).filter(|url| !url.is_empty())
    }

    fn text(&self) -> String {
        let profiles =
            self.chain.iter().map(|(name, it)| (format!("profile {}", escaped(name)), it));
        let mut text = String::new();
        for (heading, values) in profiles.chain(self.others.iter().map(|(a, b)| (a.clone(), b))) {
            text += &format!("[{heading}]\n");
            for (key, value) in values {
                let value = match key.as_str() {
                    "source_profile" | "sso_session" | "services" => escaped(value),
                    "credential_process" if cfg!(unix) => for_shell(value),
                    _ => value.clone(),
                };
                text += &format!("{key} = {value}\n");
            }
        }
        text
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.chain.first()?.1.get(key).map(String::as_str)
    }

    fn kind(&self) -> Option<String> {
        let has = |keys: &[&str]| keys.iter().any(|key| self.get(key).is_some());
        Some(match self.get("role_arn") {
            Some(arn) => format!("the role {arn}"),
            None if has(WEB_IDENTITY) => "a web identity".into(),
            None if has(SSO) => "SSO".into(),
            None if has(LOGIN) => "aws login".into(),
            None if has(PROCESS) => "credential_process".into(),
            None if has(&["credential_source"]) => "credential_source".into(),
            None if has(KEYS) => "keys".into(),
            None => return None,
        })
    }
}

/// A profile's values from both files, less the sources that AWS's command ranks below another. Its
/// library ranks them otherwise, and would mix one file's keys with the other's token.
fn with_one_source(name: &str, files: &Files) -> Result<Option<Values>, Error> {
    let config = checked(files.config.get(&format!("profile {name}")))?;
    let credentials = checked(files.credentials.get(name))?;
    if config.or(credentials).is_none() {
        return Ok(None);
    }
    // A blank role stays, so that it fails instead of leaving the source's own identity.
    let filled = |section: Option<&Values>| {
        let mut values = section.cloned().unwrap_or_default();
        values.retain(|key, value| !value.is_empty() || key == "role_arn");
        values
    };
    let (config, credentials) = (filled(config), filled(credentials));
    let both: Values = config.clone().into_iter().chain(credentials.clone()).collect();
    // Each source has the keys that show that it is set up, all of its keys, and where they count.
    let ranked = [
        (WEB_IDENTITY, WEB_IDENTITY, &both),
        (&SSO[..2], SSO, &both),
        (&KEYS[..2], KEYS, &credentials),
        (LOGIN, LOGIN, &both),
        (PROCESS, PROCESS, &both),
        (&KEYS[..2], KEYS, &config),
    ];
    let mut values = both.clone();
    values.retain(|key, _| ranked.iter().all(|(_, keys, _)| !keys.contains(&key.as_str())));
    if let Some((_, keys, place)) =
        ranked.iter().find(|(signs, _, place)| signs.iter().any(|key| place.contains_key(*key)))
    {
        values.extend(
            keys.iter().filter_map(|key| Some((key.to_string(), place.get(*key)?.clone()))),
        );
    }
    if let Some(token) = values.remove("aws_security_token") {
        values.entry("aws_session_token".into()).or_insert(token);
    }
    // `aws configure sso` leaves these behind when it moves a profile to a session.
    if values.contains_key("sso_session") {
        values.retain(|key, _| key != "sso_start_url" && key != "sso_region");
    }
    Ok(Some(values))
}

/// AWS's command splits a process's words itself, but its library gives them to `sh`, which would
/// expand `$` and stop at `&`. The library also takes a `#` or `;` after a space for a comment.
fn for_shell(command: &str) -> String {
    let quoted = |word: &String| {
        format!("'{}'", word.replace('\'', r"'\''").replace('#', "''#").replace(';', "'';"))
    };
    // A quote that is never closed is left for the shell to fail on.
    shlex::split(command)
        .map_or("'".into(), |words| words.iter().map(quoted).collect::<Vec<_>>().join(" "))
}

fn checked(section: Option<&Section>) -> Result<Option<&Values>, Error> {
    section.map(|it| it.problem.clone().map_or(Ok(&it.values), Err)).transpose()
}

fn escaped(name: &str) -> String {
    utf8_percent_encode(name, ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: &str = "aws_access_key_id = id\naws_secret_access_key = secret\n";

    fn text(name: &str, config: &[u8], credentials: &str) -> Result<String, String> {
        let files = Files::of(config, credentials.as_bytes());
        let profile = files.and_then(|files| Profile::of(name.into(), &files));
        profile.map(|it| it.text()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_gives_the_same_role_however_it_was_saved_or_typed() {
        let clean = "[profile p]\nrole_arn = arn:x\nsource_profile = my keys\n";
        let wide = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let due = format!(
            "[profile p]\nrole_arn = arn:x\nsource_profile = my%20keys\n[profile my%20keys]\n{KEYS}"
        );
        for config in [
            clean.into(),
            wide,
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).into(),
            [b"# Jos\xe9\n", clean.as_bytes()].concat(),
            clean.replace("[profile p]", "  [profile  \"p\"] # note").into(),
            clean.replace("\nrole_arn =", "\n  ROLE_ARN:").replace("\nsource", "\n  source").into(),
            format!("[profile other]\nbroken\n[p]\nrole_arn = arn:y\n{clean}").into(),
            "[DEFAULT]\nrole_arn = arn:x\n[profile p]\nsource_profile = my keys".into(),
        ] {
            assert_eq!(text("p", &config, &format!("[my keys]\n{KEYS}")), Ok(due.clone()));
        }
    }

    #[test]
    fn sources_are_ranked_as_botocore_ranks_them() {
        let (process, sso) =
            ("credential_process = 'run'\n", "sso_role_name = r\nsso_session = s\n");
        let stale = "aws_access_key_id = old\naws_session_token = old\n";
        for (config, credentials, due) in [
            (process, KEYS, KEYS),
            (&format!("{process}{KEYS}"), "", process),
            (stale, KEYS, KEYS),
            (&format!("{process}[profile default]\n{KEYS}"), "", KEYS),
            ("login_session = l\nsso_start_url = u\n", KEYS, KEYS),
            (&format!("credential_process =\n{KEYS}aws_session_token =\n"), "", KEYS),
            (&format!("{sso}sso_region = old\n"), KEYS, sso),
            (
                "",
                &format!("{KEYS}aws_security_token = t"),
                &format!("{KEYS}aws_session_token = t\n"),
            ),
        ] {
            let (config, credentials) =
                (format!("[default]\n{config}"), format!("[default]\n{credentials}"));
            let due = format!("[profile default]\n{due}");
            assert_eq!(text("default", config.as_bytes(), &credentials), Ok(due));
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_process_gets_its_arguments_as_they_were_written() {
        let command = for_shell(r#"printf [%s] a?b=1&c svc$HOME "team #2" "it's" x;y"#);
        let printed = std::process::Command::new("sh").args(["-c", &command]).output().unwrap();
        assert_eq!(printed.stdout, b"[a?b=1&c][svc$HOME][team #2][it's][x;y]");
        assert!(!command.contains(" #"));
    }

    #[test]
    fn nested_settings_stay_nested() {
        let config = "[profile p]\nservices = s\n[services s]\ns3 = \n  endpoint_url = u\n";
        assert_eq!(text("p", config.as_bytes(), ""), Ok(config.into()));
    }

    #[test]
    fn an_ambiguous_line_is_named_and_not_quoted() {
        for (config, due) in [
            ("region = a", "line 1: a heading such as [default] must come first"),
            ("[default]\n[default]", "line 2: the section is there twice"),
            ("[default]\nrole_arn = a\nrole_arn = b", "line 3: the key has had another value"),
            ("[default]\nexport A=secret", "line 2: it is not of the form key = value"),
            (
                "[default]\nregion = a\n  role_arn = b",
                "line 3: it is indented, and so is a part of the value above it",
            ),
        ] {
            assert_eq!(text("default", config.as_bytes(), ""), Err(format!("config, {due}")));
        }
    }
}
