//! `cargo xtask api`, which writes the listings in `api/` so that changes to the public API show in
//! review.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, ensure};
use integration::machine;

use crate::{cargo, python};

const CRATES: [&str; 14] = [
    "hs2-proto",
    "hs2-auth",
    "hive-model",
    "hive-client",
    "hive-planner",
    "hive-arrow",
    "hive-aws",
    "hive-direct",
    "hive-iceberg",
    "hive-write",
    "hive-reader",
    "hive-export",
    "hive-cli",
    "hive-adbc",
];
/// A wrapper that enables rustdoc's unstable JSON output. Setting the variable for Cargo itself
/// would make build scripts run again.
const RUSTDOC: &str = "#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec rustdoc \"$@\"\n";

pub(crate) fn write() -> Result<()> {
    fs::create_dir_all("api")?;
    listings()?.into_iter().try_for_each(|(path, listing)| fs::write(path, listing))?;
    python::update_listings()
}

/// Fails if a listing is out of date, or if rustdoc gives a warning.
pub(crate) fn check() -> Result<()> {
    for (path, listing) in listings()? {
        let listed = fs::read_to_string(&path).unwrap_or_default();
        let only = |these: &str, those: &str, sign: char| -> String {
            let lines = these.lines().filter(|line| !those.lines().any(|other| other == *line));
            lines.map(|line| format!("\n{sign} {line}")).collect()
        };
        let (gone, new) = (only(&listed, &listing, '-'), only(&listing, &listed, '+'));
        ensure!(
            listed == listing,
            "{path} differs; if that is meant, run `cargo xtask api`{gone}{new}"
        );
    }
    Ok(())
}

fn listings() -> Result<Vec<(String, String)>> {
    let wrapper = machine::cached("rustdoc", RUSTDOC, |folder| {
        fs::write(folder.join("rustdoc"), RUSTDOC)?;
        Ok(fs::set_permissions(folder.join("rustdoc"), fs::Permissions::from_mode(0o755))?)
    })?;
    // Documenting the whole workspace selects the same features as clippy, so its checked
    // dependencies are reused.
    let mut document = cargo::command("doc --locked --workspace --all-features --no-deps --lib");
    document.env("RUSTDOCFLAGS", "--deny warnings -Z unstable-options --output-format json");
    machine::run(document.env("RUSTDOC", wrapper.join("rustdoc")))?;
    let folder = cargo::target()?.join("doc");
    let list = |name: &str| {
        let json = folder.join(name.replace('-', "_") + ".json");
        let api = public_api::Builder::from_rustdoc_json(json)
            .omit_blanket_impls(true)
            .omit_auto_trait_impls(true);
        let api = api.build().context("the listings are made with Rust 1.95")?;
        // Generated bindings are left out because the IDL lists them, and derived methods because
        // their `impl` line is enough.
        let is_implied = |line: &str| {
            let methods = ["fmt", "clone", "eq", "cmp", "partial_cmp", "hash"];
            line.contains("::generated::") && name == "hs2-proto"
                || line.starts_with("pub fn")
                    && methods.iter().any(|method| {
                        line.contains(&format!("::{method}(&self"))
                            || line.contains(&format!("::{method}<__H"))
                    })
                || line.contains("StructuralPartialEq")
        };
        let lines = api.items().map(|item| format!("{item}\n")).filter(|line| !is_implied(line));
        Ok((format!("api/{name}.txt"), lines.collect()))
    };
    CRATES.into_iter().map(list).collect()
}
