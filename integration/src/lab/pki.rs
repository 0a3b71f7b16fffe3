//! A private certificate authority, and TLS gateways that use its certificates.

use std::process::Command;

use anyhow::Result;

use super::Jars;
use super::process::{Lifetime, Process, free_port, new_folder};
use crate::machine::{self, Unpacked};

/// The password of every JKS and PKCS#12 store. It is a marker, like the LDAP user's.
pub const STORE_PASSWORD: &str = "MARKER-store";

/// The files that `lab/certificates.sh` makes.
#[derive(Debug)]
pub struct Pki {
    folder: std::path::PathBuf,
    /// A process that does nothing, so that the folder goes however this one ends.
    _tether: Process,
}

/// `socat` with OpenSSL in front of a plain port, for what HiveServer2 cannot do itself.
#[derive(Debug)]
pub struct Gateway {
    /// Its port on 127.0.0.1.
    pub port: u16,
    _process: Process,
}

impl Pki {
    pub(super) fn new(jars: &Jars) -> Result<Pki> {
        machine::require("openssl", &["openssl", "version"])?;
        let folder = new_folder()?;
        let _tether = Process::start(
            Command::new("sleep").arg("infinity"),
            &folder,
            &[],
            Lifetime::Tethered,
        )?;
        let mut script = Command::new("sh");
        script.current_dir(&folder).args([
            "-c",
            include_str!("../../lab/certificates.sh"),
            "certificates.sh",
        ]);
        machine::output(script.arg(jars.jdk.join("bin/keytool")).arg(STORE_PASSWORD))?;
        Ok(Pki { folder, _tether })
    }

    /// A file's path, such as that of `ca.pem` or `trust.jks`.
    pub fn path(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    /// A gateway to `target` that shows `certificate`. With `clients_from`, it takes only clients
    /// that have a certificate from that authority.
    pub fn gateway(
        &self,
        target: u16,
        certificate: &str,
        clients_from: Option<&str>,
    ) -> Result<Gateway> {
        let (folder, port) = (new_folder()?, free_port()?);
        let clients = clients_from.map_or("verify=0".into(), |authority| {
            format!("verify=1,cafile={}", self.path(authority))
        });
        let mut socat = Unpacked::daemons()?.command("socat");
        socat.arg(format!(
            "OPENSSL-LISTEN:{port},bind=127.0.0.1,reuseaddr,fork,nodelay,cert={},{clients}",
            self.path(certificate)
        ));
        socat.arg(format!("TCP:127.0.0.1:{target},nodelay"));
        Ok(Gateway {
            port,
            _process: Process::start(&socat, &folder, &[port], Lifetime::Tethered)?,
        })
    }
}
