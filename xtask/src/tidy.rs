//! `cargo xtask tidy`, which checks the project's rules that the compiler cannot.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use crate::{cargo, codegen};

/// Which of our crates each part of the product may depend on.
const ARROWS: &[(&str, &[&str])] = &[
    ("hs2-proto", &[]),
    ("hs2-auth", &[]),
    ("hive-model", &[]),
    ("hive-aws", &["hive-model"]),
    ("hive-client", &["hs2-proto", "hs2-auth", "hive-aws", "hive-model"]),
    ("hive-planner", &["hive-model"]),
    ("hive-arrow", &["hs2-proto", "hive-model"]),
    ("hive-direct", &["hive-planner", "hive-arrow", "hive-aws", "hive-model"]),
    ("hive-iceberg", &["hive-client", "hive-arrow", "hive-direct", "hive-model"]),
    ("hive-write", &["hive-client", "hive-planner", "hive-arrow", "hive-direct", "hive-model"]),
    (
        "hive-reader",
        &[
            "hive-client",
            "hive-planner",
            "hive-arrow",
            "hive-direct",
            "hive-iceberg",
            "hive-write",
            "hs2-auth",
            "hive-model",
        ],
    ),
    ("hive-export", &["hive-reader"]),
    ("hive-cli", &["hive-reader", "hive-export"]),
    ("hive-adbc", &["hive-reader"]),
    // The wheel also contains the ADBC driver and the command.
    ("hive-python", &["hive-reader", "hive-adbc", "hive-cli", "hive-export"]),
];
/// The crates that are not part of the product.
const TOOLS: [&str; 3] = ["fuzz", "integration", "xtask"];
/// The crates that may depend on Arrow, and those that may depend on Thrift.
const OUTSIDE: &[(&str, &[&str])] = &[
    (
        "arrow",
        &[
            "hive-arrow",
            "hive-direct",
            "hive-iceberg",
            "hive-write",
            "hive-reader",
            "hive-export",
            "hive-cli",
            "hive-adbc",
            "hive-python",
        ],
    ),
    ("thrift", &["hs2-proto"]),
];

pub(crate) fn run() -> Result<()> {
    arrows()?;
    one_arrow_version()?;
    codegen::check()?;
    doc_links()
}

fn arrows() -> Result<()> {
    let metadata = cargo::metadata()?;
    let packages = metadata["packages"].as_array().context("no packages")?;
    for package in
        packages.iter().filter(|package| !TOOLS.iter().any(|tool| package["name"] == *tool))
    {
        let name = package["name"].as_str().unwrap_or_default();
        let (_, allowed) =
            ARROWS.iter().find(|(of, _)| *of == name).context(format!("{name} has no arrows"))?;
        let dependencies = package["dependencies"].as_array().into_iter().flatten();
        for dependency in dependencies.filter(|dependency| dependency["kind"] != "dev") {
            let used = dependency["name"].as_str().unwrap_or_default();
            let foreign = OUTSIDE
                .iter()
                .any(|(family, users)| used.starts_with(family) && !users.contains(&name));
            let crosses = dependency["path"].is_string() && !allowed.contains(&used);
            ensure!(!foreign && !crosses, "{name} must not depend on {used}; see ARCHITECTURE.md");
        }
    }
    Ok(())
}

fn one_arrow_version() -> Result<()> {
    let lock = fs::read_to_string("Cargo.lock")?;
    let package = Regex::new(r#"name = "(?:arrow|arrow-\w+|parquet)"\nversion = "(.+)""#)?;
    let versions: BTreeSet<_> =
        package.captures_iter(&lock).map(|found| found[1].to_string()).collect();
    ensure!(versions.len() == 1, "Cargo.lock must hold one Arrow version, not {versions:?}");
    Ok(())
}

fn doc_links() -> Result<()> {
    let link = Regex::new(r"\]\(([^):#]+)[)#]")?;
    let mut pages = vec![
        PathBuf::from("README.md"),
        PathBuf::from("ARCHITECTURE.md"),
        PathBuf::from("hs2-auth/SECURITY.md"),
    ];
    for entry in fs::read_dir("docs")? {
        pages.push(entry?.path());
    }
    for page in pages {
        for found in link.captures_iter(&fs::read_to_string(&page)?) {
            let target = page.parent().unwrap_or(Path::new("")).join(&found[1]);
            ensure!(
                target.exists(),
                "{} links to {}, which does not exist",
                page.display(),
                &found[1]
            );
        }
    }
    Ok(())
}
