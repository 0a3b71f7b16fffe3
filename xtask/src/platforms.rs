//! `cargo xtask platforms`, which builds the command for other systems and runs it under emulators.
//!
//! Zig compiles the C and links. Rust's standard library is built from its source, because
//! conda-forge lacks the compiled one for some of these targets.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use integration::machine;

use crate::{cargo, python};

const TOOLS: &[&str] = &["cargo-zigbuild==0.24.1", python::ZIG];
const RUST: &str = "1.95.0";
const ARM: &str = "aarch64-unknown-linux-gnu";
const MACOS: &str = "aarch64-apple-darwin";
const WINDOWS: &str = "x86_64-pc-windows-gnu";
const LEAN: &str = "--package hive-cli --no-default-features --features zookeeper";
/// Rust's random numbers come from this function, which Wine 8.0 lacks.
const PROCESS_PRNG: &str = r"
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *data, unsigned long long size) {
    return SystemFunction036(data, size);
}
";

pub(crate) fn run() -> Result<()> {
    let cross = Cross::install()?;
    cross.cargo(&format!("zigbuild {LEAN}"), ARM)?;
    cross.cargo(&format!("zigbuild {LEAN},kerberos"), WINDOWS)?;
    // The wheel's crate holds the command and the ADBC driver too.
    cross.cargo("check --package hive-python --features direct", WINDOWS)?;
    // The bindings to GSSAPI and Cyrus SASL need Apple's SDK, which only a Mac may have.
    cross.cargo("check --package hive-python --no-default-features --features direct", MACOS)?;
    cross.add_process_prng()?;

    python::test_on_demand(&["platforms"])
}

struct Cross {
    tools: PathBuf,
    library_source: PathBuf,
    /// `check_platforms.py` looks for the programs here.
    target: PathBuf,
}

impl Cross {
    fn install() -> Result<Cross> {
        let version = machine::output(&mut cargo::command("--version"))?;
        ensure!(version.contains(RUST), "this needs Rust {RUST} exactly, to match its source");
        machine::build_tools()?;
        machine::require("qemu-user", &["qemu-aarch64", "--version"])?;
        machine::require("libc6-arm64-cross", &["ls", "/usr/aarch64-linux-gnu/lib/libc.so.6"])?;
        machine::require("wine", &["wine", "--version"])?;
        let source = machine::conda("rust-src", &format!("rust-src={RUST}"))?;
        Ok(Cross {
            tools: machine::python_tools("python-platforms", TOOLS)?,
            library_source: source.join("lib/rustlib/src/rust/library"),
            target: machine::cache()?.join("target-platforms"),
        })
    }

    fn cargo(&self, arguments: &str, target: &str) -> Result<()> {
        let mut cargo = cargo::beside(self.tools.join("cargo-zigbuild"));
        cargo.args(arguments.split(' ')).args(["--locked", "--target", target]);
        cargo.env("CARGO_ZIGBUILD_PYTHON_PATH", self.tools.join("python"));
        cargo.env("CARGO_TARGET_DIR", &self.target);
        // This is how Cargo is told of a source that rustup did not install.
        cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", &self.library_source);
        cargo.envs([
            ("RUSTC_BOOTSTRAP", "1"),
            ("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind"),
            ("CARGO_PROFILE_DEV_DEBUG", "false"),
            ("CARGO_INCREMENTAL", "0"),
        ]);
        machine::run(&mut cargo)
    }

    /// Windows looks for a library beside the program first.
    fn add_process_prng(&self) -> Result<()> {
        let folder = self.target.join(WINDOWS).join("debug");
        fs::write(folder.join("prng.c"), PROCESS_PRNG)?;
        let mut zig = Command::new(self.tools.join("python-zig"));
        zig.args("cc -target x86_64-windows-gnu -shared prng.c -ladvapi32".split(' '));
        machine::run(zig.args(["-o", "bcryptprimitives.dll"]).current_dir(folder))
    }
}
