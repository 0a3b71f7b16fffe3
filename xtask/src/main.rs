//! The project's own commands. They drive the product from outside, as a user does.
//!
//! ```text
//! cargo xtask demo
//! ```

mod api;
mod bench;
mod cargo;
mod codegen;
#[cfg(feature = "docker")]
mod container;
mod demo;
mod docker;
mod fuzz;
mod isolation;
mod lab;
mod matrix;
mod platforms;
mod python;
mod release;
mod test;
mod tidy;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Builds, tests and measures hive-reader. Each command installs what it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Start Hive, load sample tables and read them
    Demo,
    /// Run the linters and every test, against real servers
    Test {
        /// Add the slow tests
        #[arg(long)]
        full: bool,
    },
    /// Build the wheel, and run the Python tests on it
    Python {
        /// Test the release wheel on Python 3.9, and an install from the last commit's git URL
        #[arg(long, conflicts_with = "arguments")]
        installs: bool,
        /// For pytest, such as `-k ray`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Build the release wheel, for Python 3.9 and glibc 2.17 or later
    Wheel {
        /// Where to put it, from the repository's root
        #[arg(long, default_value = "dist")]
        out: PathBuf,
    },
    /// Keep a Hive running on loopback
    #[command(subcommand)]
    Lab(Lab),
    /// Run the conformance suite on each version and auth profile, or on your own server
    Matrix(matrix::Choice),
    /// Measure speed and memory beside the peers
    Bench(bench::Choice),
    /// Run the long campaigns of faults: 1,000 reads of Hive, and 120 of an object store
    Faults,
    /// Search random tables and filters for wrong rows, with real Hive as the oracle
    #[command(disable_help_flag = true)]
    Hunt {
        /// Such as `--seed 7 --cases 20000`; `--help` lists them
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Fuzz the parsers, with cargo-fuzz
    Fuzz(fuzz::Choice),
    /// Write the listings of the public API anew
    Api,
    /// Package each crate, check licences, and build and install from the last commit's git URL
    Release,
    /// Write the Thrift bindings anew from the IDL
    Codegen,
    /// Test direct reads from MinIO and HDFS
    Storage,
    /// Test Iceberg, Delta and Hudi on MinIO and HDFS, and commits under other metastores
    Lake,
    /// Test the direct route against emulators of Azure's and Google's stores
    Emulators,
    /// Run the command on aarch64 Linux and under Wine, and type-check it for macOS and Windows
    Platforms,
    /// Check the house rules: crate dependencies, one Arrow version, current bindings, doc links
    Tidy,
}

#[derive(Subcommand)]
enum Lab {
    /// Start it, and print its URLs
    Up,
    /// Stop it, and remove its tables
    Down,
    /// Print its URLs, or fail if it is not running
    Status,
    /// What a container runs: starts each profile that standard input names, and prints its cell
    #[command(hide = true)]
    Serve { hive: String },
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    // The run-time value is preferred, because a shared target folder may hold a binary that was
    // built in another checkout.
    let manifest = env::var("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    if !matches!(task, Task::Lab(Lab::Serve { .. })) {
        env::set_current_dir(Path::new(&manifest).join(".."))?;
    }
    match task {
        Task::Demo => demo::run(),
        Task::Test { full } => test::run(full),
        Task::Python { installs: true, .. } => python::test_installs(),
        Task::Python { arguments, .. } => python::test(&arguments),
        Task::Wheel { out } => {
            python::release_wheel(&out).map(|wheel| println!("{}", wheel.display()))
        }
        Task::Lab(Lab::Up) => lab::up().map(|lab| lab.print()),
        Task::Lab(Lab::Down) => lab::down(),
        Task::Lab(Lab::Status) => lab::status(),
        Task::Matrix(choice) => matrix::run(&choice),
        Task::Lab(Lab::Serve { hive }) => matrix::serve(&hive),
        Task::Bench(choice) => bench::run(&choice),
        Task::Faults => test::faults(),
        Task::Hunt { arguments } => test::hunt(&arguments),
        Task::Fuzz(choice) => fuzz::run(&choice),
        Task::Api => api::write(),
        Task::Release => release::run(),
        Task::Codegen => codegen::write(),
        Task::Storage => test::storage(),
        Task::Lake => test::lake(),
        Task::Emulators => test::emulators(),
        Task::Platforms => platforms::run(),
        Task::Tidy => tidy::run(),
    }
}
