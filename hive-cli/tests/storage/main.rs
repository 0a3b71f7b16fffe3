//! Tests tables that Hive wrote to local disk, MinIO and HDFS. S3 clients probe the network when
//! they lack credentials, so every run here has some or has a stand-in to ask.
//! `cargo xtask test` runs this with only loopback available.
#![cfg(test)]

mod faults;
mod identity;
mod issuer;
mod kinds;
mod listings;
mod options;
mod reaching;
mod reuse;
mod stored;
mod writes;

use std::process::Command;
use std::sync::LazyLock;

use hive_reader::{ErrorKind, Hive, Route};
use integration::fixture::hold_ddl;
use integration::lab::{HIVE_4_0, Hdfs, Lab, Lifetime, Minio, free_port};
use integration::rows;

const ROWS: &str = "SELECT id, concat('row ', id), timestamp'2026-01-31 09:30:00', array(id / 4), \
                    IF(id % 2 = 0, 'a/b %é', 'plain') FROM (SELECT posexplode(split(space(4999), ' ')) AS (id, x)) n";

const MOUNT: &str = "fs.viewfs.mounttable.federation.link./data";

struct Stores {
    minio: Minio,
    hdfs: Hdfs,
    lab: Lab,
}

static STORES: LazyLock<Stores> = LazyLock::new(|| {
    let jars = HIVE_4_0.jars().unwrap();
    let (minio, hdfs) = (Minio::start().unwrap(), Hdfs::start(&jars).unwrap());
    let mount = vec![(MOUNT, format!("hdfs://localhost:{}/mounted", hdfs.port))];
    let settings = [minio.hadoop_settings(), hdfs.client_settings().unwrap(), mount].concat();
    let settings: Vec<_> = settings.iter().map(|(key, value)| (*key, value.as_str())).collect();
    let options = ["-Dcom.amazonaws.sdk.disableEc2Metadata=true".into()];
    let lab = Lab::start_from(
        jars.with(&Minio::install().unwrap().1),
        Lifetime::Tethered,
        &settings,
        &options,
    );
    Stores { minio, hdfs, lab: lab.unwrap() }
});

/// Runs the command, and returns its exit code and all of its output.
fn cli(arguments: &[&str]) -> (i32, String) {
    cli_with(&[], arguments)
}

