//! Connects exactly as a read would, and tells how far that got. It tries no other profile, so it
//! sends no password where a read would not.

use hive_client::{Config, Session};
use hs2_auth::{Auth, Interrupt, Protection, Step};

use crate::error::Failure;
use crate::settings::Settings;
use crate::{Error, Hive, connect};

/// One step of connecting, and how it went.
#[derive(Debug)]
#[non_exhaustive]
pub struct Check {
    /// `options`, `discovery`, `dns`, `tcp`, `tls`, `transport`, `auth` or `session`; or `timeout`.
    pub step: &'static str,
    /// What was found, or what failed and what to try.
    pub outcome: Result<String, Error>,
}

impl Hive {
    /// The steps of connecting to each server, up to the first that fails on it. A read will work
    /// if any `session` step succeeds. Once credentials are rejected, no further server is tried.
    pub fn doctor(&self) -> Vec<Check> {
        let (settings, interrupt) = (&*self.settings, self.settings.interrupt());
        let mut checks = Vec::new();
        let candidates = match connect::candidates(settings, &interrupt) {
            Ok(candidates) => candidates,
            Err(error) if settings.hosts.is_empty() => {
                return vec![Check { step: "options", outcome: Err(error) }];
            }
            Err(error) => return vec![Check { step: "discovery", outcome: Err(error) }],
        };
        if settings.discovery.is_some() {
            checks.push(Check {
                step: "discovery",
                outcome: Ok(format!("ZooKeeper lists {}", candidates.len())),
            });
        }
        for candidate in candidates {
            match candidate {
                Ok(config) => checks.extend(examine(&config, settings, &interrupt)),
                Err(error) => checks.push(Check { step: "discovery", outcome: Err(error) }),
            }
            let is_final =
                |error: &Error| !connect::may_try_next(error) || interrupt.check().is_err();
            if checks.last().is_some_and(|check| check.outcome.as_ref().is_err_and(is_final)) {
                break;
            }
        }
        checks
    }
}

fn examine(config: &Config, settings: &Settings, interrupt: &Interrupt) -> Vec<Check> {
    let opened = Session::open(config, interrupt);
    if let Err(hive_client::Error::Transport(late @ hs2_auth::Error::Deadline)) = opened {
        // It may have struck in any step, so none can be said to have passed.
        return vec![Check {
            step: "timeout",
            outcome: Err(Failure::from(late).0.at(&config.endpoint)),
        }];
    }
    // `None` is past every step of the transport's.
    let failed = match &opened {
        Err(hive_client::Error::Transport(error)) => Some(error.step().unwrap_or(Step::Transport)),
        Err(hive_client::Error::Protocol(_)) => Some(Step::Transport),
        _ => None,
    };
    let mut checks = Vec::new();
    let mut pass = |step, found: &dyn Fn() -> String| {
        if failed.is_none_or(|failed| failed > step) {
            checks.push(Check { step: name(step), outcome: Ok(found()) });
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

    let outcome = opened.map_err(Failure::from).and_then(|mut session| {
        connect::prepare(&mut session, settings)?;
        Ok(session.name_and_version().map(|(name, version)| format!("{name} {version}"))?)
    });
    let outcome = outcome.map_err(|Failure(error)| error.at(&config.endpoint).under(settings));
    checks.push(Check { step: failed.map_or("session", name), outcome });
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
