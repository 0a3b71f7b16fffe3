//! Runs MinIO as an S3 store with one bucket, and provides what Hive needs to use it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::maven;
use super::process::{Lifetime, Process, free_port, new_folder};
use crate::machine;

/// Hadoop's S3 file system, and the SDK that it was built with.
const S3A: [&str; 2] =
    ["org.apache.hadoop:hadoop-aws:3.3.6", "com.amazonaws:aws-java-sdk-bundle:1.12.367"];

/// A MinIO server with the bucket `lake`.
#[derive(Debug)]
pub struct Minio {
    /// The server's URL, on loopback.
    pub endpoint: String,
    /// The port in `endpoint`.
    pub port: u16,
    region: &'static str,
    _process: Process,
}

impl Minio {
    /// The access key id of the only user.
    pub const KEY_ID: &str = "lab-user";
    /// The secret access key of that user.
    pub const SECRET: &str = "lab-secret-key";

    /// Downloads what is not cached, and returns MinIO's program and the folder of S3 jars for
    /// Hive.
    pub fn install() -> Result<(PathBuf, PathBuf)> {
        machine::require("curl", &["curl", "--version"])?;
        let program = machine::conda("minio", "minio-server")?.join("bin/minio");
        Ok((program, machine::cached("s3a", &S3A.join("\n"), |folder| maven::copy(folder, &S3A))?))
    }

    /// Returns the folder of S3 jars for Spark, which uses an older Hadoop than Hive does.
    pub fn jars_for_spark() -> Result<PathBuf> {
        let jars = ["org.apache.hadoop:hadoop-aws:3.3.4", S3A[1]];
        machine::cached("s3a-spark", &jars.join("\n"), |folder| maven::copy(folder, &jars))
    }

    /// Starts a server whose bucket is empty.
    pub fn start() -> Result<Minio> {
        Minio::start_in("")
    }

    /// Like [`start`](Minio::start), for a server that refuses what is signed for another region.
    pub fn start_in(region: &'static str) -> Result<Minio> {
        let (folder, port) = (new_folder()?, free_port()?);
        fs::create_dir_all(folder.join("data/lake"))?;
        let mut minio = Command::new(Minio::install()?.0);
        minio
            .args(["server", "--address", &format!("127.0.0.1:{port}"), "data"])
            .env("HOME", &folder);
        minio.envs([("MINIO_ROOT_USER", Minio::KEY_ID), ("MINIO_ROOT_PASSWORD", Minio::SECRET)]);
        // By default MinIO checks for updates over the network, and opens a web console.
        minio.envs([
            ("MINIO_UPDATE", "off"),
            ("MINIO_BROWSER", "off"),
            ("MINIO_CALLHOME_ENABLE", "off"),
        ]);
        minio.env("MINIO_SITE_REGION", region);
        let region = if region.is_empty() { "us-east-1" } else { region };
        let _process = Process::start(&minio, &folder, &[port], Lifetime::Tethered)?;
        Ok(Minio { endpoint: format!("http://127.0.0.1:{port}"), port, region, _process })
    }

    /// Uploads the file `body` to `path`, which starts with a bucket's name. The path may contain
    /// curl's ranges, such as `[1-9]`, to create many objects at once.
    pub fn put(&self, path: &str, body: &Path) -> Result<()> {
        let mut curl = self.curl("PUT", path);
        machine::output(curl.arg("--data-binary").arg(format!("@{}", body.display()))).map(drop)
    }

    /// Deletes the object at `path`.
    pub fn delete(&self, path: &str) -> Result<()> {
        machine::output(&mut self.curl("DELETE", path)).map(drop)
    }

    fn curl(&self, method: &str, path: &str) -> Command {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--show-error", "--fail", "--fail-early", "--noproxy", "*"]);
        curl.args([
            "--request",
            method,
            "--aws-sigv4",
            &format!("aws:amz:{}:s3", self.region),
            "--user",
        ]);
        curl.arg(format!("{}:{}", Minio::KEY_ID, Minio::SECRET));
        curl.args(["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]);
        // The signature must cover the path in its canonical, percent-encoded form.
        let (key, query) = path.split_at(path.find('?').unwrap_or(path.len()));
        let key = key.replace('=', "%3D").replace('$', "%24");
        curl.arg(format!("{}/{key}{query}", self.endpoint));
        curl
    }

    /// Returns Hadoop's settings for this store. The credentials and region are fixed, so that the
    /// SDK never contacts an instance metadata service.
    pub fn hadoop_settings(&self) -> Vec<(&'static str, String)> {
        let settings = [
            ("fs.s3a.endpoint", &*self.endpoint),
            ("fs.s3a.endpoint.region", "us-east-1"),
            ("fs.s3a.path.style.access", "true"),
            (
                "fs.s3a.aws.credentials.provider",
                "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            ),
            ("fs.s3a.access.key", Minio::KEY_ID),
            ("fs.s3a.secret.key", Minio::SECRET),
            ("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem"),
            // By default Hive hides the S3 keys from its own jobs.
            ("hive.conf.hidden.list", "nothing"),
        ];
        settings.map(|(key, value)| (key, value.into())).into()
    }

    /// Returns the environment variables that point `object_store` at this store.
    pub fn environment(&self) -> [(&'static str, &str); 5] {
        [
            ("AWS_ENDPOINT", &self.endpoint),
            ("AWS_ALLOW_HTTP", "true"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_ACCESS_KEY_ID", Minio::KEY_ID),
            ("AWS_SECRET_ACCESS_KEY", Minio::SECRET),
        ]
    }
}
