//! `cargo xtask bench`: builds the readers and starts the servers. `integration/bench` measures.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use integration::lab::{HIVE_4_0, Lab, Lifetime, Minio, Setup, delayed};
use integration::machine;
use serde_json::json;

use crate::{cargo, isolation, python};

const PEERS: &[&str] = &[
    "adbc-driver-manager==1.13.0",
    "duckdb==2.0.1",
    "impyla==0.24.0",
    "matplotlib",
    "pandas==3.1.2",
    "polars==2.2.0",
    "pyarrow==27.0.0",
    "pyhive[hive-pure-sasl]==0.7.0",
    "pyiceberg[hive,pyiceberg-core]==0.12.0",
    "sqlalchemy==2.0.59",
    "tpchgen-cli==4.0.0",
];
const PARTS: [&str; 13] = [
    "hs2", "dbapi", "defaults", "decoding", "small", "direct", "filtered", "remote", "kinds",
    "lazy", "memory", "planning", "write",
];
const ROUND_TRIP: Duration = Duration::from_millis(20);
/// This variable is set once everything is built and downloaded, and the network is out of reach.
const ISOLATED: &str = "HIVE_READER_BENCH_ISOLATED";

/// What to measure.
#[derive(clap::Args)]
pub(crate) struct Choice {
    /// The default is all
    #[arg(value_parser = PARTS, default_values = PARTS, hide_default_value = true)]
    parts: Vec<String>,
    /// Timed runs of each reader
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Draw the readers' times into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

pub(crate) fn run(choice: &Choice) -> Result<()> {
    let tools = machine::python_tools("python-peers", PEERS)?;
    if env::var_os(ISOLATED).is_none() {
        machine::require("time", &["/usr/bin/time", "--version"])?;
        HIVE_4_0.jars()?;
        Minio::install()?;
        build()?;
        let scratch = tempfile::tempdir()?;
        let wheel = python::release_wheel(scratch.path())?.display().to_string();
        python::install(&tools.join("python"), &["--force-reinstall", "--no-deps", &wheel])?;
        let mut again = isolation::loopback_only()?;
        // This comes last, since installing another package would make the daemons be downloaded
        // again.
        machine::Unpacked::daemons()?;
        again.arg(env::current_exe()?).args(env::args().skip(1)).env(ISOLATED, "1");
        ensure!(again.status()?.success(), "the benchmark failed");
        return Ok(());
    }

    let minio = Minio::start()?;
    let settings = minio.hadoop_settings();
    let settings: Vec<_> = settings.iter().map(|(key, value)| (*key, value.as_str())).collect();
    let options = ["-Dcom.amazonaws.sdk.disableEc2Metadata=true".into()];
    let jars = HIVE_4_0.jars()?.with(&Minio::install()?.1);
    let lab = Lab::start_from(jars, Lifetime::Tethered, &settings, &options)?;
    let folder = lab.server.folder.join("bench");
    fs::create_dir(&folder)?;
    let mut facts = json!({
        "parts": choice.parts,
        "runs": choice.runs,
        "chart": choice.chart,
        "programs": cargo::target()?.join("release"),
        "folder": folder,
        "port": lab.server.port,
        "far_port": delayed(lab.server.port, ROUND_TRIP)?,
        "metastore": format!("thrift://127.0.0.1:{}", lab.metastore_port),
        "far_store": format!("http://127.0.0.1:{}", delayed(minio.port, ROUND_TRIP)?),
    });
    let mut measure = Command::new(tools.join("python"));
    if choice.parts.iter().any(|part| part == "hs2") {
        fs::copy("integration/bench/Jdbc.java", folder.join("Jdbc.java"))?;
        let jars = HIVE_4_0.jars()?;
        machine::output(jars.tool("javac", &folder).args(["-proc:none", "Jdbc.java"]))?;
        let java = jars.java(&folder);
        let words = [java.get_program()].into_iter().chain(java.get_args());
        facts["java"] = words.map(|word| word.to_string_lossy()).collect();
        measure.envs(java.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let (tls, sealed) = (lab.cell("ldap")?, lab.cell("kerberos-conf")?);
        let port = |setup| lab.secured(setup).map(|server| server.port);
        facts["secured"] = json!(BTreeMap::from([
            ("TLS", json!([tls.url, port(Setup::Ldap)?, ["ldap", lab.pki()?.path("ca.pem")]])),
            ("auth-conf", json!([sealed.url, port(Setup::KerberosConf)?, ["kerberos"]])),
        ]));
        measure.envs(sealed.environment);
    }
    measure.envs(minio.environment()).env("AWS_EC2_METADATA_DISABLED", "true");
    measure.env("PYTHONDONTWRITEBYTECODE", "1").env_remove("HIVE_URL").env_remove("HIVE_METASTORE");
    machine::run(measure.arg("integration/bench/run.py").arg(facts.to_string()))
}

/// Builds the command and `probe`. The table formats are left out, since they would treble the
/// build and are measured in Python.
fn build() -> Result<PathBuf> {
    machine::build_tools()?;
    machine::run(&mut cargo::command(
        "build --locked --release --package hive-cli --package integration --no-default-features \
         --features hive-cli/kerberos,hive-cli/direct,integration/probe",
    ))?;
    Ok(cargo::target()?.join("release/hive-reader"))
}

/// Reads ten million rows, with fetches above the server's cap, in an address space far smaller
/// than the result.
pub(crate) fn large_read() -> Result<()> {
    const ROWS: u64 = 10_000_000;
    let (program, lab) = (build()?, Lab::start(&HIVE_4_0, Lifetime::Tethered, &[])?);
    let sql = "SELECT a * 10000 + b, cast(b / 8 AS decimal(15,2)), date_add(date'2000-01-01', b), \
        concat('some text of a usual length ', b) FROM (SELECT 1) one \
        LATERAL VIEW posexplode(split(space(999), ' ')) x AS a, p \
        LATERAL VIEW posexplode(split(space(9999), ' ')) y AS b, q";
    let mut capped = Command::new("bash");
    let script = "set -o pipefail; (ulimit -d 100000; exec \"$@\") | wc -l";
    capped.args(["-c", script, "bash"]).arg(program).args([
        "query",
        sql,
        "--fetch-size",
        "1000000",
    ]);
    let lines = machine::output(capped.args(["--url", &lab.server.url()]))?;
    let lines: u64 = lines.trim().parse().context("no count")?;
    ensure!(lines == ROWS + 1, "read {lines} lines of {ROWS} rows");
    println!("Read {ROWS} rows under a 100 MB memory cap.");
    Ok(())
}
