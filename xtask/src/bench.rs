//! `cargo xtask bench`: us and Impyla, in turn, on one server and one table.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use integration::lab::{HIVE_4_0, Lab, Lifetime};
use integration::machine;

use crate::cargo;

const TOOLS: &[&str] =
    &["impyla==0.24.0", "pure-sasl==0.6.2", "pyarrow==27.0.0", "tpchgen-cli==4.0.0"];
const SCALE_FACTOR: &str = "0.3333333";
const COLUMNS: &str = "l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_linenumber int, \
    l_quantity decimal(15,2), l_extendedprice decimal(15,2), l_discount decimal(15,2), l_tax decimal(15,2), \
    l_returnflag string, l_linestatus string, l_shipdate date, l_commitdate date, l_receiptdate date, \
    l_shipinstruct string, l_shipmode string, l_comment string";

/// One process's wall seconds, CPU seconds and peak megabytes.
type Cost = [f64; 3];

struct Bench {
    tools: PathBuf,
    cli: PathBuf,
    files: PathBuf,
    lab: Lab,
}

pub(crate) fn run(runs: usize) -> Result<()> {
    let bench = Bench::start()?;
    bench.create("lineitem", 1)?;
    let port = bench.lab.server.port.to_string();
    let readers = |ours: &Path, theirs: &Path| {
        let mut impyla = Command::new(bench.tools.join("python"));
        impyla.args(["integration/bench/impyla_to_arrow.py", &port, "lineitem"]).arg(theirs);
        [bench.read("lineitem", ours), impyla]
    };

    eprintln!("Warming the server up, and comparing the results");
    let streams = ["ours.arrow", "impyla.arrow"].map(|name| bench.lab.server.folder.join(name));
    readers(&streams[0], &streams[1]).iter_mut().try_for_each(machine::run)?;
    let mut compare = Command::new(bench.tools.join("python"));
    machine::run(compare.arg("integration/bench/same_rows.py").arg(&bench.files).args(&streams))?;
    streams.iter().try_for_each(fs::remove_file)?;

    let mut costs = [Vec::new(), Vec::new()];
    for run in 1..=runs {
        eprintln!("Run {run} of {runs}");
        for (reader, costs) in
            readers(Path::new("/dev/null"), Path::new("/dev/null")).iter().zip(&mut costs)
        {
            costs.push(measure(reader)?);
        }
    }
    let [ours, theirs] = costs.map(median);
    println!("\n| Reader | Wall | Client CPU | Peak memory |\n|---|---|---|---|");
    for (name, [wall, cpu, memory]) in [("hive-reader", ours), ("Impyla to Arrow", theirs)] {
        println!("| {name} | {wall:.1} s | {cpu:.2} s | {memory:.0} MB |");
    }
    let [wall, cpu, memory] = [0, 1, 2].map(|at| theirs[at] / ours[at]);
    println!("| Ratio | {wall:.1} | {cpu:.0} | {memory:.1} |");
    Ok(())
}

/// Reads ten million rows, with fetches above the server's cap, in an address space far smaller
/// than the result.
pub(crate) fn large_read() -> Result<()> {
    let bench = Bench::start()?;
    bench.create("large", 5)?;
    let mut capped = Command::new("bash");
    let script = "set -o pipefail; (ulimit -d 100000; exec \"$@\") | wc -l";
    capped.args(["-c", script, "bash"]).arg(&bench.cli).args([
        "read",
        "large",
        "--fetch-size",
        "1000000",
    ]);
    let lines: u64 =
        machine::output(capped.args(["--url", &bench.lab.server.url()]))?.trim().parse()?;
    let counted = machine::output(bench.cli().args(["query", "SELECT count(*) FROM large"]))?;
    let rows: u64 = counted.lines().last().context("no count")?.parse()?;
    ensure!(rows > 10_000_000 && lines == rows + 1, "read {lines} lines of {rows} rows");
    println!("Read {rows} rows under a 100 MB memory cap.");
    Ok(())
}

impl Bench {
    fn start() -> Result<Bench> {
        machine::require("time", &["/usr/bin/time", "--version"])?;
        let tools = machine::python_tools("python-peers", TOOLS)?;
        let files = machine::cached("lineitem", SCALE_FACTOR, |folder| {
            let mut generate = Command::new(tools.join("tpchgen-cli"));
            generate.args([
                "parquet",
                "--tables=lineitem",
                "--parts=4",
                "--scale-factor",
                SCALE_FACTOR,
            ]);
            machine::output(generate.arg("--output-dir").arg(folder)).map(drop)
        })?;
        let cli = cargo::build("hive-reader", "release")?;
        let lab = Lab::start(&HIVE_4_0, Lifetime::Tethered, &[])?;
        Ok(Bench { tools, cli, files: files.join("lineitem"), lab })
    }

    /// Makes a table of this many copies of the files.
    fn create(&self, table: &str, copies: usize) -> Result<()> {
        let folder = self.lab.server.folder.join(table);
        fs::create_dir(&folder)?;
        for copy in 0..copies {
            for (part, file) in fs::read_dir(&self.files)?.enumerate() {
                fs::copy(file?.path(), folder.join(format!("{copy}-{part}.parquet")))?;
            }
        }
        let sql = format!(
            "CREATE EXTERNAL TABLE {table} ({COLUMNS}) STORED AS PARQUET LOCATION '{}'",
            folder.display()
        );
        machine::run(self.cli().args(["query", &sql]))
    }

    fn cli(&self) -> Command {
        let mut cli = Command::new(&self.cli);
        cli.args(["--url", &self.lab.server.url()]);
        cli
    }

    fn read(&self, table: &str, output: &Path) -> Command {
        let mut cli = self.cli();
        cli.args(["read", table, "--format", "arrow", "-o"]).arg(output);
        cli
    }
}

fn measure(reader: &Command) -> Result<Cost> {
    let report = tempfile::NamedTempFile::new()?;
    let mut time = Command::new("/usr/bin/time");
    time.args(["--format", "%e %U %S %M", "--output"]).arg(report.path());
    machine::run(time.arg(reader.get_program()).args(reader.get_args()))?;
    let figures = fs::read_to_string(report.path())?;
    let figures = figures.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let [wall, user, system, kibibytes] =
        <[f64; 4]>::try_from(figures).ok().context("time's report is garbled")?;
    Ok([wall, user + system, kibibytes * 1024.0 / 1e6])
}

fn median(mut costs: Vec<Cost>) -> Cost {
    [0, 1, 2].map(|at| {
        costs.sort_by(|a, b| a[at].total_cmp(&b[at]));
        costs[costs.len() / 2][at]
    })
}
