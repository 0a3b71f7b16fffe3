//! `cargo xtask wheel` and `cargo xtask python`: the wheel, and its tests from a clean environment.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use integration::lab::HIVE_4_0;
use integration::machine;

use crate::{cargo, isolation};

const LINTERS: &[&str] = &["ruff==0.17.8", "mypy==2.5.0"];
const SOURCE: [&str; 3] = ["hive-python/python", "integration/bench", "integration/hunt"];
const MATURIN: &str = "maturin==1.16.0";
pub(crate) const ZIG: &str = "ziglang==0.17.1";
const FOR_RELEASE: &[&str] = &[MATURIN, ZIG];
const FOR_TESTS: &[&str] = &[
    "adbc-driver-manager==1.13.0",
    "boto3==1.45.11",
    "datafusion==55.0.0",
    "dbapi-compliance==1.15.0",
    "deltalake==1.7.0",
    "duckdb==2.0.1",
    "flask==3.1.3",
    "flask-cors==6.1.0",
    "impyla==0.24.0",
    "ipykernel",
    "moto[glue]==5.2.7",
    "mypy==2.5.0",
    "openpyxl==3.1.5",
    "pandas==3.1.2",
    "polars==2.2.0",
    "psutil",
    "pyarrow==27.0.0",
    "pyhive[hive-pure-sasl]==0.7.0",
    "pyiceberg[hive,pyiceberg-core]==0.12.0",
    "pytest==9.2.0",
    "ray[data]==2.61.0",
    SQLALCHEMY,
];
const SQLALCHEMY: &str = "sqlalchemy==2.1.10";
/// The checks of the SQLAlchemy dialect that need an environment of their own, each with its
/// libraries and its tests.
const DIALECT_CHECKS: [(&[&str], &[&str]); 3] = [
    (&["sqlalchemy==1.4.54", "polars==2.2.0", "pyhive==0.7.0", "thrift"], DIALECT_TESTS),
    (&["sqlalchemy==2.0.59", "polars==2.2.0", "pyhive==0.7.0", "thrift"], DIALECT_TESTS),
    (
        &[SQLALCHEMY, "jupysql==0.11.1", "ipython", "pandas==3.1.2"],
        &["hive-python/tests/on_demand/check_jupysql.py"],
    ),
];
const DIALECT_TESTS: &[&str] =
    &["hive-python/tests/test_sqlalchemy.py", "hive-python/tests/test_sqlalchemy_offline.py"];
/// The oldest versions that `pyproject.toml` allows.
const OLDEST: &[&str] = &[
    "adbc-driver-manager==1.8.0",
    "duckdb==1.1.3",
    "numpy<2",
    "pandas==2.2.0",
    "polars==1.24.0",
    "pyarrow==16.0.0",
    "pytest",
];
/// The tests that need neither Ray nor the newest Python.
const CORE_TESTS: [&str; 5] = [
    "hive-python/tests/test_reading.py",
    "hive-python/tests/test_secured.py",
    "hive-python/tests/test_stopping.py",
    "hive-python/tests/test_command.py",
    "hive-python/tests/test_dbapi.py",
];

pub(crate) fn lint() -> Result<()> {
    let tools = machine::python_tools("python-linters", LINTERS)?;
    machine::run(Command::new(tools.join("ruff")).args(["check", "--no-cache"]))?;
    machine::run(Command::new(tools.join("ruff")).args(["format", "--check", "--no-cache"]))?;
    let options = ["--strict", "--ignore-missing-imports", "--cache-dir=/dev/null"];
    machine::run(Command::new(tools.join("mypy")).args(options).args(SOURCE))
}

/// The optimised wheel. Zig links it against the oldest glibc that Rust supports.
pub(crate) fn release_wheel(folder: &Path) -> Result<PathBuf> {
    let tools = machine::python_tools("python-release", FOR_RELEASE)?;
    let mut maturin = maturin(&tools, "--release --zig --compatibility manylinux_2_17")?;
    maturin.env("CARGO_ZIGBUILD_PYTHON_PATH", tools.join("python")).env("SASL2_DIR", cyrus()?);
    build(maturin, folder)
}

/// The Python that has the tests' libraries.
pub(crate) fn for_tests() -> Result<PathBuf> {
    Ok(machine::python_tools("python-tests", FOR_TESTS)?.join("python"))
}

/// Tests an unoptimised wheel. `arguments` go to pytest.
pub(crate) fn test(arguments: &[String]) -> Result<()> {
    pytest(&with_wheel()?, arguments)
}

/// Runs each of these checks in a process of its own, since Ray and moto keep state in theirs.
pub(crate) fn test_on_demand(checks: &[&str]) -> Result<()> {
    let python = with_wheel()?;
    checks.iter().try_for_each(|name| {
        pytest(&python, &[format!("hive-python/tests/on_demand/check_{name}.py")])
    })
}

