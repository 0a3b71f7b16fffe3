//! Tests Iceberg, Delta and Hudi tables on local disk, with real Spark and a real metastore.
#![cfg(test)]

mod appends;
mod commits;
mod damage;
mod data_files;
mod delta;
mod hudi;
mod iceberg_reads;
mod overwrites;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use integration::formats::Lake;
use integration::lab::{Format, HIVE_4_0, Lab, Lifetime};
use integration::proxy::Gate;

/// The proxy through which all clients, including Spark, reach the metastore.
static METASTORE: LazyLock<Gate> =
    LazyLock::new(|| Gate::one_at_a_time(lab().metastore_port).unwrap());

fn lab() -> &'static Lab {
    // Iceberg needs this to drop or move a column.
    const SETTINGS: &[(&str, &str)] =
        &[("hive.metastore.disallow.incompatible.col.type.changes", "false")];
    static LAB: LazyLock<Lab> = LazyLock::new(|| {
        let jars = HIVE_4_0.jars().unwrap().with_comparable_properties().unwrap();
        Lab::start_from(jars, Lifetime::Tethered, SETTINGS, &[]).unwrap()
    });
    &LAB
}

fn lake(format: Format) -> &'static Lake {
    static LAKES: [OnceLock<Lake>; 3] = [const { OnceLock::new() }; 3];
    LAKES[format as usize].get_or_init(|| {
        let spark = lab().spark(format, &[("hive.metastore.uris", &METASTORE.uri)], None).unwrap();
        let mut lake = Lake::new(lab(), format, spark);
        lake.options.push(("metastore".into(), METASTORE.uri.clone()));
        lake
    })
}

fn folder(lake: &Lake, table: &str) -> PathBuf {
    Path::new(lake.root.trim_start_matches("file:")).join(table)
}

/// Lists the files at any depth whose paths contain `part`, except Hadoop's checksum files.
fn files(folder: &Path, part: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let text = path.to_str().unwrap();
        if path.is_dir() {
            found.extend(files(&path, part));
        } else if text.contains(part) && !text.ends_with(".crc") {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// Runs `work` while these files are missing.
fn without<T>(hidden: &[PathBuf], work: impl FnOnce() -> T) -> T {
    assert!(!hidden.is_empty());
    let aside = tempfile::tempdir_in(&lab().server.folder).unwrap();
    let places = || {
        hidden.iter().enumerate().map(|(index, path)| (path, aside.path().join(index.to_string())))
    };
    places().for_each(|(path, away)| fs::rename(path, away).unwrap());
    let outcome = work();
    places().for_each(|(path, away)| fs::rename(away, path).unwrap());
    outcome
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hive-reader"));
    command.env_clear().env("HIVE_METASTORE", &METASTORE.uri);
    command.args(["--local-files", "--show-server-message"]).args(arguments);
    command
}

/// Runs the command, and returns its exit code and all of its output.
fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
fn cli(arguments: &[&str]) -> String {
    let (code, said) = outcome(&mut command(arguments));
    assert_eq!(code, 0, "{said}");
    said
}

#[track_caller]
fn cli_fails(arguments: &[&str], code: i32, words: &str) {
    let (found, said) = outcome(&mut command(arguments));
    assert!(found == code && said.contains(words), "{found}: {said:.900}");
}
