//! Starting and stopping the lab's JVMs.

use std::env;
use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{Distribution, Jars, loopback, settings};

const START_TIMEOUT: Duration = Duration::from_secs(240);

/// How long a server lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// Until it is dropped or this process ends, however that happens.
    Tethered,
    /// Until someone ends its process.
    Detached,
}

/// A metastore with a HiveServer2 (authentication `NONE`) in front of it.
#[derive(Debug)]
pub struct Lab {
    /// The JVM that runs both.
    pub server: Server,
    /// The metastore's port on 127.0.0.1.
    pub metastore_port: u16,
    jars: Jars,
}

/// One HiveServer2 process.
#[derive(Debug)]
pub struct Server {
    /// The binary transport's port on 127.0.0.1.
    pub port: u16,
    /// Where its configuration, data and `hive.log` are. Removed when a tethered server ends.
    pub folder: PathBuf,
    process: Child,
    lifetime: Lifetime,
}

impl Lab {
    /// Starts an empty warehouse, with `settings` on top of the lab's own.
    pub fn start(
        hive: &Distribution,
        lifetime: Lifetime,
        settings: &[(&str, &str)],
    ) -> Result<Lab> {
        let jars = hive.jars()?;
        let metastore_port = free_port()?;
        let properties = [
            format!("-Dlab.metastore.port={metastore_port}"),
            format!("-Dlab.schema={}", jars.schema.display()),
        ];
        let server = Server::start(&jars, lifetime, metastore_port, settings, &properties)?;
        Ok(Lab { server, metastore_port, jars })
    }

    /// Starts a further HiveServer2 on the same metastore, with other settings and JVM options.
    pub fn add_server(&self, settings: &[(&str, &str)], options: &[String]) -> Result<Server> {
        Server::start(&self.jars, Lifetime::Tethered, self.metastore_port, settings, options)
    }

    /// The jars that this lab runs.
    pub fn jars(&self) -> &Jars {
        &self.jars
    }
}

impl Server {
    /// The JDBC URL of the default database.
    pub fn url(&self) -> String {
        format!("jdbc:hive2://127.0.0.1:{}/default", self.port)
    }

    /// The JVM's process id.
    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    fn start(
        jars: &Jars,
        lifetime: Lifetime,
        metastore_port: u16,
        settings: &[(&str, &str)],
        options: &[String],
    ) -> Result<Server> {
        let folder = new_folder()?;
        let port = free_port()?;
        let (port_text, uri) = (port.to_string(), format!("thrift://127.0.0.1:{metastore_port}"));
        let addresses = [("hive.server2.thrift.port", &*port_text), ("hive.metastore.uris", &*uri)];
        settings::write(&folder, &[&addresses, settings].concat())?;
        fs::write(folder.join("Launcher.java"), include_str!("../../lab/Launcher.java"))?;

        let log = File::create(folder.join("hive.log"))?;
        let mut java = jars.java(&folder);
        java.args(["-Xmx3g", "-XX:+UseParallelGC", "-Duser.timezone=UTC"])
            .arg(format!("-Djava.io.tmpdir={}", folder.display()))
            .arg(format!("-Dlab.tethered={}", lifetime == Lifetime::Tethered))
            .args(options)
            .arg(folder.join("Launcher.java"))
            .env("LD_PRELOAD", loopback::shim()?)
            .stdin(Stdio::piped())
            .stdout(log.try_clone()?)
            .stderr(log)
            // Keeps the terminal's Ctrl-C away; the tether ends a server that should end.
            .process_group(0);
        let mut server = Server { port, folder, process: java.spawn()?, lifetime };
        server.await_port()?;
        loopback::verify(server.pid()).inspect_err(|_| server.lifetime = Lifetime::Tethered)?;
        Ok(server)
    }

    fn await_port(&mut self) -> Result<()> {
        let started = Instant::now();
        while TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).is_err() {
            if self.process.try_wait()?.is_some() || started.elapsed() > START_TIMEOUT {
                self.lifetime = Lifetime::Tethered;
                bail!("Hive did not start. Its log ends:\n{}", tail(&self.folder.join("hive.log")));
            }
            sleep(Duration::from_millis(100));
        }
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.lifetime == Lifetime::Tethered {
            let _ = self.process.kill();
            let _ = self.process.wait();
            let _ = fs::remove_dir_all(&self.folder);
        }
    }
}

/// Hive reads an ACID table as empty when any part of its path is hidden, as `~/.cache` is.
fn new_folder() -> Result<PathBuf> {
    let temporary = env::temp_dir();
    let hidden = temporary.iter().any(|part| part.to_string_lossy().starts_with(['.', '_']));
    let parent = if hidden { PathBuf::from("/tmp") } else { temporary };
    Ok(tempfile::Builder::new().prefix("hive-lab-").tempdir_in(parent)?.keep())
}

fn free_port() -> Result<u16> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port())
}

fn tail(log: &Path) -> String {
    let text = fs::read_to_string(log).unwrap_or_default();
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(40)..].join("\n")
}
