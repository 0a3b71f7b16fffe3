//! `cargo xtask test`: the quick checks first, then the tests that start servers.

use std::process::Command;

use anyhow::{Context, Result};
use integration::lab::HIVE_4_0;
use integration::machine;

use crate::matrix::{self, Choice, Runtime};
use crate::{bench, cargo, python, tidy};

pub(crate) fn run(full: bool) -> Result<()> {
    tidy::run()?;
    for (tool, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if machine::output(&mut cargo::command(&format!("{tool} --version"))).is_err() {
            machine::run(Command::new("rustup").args(["component", "add", component]))
                .with_context(|| {
                    format!("{component} is missing; run `rustup component add {component}`")
                })?;
        }
    }
    machine::run(&mut cargo::command("fmt --all --check"))?;
    python::lint()?;
    machine::build_tools()?;
    machine::run(&mut cargo::command(
        "clippy --locked --workspace --all-targets --test other_versions --all-features -- --deny warnings",
    ))?;
    // The library's default build, which needs no system library.
    machine::run(&mut cargo::command("clippy --locked --package hive-reader -- --deny warnings"))?;

    // Here rather than inside a test, where a question from sudo would go unseen.
    HIVE_4_0.jars()?;
    machine::Unpacked::daemons()?;
    machine::require("bsdutils", &["script", "--version"])?;
    machine::run(&mut cargo::command("test --locked --workspace --no-fail-fast"))?;
    matrix::run(&Choice { hive: vec![HIVE_4_0.name.into()], ..Choice::default() })?;
    python::test(&[])?;
    if full {
        python::test_installs()?;
        machine::run(&mut cargo::command("test --locked --workspace --test other_versions"))?;
        matrix::run(&Choice { runtime: Runtime::Docker, ..Choice::default() })?;
        bench::large_read()?;
    }
    println!("All checks passed.");
    Ok(())
}
