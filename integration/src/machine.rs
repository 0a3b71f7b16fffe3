//! What the lab needs from the machine: a cache folder, system packages, a JDK and Python tools.

use std::env;
use std::fs::{self, File};
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// The folder for downloads, outside the checkout: `HIVE_READER_CACHE`, or `hive-reader` in the
/// user's cache folder.
pub fn cache() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let folder = variable("HIVE_READER_CACHE")
        .or_else(|| Some(variable("XDG_CACHE_HOME")?.join("hive-reader")))
        .or_else(|| Some(variable("HOME")?.join(".cache/hive-reader")))
        .context("set HOME or HIVE_READER_CACHE")?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder.canonicalize()?)
}

/// A folder in the cache, filled by `fill` unless an earlier call with the same `recipe` finished.
/// Concurrent callers wait for one another.
pub fn cached(name: &str, recipe: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = cache()?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;
    let folder = cache.join(name);
    let stamp = folder.join("recipe");
    if fs::read_to_string(&stamp).ok().as_deref() != Some(recipe) {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        fill(&folder)?;
        fs::write(stamp, recipe)?;
    }
    Ok(folder)
}

/// Runs a command with its output shown, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// Runs a command and returns what it printed, or fails with all of its output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {}\n{stdout}{stderr}", output.status);
    Ok(stdout)
}

/// Installs the Debian `package` unless `probe` (a program and its arguments) already succeeds.
pub fn require(package: &str, probe: &[&str]) -> Result<()> {
    if !succeeds(probe) {
        install(package)?;
        ensure!(succeeds(probe), "`{}` fails though {package} is installed", probe.join(" "));
    }
    Ok(())
}

/// The home of a JDK 17, installed if there is none.
pub fn jdk() -> Result<PathBuf> {
    if let Some(home) = find_jdk("17") {
        return Ok(home);
    }
    install("openjdk-17-jdk-headless").context("the lab needs JDK 17; JAVA_HOME may name one")?;
    find_jdk("17").context("found no JDK 17 under /usr/lib/jvm; set JAVA_HOME")
}

/// The `bin` folder of a Python virtual environment that holds `requirements`.
pub fn python_tools(name: &str, requirements: &[&str]) -> Result<PathBuf> {
    let folder = cached(name, &requirements.join("\n"), |folder| {
        require("python3-venv", &["python3", "-c", "import ensurepip, venv"])?;
        eprintln!("Installing {} into {}", requirements.join(", "), folder.display());
        run(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
        run(Command::new(folder.join("bin/pip")).args(["install", "--quiet"]).args(requirements))
    })?;
    Ok(folder.join("bin"))
}

fn find_jdk(major: &str) -> Option<PathBuf> {
    let installed = fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten();
    let named = env::var_os("JAVA_HOME").map(PathBuf::from);
    named.into_iter().chain(installed.map(|entry| entry.path())).find(|home| {
        let release = fs::read_to_string(home.join("release")).unwrap_or_default();
        release.contains(&format!("JAVA_VERSION=\"{major}")) && home.join("bin/javac").exists()
    })
}

fn install(package: &str) -> Result<()> {
    let prefix: &[&str] = if output(Command::new("id").arg("-u"))?.trim() == "0" {
        &[]
    } else if succeeds(&["sudo", "-n", "true"])
        || (stdin().is_terminal() && succeeds(&["sudo", "--version"]))
    {
        &["sudo"]
    } else {
        bail!(
            "{package} is missing. Run this, then try again:\n  \
             sudo apt-get update && sudo apt-get install -y --no-install-recommends {package}"
        );
    };
    ensure!(succeeds(&["apt-get", "--version"]), "install your system's {package}, then try again");
    eprintln!("Installing {package}");
    for step in [&["update"][..], &["install", "-y", "--no-install-recommends", package]] {
        let words = [prefix, &["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"], step];
        let words = words.concat();
        output(Command::new(words[0]).args(&words[1..]))?;
    }
    Ok(())
}

fn succeeds(words: &[&str]) -> bool {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}
