//! Finds a bucket's region as AWS's tools do. S3 names it when it turns away a request that was meant
//! for another, so a bucket in the expected region costs no extra request.

use std::sync::{Arc, OnceLock, Weak};

use async_trait::async_trait;
use http::StatusCode;
use http::header::AUTHORIZATION;
use object_store::aws::{AwsAuthorizer, AwsCredential};
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
};
use object_store::{ClientOptions, CredentialProvider};

use super::silence;

const PAYLOAD_HASH: &str = "x-amz-content-sha256";

/// Makes clients that follow a bucket to its region.
#[derive(Clone, Debug)]
pub(super) struct Connector(Arc<State>);

#[derive(Debug)]
struct State {
    /// The region that `object_store` signs for.
    expected: String,
    found: OnceLock<String>,
    /// This is weak because `object_store`'s own providers hold a client from this connector.
    credentials: OnceLock<Weak<dyn CredentialProvider<Credential = AwsCredential>>>,
}

#[derive(Debug)]
struct Client {
    inner: HttpClient,
    state: Arc<State>,
}

impl Connector {
    pub(super) fn new(expected: &str) -> Connector {
        let (found, credentials) = Default::default();
        Connector(Arc::new(State { expected: expected.into(), found, credentials }))
    }

    pub(super) fn sign_with(&self, provider: &object_store::aws::AwsCredentialProvider) {
        self.0.credentials.get_or_init(|| Arc::downgrade(provider));
    }
}

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let inner = silence::Connector.connect(options)?;
        Ok(HttpClient::new(Client { inner, state: self.0.clone() }))
    }
}

#[async_trait]
impl HttpService for Client {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let State { expected, found, .. } = &*self.state;
        let region = match found.get() {
            Some(region) => region,
            None => {
                let reply = self.inner.execute(request.clone()).await?;
                match named_region(&reply).filter(|region| region != expected) {
                    Some(region) => found.get_or_init(|| region.into()),
                    None => return Ok(reply),
                }
            }
        };
        self.inner.execute(self.state.redirect(request, region).await?).await
    }
}

impl State {
    async fn redirect(
        &self,
        mut request: HttpRequest,
        region: &str,
    ) -> Result<HttpRequest, HttpError> {
        let uri = moved(&request.uri().to_string(), &self.expected, region).parse();
        *request.uri_mut() = uri.map_err(|error| HttpError::new(HttpErrorKind::Unknown, error))?;
        // A request for credentials, or one to a public bucket, has no signature to replace.
        let headers = request.headers();
        let hash = headers.get(PAYLOAD_HASH).filter(|_| headers.contains_key(AUTHORIZATION));
        let provider = self.credentials.get().and_then(Weak::upgrade);
        let Some((hash, provider)) = hash.zip(provider) else { return Ok(request) };
        let digest = decode_hex(hash.to_str().unwrap_or_default());
        let keys = provider.get_credential().await;
        let keys = keys.map_err(|error| HttpError::new(HttpErrorKind::Unknown, error))?;
        let signer = AwsAuthorizer::new(&keys, "s3", region).with_sign_payload(digest.is_some());
        signer.authorize(&mut request, digest.as_deref());
        Ok(request)
    }
}

/// The region in a refusal. It becomes part of a host's name, so it must look like a region.
fn named_region(reply: &HttpResponse) -> Option<&str> {
    let region = reply.headers().get("x-amz-bucket-region")?.to_str().ok()?;
    let is_name = |region: &&str| {
        !region.is_empty() && region.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
    };
    let is_refusal = [StatusCode::MOVED_PERMANENTLY, StatusCode::BAD_REQUEST];
    Some(region).filter(is_name).filter(|_| is_refusal.contains(&reply.status()))
}

/// The same request's URL in another region. Only AWS's own hosts name a region.
fn moved(url: &str, from: &str, to: &str) -> String {
    let path_start = url.match_indices('/').nth(2).map_or(url.len(), |(index, _)| index);
    let (host, path) = url.split_at(path_start);
    let in_domain = |domain| {
        let start = host.strip_suffix(&format!(".{from}.{domain}"))?;
        Some(format!("{start}.{to}.{domain}{path}"))
    };
    ["amazonaws.com", "amazonaws.com.cn"].into_iter().find_map(in_domain).unwrap_or(url.into())
}

fn decode_hex(text: &str) -> Option<Vec<u8>> {
    let byte = |start| u8::from_str_radix(text.get(start..start + 2)?, 16).ok();
    (0..text.len()).step_by(2).map(byte).collect()
}

#[test]
fn only_the_region_in_an_aws_host_is_replaced() {
    for (url, expected) in [
        (
            "https://s3.a-1.amazonaws.com/b/x.a-1.amazonaws.com",
            "https://s3.c-2.amazonaws.com/b/x.a-1.amazonaws.com",
        ),
        (
            "https://b.s3.a-1.amazonaws.com.cn/?list-type=2",
            "https://b.s3.c-2.amazonaws.com.cn/?list-type=2",
        ),
        ("http://s3.a-1.example.com/b", "http://s3.a-1.example.com/b"),
    ] {
        assert_eq!(moved(url, "a-1", "c-2"), expected);
    }
}
