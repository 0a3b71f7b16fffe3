//! Runs emulators of Azure's and Google's object stores, each with the container or bucket `lake`,
//! and provides Hadoop's own connectors for them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::maven;
use super::process::{Lifetime, Process, free_port, new_folder};
use crate::machine;

const AZURITE: &str = "azurite@3.35.0";
const FAKE_GCS: &str = "github.com/fsouza/fake-gcs-server@v1.56.1";
const CONNECTORS: [&str; 3] = [
    "org.apache.hadoop:hadoop-azure:3.3.6",
    "com.microsoft.azure:azure-storage:7.0.1",
    "com.google.cloud.bigdataoss:gcs-connector:hadoop3-2.2.26:jar:shaded",
];

/// Azurite, which is Microsoft's own, and fake-gcs-server.
#[derive(Debug)]
pub struct Emulators {
    /// The port of fake-gcs-server on 127.0.0.1.
    pub gcs_port: u16,
    _processes: [Process; 2],
}

impl Emulators {
    /// Hadoop's connector finds Azurite on no other port, so run it in a network namespace.
    pub const AZURITE_PORT: u16 = 10_000;
    /// The host of the one account, which Azure's SDKs have built in.
    pub const ACCOUNT_HOST: &str = "devstoreaccount1.blob.core.windows.net";
    /// That account's published key.
    pub const ACCOUNT_KEY: &str =
        "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

    /// A shared access signature made with that key, to read, list and write until the year 2999.
    pub const SIGNATURE: &str = "sv=2019-02-02&ss=b&srt=sco&sp=rwlc&se=2999-01-01T00%3A00%3A00Z\
                                 &sig=OYn%2BRlLFZcOYJDJOL9%2BMjz5vxYcq9iBw1picJq3A0Jo%3D";

    /// Downloads what is not cached, and returns the folders of Azurite, of fake-gcs-server and of
    /// the connectors' jars.
    pub fn install() -> Result<[PathBuf; 3]> {
        let azurite = machine::cached("azurite", AZURITE, |folder| {
            let mut npm = Command::new("npm");
            npm.args([
                "install",
                "--no-audit",
                "--no-fund",
                "--ignore-scripts",
                AZURITE,
                "--prefix",
            ]);
            machine::output(npm.arg(folder)).map(drop).context("Azurite needs Node.js and npm")
        })?;
        let gcs = machine::cached("fake-gcs", FAKE_GCS, |folder| {
            let mut go = Command::new("go");
            go.args(["install", FAKE_GCS]).env("GOBIN", folder);
            machine::output(&mut go).map(drop).context("fake-gcs-server is built with Go")
        })?;
        let copy = |folder: &_| maven::copy(folder, &CONNECTORS);
        Ok([azurite, gcs, machine::cached("connectors", &CONNECTORS.join("\n"), copy)?])
    }

    /// Starts both. Hadoop's connector creates the container when it first writes.
    pub fn start() -> Result<Emulators> {
        let ([azurite, gcs, _], gcs_port) = (Emulators::install()?, free_port()?);
        let mut node = Command::new("node");
        node.arg(azurite.join("node_modules/azurite/dist/src/blob/main.js"));
        node.args(["--blobHost", "127.0.0.1", "--blobPort", &Emulators::AZURITE_PORT.to_string()]);
        node.args([
            "--inMemoryPersistence",
            "--disableTelemetry",
            "--skipApiVersionCheck",
            "--loose",
        ]);
        let ports = [Emulators::AZURITE_PORT];
        let azurite = Process::start(&node, &new_folder()?, &ports, Lifetime::Tethered)?;

        let (folder, mut server) = (new_folder()?, Command::new(gcs.join("fake-gcs-server")));
        fs::create_dir_all(folder.join("data/lake"))?;
        server.args(["-scheme", "http", "-host", "127.0.0.1", "-port", &gcs_port.to_string()]);
        server.args(["-backend", "memory", "-data", "data", "-public-host", "127.0.0.1"]);
        server.args(["-external-url", &format!("http://127.0.0.1:{gcs_port}")]);
        let gcs = Process::start(&server, &folder, &[gcs_port], Lifetime::Tethered)?;
        Ok(Emulators { gcs_port, _processes: [azurite, gcs] })
    }

    /// Stores `body` under `name` in both stores. The name may contain curl's ranges, such as
    /// `[1-9]`, to create many objects at once.
    pub fn put(&self, name: &str, body: &str) -> Result<()> {
        let blob = format!("{}/{name}?{}", container(), Emulators::SIGNATURE);
        let upload = format!("http://127.0.0.1:{}/upload/storage/v1/b/lake/o", self.gcs_port);
        for (method, url) in
            [("PUT", blob), ("POST", format!("{upload}?uploadType=media&name={name}"))]
        {
            let headers = ["-H", "x-ms-blob-type: BlockBlob", "-H", "Content-Type: text/plain"];
            machine::output(curl(method, &url).args(headers).args(["--data-raw", body]))?;
        }
        Ok(())
    }

    /// Gives a content type to each blob whose type Hadoop's connector has cleared. Azurite lists
    /// such a blob with no `Content-Type` element, which `object_store` requires.
    pub fn restore_content_types(&self) -> Result<()> {
        let url = format!("{}?restype=container&comp=list&{}", container(), Emulators::SIGNATURE);
        // There is no container until Hadoop first writes.
        let listing = machine::output(&mut curl("GET", &url)).unwrap_or_default();
        let untyped =
            listing.split("<Blob><Name>").skip(1).filter(|it| !it.contains("<Content-Type"));
        for blob in untyped {
            let name = blob.bytes().take_while(|byte| *byte != b'<');
            let name: String = name.map(|byte| format!("%{byte:02X}")).collect();
            let url = format!("{}/{name}?comp=properties&{}", container(), Emulators::SIGNATURE);
            // Hive may have removed a staging folder meanwhile.
            let _ = machine::output(
                curl("PUT", &url).args(["-H", "x-ms-blob-content-type: text/plain"]),
            );
        }
        Ok(())
    }

    /// Returns Hadoop's settings for both stores, with which no connector asks for credentials.
    pub fn hadoop_settings(&self) -> Vec<(String, String)> {
        let settings = [
            ("fs.azure.storage.emulator.account.name", Emulators::ACCOUNT_HOST),
            (&format!("fs.azure.account.key.{}", Emulators::ACCOUNT_HOST), Emulators::ACCOUNT_KEY),
            ("fs.gs.impl", "com.google.cloud.hadoop.fs.gcs.GoogleHadoopFileSystem"),
            ("fs.gs.project.id", "lab"),
            ("fs.gs.storage.root.url", &format!("http://127.0.0.1:{}/", self.gcs_port)),
            ("fs.gs.auth.service.account.enable", "false"),
            ("fs.gs.auth.null.enable", "true"),
            // The emulator lacks resumable uploads of unknown length and some batched calls.
            ("fs.gs.outputstream.direct.upload.enable", "true"),
            ("fs.gs.max.requests.per.batch", "1"),
            ("hive.conf.hidden.list", "nothing"),
        ];
        settings.map(|(key, value)| (key.into(), value.into())).into()
    }
}

fn container() -> String {
    format!("http://127.0.0.1:{}/devstoreaccount1/lake", Emulators::AZURITE_PORT)
}

fn curl(method: &str, url: &str) -> Command {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--show-error", "--fail", "--fail-early", "--noproxy", "*"]);
    curl.args(["--request", method, url]);
    curl
}
