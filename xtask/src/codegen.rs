//! `cargo xtask codegen`: runs the Apache Thrift compiler on our IDL and mends its output.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use integration::machine;
use regex_lite::{Captures, Regex};

/// Each IDL's name, what the compiler calls its output, and where that goes.
const UNITS: [(&str, &str, &str); 2] = [
    ("TCLIService", "t_c_l_i_service.rs", "hs2-proto/src/generated.rs"),
    ("Metastore", "metastore.rs", "hs2-proto/src/metastore/generated.rs"),
];
/// Debian 12's. Other versions lay their output out differently.
const COMPILER: &str = "0.17.0";

const HEADER: &str = "\
//! The structs and enums of `idl/NAME.thrift`.
//!
//! `cargo xtask codegen` writes this file. Do not edit it.

#![allow(missing_docs, unused_imports, clippy::all)]
#![cfg_attr(rustfmt, rustfmt_skip)]

use std::collections::BTreeMap;

use thrift::protocol::*;
use thrift::{OrderedFloat, ProtocolError, ProtocolErrorKind};

fn verify_type(wire: Option<TType>, declared: TType) -> thrift::Result<()> {
  if wire == Some(declared) {
    return Ok(());
  }
  Err(thrift::new_protocol_error(ProtocolErrorKind::InvalidData, \"a value has the wrong type\"))
}
";

pub(crate) fn write() -> Result<()> {
    machine::require("thrift-compiler", &["thrift", "--version"])?;
    let version = machine::output(Command::new("thrift").arg("--version"))?;
    ensure!(version.contains(COMPILER), "codegen needs Thrift {COMPILER}, not {}", version.trim());
    let folder = tempfile::tempdir()?;
    for (name, written, output) in UNITS {
        // A method's result is its field 0.
        let options = ["--allow-neg-keys", "--gen", "rs", "-out"];
        machine::output(Command::new("thrift").args(options).arg(folder.path()).arg(idl(name)))?;
        let raw = fs::read_to_string(folder.path().join(written))?;
        let body = &raw[raw.find("#[derive").context("the compiler wrote no type")?..];
        let mut code = HEADER.replace("NAME", name) + "\n";
        for item in body.split("#[derive").skip(1) {
            code += &mend(&format!("#[derive{item}"))?;
        }
        fs::write(output, format!("{code}{}", stamp(name)?))?;
    }
    Ok(())
}

/// Fails if an IDL or this file changed since the bindings were written. It needs no compiler.
pub(crate) fn check() -> Result<()> {
    for (name, _, output) in UNITS {
        let current = fs::read_to_string(output)?.ends_with(&stamp(name)?);
        ensure!(current, "{output} is stale; run `cargo xtask codegen`");
    }
    Ok(())
}

fn idl(name: &str) -> String {
    format!("hs2-proto/idl/{name}.thrift")
}

fn stamp(name: &str) -> Result<String> {
    let sources = fs::read_to_string(idl(name))? + include_str!("codegen.rs");
    let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Ok(format!("// Sources: {:016x}\n", sources.bytes().fold(0xcbf2_9ce4_8422_2325, fnv)))
}

/// Mends one generated type with its `impl` blocks.
fn mend(item: &str) -> Result<String> {
    // A list's capacity would come straight from the wire.
    let mut item = item.replace("list_ident.size as usize", "prealloc_size(list_ident.size)");

    // A union holding only an unknown field would panic (THRIFT-5926).
    item = item.replace(
        "Ok(ret.expect(\"return value should have been constructed\"))",
        "ret.ok_or_else(|| thrift::new_protocol_error(ProtocolErrorKind::InvalidData, \"unknown union field\"))",
    );

    // These cannot fire, but no decoder of a peer's bytes should need that argument.
    item = item.replace(
        ".expect(\"auto-generated code should have checked for presence of required fields\")",
        ".ok_or_else(|| thrift::Error::from(\"a field is missing\"))?",
    );

    // Wire types would go unchecked, so that an i64 sent for an i32 reads as another number.
    // The writer half of the item knows the declared types.
    let field = Regex::new(r#"TFieldIdentifier::new\("\w+", (TType::\w+), (\d+)\)"#)?;
    for written in field.captures_iter(&item.clone()) {
        let arm = format!("\n        {} => {{\n", &written[2]);
        ensure!(item.contains(&arm), "no reader for field {}", &written[0]);
        let check = format!("verify_type(Some(field_ident.field_type), {})?;", &written[1]);
        item = item.replace(&arm, &format!("{arm}          {check}\n"));
    }
    let list = Regex::new(r"( +)let mut val: Vec<(.+)> = Vec::with_capacity")?;
    let item = list.replace_all(&item, |found: &Captures| {
        let check = format!("verify_type(Some(list_ident.element_type), {})?;", ttype(&found[2]));
        format!("{}{check}\n{}", &found[1], &found[0])
    });
    let map = Regex::new(r"( +)let mut val: BTreeMap<(\w+), (\w+)> =")?;
    let item = map.replace_all(&item, |found: &Captures| {
        let key = format!("verify_type(map_ident.key_type, {})?;", ttype(&found[2]));
        let value = format!("verify_type(map_ident.value_type, {})?;", ttype(&found[3]));
        format!("{}if map_ident.size != 0 {{ {key} {value} }}\n{}", &found[1], &found[0])
    });

    // A derived `Debug` would print passwords, SQL, handle secrets and rows.
    let definition = Regex::new(r"pub (?:struct|enum) (\w+) \{([^}]*)\}")?;
    match definition.captures(&item) {
        Some(found) if found[2].contains("String") || found[2].contains("Vec<") => {
            let name = &found[1];
            let debug = format!(
                "impl std::fmt::Debug for {name} {{\n  \
                 fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {{\n    \
                 f.debug_struct(\"{name}\").finish_non_exhaustive()\n  }}\n}}"
            );
            Ok(item
                .replacen("Debug, ", "", 1)
                .replace(&found[0], &format!("{}\n\n{debug}", &found[0])))
        }
        _ => Ok(item.to_string()),
    }
}

fn ttype(rust: &str) -> &'static str {
    match rust {
        "bool" => "TType::Bool",
        "i8" => "TType::I08",
        "i16" => "TType::I16",
        "i32" | "ClientCapability" => "TType::I32",
        "i64" => "TType::I64",
        "OrderedFloat<f64>" => "TType::Double",
        "String" | "Vec<u8>" => "TType::String",
        _ => "TType::Struct",
    }
}