/// Writes the listings that `test_api.py` compares.
pub(crate) fn update_listings() -> Result<()> {
    let mut pytest = Command::new(with_wheel()?);
    pytest.args(["-B", "-m", "pytest", "hive-python/tests/test_api.py"]);
    machine::run(pytest.env("UPDATE_EXPECT", "1"))
}

/// Runs SQLAlchemy's own dialect suite, and tests the dialect with other releases and programs.
pub(crate) fn test_dialect() -> Result<()> {
    cargo::build("quick-lab")?;
    test_on_demand(&["sqlalchemy_suite"])?;
    let scratch = tempfile::tempdir()?;
    let wheel = format!("{}[sqlalchemy]", unoptimised_wheel(scratch.path())?.display());
    for (libraries, tests) in DIALECT_CHECKS {
        let folder = tempfile::tempdir()?;
        let python = environment(Path::new("python3"), folder.path())?;
        install(&python, &[libraries, &[&wheel, "pytest"]].concat())?;
        pytest(&python, &tests.iter().map(ToString::to_string).collect::<Vec<_>>())?;
    }
    Ok(())
}

fn unoptimised_wheel(folder: &Path) -> Result<PathBuf> {
    let tools = machine::python_tools("python-build", &[MATURIN])?;
    build(maturin(&tools, "--compatibility linux")?, folder)
}

fn with_wheel() -> Result<PathBuf> {
    let scratch = tempfile::tempdir()?;
    let wheel = unoptimised_wheel(scratch.path())?;
    let python = for_tests()?;
    install(&python, &["--force-reinstall", "--no-deps", &wheel.display().to_string()])?;
    Ok(python)
}

/// Tests the release wheel on the oldest Python and libraries, and an install from a git URL.
pub(crate) fn test_installs() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let wheel = release_wheel(scratch.path())?.display().to_string();
    let oldest = machine::conda("python-3.9", "python=3.9")?.join("bin/python");
    let python = environment(&oldest, &scratch.path().join("oldest"))?;
    install(&python, &[OLDEST, &[&format!("{wheel}[pandas,polars]")]].concat())?;
    pytest(&python, &CORE_TESTS.map(String::from))?;

    let python = environment(Path::new("python3"), &scratch.path().join("from-git"))?;
    let url = format!("git+file://{}", std::env::current_dir()?.display());
    install(&python, &[&url, "duckdb", "pandas", "polars", "pyarrow", "pytest"])?;
    pytest(&python, &[CORE_TESTS[1].into()])
}

/// Makes a folder that holds Cyrus SASL alone. Zig ignores the system's folders, which hold a newer
/// glibc, but the build must find that library even though the wheel does not link it.
fn cyrus() -> Result<PathBuf> {
    let system = |variable| {
        machine::output(Command::new("pkg-config").args(["--variable", variable, "libsasl2"]))
    };
    let (libraries, headers) = (system("libdir")?, system("includedir")?);
    machine::cached("cyrus", &format!("{libraries}{headers}"), |folder| {
        for (from, to, name) in [(&libraries, "lib", "libsasl2.so"), (&headers, "include", "sasl")]
        {
            fs::create_dir(folder.join(to))?;
            symlink(Path::new(from.trim()).join(name), folder.join(to).join(name))?;
        }
        Ok(())
    })
}

fn maturin(tools: &Path, options: &str) -> Result<Command> {
    machine::build_tools()?;
    let mut maturin = cargo::beside(tools.join("maturin"));
    maturin.arg("build").args(options.split(' '));
    Ok(maturin)
}

fn build(mut maturin: Command, folder: &Path) -> Result<PathBuf> {
    let built = tempfile::tempdir()?;
    machine::run(maturin.arg("--out").arg(built.path()))?;
    let wheel = fs::read_dir(built.path())?.next().context("maturin made no wheel")??;
    let kept = folder.join(wheel.file_name());
    fs::create_dir_all(folder)?;
    fs::copy(wheel.path(), &kept)?;
    Ok(kept)
}

fn environment(python: &Path, folder: &Path) -> Result<PathBuf> {
    machine::run(Command::new(python).args(["-m", "venv"]).arg(folder))?;
    Ok(folder.join("bin/python"))
}

pub(crate) fn install(python: &Path, arguments: &[&str]) -> Result<()> {
    let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    // What pip builds is not measured, and a second optimised build would take long.
    let mut command = cargo::beside(python);
    command.env("MATURIN_PEP517_ARGS", "--profile dev").env("CARGO_TARGET_DIR", cargo::target()?);
    machine::run(command.args(pip).args(arguments))
}

fn pytest(python: &Path, arguments: &[String]) -> Result<()> {
    let service = cargo::build("lab-service")?;
    HIVE_4_0.jars()?;
    let mut command = isolation::loopback_only()?;
    machine::Unpacked::daemons()?;
    command.env("LAB_SERVICE", service).env("PYTHONDONTWRITEBYTECODE", "1");
    let status = command.arg(python).args(["-m", "pytest"]).args(arguments).status()?;
    ensure!(status.success(), "the Python tests failed");
    Ok(())
}