/// Like `cli`, with extra environment variables.
fn cli_with(variables: &[(&str, &str)], arguments: &[&str]) -> (i32, String) {
    static HADOOP: LazyLock<std::path::PathBuf> =
        LazyLock::new(|| STORES.hdfs.client_folder(false).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_hive-reader"));
    command.env_clear().envs(STORES.minio.environment()).env("HADOOP_CONF_DIR", &*HADOOP);
    let output = command
        .envs(variables.iter().copied())
        .args(["--url", &STORES.lab.server.url(), "--show-server-message"])
        .args(arguments)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// Returns a client that has HiveServer2, the metastore and MinIO's keys.
fn hive() -> Hive {
    let builder = Hive::builder().url(&STORES.lab.server.url());
    let builder = builder.option("metastore", format!("127.0.0.1:{}", STORES.lab.metastore_port));
    let setting = |builder: hive_reader::Builder, (key, value): (&str, &str)| {
        builder.option("storage_option", format!("{key}={value}"))
    };
    STORES.minio.environment().into_iter().fold(builder, setting).build().unwrap()
}

/// Returns the path of a file that was kept from release 0.1.0.
fn kept(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/storage/format-1").join(name)
}

/// Uploads a kept table's files to where they were first written, `s3a://lake/format-1/NAME`.
fn restore(name: &str) {
    let path = kept("tables").join(name);
    match std::fs::read_dir(&path) {
        Ok(entries) => entries
            .for_each(|entry| restore(&format!("{name}/{}", entry.unwrap().file_name().display()))),
        Err(_) => STORES.minio.put(&format!("lake/format-1/{name}"), &path).unwrap(),
    }
}

fn site_xml(properties: &[(&str, &str)]) -> String {
    let property = |(name, value): &(&str, &str)| {
        format!("<property><name>{name}</name><value>{value}</value></property>")
    };
    format!("<configuration>{}</configuration>", String::from_iter(properties.iter().map(property)))
}

fn run(sql: &str) {
    let _turn = hold_ddl();
    assert_eq!(cli(&["query", sql]), (0, String::new()), "{sql}");
}

fn create(table: &str, format: &str, location: &str) {
    run(&format!(
        "CREATE EXTERNAL TABLE {table} (id int, name string, t timestamp, parts array<double>) PARTITIONED BY (k string) \
         STORED AS {format} LOCATION '{location}/{table}'"
    ));
    run(&format!("INSERT INTO {table} {ROWS}"));
}

#[track_caller]
fn refused(table: &str, arguments: &[&str], words: &str) -> String {
    let (code, said) = cli(&[&["read", table, "--route", "direct"], arguments].concat());
    assert!(code == 8 && said.contains(words), "{code}: {said:.500}");
    said
}

#[test]
fn one_table_reads_the_same_from_every_store() {
    let local = format!("file:{}", STORES.lab.server.folder.display());
    let plain_hdfs = format!("hdfs://localhost:{}", STORES.hdfs.port);
    let mut seen = Vec::new();
    for (table, format, location) in [
        ("on_disk", "parquet", &*local),
        ("in_s3a", "parquet", "s3a://lake"),
        ("in_s3", "orc", "s3://lake"),
        ("in_hdfs", "orc", &plain_hdfs),
        ("in_hdfs_pair", "parquet", "hdfs://lab"),
    ] {
        create(table, format, location);
        assert_eq!(
            cli(&["verify", table, "--local-files"]),
            (0, "equal: 5000 rows\n".into()),
            "{table}"
        );
        let (_, text) =
            cli(&["read", table, "--local-files", "--route", "direct", "--where", "id < 9"]);
        let mut lines: Vec<_> = text.lines().map(String::from).collect();
        lines.sort();
        seen.push(lines);
    }
    assert!(seen[0].len() == 10 && seen.iter().all(|lines| *lines == seen[0]), "{seen:?}");
}

#[test]
fn storage_that_cannot_be_read_is_refused_at_planning() {
    create("guarded", "orc", "s3a://lake");
    let said = refused(
        "guarded",
        &["--storage-option", "secret_access_key=hunter2"],
        "SignatureDoesNotMatch",
    );
    assert!(!said.contains("hunter2") && !said.contains(Minio::KEY_ID), "{said}");
    let closed = format!("endpoint=http://127.0.0.1:{}", free_port().unwrap());
    refused("guarded", &["--storage-option", &closed], "Connection refused");
    refused("guarded", &["--storage-option", "allow_http=false"], "allow_http=true");
    let (code, text) = cli(&["read", "guarded", "--route", "auto", "--storage-option", &closed]);
    assert_eq!((code, text.lines().count()), (0, 5001));

    create("encrypted", "parquet", "hdfs://lab/secret");
    refused("encrypted", &[], "encryption zone");
    let down = format!("dfs.namenode.rpc-address.lab.up=localhost:{}", free_port().unwrap());
    refused("encrypted", &["--storage-option", &down], "Connection refused");
}

#[test]
fn a_file_replaced_since_planning_is_an_error_even_inside_a_runtime() {
    let builder = Hive::builder().url(&STORES.lab.server.url());
    let setting = |builder: hive_reader::Builder, (key, value): (&str, &str)| {
        builder.option("storage_option", format!("{key}={value}"))
    };
    let hive = STORES.minio.environment().into_iter().fold(builder, setting).build().unwrap();
    for (table, location) in [
        ("replaced_s3", "s3a://lake".into()),
        ("replaced_hdfs", format!("hdfs://localhost:{}", STORES.hdfs.port)),
    ] {
        create(table, "orc", &location);
        let plan = async { hive.table(table).unwrap().route(Route::Direct).plan().unwrap() };
        let split = tokio::runtime::Builder::new_current_thread()
            .build()
            .unwrap()
            .block_on(plan)
            .into_splits()
            .remove(0);
        run(&format!("INSERT OVERWRITE TABLE {table} {}", ROWS.replace("'row '", "'new '")));
        let error = rows::batches(hive.read_split(split)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Storage && error.to_string().contains("changed"),
            "{error}"
        );
    }
}

#[test]
fn a_store_that_fails_gives_every_row_or_an_error() {
    create("flaky", "parquet", "s3a://lake");
    faults::give_every_row_or_an_error(STORES.minio.port, 5001, |port| {
        let endpoint = format!("endpoint=http://127.0.0.1:{port}");
        let direct = ["read", "flaky", "--route", "direct", "--storage-option", "timeout=5s"];
        cli(&[&direct[..], &["--storage-option", &endpoint]].concat())
    });
}
