//! Connects exactly as a read would, and reports the outcome of each step. It tries no other
//! profile, so it never sends a password that a read would not send.

use hs2_auth::{Auth, Interrupt, Protection, Step};

use super::candidates::candidates;
use super::failover::may_try_next;
use crate::{Config, Error, Metastore, Options, Session};

/// The outcome of one step of connecting.
#[derive(Debug)]
#[non_exhaustive]
pub struct Check<E = Error> {
    /// The step's name: `options`, `discovery`, `dns`, `tcp`, `tls`, `transport`, `auth`,
    /// `session`, `timeout` or `metastore`.
    pub step: &'static str,
    /// What was found, or what failed and what to try.
    pub outcome: Result<String, E>,
    /// Whether this failure stops the configuration from working.
    ///
    /// One server's failure is not fatal if another server works. A metastore's failure is not
    /// fatal if only `hive_site` names the metastore and a HiveServer2 is configured too.
    pub is_fatal: bool,
}

impl Check {
    /// Converts the check's error to the caller's own type.
    pub fn map_error<E>(self, convert: impl FnOnce(Error) -> E) -> Check<E> {
        Check { step: self.step, outcome: self.outcome.map_err(convert), is_fatal: self.is_fatal }
    }

    fn new(step: &'static str, outcome: Result<String, Error>) -> Check {
        Check { step, outcome, is_fatal: false }
    }
}

impl Options {
    /// Checks each endpoint of the metastore, if one is named, and then each HiveServer2.
    ///
    /// The checks of a server stop at its first failed step. A read will work if any `session` step
    /// succeeds. After a server rejects the credentials, no further server is tried.
    pub fn doctor(&self) -> Vec<Check> {
        let (has_metastore, has_server) = (self.has_metastore(), self.has_server());
        let mut checks = Vec::new();
        if has_metastore {
            checks = metastores(self);
            if !(has_server && self.metastore.is_from_site) {
                mark_fatal("metastore", &mut checks);
            }
        }
        if has_server || !has_metastore {
            let mut steps = servers(self, &self.interrupt());
            mark_fatal("session", &mut steps);
            checks.extend(steps);
        }
        checks
    }
}

/// Marks the failed checks as fatal, unless `step` passed on at least one server.
fn mark_fatal(step: &str, checks: &mut [Check]) {
    let works = checks.iter().any(|check| check.step == step && check.outcome.is_ok());
    checks.iter_mut().for_each(|check| check.is_fatal = !works && check.outcome.is_err());
}

fn metastores(options: &Options) -> Vec<Check> {
    #[cfg(feature = "glue")]
    if let Some(outcome) = super::glue::check(options) {
        return vec![Check::new("metastore", outcome)];
    }
    let config = match options.metastore_config() {
        Ok(config) => config,
        Err(error) => return vec![Check::new("metastore", Err(error))],
    };
    let interrupt = options.interrupt();
    let check = |endpoint: &hs2_auth::Endpoint| {
        let mut alone = config.clone();
        alone.endpoints = vec![endpoint.clone()];
        let outcome = Metastore::new(alone, &interrupt)
            .databases()
            .map(|names| format!("{endpoint} lists {} databases", names.len()));
        Check::new("metastore", outcome)
    };
    config.endpoints.iter().map(check).collect()
}

fn servers(options: &Options, interrupt: &Interrupt) -> Vec<Check> {
    let candidates = match candidates(options, interrupt) {
        Ok(candidates) => candidates,
        Err(error) if !options.has_server() => return vec![Check::new("options", Err(error))],
        Err(error) => return vec![Check::new("discovery", Err(error))],
    };
    let mut checks = Vec::new();
    if options.discovery.is_some() {
        checks.push(Check::new("discovery", Ok(format!("ZooKeeper lists {}", candidates.len()))));
    }
    for candidate in candidates {
        match candidate {
            Ok(config) => checks.extend(check_server(&config, interrupt)),
            Err(error) => checks.push(Check::new("discovery", Err(error))),
        }
        let is_final = |error: &Error| !may_try_next(error) || interrupt.check().is_err();
        if checks.last().is_some_and(|check| check.outcome.as_ref().is_err_and(is_final)) {
            break;
        }
    }
    checks
}

fn check_server(config: &Config, interrupt: &Interrupt) -> Vec<Check> {
    let opened = Session::open(config, interrupt);
    if let Err(Error::Transport(late @ hs2_auth::Error::Deadline)) = opened {
        // The deadline may have passed in any step, so no step can be reported as successful.
        return vec![Check::new("timeout", Err(Error::from(late).at(&config.endpoint)))];
    }
    // `None` means that every step of the transport succeeded.
    let failed = match &opened {
        Err(Error::Transport(error)) => Some(error.step().unwrap_or(Step::Transport)),
        Err(Error::Protocol(_)) => Some(Step::Transport),
        _ => None,
    };
    let mut checks = Vec::new();
    let mut pass = |step, found: &dyn Fn() -> String| {
        if failed.is_none_or(|failed| failed > step) {
            checks.push(Check::new(name(step), Ok(found())));
        }
    };
    pass(Step::Dns, &|| {
        let addresses = config.endpoint.resolve().unwrap_or_default();
        format!(
            "{} is {}",
            config.endpoint,
            addresses.iter().map(|address| address.ip().to_string()).collect::<Vec<_>>().join(", ")
        )
    });
    pass(Step::Tcp, &|| "connected".into());
    if let Some(tls) = &config.profile.tls {
        let found = if tls.danger_skip_verification {
            "the certificate was NOT verified"
        } else {
            "the certificate and host name are verified"
        };
        pass(Step::Tls, &|| found.into());
    }
    pass(Step::Auth, &|| {
        sign_in(config, opened.as_ref().map_or(Protection::Auth, Session::protection))
    });

    let outcome = opened.and_then(|mut session| {
        session.initialise()?;
        session.name_and_version().map(|(name, version)| format!("{name} {version}"))
    });
    let outcome = outcome.map_err(|error| error.at(&config.endpoint));
    checks.push(Check::new(failed.map_or("session", name), outcome));
    checks
}

fn sign_in(config: &Config, protection: Protection) -> String {
    let mechanism = match &config.profile.auth {
        Auth::NoSasl => "no sign-in".into(),
        Auth::Plain { user, .. } => format!("user {user}"),
        Auth::Kerberos(kerberos) => format!("Kerberos for {}", kerberos.principal),
        Auth::Token(_) => "a delegation token".into(),
        _ => "a bearer token".into(),
    };
    match (&config.profile.http, protection) {
        (Some(_), _) => format!("{mechanism}, over HTTP"),
        (None, Protection::Auth) => mechanism,
        (None, _) => format!("{mechanism}, with {protection}"),
    }
}

fn name(step: Step) -> &'static str {
    match step {
        Step::Profile => "options",
        Step::Dns => "dns",
        Step::Tcp => "tcp",
        Step::Tls => "tls",
        Step::Transport => "transport",
        Step::Auth => "auth",
    }
}
