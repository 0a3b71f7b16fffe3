//! Tests whom S3 is read as. MinIO checks every signature, and is also the STS that roles come from.

use std::fs;
use std::sync::LazyLock;

use anyhow::Result;
use hive_reader::NewTable;
use integration::fixture::hold_ddl;
use integration::lab::Minio;
use tempfile::TempDir;

use crate::issuer::{Issuer, keys_as_json};
use crate::{STORES, cli_with, hive, kept, restore, run, site_xml};

const ROLE: &str = "arn:aws:iam::123456789012:role/reader";
const FILE: &str = "tables/parquet/day=2026-01-31/000000_0";
const SECRETS: [&str; 3] = [Minio::KEY_ID, Minio::SECRET, "hunter2"];

/// The table `identified`, of four rows.
static TABLE: LazyLock<&str> = LazyLock::new(|| {
    run(
        "CREATE EXTERNAL TABLE identified (id int) STORED AS parquet LOCATION 's3a://lake/identified'",
    );
    STORES.minio.put("lake/identified/0", &kept(FILE)).unwrap();
    "identified"
});

/// A user with a home folder and no keys in variables, on an instance that has a role.
struct User {
    home: TempDir,
    issuer: Issuer,
    variables: Vec<(&'static str, String)>,
}

impl User {
    fn new() -> Result<User> {
        let (home, issuer) = (TempDir::new()?, Issuer::start()?);
        let variables = vec![
            ("HOME", home.path().display().to_string()),
            ("HADOOP_CONF_DIR", home.path().display().to_string()),
            ("AWS_ACCESS_KEY_ID", String::new()),
            ("AWS_SECRET_ACCESS_KEY", String::new()),
            ("AWS_EC2_METADATA_SERVICE_ENDPOINT", issuer.url.clone()),
            ("AWS_ENDPOINT_URL_STS", issuer.url.clone()),
            ("AWS_ENDPOINT_URL_SSO", issuer.url.clone()),
        ];
        let user = User { home, issuer, variables };
        let (id, secret) = (Minio::KEY_ID, Minio::SECRET);
        let keys = user.write("keys.json", &keys_as_json())?;
        user.write(
            ".aws/credentials",
            &format!(
                "[sales]\naws_access_key_id = {id}\naws_secret_access_key = {secret}\n\
                 [wrong]\naws_access_key_id = {id}\naws_secret_access_key = hunter2\n"
            ),
        )?;
        user.write(
            ".aws/config",
            &format!(
                "[profile role]\nrole_arn = {ROLE}\nsource_profile = sales\n\
                 [profile process]\ncredential_process = cat {keys}\n\
                 [profile failing]\ncredential_process = sh -c 'echo hunter2 >&2 && exit 3'\n\
                 [profile garbled]\ncredential_process = echo '{{\"Version\": \"hunter2\", 1 hunter2'\n\
                 [profile sso]\nsso_start_url = https://lab.example/start\nsso_region = eu-west-1\n\
                 sso_account_id = 123456789012\nsso_role_name = reader\n"
            ),
        )?;
        Ok(user)
    }

    fn write(&self, name: &str, contents: &str) -> Result<String> {
        let path = self.home.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(&path, contents)?;
        Ok(path.display().to_string())
    }

    /// Runs the command with all its logging, and checks that it shows no secret.
    #[track_caller]
    fn cli(&self, variables: &[(&str, &str)], arguments: &[&str]) -> (i32, String) {
        let own = self.variables.iter().map(|(name, value)| (*name, value.as_str()));
        let variables: Vec<_> = own.chain(variables.iter().copied()).collect();
        let metastore = format!("127.0.0.1:{}", STORES.lab.metastore_port);
        let flags = ["--verbose", "--metastore", &metastore];
        let (code, said) = cli_with(&variables, &[arguments, &flags].concat());
        assert!(SECRETS.iter().all(|secret| !said.contains(secret)), "{said}");
        (code, said)
    }

