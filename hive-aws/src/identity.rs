//! [`Identity`], which keeps one source's credentials fresh.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use aws_config::imds::region::ImdsRegionProvider;
use aws_config::meta::region::ProvideRegion;
use hive_model::PerProcess;
use tokio::sync::Mutex;

use crate::chain::{self, Source};
use crate::pending::Worker;
use crate::profile::Profile;
use crate::{Credentials, Error, Pending, Settings};

/// Credentials are refreshed this long before they expire, or halfway if they are short-lived.
const MARGIN: Duration = Duration::from_secs(300);
/// A session token in a profile has no stated expiry, but some tool will replace it.
const UNDATED_TOKEN_AGE: Duration = Duration::from_secs(60);
/// Requests that wait together share one failure, and a broken source is not asked without pause.
const PAUSE: Duration = Duration::from_secs(1);

/// Who requests to AWS are made as.
///
/// It does no I/O until it is asked. The source that first gives credentials is kept, so the
/// identity does not change in the middle of a read. Clones share the credentials. It may be used and
/// dropped inside a caller's runtime, and in a forked child it starts afresh.
#[derive(Clone)]
pub struct Identity {
    settings: Arc<Settings>,
    state: Arc<PerProcess<State>>,
}

#[derive(Default)]
struct State {
    worker: Worker,
    cache: Arc<Mutex<Cache>>,
}

#[derive(Default)]
struct Cache {
    source: Option<Source>,
    /// The last answer, and when to ask again. That is by the wall clock, which goes on while a
    /// laptop sleeps.
    last: Option<(Result<Credentials, Error>, Option<SystemTime>)>,
}

impl Identity {
    /// The identity that `settings` choose, or else the environment.
    pub fn new(settings: Settings) -> Identity {
        Identity { settings: settings.into(), state: Arc::default() }
    }

    /// Credentials that are valid now. Ask for each request, since it costs little until they
    /// near their expiry.
    pub fn credentials(&self) -> Pending<Credentials> {
        let Identity { settings, state } = self.clone();
        Pending::new(async move {
            let State { worker, cache } = state.get();
            let mut cache = cache.clone().lock_owned().await;
            if let Some(answer) = cache.current() {
                return answer;
            }
            let is_fixed = cache.source.is_none() && settings.role.is_none();
            if is_fixed && let Some(keys) = chain::fixed_keys(&settings)? {
                cache.last = Some((Ok(keys.clone()), None));
                return Ok(keys);
            }
            worker.run(async move { cache.refresh(&settings).await }).await
        })
    }

    /// Whether a source other than the instance's role is set up. This reads only files.
    pub fn is_set_up(&self) -> Pending<bool> {
        let Identity { settings, state } = self.clone();
        let work = async move { Ok(!matches!(Source::choose(&settings)?, Source::Instance)) };
        Pending::new(async move { state.get().worker.run(work).await })
    }

    /// The region in the settings, the variables or the profile.
    pub fn configured_region(&self) -> Pending<Option<String>> {
        self.with_profile(|profile, settings| async move { profile.region(&settings) })
    }

    /// The [configured region](Identity::configured_region), or else the instance's own.
    pub fn region(&self) -> Pending<Option<String>> {
        self.with_profile(|profile, settings| async move {
            match profile.region(&settings) {
                None => {
                    let instance = ImdsRegionProvider::builder().build();
                    ProvideRegion::region(&instance).await.map(|region| region.to_string())
                }
                configured => configured,
            }
        })
    }

    /// The URL that `AWS_ENDPOINT_URL`, its form for one service, or the profile gives. `service` is
    /// AWS's id for it, such as `S3` or `Glue`.
    pub fn endpoint(&self, service: &'static str) -> Pending<Option<String>> {
        self.with_profile(move |profile, settings| async move {
            profile.endpoint(&settings, service).await
        })
    }

    fn with_profile<T: Send + 'static, F: Future<Output = T> + Send>(
        &self,
        ask: impl FnOnce(Profile, Arc<Settings>) -> F + Send + 'static,
    ) -> Pending<T> {
        let Identity { settings, state } = self.clone();
        let work = async move { Ok(ask(Profile::load(&settings)?, settings).await) };
        Pending::new(async move { state.get().worker.run(work).await })
    }
}

impl Cache {
    fn current(&self) -> Option<Result<Credentials, Error>> {
        let (answer, until) = self.last.as_ref()?;
        until.is_none_or(|until| SystemTime::now() < until).then(|| answer.clone())
    }

    async fn refresh(&mut self, settings: &Settings) -> Result<Credentials, Error> {
        let fetched = self.fetch(settings).await;
        let now = SystemTime::now();
        let held = self.last.take().and_then(|(answer, _)| answer.ok());
        let held = held.filter(|held| held.expiry().is_none_or(|expiry| now + PAUSE < expiry));
        let answer = match (fetched, held) {
            (Err(error), Some(held)) => {
                log::debug!("the AWS credentials are kept while they last, since {error}");
                Ok(held)
            }
            (fetched, _) => fetched,
        };
        let until = answer.as_ref().map_or(Some(now + PAUSE), |it| refresh_time(it, now));
        self.last = Some((answer.clone(), until));
        answer
    }

    async fn fetch(&mut self, settings: &Settings) -> Result<Credentials, Error> {
        let source = match &self.source {
            Some(source) => source.clone(),
            None => Source::choose(settings)?,
        };
        let credentials = source.fetch(settings).await?;
        log::debug!("AWS credentials came from {}", credentials.source());
        self.source = Some(source);
        Ok(credentials)
    }
}

fn refresh_time(credentials: &Credentials, now: SystemTime) -> Option<SystemTime> {
    let Some(expiry) = credentials.expiry() else {
        return credentials.reveal().session_token().map(|_| now + UNDATED_TOKEN_AGE);
    };
    let left = expiry.duration_since(now).unwrap_or_default();
    Some(now + (left - MARGIN.min(left / 2)).max(PAUSE))
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Identity").field("settings", &self.settings).finish_non_exhaustive()
    }
}

#[test]
fn credentials_are_refreshed_well_before_they_expire() {
    let now = SystemTime::now();
    let wait = |token: Option<&str>, seconds_left: Option<u64>| {
        let expiry = seconds_left.map(|seconds| now + Duration::from_secs(seconds));
        let keys =
            aws_credential_types::Credentials::new("", "", token.map(String::from), expiry, "");
        let time = refresh_time(&Credentials::found(keys, String::new()), now)?;
        time.duration_since(now).ok().map(|wait| wait.as_secs())
    };
    assert_eq!([3600, 10, 0].map(|left| wait(None, Some(left))), [Some(3300), Some(5), Some(1)]);
    assert_eq!([wait(None, None), wait(Some("token"), None)], [None, Some(60)]);
}
