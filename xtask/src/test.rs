//! `cargo xtask test`: the quick checks first, then the tests that start servers.

use std::process::Command;
use std::thread;

use anyhow::{Context, Result, anyhow};
use integration::lab::{Emulators, Format, HIVE_3_1, HIVE_4_0, Minio, Postgres};
use integration::machine;

use crate::matrix::{self, Choice, Runtime};
use crate::{api, bench, cargo, isolation, python, release, tidy};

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
    // These are installed here and not inside a test, where a prompt from sudo would go unseen.
    machine::jdk(17)?;
    machine::require("maven", &["which", "mvn"])?;
    machine::Unpacked::daemons()?;
    machine::require("bsdutils", &["script", "--version"])?;
    // Downloading mostly waits, so it goes on beside the compiler.
    let downloads = thread::spawn(download);
    let compiled = compile();
    downloads.join().map_err(|_| anyhow!("a download panicked"))?.and(compiled)?;

    machine::run(&mut cargo::command("test --locked --workspace --no-fail-fast"))?;
    storage()?;
    matrix::run(&Choice { hive: vec![HIVE_4_0.name.into()], ..Choice::default() })?;
    python::test(&[])?;
    if full {
        lint_features()?;
        release::run()?;
        python::test_installs()?;
        python::test_on_demand(&[
            "aws_identity",
            "cluster",
            "beeline",
            "dbapi_compliance",
            "export_kills",
            "glue_scale",
            "glue_store",
            "write_formats",
            "write_faults",
            "iceberg_kerberos",
        ])?;
        python::test_dialect()?;
        machine::run(&mut cargo::command(
            "test --locked --workspace --test differential --test large_catalog --test other_versions -- --nocapture",
        ))?;
        // One test runs at a time, because the histories keep every core busy.
        machine::run(&mut cargo::command(
            "test --locked --workspace --test acid_histories --test locks -- --nocapture --test-threads=1",
        ))?;
        lake()?;
        emulators()?;
        crate::platforms::run()?;
        faults()?;
        matrix::run(&Choice { runtime: Runtime::Docker, ..Choice::default() })?;
        bench::large_read()?;
    }
    println!("All checks passed.");
    Ok(())
}

fn download() -> Result<()> {
    HIVE_4_0.jars()?;
    Format::ALL.iter().try_for_each(|format| format.jars().map(drop))?;
    Minio::install()?;
    python::for_tests()?;
    release::deny()
}

fn compile() -> Result<()> {
    machine::run(&mut cargo::command(
        "clippy --locked --workspace --all-targets --test acid_histories --test locks --test differential --test large_catalog --test other_versions --test storage --test lake --test emulators --all-features -- --deny warnings",
    ))?;
    api::check()?;
    // This checks the library's default build, which needs no system library.
    machine::run(&mut cargo::command("clippy --locked --package hive-reader -- --deny warnings"))?;
    machine::run(&mut cargo::command("test --locked --workspace --no-run"))
}

/// Each feature must build without the others.
fn lint_features() -> Result<()> {
    ["direct", "write", "iceberg", "delta", "hudi", "glue"].iter().try_for_each(|feature| {
        let arguments = format!(
            "clippy --locked --package hive-reader --features {feature} -- --deny warnings"
        );
        machine::run(&mut cargo::command(&arguments))
    })
}

/// Runs the tests against MinIO and HDFS, with no network.
pub(crate) fn storage() -> Result<()> {
    machine::run(&mut isolated("storage")?)
}

/// Like [`storage`], for the table formats.
pub(crate) fn lake() -> Result<()> {
    Format::ALL.iter().try_for_each(|format| format.jars().map(drop))?;
    HIVE_3_1.jars()?;
    Postgres::install()?;
    Minio::jars_for_spark()?;
    machine::run(&mut isolated("lake")?)
}

/// Like [`storage`], against emulators of Azure's and Google's stores.
pub(crate) fn emulators() -> Result<()> {
    Emulators::install()?;
    machine::run(&mut isolated("emulators")?)
}

/// Runs the campaigns of faults at their full length.
pub(crate) fn faults() -> Result<()> {
    let mut store = isolated("storage")?;
    machine::run(store.args(["a_store_that_fails", "--", "--nocapture"]).env("FAULT_RUNS", "120"))?;
    let mut hive = cargo::command("test --locked --workspace --test campaign -- --nocapture");
    machine::run(hive.env("FAULT_RUNS", "1000"))
}

/// Runs the hunt's own program, which parses the `arguments`.
pub(crate) fn hunt(arguments: &[String]) -> Result<()> {
    machine::run(Command::new(cargo::build("hunt")?).args(arguments))
}

fn isolated(binary: &str) -> Result<Command> {
    machine::build_tools()?;
    HIVE_4_0.jars()?;
    Minio::install()?;
    let test =
        |how: &str| cargo::command(&format!("test --locked --workspace --test {binary} {how}"));
    machine::run(&mut test("--no-run"))?;
    let offline = test("--offline");
    let mut isolated = isolation::loopback_only()?;
    isolated.arg(offline.get_program()).args(offline.get_args());
    Ok(isolated)
}
