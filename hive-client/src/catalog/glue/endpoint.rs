//! Finds Glue's region and URL, as AWS's own tools do.

use std::env;

use hs2_auth::Interrupt;
use reqwest::Url;

use super::failure::from_aws;
use crate::Error;
use crate::config::{GlueOptions, is_region};

/// For each of AWS's partitions: how its regions start, its domain, and its domain for dual-stack
/// endpoints.
const PARTITIONS: [(&str, &str, &str); 6] = [
    ("cn-", "amazonaws.com.cn", "api.amazonwebservices.com.cn"),
    ("eusc-", "amazonaws.eu", "api.amazonwebservices.eu"),
    ("us-iso-", "c2s.ic.gov", "api.aws.ic.gov"),
    ("us-isob-", "sc2s.sgov.gov", "api.aws.scloud"),
    ("us-isof-", "csp.hci.ic.gov", "api.aws.hci.ic.gov"),
    ("eu-isoe-", "cloud.adc-e.uk", "api.cloud-aws.adc-e.uk"),
];
const USUAL_PARTITION: (&str, &str, &str) = ("", "amazonaws.com", "api.aws");

pub(super) struct Endpoint {
    pub(super) region: String,
    pub(super) url: Url,
}

impl Endpoint {
    pub(super) fn find(address: &GlueOptions, interrupt: &Interrupt) -> Result<Endpoint, Error> {
        let (stop, failed) = (|| interrupt.check().is_err(), |error| from_aws(error, interrupt));
        let region = match &address.region {
            None => address.identity.region().wait(stop).map_err(failed)?,
            given => given.clone(),
        };
        let region = region.filter(|name| is_region(name)).ok_or(Error::invalid(
            "Glue's region is missing or malformed; set AWS_REGION, or name it as in \
             glue://?region=eu-west-1",
        ))?;
        let configured = address.identity.endpoint("Glue").wait(stop).map_err(failed)?;
        let is_on = |name: &str| env::var(name).is_ok_and(|it| it.eq_ignore_ascii_case("true"));
        let url = Url::parse(&configured.unwrap_or_else(|| usual_url(&region, is_on))).ok();
        let is_usable = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.password().is_none()
        };
        let url = url.filter(is_usable).ok_or(Error::invalid(
            "Glue's endpoint in AWS_ENDPOINT_URL_GLUE, AWS_ENDPOINT_URL or the profile is not \
             https://HOST or http://HOST",
        ))?;
        Ok(Endpoint { region, url })
    }
}

/// `is_on` tells whether an environment variable is `true`.
fn usual_url(region: &str, is_on: impl Fn(&str) -> bool) -> String {
    let partition = PARTITIONS.into_iter().find(|(start, ..)| region.starts_with(start));
    let (_, domain, dual_stack) = partition.unwrap_or(USUAL_PARTITION);
    let service = if is_on("AWS_USE_FIPS_ENDPOINT") { "glue-fips" } else { "glue" };
    let domain = if is_on("AWS_USE_DUALSTACK_ENDPOINT") { dual_stack } else { domain };
    format!("https://{service}.{region}.{domain}")
}

#[test]
fn a_region_and_the_switches_choose_the_host() {
    assert_eq!(usual_url("eu-west-1", |_| false), "https://glue.eu-west-1.amazonaws.com");
    assert_eq!(usual_url("cn-north-1", |_| false), "https://glue.cn-north-1.amazonaws.com.cn");
    assert_eq!(usual_url("us-gov-west-1", |_| true), "https://glue-fips.us-gov-west-1.api.aws");
}