    /// Planning lists the table and reads its footer, so an explanation shows that MinIO agreed.
    #[track_caller]
    fn reads_as(&self, variables: &[(&str, &str)], flags: &[&str], source: &str) {
        let (code, said) =
            self.cli(variables, &[&["explain", *TABLE, "--route", "direct"], flags].concat());
        let line = format!("identity: s3a://lake with {source}");
        assert!(code == 0 && said.lines().any(|it| it == line), "{said}");
    }

    #[track_caller]
    fn is_refused(&self, variables: &[(&str, &str)], words: &str) {
        let (code, said) = self.cli(variables, &["read", *TABLE, "--route", "direct"]);
        assert!(code == 8 && said.contains(words), "{said}");
    }
}

#[test]
fn each_source_of_the_chain_is_used_in_its_turn() -> Result<()> {
    let user = User::new()?;
    user.reads_as(&[], &[], "the instance's role");
    assert!(user.issuer.take().contains("security-credentials/node"));

    let container = format!("{}/container", user.issuer.url);
    let mut variables = vec![("AWS_CONTAINER_CREDENTIALS_FULL_URI", &*container)];
    user.reads_as(&variables, &[], "the container's role");
    assert!(user.issuer.take().starts_with("GET /container"));

    let (config, keys) = (
        fs::read_to_string(user.home.path().join(".aws/config"))?,
        user.write("keys.json", &keys_as_json())?,
    );
    user.write(".aws/config", &format!("{config}[default]\ncredential_process = cat {keys}\n"))?;
    user.reads_as(&variables, &[], "the profile `default` (credential_process)");

    let token = user.write("token", "hunter2")?;
    variables.extend([("AWS_WEB_IDENTITY_TOKEN_FILE", &*token), ("AWS_ROLE_ARN", ROLE)]);
    user.reads_as(&variables, &[], &format!("a web identity (the role {ROLE})"));
    assert!(user.issuer.take().contains("WebIdentityToken=hunter2"));

    // The file's name is the SHA-1 of the profile's start URL.
    let login = r#"{"accessToken": "hunter2", "expiresAt": "2999-01-01T00:00:00Z"}"#;
    user.write(".aws/sso/cache/c11ef17b758808e103c6e1d17544b6c82f81d5ef.json", login)?;
    let role = format!("the role {ROLE}");
    for (profile, source) in [("sales", "a web identity"), ("role", "the profile `role`")] {
        let variables = [&variables[..], &[("AWS_PROFILE", profile)]].concat();
        user.reads_as(&variables, &[], &format!("{source} ({role})"));
    }
    user.issuer.take();
    variables.truncate(1);
    for (profile, kind) in
        [("sales", "keys"), ("role", &role), ("process", "credential_process"), ("sso", "SSO")]
    {
        let variables = [&variables[..], &[("AWS_PROFILE", profile)]].concat();
        user.reads_as(&variables, &[], &format!("the profile `{profile}` ({kind})"));
        assert_eq!(user.issuer.take().is_empty(), ["sales", "process"].contains(&profile));
    }

    let keys = [("AWS_ACCESS_KEY_ID", Minio::KEY_ID), ("AWS_SECRET_ACCESS_KEY", Minio::SECRET)];
    let variables = [&keys[..], &[("AWS_PROFILE", "absent")]].concat();
    user.reads_as(&variables, &[], "keys in the AWS_* variables");
    user.reads_as(
        &variables,
        &["--storage-option", "aws_profile=sales"],
        "the profile `sales` (keys)",
    );
    let role_option = format!("role_arn={ROLE}");
    let source = format!("{role}, assumed with keys in the AWS_* variables");
    user.reads_as(&keys, &["--storage-option", &role_option], &source);
    // The instance's role under `object_store`'s own setting still works.
    let option = format!("metadata_endpoint={}", user.issuer.url);
    user.reads_as(&[], &["--storage-option", &option], "the instance's role");
    let both = ["--storage-option", &option, "--storage-option", &role_option];
    let (code, said) = user.cli(&[], &[&["read", *TABLE, "--route", "direct"], &both[..]].concat());
    assert!(code == 8 && said.contains("role_arn cannot go with"), "{said}");
    Ok(())
}

#[test]
fn a_profile_is_found_in_a_file_from_windows() -> Result<()> {
    let user = User::new()?;
    let config = format!(
        "\u{feff}[profile \"my role\"]\r\n  role_arn: {ROLE}\r\n  source_profile: sales\r\n\
         [profile sales]\r\ncredential_process = false\r\n"
    );
    user.write(".aws/config", &config)?;
    let source = format!("the profile `my role` (the role {ROLE})");
    user.reads_as(&[("AWS_PROFILE", "my role\r")], &[], &source);
    Ok(())
}

#[test]
fn keys_in_options_are_not_sent_with_the_environments_token() -> Result<()> {
    let id = format!("--storage-option=aws_access_key_id={}", Minio::KEY_ID);
    let secret = format!("--storage-option=aws_secret_access_key={}", Minio::SECRET);
    let arguments = ["explain", *TABLE, "--route", "direct", &id, &secret];
    let (code, said) = User::new()?.cli(&[("AWS_SESSION_TOKEN", "another")], &arguments);
    assert_eq!(code, 0, "{said}");
    Ok(())
}

#[test]
fn a_broken_source_is_named_and_no_other_identity_is_tried() -> Result<()> {
    let user = User::new()?;
    for (profile, words) in [
        ("absent", "the AWS profile `absent` is in neither"),
        ("wrong", "SignatureDoesNotMatch; it was asked with the profile `wrong` (keys)"),
        (
            "failing",
            "the profile `failing` (credential_process): Error retrieving credentials: external process exited",
        ),
        ("garbled", "no AWS credentials came from the profile `garbled`"),
        ("sso", "try `aws sso login`"),
    ] {
        user.is_refused(&[("AWS_PROFILE", profile)], words);
    }
    user.is_refused(&[("AWS_ACCESS_KEY_ID", "half")], "and not both");
    let doubled = user.write("doubled", "[profile sales]\n[profile sales]\n")?;
    let variables = [("AWS_PROFILE", "sales"), ("AWS_CONFIG_FILE", &doubled)];
    user.is_refused(&variables, "doubled, line 2: the section is there twice");
    user.is_refused(&[("AWS_CONFIG_FILE", "$HOME/config")], "nothing has expanded");
    let variables = [("AWS_PROFILE", "sales"), ("AWS_ENDPOINT_URL_S3", "127.0.0.1:1")];
    user.is_refused(&variables, "endpoint must start with http");
    let keys = [("AWS_ACCESS_KEY_ID", "a\nb"), ("AWS_SECRET_ACCESS_KEY", "hunter2")];
    user.is_refused(&keys, "a control character is in keys in the AWS_* variables");
    user.is_refused(&[("AWS_EC2_METADATA_DISABLED", "true")], "no AWS credentials were found");
    assert_eq!(user.issuer.take(), "");
    let sts = format!("{}/refusing", user.issuer.url);
    let refusing = [("AWS_PROFILE", "role"), ("AWS_ENDPOINT_URL_STS", &sts)];
    user.is_refused(&refusing, "role/reader): the service answered SignatureDoesNotMatch");
    Ok(())
}

#[test]
fn doctor_names_the_identity_and_leaves_the_instance_alone() -> Result<()> {
    let user = User::new()?;
    let report = |variables: &[(&str, &str)], table: &[&str]| {
        let (code, said) = user.cli(variables, &[&["doctor"], table].concat());
        assert_eq!(code, 0, "{said}");
        said.lines().filter(|line| line.contains("  identity  ")).collect::<String>()
    };
    assert_eq!((report(&[], &[]), user.issuer.take()), Default::default());
    assert_eq!(report(&[], &[*TABLE]), "ok    identity   s3a://lake with the instance's role");
    let found = report(&[("AWS_PROFILE", "sales")], &[]);
    assert_eq!(found, "ok    identity   s3a://* with the profile `sales` (keys)");
    assert!(report(&[("AWS_PROFILE", "absent")], &[]).starts_with("FAIL  identity"));
    Ok(())
}

#[test]
fn the_site_files_give_a_bucket_its_store_and_its_keys() -> Result<()> {
    let (user, endpoint) = (User::new()?, format!("127.0.0.1:{}", STORES.minio.port));
    let bare = [("AWS_ENDPOINT", ""), ("AWS_ALLOW_HTTP", ""), ("AWS_REGION", "")];
    let general = [
        ("fs.s3a.endpoint", "127.0.0.1:1"),
        ("fs.s3a.access.key", "another"),
        ("fs.s3a.secret.key", "hunter2"),
        ("fs.s3a.bucket.lake.endpoint", &endpoint),
        ("fs.s3a.connection.ssl.enabled", "false"),
    ];
    let own = [
        ("fs.s3a.bucket.lake.access.key", Minio::KEY_ID),
        ("fs.s3a.bucket.lake.secret.key", "${env.LAKE_SECRET}"),
    ];
    user.write("core-site.xml", &site_xml(&general))?;
    user.is_refused(
        &bare,
        "InvalidAccessKeyId; it was asked with fs.s3a.access.key in the site files",
    );
    // The user's own choice wins, and still goes to the cluster's store.
    let with_profile = [&bare[..], &[("AWS_PROFILE", "sales")]].concat();
    user.reads_as(&with_profile, &[], "the profile `sales` (keys)");
    user.reads_as(&[], &["--storage-option", "site_file=none"], "the instance's role");

    let misspelt = ["explain", *TABLE, "--route", "direct", "--storage-option", "site_file=absent"];
    let (code, said) = user.cli(&with_profile, &misspelt);
    assert!(code == 8 && said.contains("site_file names no file: absent"), "{said}");

    let (keys, bare) = (
        "fs.s3a.bucket.lake.access.key in the site files",
        [&bare[..], &[("LAKE_SECRET", Minio::SECRET)]].concat(),
    );
    let hive_site = user.write("hive-site.xml", &site_xml(&own))?;
    user.reads_as(&bare, &["--hive-site", &hive_site], keys);

    let role = [
        (
            "fs.s3a.aws.credentials.provider",
            "org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider",
        ),
        ("fs.s3a.assumed.role.arn", ROLE),
        ("fs.s3a.assumed.role.sts.endpoint", &user.issuer.url),
    ];
    user.write("core-site.xml", &site_xml(&[&general[..], &own, &role].concat()))?;
    let no_sts = [&bare[..], &[("AWS_ENDPOINT_URL_STS", "http://127.0.0.1:1")]].concat();
    user.reads_as(&no_sts, &[], &format!("the role {ROLE}, assumed with {keys}"));

    user.write("core-site.xml", &site_xml(&[("fs.s3a.encryption.algorithm", "CSE-KMS")]))?;
    user.is_refused(&[], "encrypts objects on the client");
    // A file that cannot be read may name an identity, which matters only if the user names none.
    user.write("core-site.xml", "<configuration>hunter2")?;
    user.is_refused(&[], "core-site.xml, line 1: the XML is malformed");
    user.reads_as(&[("AWS_PROFILE", "sales")], &[], "the profile `sales` (keys)");
    Ok(())
}

#[test]
fn every_table_format_is_read_and_written_under_the_profile() -> Result<()> {
    let user = User::new()?;
    restore("hudi");
    let schema = r#"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"integer\",\"nullable\":true,\"metadata\":{}}]}"#;
    let log = format!(
        r#"{{"protocol":{{"minReaderVersion":1,"minWriterVersion":2}}}}
{{"metaData":{{"id":"1","format":{{"provider":"parquet","options":{{}}}},"schemaString":"{schema}","partitionColumns":[],"configuration":{{}}}}}}
{{"add":{{"path":"0","partitionValues":{{}},"size":{},"modificationTime":0,"dataChange":true}}}}"#,
        fs::metadata(kept(FILE))?.len()
    );
    let log = user.write("log.json", &log)?;
    STORES.minio.put("lake/own_delta/_delta_log/00000000000000000000.json", log.as_ref())?;
    STORES.minio.put("lake/own_delta/0", &kept(FILE))?;
    let (turn, metastore) = (hold_ddl(), hive().metastore()?);
    metastore.create_table(&NewTable::datasource(
        "own_delta",
        "id int",
        "delta",
        "s3a://lake/own_delta",
    ))?;
    metastore.create_table(&NewTable::datasource(
        "own_hudi",
        "id int",
        "hudi",
        "s3a://lake/format-1/hudi",
    ))?;
    // A proxy in the environment must not come between the Hudi crate and its files.
    let (proxy, sts) = (Issuer::start()?, user.issuer.url.replace("127.0.0.1", "localhost"));
    let endpoint = format!("http://localhost:{}", STORES.minio.port);
    let variables = [
        ("AWS_PROFILE", "role"),
        ("HTTP_PROXY", &proxy.url),
        ("NO_PROXY", "localhost"),
        ("AWS_ENDPOINT", &endpoint),
        ("AWS_ENDPOINT_URL_STS", &sts),
    ];
    let input = user.home.path().join("rows.parquet").display().to_string();
    assert_eq!(
        user.cli(&variables, &["read", *TABLE, "--route", "direct", "--output", &input]).0,
        0
    );
    let create =
        ["iceberg", "create", "own_iceberg", &input, "--location", "s3a://lake/own_iceberg"];
    let (code, said) = user.cli(&variables, &create);
    assert_eq!(code, 0, "{said}");
    drop(turn);

    for (table, ids) in [("own_iceberg", "1234"), ("own_delta", "1234"), ("own_hudi", "14567")] {
        let read = ["read", table, "--route", "direct", "--columns", "id"];
        let (code, said) = user.cli(&variables, &read);
        let mut found: Vec<_> = said.lines().filter(|line| line.len() == 1).collect();
        found.sort();
        assert_eq!((code, &*found.concat()), (0, ids), "{said}");
        let (code, said) = user.cli(&[("AWS_PROFILE", "wrong")], &read);
        assert!(code == 8 && said.contains("the profile `wrong`"), "{said}");
    }
    assert!(proxy.take().is_empty() && !user.issuer.take().contains("/latest/"));
    Ok(())
}

#[test]
fn a_bucket_is_followed_to_its_region() -> Result<()> {
    let (user, elsewhere) = (User::new()?, Minio::start_in("eu-north-1")?);
    elsewhere.put("lake/identified/0", &kept(FILE))?;
    let variables = [("AWS_PROFILE", "sales"), ("AWS_ENDPOINT", &elsewhere.endpoint)];
    let input = user.home.path().join("rows.parquet").display().to_string();
    let (code, said) =
        user.cli(&variables, &["read", *TABLE, "--route", "direct", "--output", &input]);
    assert_eq!(code, 0, "{said}");

    // Here the first request has a body.
    let (_turn, data) = (hold_ddl(), "write.data.path=s3a://lake/regional");
    let create = ["iceberg", "create", "regional", &input, "--property", data, "--local-files"];
    let (code, said) = user.cli(&variables, &create);
    assert!(code == 0 && said.contains("appended: 4 rows"), "{said}");
    let (_, said) =
        user.cli(&variables, &["read", "regional", "--route", "direct", "--local-files"]);
    assert!(said.starts_with("id\n1\n2\n3\n4\n"), "{said}");
    Ok(())
}
