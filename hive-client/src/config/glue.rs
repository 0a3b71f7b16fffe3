//! The address of a Glue Data Catalog: `glue://CATALOG_ID?region=REGION&profile=PROFILE`.

/// The longest catalog id that Glue accepts.
const MAX_ID_LENGTH: usize = 255;

/// Which catalog to ask, and as whom. What is unset comes from AWS's variables and profile.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "glue"), expect(dead_code, reason = "such a build only refuses it"))]
pub(crate) struct GlueOptions {
    pub(crate) catalog_id: Option<String>,
    pub(crate) region: Option<String>,
    /// Clones of the options share it, so that a role is not assumed anew for each read.
    #[cfg(feature = "glue")]
    pub(crate) identity: hive_aws::Identity,
}

impl GlueOptions {
    /// The parameters that belong to the address, and are not options.
    pub(super) const PARAMETERS: [&str; 2] = ["region", "profile"];

    /// Reads what follows `glue://`.
    pub(super) fn parse(address: &str) -> Option<GlueOptions> {
        let (id, parameters) = address.split_once('?').unwrap_or((address, ""));
        let id = id.trim_end_matches('/');
        // An id is an account's number, which may be followed by a path, as in `:catalog/child`.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_:/".contains(c);
        let is_id = id.starts_with(|c: char| c.is_ascii_digit()) && id.chars().all(is_plain);
        if !(id.is_empty() || is_id && id.len() <= MAX_ID_LENGTH) {
            return None;
        }
        let (mut region, mut profile) = (None, None);
        for parameter in parameters.split('&').filter(|parameter| !parameter.is_empty()) {
            match parameter.split_once('=')? {
                ("region", name) if is_region(name) => region = Some(name.to_string()),
                ("profile", name) if !name.is_empty() => profile = Some(name.to_string()),
                _ => return None,
            }
        }
        #[cfg(not(feature = "glue"))]
        drop(profile);
        Some(GlueOptions {
            catalog_id: (!id.is_empty()).then(|| id.into()),
            #[cfg(feature = "glue")]
            identity: {
                let mut settings = hive_aws::Settings::default();
                (settings.profile, settings.region) = (profile, region.clone());
                hive_aws::Identity::new(settings)
            },
            region,
        })
    }
}

/// A region becomes part of a host's name, so it must be one label.
pub(crate) fn is_region(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    !name.is_empty() && name.chars().all(is_plain)
}

#[test]
fn an_address_has_an_optional_id_and_known_parameters() {
    let parts = |address| GlueOptions::parse(address).map(|glue| (glue.catalog_id, glue.region));
    assert_eq!(parts(""), Some((None, None)));
    assert_eq!(
        parts("123456789012/?profile=sales&region=eu-west-1"),
        Some((Some("123456789012".into()), Some("eu-west-1".into())))
    );
    for address in ["eu-west-1", "?region=a.example/", "?region=", "?regoin=a", "1,thrift://a"] {
        assert_eq!(parts(address), None, "{address}");
    }
}
